import { algebra } from "../../core/index.ts";
import {
  EXACT_MATCH,
  type IndexKind,
  indexConstructor,
  indexJoin,
  indexOperators,
  searchOperators,
} from "../btree/index.ts";
import { hashArrangement } from "./buckets.ts";

const HASH: IndexKind = {
  name: "hash",
  noun: "a hash index",
  help: "An index from keys to the ids of a relation's tuples, for exact matches.",
  arrangement: hashArrangement,
};

export const hashAlgebra = algebra({
  name: "HashAlgebra",
  requires: ["StandardAlgebra", "RelationAlgebra", "BTreeAlgebra"],
  constructors: [indexConstructor(HASH)],
  // SECONDO names the attribute of a hash index's ids in lower case.
  operators: [...indexOperators(HASH), ...searchOperators(EXACT_MATCH, HASH, "id"), indexJoin(HASH)],
  indexes: [
    {
      type: HASH.name,
      searches: [{ serves: ["="], ids: (index, key) => ["exactmatchS", index, key] }],
      join: "indexjoin",
    },
  ],
});

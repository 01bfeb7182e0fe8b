import { algebra } from "../../core/index.ts";
import { BTREE } from "./btree.ts";
import { batchLookups, joinOperators } from "./joins.ts";
import { keytree, keytreeAccess, keytreeOperators } from "./keytree.ts";
import { indexConstructor, indexOperators } from "./kind.ts";
import { EXACT_MATCH, RANGES, searchOperators } from "./queries.ts";

export { entriesIn, TreeBuilder } from "./building.ts";
export type { Change } from "./changing.ts";
export { indexJoin } from "./joins.ts";
export { entriesFor, keyAttributesOf, partsOf } from "./keytree.ts";
export { type IndexKind, keyProblem } from "./kind.ts";
export { type Arrangement, entrySchema, type IndexState, PagedIndex } from "./paged-index.ts";
export { EMPTY, type Node, PageWriter } from "./pages.ts";
export { spansBetween } from "./search.ts";
export { EXACT_MATCH, indexConstructor, indexOperators, searchOperators };

export const btreeAlgebra = algebra({
  name: "BTreeAlgebra",
  requires: ["StandardAlgebra", "RelationAlgebra", "UpdateRelationAlgebra"],
  constructors: [indexConstructor(BTREE), keytree],
  operators: [
    ...indexOperators(BTREE),
    ...[EXACT_MATCH, ...RANGES].flatMap((search) => searchOperators(search, BTREE, "Id")),
    ...joinOperators,
    ...keytreeOperators,
  ],
  rules: [batchLookups],
  indexes: [
    {
      type: BTREE.name,
      searches: [
        { serves: ["="], ids: (index, key) => ["exactmatchS", index, key] },
        { serves: ["<", "<="], ids: (index, key) => ["leftrangeS", index, key] },
        { serves: [">", ">="], ids: (index, key) => ["rightrangeS", index, key] },
        { serves: ["between"], ids: (index, low, high) => ["rangeS", index, low, high] },
      ],
      join: "indexjoin",
      orderedJoin: "hybridmergejoin",
    },
    keytreeAccess,
  ],
});

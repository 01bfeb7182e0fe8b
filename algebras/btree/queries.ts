import {
  type Argument,
  BATCH_ROWS,
  Batch,
  type Call,
  columnOf,
  describeType,
  type Operator,
  operator,
  Schema,
  type Stream,
  sameType,
  streamType,
} from "../../core/index.ts";
import { TOWNS, tid, tuplesWithIds } from "../relational/index.ts";
import { type IndexArgument, type IndexKind, indexArgument } from "./kind.ts";
import type { Span } from "./search.ts";

interface Search {
  readonly name: string;
  /** Which of the given keys is the lower bound and which the upper; -1 for none. */
  readonly bounds: readonly [low: number, high: number];
  readonly finds: string;
  /** The keys of the example, and the ids that they find among the towns by population. */
  readonly example: readonly [keys: string, count: number];
}

export const EXACT_MATCH: Search = { name: "exactmatch", bounds: [0, 0], finds: "that key", example: ["20", 1] };

export const RANGES: readonly Search[] = [
  { name: "range", bounds: [0, 1], finds: "a key between the bounds, inclusive", example: ["10, 20", 2] },
  { name: "leftrange", bounds: [-1, 0], finds: "a key of at most the bound", example: ["10", 1] },
  { name: "rightrange", bounds: [0, -1], finds: "a key of at least the bound", example: ["10", 3] },
];

/** The relation whose tuples the index's ids name. */
export function indexedRelation(relation: Argument, { tupleType }: IndexArgument): ReturnType<Argument["table"]> {
  const table = relation.table();
  return sameType(table.schema.type, tupleType) ? table : relation.reject(describeType(["rel", tupleType]));
}

/** Lists that begin short if the consumer may stop early. */
export function* idLists(spans: Iterable<Span>, call: Call): Generator<number[]> {
  let wanted = call.pace === "full" ? BATCH_ROWS : 16;
  let ids: number[] = [];
  for (const { leaf, start, end } of spans) {
    for (let at = start; at < end; at++) {
      if (ids.push(leaf.ids[at]) < wanted) continue;
      yield ids;
      ids = [];
      wanted = Math.min(wanted * 4, BATCH_ROWS);
    }
  }
  if (ids.length > 0) yield ids;
}

function bindSearch(call: Call, { bounds }: Search, index: IndexArgument, keys: readonly Argument[]) {
  const getters = keys.map((key) => key.value(index.keyType));
  return (): Iterable<number[]> => {
    const values = getters.map((get) => get());
    if (values.includes(undefined)) return [];
    const [low, high] = [bounds[0] < 0 ? undefined : values[bounds[0]], bounds[1] < 0 ? undefined : values[bounds[1]]];
    return idLists(index.get().search(low, high), call);
  };
}

/** The search that gives tuples, and the one that gives ids in an attribute of the given name. */
export function searchOperators(search: Search, kind: IndexKind, idName: string): Operator[] {
  const { name, finds, example } = search;
  const keyCount = Math.max(...search.bounds) + 1;
  const slots = keyCount === 1 ? "_" : "_, _";
  const keys = " x Key".repeat(keyCount);
  const towns = `${TOWNS} create${kind.name}[Pop]`;
  const ofTuples = operator({
    name,
    syntax: `_ _ op[${slots}]`,
    signature: `${kind.name}(T, Key) x rel(T)${keys} -> stream(T)`,
    help: `The tuples with ${finds}, found by ${kind.noun}.`,
    example: [`${towns} ${TOWNS} ${name}[${example[0]}] count`, `${example[1]}`],
    reads: "named",
    touches: { reads: [0, 1] },
    bind(call) {
      const [first, second, ...given] = call.arity(2 + keyCount);
      const index = indexArgument(first, kind, call.context);
      const relation = indexedRelation(second, index);
      const find = bindSearch(call, search, index, given);
      return {
        type: streamType(index.tupleType),
        *run(): Stream {
          const table = relation.get();
          for (const ids of find()) yield* tuplesWithIds(table, ids);
        },
      };
    },
  });
  const ofIds = operator({
    name: `${name}S`,
    syntax: `_ op[${slots}]`,
    signature: `${kind.name}(T, Key)${keys} -> stream(tuple([${idName}: tid]))`,
    help: `The ids of the tuples with ${finds}, found by ${kind.noun}.`,
    example: [`${towns} ${name}S[${example[0]}] count`, `${example[1]}`],
    reads: "named",
    touches: { reads: [0] },
    bind(call) {
      const [first, ...given] = call.arity(1 + keyCount);
      const find = bindSearch(call, search, indexArgument(first, kind, call.context), given);
      return {
        type: streamType(new Schema([{ name: idName, dataType: tid }]).type),
        *run(): Stream {
          for (const ids of find()) yield Batch.ofColumns(ids.length, [columnOf(tid, ids)]);
        },
      };
    },
  });
  return [ofTuples, ofIds];
}

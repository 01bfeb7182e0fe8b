import {
  allocate,
  BATCH_ROWS,
  type Batch,
  type Column,
  columnOf,
  isCall,
  isPure,
  type Operator,
  operator,
  type RewriteRule,
  Schema,
  type Stream,
  sortStream,
  streamType,
} from "../../core/index.ts";
import { TID, TOWNS, tid, withFetched } from "../relational/index.ts";
import { BTREE } from "./btree.ts";
import { type IndexKind, indexArgument } from "./kind.ts";
import type { PagedIndex } from "./paged-index.ts";
import type { Page } from "./pages.ts";
import { indexedRelation } from "./queries.ts";
import { type Span, spanIn } from "./search.ts";

type Lookup = (key: unknown) => Iterable<Span>;

/** Stays on a leaf for as long as the keys lie within it, so ascending keys visit each leaf once. */
function leafCursor(index: PagedIndex): Lookup {
  const { keyType } = index;
  let leaf: Page | undefined;
  function* descend(key: unknown): Generator<Span> {
    for (const span of index.search(key, key)) {
      leaf = span.leaf.keys.length > 0 ? span.leaf : undefined;
      yield span;
    }
  }
  return (key) =>
    leaf && keyType.compare(leaf.keys[0], key) < 0 && keyType.compare(key, leaf.keys[leaf.keys.length - 1]) < 0
      ? [spanIn(keyType, leaf, key, key)]
      : descend(key);
}

/** Each row once for each of its key's entries, with the entry's tid appended. */
function* withMatches(input: Stream, keysOf: (batch: Batch) => Column, lookUp: Lookup): Stream {
  for (const batch of input) {
    const keys = keysOf(batch);
    const rows: number[] = [];
    const ids: number[] = [];
    const take = (): Batch => batch.select(allocate.intsOf(rows.splice(0))).extended([columnOf(tid, ids.splice(0))]);
    for (let row = 0; row < batch.length; row++) {
      const key = keys.get(row);
      if (key === undefined) continue;
      for (const { leaf, start, end } of lookUp(key)) {
        for (let at = start; at < end; at++) {
          rows.push(row);
          ids.push(leaf.ids[at]);
        }
        if (rows.length >= BATCH_ROWS) yield take();
      }
    }
    if (rows.length > 0) yield take();
  }
}

const POPULATIONS = "intstream(1, 2) transformstream extend[N: .Elem * 10]";

const hybridmergejoin = operator({
  name: "hybridmergejoin",
  syntax: "_ _ _ op[_]",
  signature: "stream(S) x btree(T, Key) x rel(T) x Attribute -> stream(S + T)",
  help: "Merges a stream, best ascending by the attribute, with a B-tree's leaves; gives the pairs in the relation's order.",
  example: [`${POPULATIONS} (${TOWNS} createbtree[Pop]) ${TOWNS} hybridmergejoin[N] sum[Pop]`, "30"],
  pulls: "all",
  reads: "named",
  keeps: {},
  touches: { reads: [1, 2] },
  bind(call) {
    const [source, tree, indexed, name] = call.arity(4);
    const input = source.tuples();
    const index = indexArgument(tree, BTREE, call.context);
    const relation = indexedRelation(indexed, index);
    const key = name.attributeOf(input.schema);
    if (key.dataType !== index.keyType) {
      name.fail(`the keys are of type ${index.keyType.name}, but ${key.name} is ${key.dataType.name}`);
    }
    const { attributes } = input.schema;
    const positions = attributes.map((attribute) => attribute.index);
    return {
      type: streamType(call.schema([...attributes, ...relation.schema.attributes]).type),
      run() {
        const matches = withMatches(input.open(), (batch) => batch.column(key.index), leafCursor(index.get()));
        const byAddress = sortStream(call.context, new Schema([...attributes, TID]), matches, [
          { index: attributes.length },
        ]);
        return withFetched(byAddress, attributes.length, positions, relation.get());
      },
    };
  },
});

export const indexJoin = (kind: IndexKind): Operator =>
  operator({
    name: "indexjoin",
    syntax: "_ _ _ op[fun]",
    implicit: ["TUPLE"],
    signature: `stream(S) x ${kind.name}(T, Key) x rel(T) x (S -> Key) -> stream(S + T)`,
    help: `Joins each tuple, in order, with those that ${kind.noun} has for its key: loopjoin with exactmatch, by batches.`,
    example: [`${POPULATIONS} (${TOWNS} create${kind.name}[Pop]) ${TOWNS} indexjoin[.N] extract[Name]`, '"Bonn"'],
    pulls: "onDemand",
    reads: "named",
    splits: { byRow: 0 },
    keeps: { order: true },
    touches: { reads: [1, 2] },
    bind(call) {
      const [source, given, indexed, keyFunction] = call.arity(4);
      const input = source.tuples();
      const index = indexArgument(given, kind, call.context);
      const relation = indexedRelation(indexed, index);
      const key = keyFunction.function([input.element], index.keyType);
      const positions = input.schema.attributes.map((attribute) => attribute.index);
      return {
        type: streamType(call.schema([...input.schema.attributes, ...relation.schema.attributes]).type),
        run() {
          const searched = index.get();
          const lookUp: Lookup = kind === BTREE ? leafCursor(searched) : (each) => searched.search(each, each);
          const matches = withMatches(input.open(), (batch) => key.map(batch), lookUp);
          return withFetched(matches, positions.length, positions, relation.get());
        },
      };
    },
  });

export const joinOperators = [hybridmergejoin, indexJoin(BTREE)];

export const batchLookups: RewriteRule = {
  name: "batch-index-lookups",
  on: ["loopjoin"],
  apply({ args: [outer, fn] }, plans) {
    if (fn.kind !== "function" || !isCall(fn.body, "exactmatch") || !isPure(fn) || !isPure(outer)) return undefined;
    const [index, relation, key] = fn.body.args;
    if (plans.context.registry.isPlugIn(fn.body.operator)) return undefined;
    // A plain name is the same for every tuple, and harmless to evaluate if there is none.
    if ([index, relation].some(({ kind }) => kind !== "object" && kind !== "parameter")) return undefined;
    const keyFunction = plans.function([fn.parameters[0].type], (tuple) => plans.inline({ ...fn, body: key }, tuple));
    return plans.call("indexjoin", outer, index, relation, keyFunction);
  },
};

// A B-tree whose key has several attributes, each ascending or descending.

import {
  type Argument,
  type Attribute,
  Batch,
  type Context,
  columnOf,
  fieldsOf,
  type IndexAccess,
  mapBatches,
  operator,
  Schema,
  type Stream,
  sortStream,
  streamType,
  type Table,
  type Type,
  type TypeConstructor,
  UserError,
  unwrap,
  Vector,
} from "../../core/index.ts";
import { TID, TOWNS, tid } from "../relational/index.ts";
import { bool } from "../standard/index.ts";
import { BTREE } from "./btree.ts";
import { type CompoundKey, compoundKey, type KeyPart, keysOf } from "./compound-key.ts";
import { PagedIndex } from "./paged-index.ts";
import { idLists } from "./queries.ts";

const NAME = "keytree";
const FORMAT_VERSION = 1;

interface SavedTree {
  readonly version: number;
  readonly descending: readonly boolean[];
  readonly tree: unknown;
}

/** The attributes of a keytree's key; undefined for another kind of index. */
export const partsOf = (index: unknown): readonly KeyPart[] | undefined =>
  index instanceof PagedIndex ? (index.keyType as Partial<CompoundKey>).parts : undefined;

/** Those of its relation, which has that schema. */
export const keyAttributesOf = (index: PagedIndex, schema: Schema): Attribute[] =>
  (partsOf(index)?.map(({ name }) => name) ?? [index.origin?.attribute as string]).map(
    (name) => schema.find(name) as Attribute,
  );

/** The index's keys and the ids, for tuples that were read from its relation. */
export function entriesFor(index: PagedIndex, tuples: Batch, schema: Schema): Batch {
  const values = tuples.pick(keyAttributesOf(index, schema).map((attribute) => attribute.index));
  const keys = partsOf(index) ? keysOf(index.keyType as CompoundKey, values) : values.vectors[0];
  return new Batch(tuples.length, [keys, tuples.ids]);
}

export const keytree: TypeConstructor<PagedIndex> = {
  name: NAME,
  help: "A B-tree whose key has several attributes, each ascending or descending. It also holds undefined values, last.",
  example: `${NAME}(tuple([Name: string, Age: int]), tuple([Age: int, Name: string]))`,
  checkParameters: (parameters) =>
    parameters.length === 2 && parameters.every((each) => fieldsOf(each))
      ? undefined
      : "a keytree takes two tuple types, the relation's and the key's",
  describe: (index) =>
    `a B-tree of ${index.state.size} entries by ${partsOf(index)
      ?.map(({ name, descending }) => name + (descending ? " desc" : ""))
      .join(", ")}`,
  persistence: {
    save(index, _type, context) {
      const { data: tree, blobs = [] } = index.save(context);
      const descending = partsOf(index)?.map((part) => part.descending) ?? [];
      return { data: { version: FORMAT_VERSION, descending, tree } satisfies SavedTree, blobs };
    },
    load({ data, blobs }, type, { registry }) {
      const { version, descending, tree } = data as SavedTree;
      if (version !== FORMAT_VERSION)
        throw new UserError(`a keytree has format version ${version}, but this Terzo reads only ${FORMAT_VERSION}`);
      const parts = registry.schemaOf(type[2]).attributes.map((each, i) => ({ ...each, descending: descending[i] }));
      return PagedIndex.load(BTREE.arrangement, compoundKey(parts), { data: tree, blobs });
    },
    revision: (index) => index.revision,
    hold: (index) => index.hold(),
  },
};

/** The parts, then the ids, in the order of the tree. Sorting takes undefined for the least value, so a flag goes before. */
function sortedEntries(table: Table, parts: readonly KeyPart[], context: Context): Stream {
  const positions = parts.map(({ name }) => table.schema.names.indexOf(name));
  const { attributes } = table.statistics();
  const flagged = parts.flatMap(({ descending }, i) =>
    !descending && attributes[positions[i]].undefinedCount > 0 ? i : [],
  );
  const types = [...parts.map(({ dataType }) => dataType), tid, ...flagged.map(() => bool)];
  const schema = new Schema(types.map((dataType, i) => ({ name: `A${i}`, dataType })));
  const rows = mapBatches(table.scan(), (batch) => {
    const { length, vectors, ids } = batch.pick(positions);
    const lacking = (i: number) => Array.from({ length }, (_, row) => vectors[i].get(row) === undefined);
    return new Batch(length, [...vectors, ids, ...flagged.map((i) => new Vector(columnOf(bool, lacking(i))))]);
  });
  const keys = parts.flatMap(({ descending }, i) => [
    ...(flagged.includes(i) ? [schema.attributes[parts.length + 1 + flagged.indexOf(i)]] : []),
    { ...schema.attributes[i], descending },
  ]);
  return sortStream(context, schema, rows, keys);
}

function partIn(item: Argument, schema: Schema): KeyPart {
  const [name, direction] = item.plan.kind === "list" ? item.items() : [item];
  const word = direction?.name() ?? "asc";
  if (word !== "asc" && word !== "desc") direction.reject("asc or desc");
  return { ...name.attributeOf(schema), descending: word === "desc" };
}

const EXAMPLE = `${TOWNS} create${NAME}[Name, Pop desc]`;

const creator = operator({
  name: `create${NAME}`,
  syntax: "_ op[list]",
  signature: `rel(T) x (Attribute [asc | desc], ...) -> ${NAME}(T, Key)`,
  help: "Builds a B-tree from the values of several attributes to tuple ids.",
  example: [`${EXAMPLE} keyrangeS["Bonn"; ;] count`, "1"],
  bind(call) {
    const [relation, list] = call.arity(2);
    const { schema, get } = relation.table();
    const parts = list.items().map((item) => partIn(item, schema));
    const keyType = compoundKey(parts);
    return {
      type: [NAME, schema.type, call.schema(parts).type],
      run() {
        const table = get();
        const entries = mapBatches(
          sortedEntries(table, parts, call.context),
          (batch) => new Batch(batch.length, [keysOf(keyType, batch), batch.vectors[parts.length]]),
        );
        const state = BTREE.arrangement.build(keyType, entries, call.context, { byId: false, byKey: true });
        const { identity, version } = table;
        return new PagedIndex(BTREE.arrangement, state, { identity, version, attribute: parts[0].name });
      },
    };
  },
});

const keyrangeS = operator({
  name: "keyrangeS",
  syntax: "_ op[list; list; list]",
  signature: `${NAME}(T, Key) x (value, ...) x [least] x [greatest] -> stream(tuple([Id: tid]))`,
  help: "In the tree's order, the ids of the tuples whose key begins with the values, and goes on within the bounds.",
  example: [`${EXAMPLE} keyrangeS["Bonn"; 5; 10] count`, "1"],
  reads: "named",
  touches: { reads: [0] },
  bind(call) {
    const [tree, prefix, ...bounds] = call.arity(4);
    if (!unwrap(tree.type, NAME)) tree.reject("a keytree");
    const { attributes } = call.context.registry.schemaOf(tree.type[2] as Type);
    const valueAt = (item: Argument, i: number) =>
      item.value((attributes[i] ?? item.fail(`the key has only ${attributes.length} attributes`)).dataType);
    const equal = prefix.items().map(valueAt);
    const limits = bounds.map((bound) => {
      bound.items()[1]?.fail("a bound is one value, or none");
      return bound.items().map((item) => valueAt(item, equal.length));
    });
    const getTree = tree.any() as () => PagedIndex;
    return {
      type: streamType(new Schema([{ ...TID, name: "Id" }]).type),
      *run(): Stream {
        const index = getTree();
        const start = equal.map((get) => get());
        const ends = limits.map((limit) => [...start, ...limit.map((get) => get())]);
        if (ends.some((end) => end.includes(undefined))) return;
        const [low, high] = partsOf(index)?.[start.length]?.descending ? ends.reverse() : ends;
        for (const ids of idLists(index.search(low, high), call))
          yield Batch.ofColumns(ids.length, [columnOf(tid, ids)]);
      },
    };
  },
});

export const keytreeAccess: IndexAccess = {
  type: NAME,
  searches: [],
  compound: {
    attributesOf: (type) => fieldsOf(type[2])?.map(([name]) => name) ?? [],
    ids: (...args) => [keyrangeS.name, ...args],
  },
};

export const keytreeOperators = [creator, keyrangeS];

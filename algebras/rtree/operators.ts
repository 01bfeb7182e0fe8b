import {
  type Argument,
  BATCH_ROWS,
  Batch,
  type Call,
  columnOf,
  fieldsOf,
  type Operator,
  operator,
  preparedOnThreads,
  type RewriteRule,
  Schema,
  type Stream,
  streamType,
  tupleWithin,
} from "../../core/index.ts";
import { asSorting, indexInput, tid, tuplesWithIds } from "../relational/index.ts";
import { type Box, type SpatialKey, spatialKey } from "../spatial/index.ts";
import { maintenanceOperators } from "../update/index.ts";
import { boxAt, keyOf } from "./keys.ts";
import { Entries } from "./packed-tree.ts";
import { RTree } from "./rtree.ts";
import { dimensionsOf, treeName } from "./types.ts";

const WELLS = "[const rel(tuple([No: int, Pos: point])) value ((1 (1 1)) (2 (5 5)) (3 (9 9)))]";
const TREE = `${WELLS} creatertree[Pos]`;
const WINDOW = "rectangle2(0, 6, 4, 6)";

const treeDimensions = (tree: Argument): number => dimensionsOf(tree.type) ?? tree.reject("an R-tree");

/** Goes through a batch of keys and tids, skipping those without a box or tid. */
function forEachEntry({ length, vectors }: Batch, key: SpatialKey, use: (box: Box, id: number) => void): void {
  for (let row = 0; row < length; row++) {
    const box = boxAt(key, vectors[0], row);
    const id = vectors[1].get(row) as number | undefined;
    if (box && id !== undefined) use(box, id);
  }
}

function builder(name: string, help: string, example: string): Operator {
  return operator({
    name,
    syntax: "_ op[_]",
    signature: ["rel(T)", "stream(T + tid)"].map((input) => `${input} x Attribute -> (rtree | rtree3)(T, Key, FALSE)`),
    help,
    example: [`${example} windowintersectsS[${WINDOW}] count`, "1"],
    pulls: "all",
    reads({ args: [source, key] }) {
      const fields = fieldsOf(tupleWithin(source.type)) ?? [];
      return fields.filter(([field, type]) => type === tid.name || field === key.type).map(([field]) => field);
    },
    bind(call) {
      const [source, attribute] = call.arity(2);
      const input = indexInput(call, source, attribute);
      const key = keyOf(input.key, attribute);
      const recordsOf = call.portable(function* (rows: Stream): Generator<Float64Array> {
        for (const batch of rows) {
          const entries = new Entries(key.dimensions).reserve(batch.length);
          forEachEntry(input.entriesOf(batch), key, (box, id) => entries.add(box, id));
          yield entries.records.subarray(0, entries.count * entries.stride);
        }
      });
      return {
        type: [treeName(key.dimensions), input.tupleType, input.key.dataType.name, "FALSE"],
        run() {
          const { rows, origin } = input.open();
          const parts = preparedOnThreads(call.context, rows, recordsOf);
          return Object.assign(RTree.build(key.dimensions, parts, call.context), { origin });
        },
      };
    },
  });
}

const builders = [
  builder("creatertree", "Builds an R-tree from the boxes of an attribute's values to tuple ids.", TREE),
  builder("bulkloadrtree", "Like creatertree; the input need not be sorted.", `${WELLS} feed addid bulkloadrtree[Pos]`),
];

/** A tree orders its entries by itself. */
export const unsortedLoading: RewriteRule = {
  name: "unsorted-rtree-loading",
  on: builders.map(({ name }) => name),
  apply(call, plans) {
    const sorting = asSorting(call.args[0], plans);
    return sorting && { ...call, args: call.args.with(0, sorting.input) };
  },
};

function bindSearch(call: Call, tree: Argument, window: Argument): () => Iterable<number[]> {
  const dimensions = treeDimensions(tree);
  const key = spatialKey(window.dataType());
  if (key?.dimensions !== dimensions) return window.reject(`a window of kind SPATIAL${dimensions}D`);
  const [getTree, getWindow] = [tree.any() as () => RTree, window.any()];
  return () => {
    const value = getWindow();
    const box = value === undefined ? undefined : key.boxOf(value);
    return box ? getTree().search(box, call.pace === "full" ? BATCH_ROWS : 1) : [];
  };
}

const windowintersects = operator({
  name: "windowintersects",
  syntax: "_ _ op[_]",
  signature: "(rtree | rtree3) x rel(T) x Window -> stream(T)",
  help: "The tuple of each entry whose box meets that of the window, in any order.",
  example: [`${TREE} ${WELLS} windowintersects[${WINDOW}] extract[No]`, "2"],
  reads: "named",
  touches: { reads: [0, 1] },
  bind(call) {
    const [tree, relation, window] = call.arity(3);
    const find = bindSearch(call, tree, window);
    const { schema, get } = relation.table();
    return {
      type: streamType(schema.type),
      *run(): Stream {
        const table = get();
        for (const ids of find()) yield* tuplesWithIds(table, ids);
      },
    };
  },
});

const windowintersectsS = operator({
  name: "windowintersectsS",
  syntax: "_ op[_]",
  signature: "(rtree | rtree3) x Window -> stream(tuple([Id: tid]))",
  help: "The id of each entry whose box meets that of the window, in any order.",
  example: [`${TREE} windowintersectsS[${WINDOW}] extract[Id]`, "2"],
  reads: "named",
  touches: { reads: [0] },
  bind(call) {
    const [tree, window] = call.arity(2);
    const find = bindSearch(call, tree, window);
    return {
      type: streamType(new Schema([{ name: "Id", dataType: tid }]).type),
      *run(): Stream {
        for (const ids of find()) yield Batch.ofColumns(ids.length, [columnOf(tid, ids)]);
      },
    };
  },
});

const maintainers = maintenanceOperators<RTree>({
  name: "rtree",
  example: { relation: WELLS, index: TREE, attribute: "Pos" },
  tupleType: (tree) => (dimensionsOf(tree.type) ? tree.type[1] : tree.reject("an R-tree")),
  checkKey({ type }, { name, dataType }, attribute) {
    if (dataType.name !== type[2]) attribute.fail(`the keys are of type ${type[2]}, but ${name} is ${dataType.name}`);
  },
  change(tree, { removed, added }, { dataType }) {
    const key = spatialKey(dataType) as SpatialKey;
    if (removed) forEachEntry(removed, key, (box, id) => tree.remove(box, id));
    if (added) forEachEntry(added, key, (box, id) => tree.insert(box, id));
  },
});

export const treeOperators = [...builders, windowintersects, windowintersectsS, ...maintainers];

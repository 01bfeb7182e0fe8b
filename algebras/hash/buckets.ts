// A key's hash leads through a directory, without comparing keys, to its bucket. A bucket is mostly one page; one that
// overflows, as with many equal keys, is a B+ tree. The directory is paged too, so a change copies little of it.

import {
  allocate,
  Batch,
  type Context,
  columnOf,
  type DataType,
  hashNumber,
  mapBatches,
  NumberColumn,
  Schema,
  type Stream,
  sortStream,
} from "../../core/index.ts";
import {
  type Arrangement,
  type Change,
  EMPTY,
  entriesIn,
  entrySchema,
  type IndexState,
  type Node,
  PageWriter,
  spansBetween,
  TreeBuilder,
} from "../btree/index.ts";
import { numbersOf, tid } from "../relational/index.ts";
import { int } from "../standard/index.ts";

const BITS_PER_LEVEL = 7;
const SLOTS = 1 << BITS_PER_LEVEL;
/** Entries per bucket in a new index, at most; at four times as many the index is built anew. */
const FIRST_LOAD = 128;
const MAX_LOAD = 4 * FIRST_LOAD;

const levelsFor = (bits: number): number => Math.ceil(bits / BITS_PER_LEVEL);
const slotOf = (bucket: number, level: number): number => (bucket >>> ((level - 1) * BITS_PER_LEVEL)) & (SLOTS - 1);

// A type's own hash may be as plain as the number itself.
const bucketOf = (type: DataType, key: unknown, bits: number): number => hashNumber(type.hash(key)) >>> (31 - bits);

function withBuckets(type: DataType, batch: Batch, bits: number): Batch {
  const buckets = allocate.ints(batch.length);
  const { keys } = entriesIn(batch);
  for (let row = 0; row < buckets.length; row++) buckets[row] = bucketOf(type, keys[row], bits);
  return batch.extended([new NumberColumn("int", buckets)]);
}

function writeDirectory(buckets: Node[], writer: PageWriter): Node {
  if (buckets.length === 1) return buckets[0];
  const pages = Array.from({ length: Math.ceil(buckets.length / SLOTS) }, (_, at) =>
    writer.write({ ...EMPTY, children: buckets.slice(at * SLOTS, (at + 1) * SLOTS) }),
  );
  return writeDirectory(pages, writer);
}

function build(keyType: DataType, entries: Stream, size: number, context: Context): IndexState {
  const bits = Math.max(0, Math.ceil(Math.log2(size / FIRST_LOAD)));
  const schema = new Schema([...entrySchema(keyType).attributes, { name: "Bucket", dataType: int }]);
  const [key, id, bucket] = schema.attributes;
  const numbered = mapBatches(entries, (batch) => withBuckets(keyType, batch, bits));

  const writer = new PageWriter(keyType, context.store.blobWriter());
  const builder = new TreeBuilder(keyType, writer);
  const buckets = new Array<Node>(2 ** bits).fill(undefined);
  let current = 0;
  for (const batch of sortStream(context, schema, numbered, [bucket, key, id])) {
    context.checkCancelled();
    const { keys, ids } = entriesIn(batch);
    const numbers = numbersOf(batch.vectors[bucket.index]);
    for (let row = 0; row < batch.length; row++) {
      if (numbers[row] !== current) buckets[current] = builder.finish();
      current = numbers[row];
      builder.add(keys[row], ids[row]);
    }
  }
  buckets[current] = builder.finish();
  const root = writeDirectory(buckets, writer);
  return { pages: writer.finish(), root, size, bits };
}

function bucketAt({ pages, root, bits }: IndexState, bucket: number): Node {
  let node = root;
  for (let level = levelsFor(bits); level > 0; level--) node = pages.read(node).children[slotOf(bucket, level)];
  return node;
}

function* allEntries(state: IndexState): Stream {
  const { pages } = state;
  for (let bucket = 0; bucket < 2 ** state.bits; bucket++) {
    for (const { leaf } of spansBetween(pages, bucketAt(state, bucket), undefined, undefined)) {
      const columns = [columnOf(pages.keyType, Array.from(leaf.keys)), columnOf(tid, Array.from(leaf.ids))];
      if (leaf.keys.length > 0) yield Batch.ofColumns(leaf.keys.length, columns);
    }
  }
}

export const hashArrangement: Arrangement = {
  build(keyType, entries, context) {
    // The number of buckets depends on that of the entries.
    const table = context.store.table(entrySchema(keyType), entries);
    return build(keyType, table.scan(), table.rowCount, context);
  },

  treeOf: (state, key) => bucketAt(state, bucketOf(state.pages.keyType, key, state.bits)),

  change(state, changes, changer, context) {
    const { pages, bits } = state;
    const changed = (node: Node, level: number, own: readonly Change[]): Node => {
      if (level === 0) return changer.apply(node, own);
      const bySlot = new Map<number, Change[]>();
      for (const change of own) {
        const slot = slotOf(bucketOf(pages.keyType, change.key, bits), level);
        if (!bySlot.get(slot)?.push(change)) bySlot.set(slot, [change]);
      }
      const children = [...pages.read(node).children];
      for (const [slot, share] of bySlot) children[slot] = changed(children[slot], level - 1, share);
      return { ...EMPTY, children };
    };
    const next = { ...state, root: changed(state.root, levelsFor(bits), changes), size: state.size + changer.growth };
    return next.size <= MAX_LOAD * 2 ** bits ? next : build(pages.keyType, allEntries(next), next.size, context);
  },
};

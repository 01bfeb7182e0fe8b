import { Batch, oneGroup, PartialGrouping, Schema, type Stream } from "../../../core/index.ts";
import { byKey, type KeyedConsumer, type KeyedInput, type Overflow, spilledRows } from "./by-key.ts";
import {
  type GroupFold,
  groupResults,
  isMergeable,
  type MergeableFold,
  mergingStates,
  storedGroupSpecs,
} from "./group-state.ts";

/** One row per distinct key: the key, then the fold's results. */
export function hashGroups(stream: Stream, input: KeyedInput, fold: GroupFold): Stream {
  if (input.keys.length === 0) return singleGroup(stream, fold, false);
  return byKey(stream, input, () => folding(fold), isMergeable(fold) ? () => spilledStates(input, fold) : undefined);
}

function folding(fold: GroupFold): KeyedConsumer {
  const states = fold.start();
  return {
    bytesPerKey: fold.bytesPerGroup,
    add(batch, ids, { size }) {
      states.add(batch, ids, size);
      return undefined;
    },
    finish: (table) =>
      groupResults(
        Batch.ofColumns(table.size, table.keys()),
        Batch.ofColumns(table.size, states.finish(table.size)),
        fold,
      ),
  };
}

/** Rows are grouped on their way to the disk, so that a frequent key costs a state there instead of all its rows. */
function spilledStates({ context, keys }: KeyedInput, fold: MergeableFold): Overflow {
  const partial = new PartialGrouping(context, { ...fold, keys });
  const schema = new Schema(storedGroupSpecs(keys, fold));
  const merging = mergingStates(fold, schema.attributes.slice(keys.length));
  const spilled = spilledRows({ context, schema, keys: schema.attributes.slice(0, keys.length) }, () =>
    folding(merging),
  );
  return {
    write(rows) {
      for (const groups of partial.add(rows)) spilled.write(groups);
    },
    results() {
      for (const groups of partial.flush()) spilled.write(groups);
      return spilled.results();
    },
    remove() {
      partial.release();
      spilled.remove();
    },
  };
}

export function* singleGroup(stream: Stream, fold: GroupFold, evenIfEmpty: boolean): Stream {
  const states = fold.start();
  let exists = evenIfEmpty;
  for (const batch of stream) {
    states.add(batch, oneGroup(batch.length), 1);
    exists = true;
  }
  if (exists) yield fold.results(Batch.ofColumns(1, states.finish(1)));
}

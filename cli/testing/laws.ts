// What the engine relies on when it stores, sorts, groups and shuffles the values of a type.

import { dataFromPlain, MemorySink, memorySource, Segment, SegmentWriter } from "../../core/host.ts";
import {
  Batch,
  type DataType,
  dataFromList,
  dataToList,
  dataToPlain,
  dataToText,
  readList,
  Schema,
  valuesOf,
  writeList,
} from "../../core/index.ts";

/** Gives a counterexample among the values, if there is one. */
type Law = (type: DataType, values: readonly unknown[]) => string | undefined;

const written = (type: DataType, value: unknown): string => writeList(dataToList(type, value));
const reread = (type: DataType, value: unknown): unknown => dataFromList(type, readList(written(type, value)));

function changed(type: DataType, values: readonly unknown[], copies: readonly unknown[]): string | undefined {
  for (const [i, value] of values.entries()) {
    const [before, after] = [value, copies[i]].map((each) => written(type, each));
    if (before !== after) return `${before} comes back as ${after}`;
    if (value !== undefined && type.compare(value, copies[i]) !== 0) return `${before} comes back unequal to itself`;
  }
  return undefined;
}

const roundTrip =
  (copy: (type: DataType, value: unknown) => unknown): Law =>
  (type, values) =>
    changed(
      type,
      values,
      values.map((value) => copy(type, value)),
    );

const storage: Law = (type, values) => {
  const schema = Schema.ofValues(type);
  const rows = [undefined, ...values].map((value) => [value]);
  const sink = new MemorySink();
  const writer = new SegmentWriter(schema, sink);
  writer.write(Batch.ofRows(schema, rows));
  writer.finish();
  const segment = Segment.open(memorySource(sink.bytes(), type.name), schema);
  return changed(type, [undefined, ...values], [...valuesOf(segment.scan([]))]);
};

const order: Law = (type, values) => {
  const names = values.map((value) => written(type, value));
  const signs = values.map((a) => values.map((b) => Math.sign(type.compare(a, b))));
  const says = (i: number, j: number) => `${names[i]} ${"<=>"[signs[i][j] + 1]} ${names[j]}`;
  for (const i of values.keys()) {
    for (const j of values.keys()) {
      if (signs[i][j] !== -signs[j][i]) return `compare says both ${says(i, j)} and ${says(j, i)}`;
      const k = values.findIndex((_, k) => signs[i][j] <= 0 && signs[j][k] <= 0 && signs[i][k] > 0);
      if (k >= 0) return `compare says ${says(i, j)} and ${says(j, k)}, but ${says(i, k)}`;
    }
  }
  return undefined;
};

const hash: Law = (type, values) => {
  const copies = values.map((value) => reread(type, value));
  for (const a of values) {
    const own = type.hash(a);
    if (!Number.isSafeInteger(own) || own < 0) return `the hash of ${written(type, a)} is ${own}`;
    const b = copies.find((other) => type.compare(a, other) === 0 && type.hash(other) !== own);
    if (b !== undefined) return `${written(type, a)} and ${written(type, b)} are equal, but their hashes are not`;
  }
  return undefined;
};

export function lawsOf(type: DataType): Record<string, Law> {
  const viaText = roundTrip((_, value) => type.fromText?.(dataToText(type, value)));
  const viaPlain = roundTrip((_, value) => dataFromPlain(type, dataToPlain(type, value)));
  return {
    "list form": roundTrip(reread),
    storage,
    order,
    hash,
    ...(type.fromText && { "text form": viaText }),
    ...(type.fromPlain && { "plain form": viaPlain }),
  };
}

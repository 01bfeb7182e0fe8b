// The placement of the engine's own shuffles. No stored flist relies on it, so it may change.

import {
  type Argument,
  allocate,
  type Batch,
  type CallPlan,
  NumberColumn,
  operator,
  type Partitioning,
  streamType,
  type Vector,
} from "../../core/index.ts";
import { MAX_PARTS, mixedParts } from "../../psfs/partition.ts";
import { int } from "../standard/index.ts";

const SLOTS = 65_536;

/** As a property of a plan. */
export const mixedBy = (attributes: readonly string[], buckets: number): Partitioning => ({
  attributes,
  hash: "hashparts",
  buckets,
});

/** A slot stands for the keys that have the same hash, which lets an int name a key of any types. */
export const slotsOf = (keys: readonly Vector[], length: number): Int32Array => mixedParts(keys, length, SLOTS);

export const partOfSlot = (slot: number, count: number): number => Math.imul(slot, count) >>> 16;

const withParts = (batch: Batch, parts: Int32Array): Batch => batch.extended([new NumberColumn("int", parts)]);

/** Gives the tuples of hot slots to the parts in turn. */
function dealing(isHot: Uint8Array, count: number) {
  let turn = 0;
  return (batch: Batch, slots: Int32Array): Batch[] => {
    for (let row = 0; row < slots.length; row++) {
      if (isHot[slots[row]]) turn = (turn + 1) % count;
      slots[row] = isHot[slots[row]] ? turn : partOfSlot(slots[row], count);
    }
    return [withParts(batch, slots)];
  };
}

/** Gives each tuple of a hot slot to every part. */
function copying(isHot: Uint8Array, count: number) {
  return function* (batch: Batch, slots: Int32Array): Generator<Batch> {
    const room = Math.max(slots.length, count);
    for (let row = 0; row < slots.length; ) {
      const [rows, parts] = [allocate.ints(room + count), allocate.ints(room + count)];
      let length = 0;
      for (; row < slots.length && length < room; row++) {
        const first = isHot[slots[row]] ? 0 : partOfSlot(slots[row], count);
        for (let part = first, end = isHot[slots[row]] ? count : first + 1; part < end; part++) {
          rows[length] = row;
          parts[length++] = part;
        }
      }
      yield withParts(batch.select(rows.subarray(0, length)), parts.subarray(0, length));
    }
  };
}

function wholeNumber(argument: Argument, least: number, most: number, what: string): number {
  const value = argument.constant(int) ?? -1;
  return value >= least && value <= most ? value : argument.fail(`${what} must be from ${least} to ${most}`);
}

function hotSlots([way, ...slots]: readonly Argument[]) {
  if (!way) return undefined;
  const route = way.name() === "deal" ? dealing : way.name() === "copy" ? copying : way.fail("expected deal or copy");
  const isHot = new Uint8Array(SLOTS);
  for (const slot of slots) isHot[wholeNumber(slot, 0, SLOTS - 1, "a slot")] = 1;
  return { route, isHot };
}

const isPlain = ({ args: [, , options] }: CallPlan): boolean => options.kind === "list" && options.items.length === 2;

export const hashparts = operator({
  name: "hashparts",
  syntax: "_ op[list; list]",
  signature: "stream(tuple(A)) x [Key, ...] x [Part, count, deal | copy, slot, ...] -> stream(tuple(A, Part: int))",
  help: "Appends one of count parts, from 0, by a hash of all keys. Keys in the listed slots (their part of 65536) are dealt or copied to all parts.",
  example: [
    "intstream(1, 90) transformstream extend[K: .Elem * 10] hashparts[K; Part, 2] project[Part] sort rdup count",
    "2",
  ],
  pulls: "onDemand",
  reads: "named",
  splits: (call) => (isPlain(call) ? { byRow: 0 } : {}),
  keeps: (call) => (isPlain(call) ? { everyTuple: true, order: true } : undefined),
  bind(call) {
    const [source, keyList, optionList] = call.arity(3);
    const input = source.tuples();
    const keys = keyList.items().map((key) => key.attributeOf(input.schema).index);
    if (keys.length === 0) keyList.fail("expected at least one attribute");
    const [name, given, ...rest] = optionList.items();
    if (!given) optionList.fail("expected a name for the new attribute, and the number of parts");
    const count = wholeNumber(given, 1, MAX_PARTS, "the number of parts");
    const hot = hotSlots(rest);
    return {
      type: streamType(call.schema([...input.schema.attributes, { name: name.name(), dataType: int }]).type),
      *run() {
        const route = hot?.route(hot.isHot, count);
        for (const batch of input.open()) {
          const vectors = keys.map((key) => batch.vectors[key]);
          if (route) yield* route(batch, slotsOf(vectors, batch.length));
          else yield withParts(batch, mixedParts(vectors, batch.length, count));
        }
      },
    };
  },
});

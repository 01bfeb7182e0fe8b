// How evenly the keys of a stored flist would fall on the servers. Statistics know no frequent values, so it is sampled.

import { partOfSlot, slotsOf } from "../../algebras/hadoop/index.ts";
import { evaluate } from "../../core/host.ts";
import { type Batch, bucketsOf, type Stream, service, type Type, unwrap } from "../../core/index.ts";
import type { Column, Expression } from "../logical/expressions.ts";
import { inputsOf, type Relation, type Scan } from "../logical/relations.ts";
import type { Planner } from "./planner.ts";

const SAMPLED_ROWS = 2000;
/** Fewer rows are shuffled in little more than the time that the sample's job takes. */
const LEAST_SAMPLED_SHUFFLE = 100_000;
/** A key is hot if it alone is more than this part of a server's fair share. */
const HOT_SHARE = 0.1;
/** No sample can tell a rarer key from chance. */
const LEAST_HOT_ROWS = 10;

/** Skews are the rows of the fullest server as a multiple of the mean. */
export interface KeySample {
  /** Under `hashparts`. */
  readonly mixedSkew: number;
  /** Under the placement of `spread`, by the first key. */
  readonly spreadSkew: number;
  readonly hotSlots: readonly number[];
}

/** The scan that gives the column, if its rows are not grouped on the way. */
function scanOf(relation: Relation, column: Expression): Scan | undefined {
  if (relation.kind === "scan") return relation.columns.includes(column as Column) ? relation : undefined;
  const inputs = relation.kind === "grouping" ? [] : inputsOf(relation);
  return inputs.map((input) => scanOf(input, column)).find(Boolean);
}

/** Of the flist that was spread by this column; 1 if it comes from none. */
export function storedSkew(relation: Relation, column: Column): number {
  const spread = scanOf(relation, column)?.source.spread;
  return spread?.key === column.name ? spread.skew : 1;
}

/** By the value of the flist, which never changes. */
const samples = service("samples of keys", () => new WeakMap<object, Map<string, KeySample>>());

/** Undefined unless the keys are attributes of one flist, and `rows` of it are enough to care. */
export function sampleOf(relation: Relation, keys: readonly Expression[], rows: number, planner: Planner) {
  const scan = scanOf(relation, keys[0]);
  const isSampled = scan?.source.spread && keys.every((key) => scan.columns.includes(key as Column));
  if (!isSampled || rows < LEAST_SAMPLED_SHUFFLE) return undefined;
  const { context } = planner;
  const flist = context.objects.valueOf(scan.source.name) as object;
  const names = [...new Set(keys.map((key) => (key as Column).name))];
  if (names.length < keys.length) return undefined;
  const known = context.use(samples).get(flist) ?? new Map<string, KeySample>();
  const sample = known.get(names.join()) ?? judged(drawn(scan, names, planner), scan, names[0], planner);
  context.use(samples).set(flist, known.set(names.join(), sample));
  return sample;
}

function drawn({ source }: Scan, names: readonly string[], { writer, context }: Planner): Batch[] {
  const flist = writer.plans.object(source.name);
  const step = primeFrom(Math.ceil(source.rows / SAMPLED_ROWS));
  const draw = writer.plans.function([unwrap(flist.type, "flist") as Type], (part) => {
    const tuples = source.spread?.ofObjects ? writer.call("feed", part) : part;
    return writer.call("nth", writer.call("project", tuples, names), step, true);
  });
  return [...(evaluate(writer.call("collect", writer.call("hadoopMap", flist, ["DLF"], draw), []), context) as Stream)];
}

/** Keys that come round in a cycle would fool a step that shares a factor with its length. */
function primeFrom(least: number): number {
  for (let candidate = Math.max(least, 2); ; candidate++) {
    let factor = 2;
    while (factor * factor <= candidate && candidate % factor !== 0) factor++;
    if (factor * factor > candidate) return candidate;
  }
}

function tally(values: readonly number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function judged(batches: readonly Batch[], { source }: Scan, first: string, { exchange }: Planner): KeySample {
  const { servers } = exchange;
  const { dataType } = source.schema.attributes[source.schema.names.indexOf(first)];
  const slots = batches.flatMap(({ vectors, length }) => [...slotsOf(vectors, length)]);
  const buckets = batches.flatMap(({ vectors, length }) => [...bucketsOf(vectors[0], dataType, length, servers)]);
  const fair = Math.max(slots.length / servers, 1);
  // Chance alone overfills some server by about this much.
  const skewOf = (parts: number[]) => Math.max(1, (Math.max(...tally(parts).values()) - 3 * Math.sqrt(fair)) / fair);
  const isHot = (count: number) => count >= Math.max(HOT_SHARE * fair, LEAST_HOT_ROWS);
  return {
    mixedSkew: skewOf(slots.map((slot) => partOfSlot(slot, servers))),
    spreadSkew: skewOf(buckets),
    hotSlots: [...tally(slots)].flatMap(([slot, count]) => (isHot(count) ? slot : [])),
  };
}

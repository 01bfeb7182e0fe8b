// Timelines from their pieces.

import { aligned } from "./strings.ts";
import { HALF } from "./time.ts";
import { type Kind, type Timeline, TimelineBuilder } from "./timeline.ts";

const inTimeOrder = (units: Timeline[]): Timeline[] =>
  units.sort((a, b) => a.numbers[a.start] - b.numbers[b.start] || a.numbers[a.start + 1] - b.numbers[b.start + 1]);

/** The units in time order and otherwise as they are. If one overlaps the one before, `refuse` decides. */
export function ofDisjointUnits<R>(kind: Kind, given: Timeline[], refuse: (unit: Timeline) => R): Timeline | R {
  const units = aligned(given);
  const result = new TimelineBuilder(units[0]?.kind ?? kind);
  for (const unit of inTimeOrder(units)) {
    if (unit.numbers[unit.start] < result.next) return refuse(unit);
    result.copy(unit.numbers, unit.start, unit.end);
  }
  return result.finish();
}

/** The units in time order and merged, without those that overlap the one before. */
export function ofAnyUnits(kind: Kind, given: Timeline[]): Timeline {
  if (given.length === 1) return given[0];
  const units = aligned(given);
  const result = new TimelineBuilder(units[0]?.kind ?? kind);
  for (const { numbers, start, end } of inTimeOrder(units)) {
    if (numbers[start] >= result.next) result.copy(numbers, start, end).mergeLast();
  }
  return result.finish();
}

/** One after the other, merged at the seams; undefined if one starts before the last is over. */
export function concatenated(kind: Kind, given: Timeline[]): Timeline | undefined {
  const timelines = aligned(given);
  const result = new TimelineBuilder(timelines[0]?.kind ?? kind);
  for (const { numbers, start, end } of timelines) {
    if (start === end) continue;
    if (numbers[start] < result.next) return undefined;
    result.copy(numbers, start, start + kind.stride).mergeLast();
    result.copy(numbers, start + kind.stride, end);
  }
  return result.finish();
}

export type Sample<V> = readonly [instant: number | undefined, value: V | undefined, startsAfresh?: boolean];

/**
 * `link` gives the coefficients of the unit that leads from one value to the next in so many milliseconds.
 * `skipped` is told of each sample that is not later than those before it.
 */
export function interpolated<V>(
  kind: Kind<V>,
  samples: Iterable<Sample<V>>,
  longestGap: number,
  skipped: () => void,
  link: (from: V, to: V, milliseconds: number) => readonly number[],
): Timeline {
  const result = new TimelineBuilder(kind);
  let lastInstant = -Infinity;
  let last: V | undefined;
  for (const [instant, value, startsAfresh] of samples) {
    if (instant === undefined || value === undefined) continue;
    if (instant <= lastInstant) {
      skipped();
      continue;
    }
    const gap = instant - lastInstant;
    if (last !== undefined && !startsAfresh && gap <= longestGap)
      result.merge(lastInstant, instant - HALF, ...link(last, value, gap));
    lastInstant = instant;
    last = value;
  }
  return result.finish();
}

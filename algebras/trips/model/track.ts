import type { Metric } from "../../geodesy/index.ts";
import { samePlace } from "../../spatial/index.ts";
import { endOf, HALF, POINT, startOf, Timeline, type TimelineBuilder } from "../../temporal/index.ts";

const { stride } = POINT;

/** Whether the unit at this offset starts when and where the one before it ends. */
export const goesOn = (n: Float64Array, at: number): boolean =>
  n[at - stride + 1] + HALF === n[at] && samePlace(n[at - 2], n[at - 1], n[at + 2], n[at + 3]);

/** A part of a trip without gap or jump, seen as its fixes: the start of each unit, and the end of the last. */
export class Track {
  readonly count: number;
  readonly #numbers: Float64Array;
  readonly #start: number;
  readonly #units: number;

  constructor(readonly trip: Timeline) {
    this.#numbers = trip.numbers;
    this.#start = trip.start;
    this.#units = trip.count;
    this.count = this.#units + (this.#numbers[trip.last] === this.#numbers[trip.last + 1] ? 0 : 1);
  }

  time(i: number): number {
    const at = this.#start + i * stride;
    return i < this.#units ? startOf(this.#numbers[at]) : endOf(this.#numbers[at - stride + 1]);
  }

  x(i: number): number {
    return this.#numbers[this.#start + i * stride + (i < this.#units ? 2 : -2)];
  }

  y(i: number): number {
    return this.#numbers[this.#start + i * stride + (i < this.#units ? 3 : -1)];
  }

  /** Adds one unit in place of those from fix i to fix j. */
  join(i: number, j: number, into: TimelineBuilder): void {
    const to = j === this.count - 1 ? this.trip.to : this.#numbers[this.#start + j * stride] - HALF;
    into.add(this.#numbers[this.#start + i * stride], to, this.x(i), this.y(i), this.x(j), this.y(j));
  }
}

/** `isCut` may ask for more cuts, each before the unit at an offset. */
export function tracksOf({ numbers, start, end }: Timeline, isCut?: (at: number) => boolean): Track[] {
  const tracks: Track[] = [];
  for (let first = start, next = start + stride; next <= end; next += stride) {
    if (next < end && goesOn(numbers, next) && !isCut?.(next)) continue;
    tracks.push(new Track(new Timeline(POINT, numbers, first, next)));
    first = next;
  }
  return tracks;
}

/** The fixes of the tracks as x, y and z. Straight lines there cost less than geodesics, and are never longer. */
export function inSpace(tracks: readonly Track[], on: Metric): Float64Array {
  const places = new Float64Array(3 * tracks.reduce((sum, { count }) => sum + count, 0));
  let at = 0;
  for (const track of tracks)
    for (let i = 0; i < track.count; i++, at += 3) on.toSpace(track.x(i), track.y(i), places, at);
  return places;
}

export function squaredChord(a: Float64Array, i: number, b: Float64Array, j: number): number {
  const dx = a[3 * i] - b[3 * j];
  const dy = a[3 * i + 1] - b[3 * j + 1];
  const dz = a[3 * i + 2] - b[3 * j + 2];
  return dx * dx + dy * dy + dz * dz;
}

export interface PlainFix {
  readonly time: number;
  readonly x: number;
  readonly y: number;
}

export const fixesOf = (track: Track): PlainFix[] =>
  Array.from({ length: track.count }, (_, i) => ({ time: track.time(i), x: track.x(i), y: track.y(i) }));

import type { NumberColumn } from "../../../core/index.ts";
import type { Point } from "../../spatial/index.ts";
import { FIX, type Fixes } from "./fixes.ts";

/** The log is sorted out when it holds this many fixes, or some for each group if that is more. */
const LOG_FIXES = 1 << 17;
const FIXES_PER_GROUP = 32;
const RUN_BYTES = 64;

/**
 * The fixes of many groups. They are written to a log as they come, and sorted out into a run for each group now and
 * then, since an array for each group would scatter every write across the memory.
 */
export class FixCollector {
  readonly #runs: Fixes[][] = [];
  #bytesInRuns = 0;
  #log = new Float64Array(0);
  #groups = new Int32Array(0);
  #count = 0;

  get byteLength(): number {
    return this.#bytesInRuns + this.#log.byteLength + this.#groups.byteLength;
  }

  /** Comes before adding that many fixes to groups below `groupCount`. */
  #reserve(more: number, groupCount: number): void {
    if (this.#count + more > Math.max(LOG_FIXES, FIXES_PER_GROUP * groupCount)) this.#sortOut();
    while (this.#runs.length < groupCount) this.#runs.push([]);
    if (this.#count + more <= this.#groups.length) return;
    const [log, groups] = [this.#log, this.#groups];
    this.#groups = new Int32Array(Math.max(this.#count + more, 2 * this.#count));
    this.#groups.set(groups);
    this.#log = new Float64Array(FIX * this.#groups.length);
    this.#log.set(log);
  }

  /** Leaves out the rows without a time or a place. */
  addRows(times: NumberColumn, places: readonly (Point | undefined)[], groups: Int32Array, groupCount: number): void {
    this.#reserve(groups.length, groupCount);
    const { data, valid } = times;
    const [log, logged] = [this.#log, this.#groups];
    let count = this.#count;
    for (let row = 0; row < groups.length; row++) {
      const place = places[row];
      if (place === undefined || (valid !== undefined && valid[row] === 0)) continue;
      log[FIX * count] = data[row];
      log[FIX * count + 1] = place.x;
      log[FIX * count + 2] = place.y;
      logged[count++] = groups[row];
    }
    this.#count = count;
  }

  #add(group: number, time: number, x: number, y: number): void {
    const at = FIX * this.#count;
    this.#groups[this.#count++] = group;
    this.#log[at] = time;
    this.#log[at + 1] = x;
    this.#log[at + 2] = y;
  }

  /** Takes what another collector has gathered. A long run is kept where it lies. */
  addRun(group: number, run: Fixes, groupCount: number): void {
    const { numbers, start, end } = run;
    const isLong = end - start >= FIX * FIXES_PER_GROUP;
    this.#reserve(isLong ? 0 : (end - start) / FIX, groupCount);
    if (isLong) {
      this.#runs[group].push(run);
      this.#bytesInRuns += RUN_BYTES + (end - start) * numbers.BYTES_PER_ELEMENT;
    } else for (let at = start; at < end; at += FIX) this.#add(group, numbers[at], numbers[at + 1], numbers[at + 2]);
  }

  /** The runs of each group. */
  runs(groupCount: number): Fixes[][] {
    this.#reserve(0, groupCount);
    this.#sortOut();
    return this.#runs;
  }

  #sortOut(): void {
    const [log, groups, count] = [this.#log, this.#groups, this.#count];
    if (count === 0) return;
    const numbers = new Float64Array(FIX * count);
    const places = new Int32Array(this.#runs.length);
    for (let i = 0; i < count; i++) places[groups[i]] += FIX;
    for (let group = 0, start = 0; group < places.length; group++) {
      const end = start + places[group];
      if (end > start) {
        this.#runs[group].push({ numbers, start, end });
        this.#bytesInRuns += RUN_BYTES;
      }
      places[group] = start;
      start = end;
    }
    for (let i = 0; i < count; i++) {
      const at = places[groups[i]];
      places[groups[i]] = at + FIX;
      numbers[at] = log[FIX * i];
      numbers[at + 1] = log[FIX * i + 1];
      numbers[at + 2] = log[FIX * i + 2];
    }
    this.#bytesInRuns += numbers.byteLength;
    this.#count = 0;
  }
}

export const sizeOf = (runs: readonly Fixes[]): number => runs.reduce((size, { start, end }) => size + end - start, 0);

export function copyRuns(runs: readonly Fixes[], into: Float64Array): Float64Array {
  let to = 0;
  for (const { numbers, start, end } of runs) {
    if (end - start < FIX * FIXES_PER_GROUP) for (let at = start; at < end; at++) into[to + at - start] = numbers[at];
    else into.set(numbers.subarray(start, end), to);
    to += end - start;
  }
  return into;
}

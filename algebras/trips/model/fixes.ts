// From fixes in any order to a trip.

import { checkCancelled } from "../../../core/index.ts";
import { HALF, POINT, type Timeline, TimelineBuilder } from "../../temporal/index.ts";

/** The numbers of a fix: its instant, x and y. */
export const FIX = 3;

/** Fixes from `start` up to `end` in an array that others may share. */
export interface Fixes {
  readonly numbers: Float64Array;
  readonly start: number;
  readonly end: number;
}

/** Whether the fix at `at` comes after the given one: by instant, then x, then y. */
const isAfter = (n: Float64Array, at: number, time: number, x: number, y: number): boolean =>
  n[at] > time || (n[at] === time && (n[at + 1] > x || (n[at + 1] === x && n[at + 2] > y)));

/** The fixes are sorted by insertion in blocks of this many numbers, and the blocks are then merged. */
const BLOCK = 16 * FIX;

function insertionSort(n: Float64Array, start: number, end: number): void {
  for (let next = start + FIX; next < end; next += FIX) {
    const time = n[next];
    if (n[next - FIX] < time) continue;
    const x = n[next + 1];
    const y = n[next + 2];
    let at = next;
    for (; at > start && isAfter(n, at - FIX, time, x, y); at -= FIX) {
      n[at] = n[at - 3];
      n[at + 1] = n[at - 2];
      n[at + 2] = n[at - 1];
    }
    n[at] = time;
    n[at + 1] = x;
    n[at + 2] = y;
  }
}

/** Moves only the fixes in which the two halves overlap, and in a real track those are few. */
function mergeHalves(n: Float64Array, start: number, middle: number, end: number, spare: Float64Array): void {
  let to = middle;
  while (to > start && isAfter(n, to - FIX, n[middle], n[middle + 1], n[middle + 2])) to -= FIX;
  const size = middle - to;
  for (let i = 0; i < size; i++) spare[i] = n[to + i];
  for (let left = 0, right = middle; left < size; to += FIX) {
    if (right < end && isAfter(spare, left, n[right], n[right + 1], n[right + 2])) {
      n[to] = n[right++];
      n[to + 1] = n[right++];
      n[to + 2] = n[right++];
    } else {
      n[to] = spare[left++];
      n[to + 1] = spare[left++];
      n[to + 2] = spare[left++];
    }
  }
}

/** Sorts the first `size` numbers in place, with the help of as many spare ones. */
export function sortFixes(numbers: Float64Array, size: number, spare: Float64Array): void {
  for (let start = 0; start < size; start += BLOCK) insertionSort(numbers, start, Math.min(start + BLOCK, size));
  for (let width = BLOCK; width < size; width *= 2) {
    checkCancelled();
    for (let start = 0; start + width < size; start += 2 * width) {
      mergeHalves(numbers, start, start + width, Math.min(start + 2 * width, size), spare);
    }
  }
}

/** Keeps the first of sorted fixes at each instant. `conflicts` counts the other positions, without their repeats. */
export function oneFixPerInstant(n: Float64Array, size: number): { size: number; conflicts: number } {
  let kept = FIX;
  let conflicts = 0;
  for (let at = FIX; at < size; at += FIX) {
    if (n[at] !== n[kept - FIX]) {
      n[kept++] = n[at];
      n[kept++] = n[at + 1];
      n[kept++] = n[at + 2];
    } else if (n[at + 1] !== n[at - 2] || n[at + 2] !== n[at - 1]) conflicts++;
  }
  return { size: kept, conflicts };
}

/** Joins fixes at rising instants, unless they are more than `gap` apart. Each run is closed at both ends. */
export function tripOfFixes(n: Float64Array, size: number, gap: number): Timeline {
  const trip = new TimelineBuilder(POINT);
  let isJoined = false;
  for (let at = 0; at < size; at += FIX) {
    const next = at + FIX;
    const goesOn = next < size && n[next] - n[at] <= gap;
    if (goesOn) {
      const endsRun = next + FIX >= size || n[next + FIX] - n[next] > gap;
      trip.add(n[at], endsRun ? n[next] : n[next] - HALF, n[at + 1], n[at + 2], n[next + 1], n[next + 2]);
      if (n[at + 1] === n[next + 1] && n[at + 2] === n[next + 2]) trip.mergeLast();
    } else if (!isJoined) trip.add(n[at], n[at], n[at + 1], n[at + 2], n[at + 1], n[at + 2]);
    isJoined = goesOn;
  }
  return trip.finish();
}

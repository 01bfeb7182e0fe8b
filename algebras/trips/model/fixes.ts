// From fixes in any order to a trip.

import { checkCancelled } from "../../../core/index.ts";
import { HALF, POINT, Timeline } from "../../temporal/index.ts";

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

/** The most numbers that the trip of fixes with so many numbers can take. */
export const roomForTrip = (size: number): number => (size / FIX) * POINT.stride;

/**
 * Joins fixes at rising instants, unless they are more than `gap` apart. Each run is closed at both ends. The units are
 * written from `start` on.
 */
export function tripOfFixes(n: Float64Array, size: number, gap: number, units: Float64Array, start: number): Timeline {
  const { stride } = POINT;
  let [minX, maxX, minY, maxY] = [Infinity, -Infinity, Infinity, -Infinity];
  let end = start;
  let isJoined = false;
  for (let at = 0; at < size; at += FIX) {
    const x = n[at + 1];
    const y = n[at + 2];
    if (x < minX) minX = x;
    if (x > maxX) maxX = x;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
    const goesOn = at + FIX < size && n[at + FIX] - n[at] <= gap;
    if (goesOn || !isJoined) {
      const next = goesOn ? at + FIX : at;
      const endsRun = !goesOn || next + FIX >= size || n[next + FIX] - n[next] > gap;
      const keepsStanding =
        isJoined && x === n[next + 1] && y === n[next + 2] && x === units[end - 4] && y === units[end - 3];
      if (!keepsStanding) {
        units[end] = n[at];
        units[end + 2] = x;
        units[end + 3] = y;
        units[end + 4] = n[next + 1];
        units[end + 5] = n[next + 2];
        end += stride;
      }
      units[end - stride + 1] = endsRun ? n[next] : n[next] - HALF;
    }
    isJoined = goesOn;
  }
  const trip = new Timeline(POINT, units, start, end);
  trip.box = [minX, maxX, minY, maxY];
  return trip;
}

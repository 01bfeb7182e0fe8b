// How alike the ways of two trips are, whenever they were made. Both measures pair off the fixes in their order.

import { checkCancelled } from "../../../core/index.ts";
import type { Metric } from "../../geodesy/index.ts";
import type { Timeline } from "../../temporal/index.ts";
import { fixesOf, tracksOf } from "./track.ts";

/** Of all pairings, the least sum of the pairs' distances, or else the least of their greatest. */
export function bestPairing(a: Timeline, b: Timeline, sums: boolean, on: Metric): number | undefined {
  const [rows, columns] = [a, b].map((trip) => tracksOf(trip).flatMap(fixesOf));
  if (rows.length === 0 || columns.length === 0) return undefined;
  const costs = new Float64Array(columns.length).fill(Infinity);
  for (const [i, { x, y }] of rows.entries()) {
    checkCancelled();
    let diagonal = i === 0 ? 0 : Infinity;
    let left = Infinity;
    for (let j = 0; j < columns.length; j++) {
      const before = Math.min(diagonal, left, costs[j]);
      const distance = on.distance(x, y, columns[j].x, columns[j].y);
      diagonal = costs[j];
      left = sums ? before + distance : Math.max(before, distance);
      costs[j] = left;
    }
  }
  return costs[columns.length - 1];
}

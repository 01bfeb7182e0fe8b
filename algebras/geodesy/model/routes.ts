// Trips on a geoid, where a unit stands for the geodesic between its ends.

import { POINT, type Timeline } from "../../temporal/index.ts";
import type { Metric } from "./geoid.ts";

const { stride } = POINT;

export const unitLength = (numbers: Float64Array, at: number, metric: Metric): number =>
  metric.distance(numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5]);

export function tripLength(trip: Timeline, metric: Metric): number {
  let length = 0;
  for (const { numbers, start, end } of trip.runs) {
    for (let at = start; at < end; at += stride) length += unitLength(numbers, at, metric);
  }
  return length;
}

import { DAY, SECOND } from "../../datetime/index.ts";
import type { Metric } from "../../geodesy/index.ts";
import { near } from "../../spatial/index.ts";
import { HALF, REAL, type Timeline, TimelineBuilder } from "../../temporal/index.ts";
import { type Track, tracksOf } from "./track.ts";

/** How far the track has come at each fix. */
function progressOf(track: Track, on: Metric): number[] {
  const covered = [0];
  for (let i = 1; i < track.count; i++)
    covered.push(covered[i - 1] + on.distance(track.x(i - 1), track.y(i - 1), track.x(i), track.y(i)));
  return covered;
}

/** At each instant of the actual trip, how many seconds ago the planned one had come as far. It ends where the plan does. */
export function delayOf(actualTrip: Timeline, plannedTrip: Timeline, on: Metric): Timeline | undefined {
  const [[actual, otherActual], [plan, otherPlan]] = [tracksOf(actualTrip), tracksOf(plannedTrip)];
  if (otherActual || otherPlan) return undefined;
  const result = new TimelineBuilder(REAL);
  if (!actual || !plan) return result.finish();
  const [covered, due] = [progressOf(actual, on), progressOf(plan, on)];
  const add = (start: number, end: number, plannedStart: number, plannedEnd: number) => {
    const [first, last] = [(start - plannedStart) / SECOND, (end - plannedEnd) / SECOND];
    const [from, to] = [Math.round(start), Math.round(end)];
    if (from < to)
      result.add(Math.max(from, actualTrip.from), to - HALF, 0, (last - first) / ((to - from) / DAY), first);
  };
  const timeAt = (track: Track, progress: number[], i: number, way: number) =>
    track.time(i) +
    (track.time(i + 1) - track.time(i)) *
      Math.min(Math.max((way - progress[i]) / (progress[i + 1] - progress[i]), 0), 1);

  // The first unit of the plan that does not end before the distance covered so far.
  let j = 0;
  for (let i = 0; i + 1 < actual.count; i++) {
    const [start, end] = [actual.time(i), actual.time(i + 1)];
    const isPast = (k: number) => due[k] < covered[i] && !near(due[k], covered[i]);
    while (j + 1 < plan.count && isPast(j + 1)) j++;
    if (isPast(plan.count - 1)) break;
    if (near(covered[i], covered[i + 1])) {
      const reached = near(due[j], covered[i]) ? j : j + 1;
      let left = reached;
      while (left + 1 < plan.count && near(due[left + 1], covered[i])) left++;
      const isAtFix = near(due[reached], covered[i]);
      const arrival = isAtFix ? plan.time(reached) : timeAt(plan, due, j, covered[i]);
      const departure = isAtFix ? plan.time(left) : arrival;
      add(start, Math.min(end, arrival), arrival, arrival);
      const [first, last] = [Math.max(start, arrival), Math.min(end, departure)];
      add(first, last, first, last);
      add(Math.max(start, departure), end, departure, departure);
      continue;
    }
    for (let k = j; k + 1 < plan.count && due[k] < covered[i + 1]; k++) {
      const [from, to] = [Math.max(covered[i], due[k]), Math.min(covered[i + 1], due[k + 1])];
      if (to > from)
        add(
          timeAt(actual, covered, i, from),
          timeAt(actual, covered, i, to),
          timeAt(plan, due, k, from),
          timeAt(plan, due, k, to),
        );
    }
  }
  return result.finish();
}

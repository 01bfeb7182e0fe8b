import { PERIOD } from "./kinds.ts";
import { Overlaps } from "./overlaps.ts";
import { endOf, HALF, startOf } from "./time.ts";
import { Timeline, TimelineBuilder } from "./timeline.ts";

/** Undefined if the interval is empty. */
export const periodOf = (from: number, to: number): Timeline | undefined =>
  from <= to ? new TimelineBuilder(PERIOD).add(from, to).finish() : undefined;

/** When the timeline has a value. */
export function definitionTime(timeline: Timeline): Timeline {
  // A unit begins with its interval.
  if (timeline.count === 1)
    return new Timeline(PERIOD, timeline.numbers, timeline.start, timeline.start + PERIOD.stride);
  const periods = new TimelineBuilder(PERIOD);
  for (const { numbers, start, end, kind } of timeline.runs) {
    for (let at = start; at < end; at += kind.stride) periods.merge(numbers[at], numbers[at + 1]);
  }
  return periods.finish();
}

/** When the timeline has none. */
export function gapsOf({ numbers, start, end, kind }: Timeline, from = -Infinity, to = Infinity): Timeline {
  const gaps = new TimelineBuilder(PERIOD);
  let next = from;
  for (let at = start; at < end; at += kind.stride) {
    gaps.add(next, numbers[at] - HALF);
    next = numbers[at + 1] + HALF;
  }
  return gaps.add(next, to).finish();
}

export function commonTime(a: Timeline, b: Timeline): Timeline {
  const common = new TimelineBuilder(PERIOD);
  for (const pair = new Overlaps(a, b); pair.advance(); ) common.merge(pair.from, pair.to);
  return common.finish();
}

export const timeWithout = (a: Timeline, b: Timeline): Timeline => commonTime(a, gapsOf(b));

export function eitherTime(a: Timeline, b: Timeline): Timeline {
  const either = new TimelineBuilder(PERIOD);
  const [left, right] = [a.numbers, b.numbers];
  for (let i = a.start, j = b.start; i < a.end || j < b.end; ) {
    if (j >= b.end || (i < a.end && left[i] <= right[j])) {
      either.merge(Math.max(left[i], either.next), left[i + 1]);
      i += a.kind.stride;
    } else {
      either.merge(Math.max(right[j], either.next), right[j + 1]);
      j += b.kind.stride;
    }
  }
  return either.finish();
}

export function shareTime(a: Timeline, b: Timeline): boolean {
  if (a.isEmpty || b.isEmpty || a.to < b.from || b.to < a.from) return false;
  return a.count + b.count === 2 || new Overlaps(a, b).advance();
}

/** A run of whole units with more numbers than this is shared with its source, not copied. */
const MAX_COPIED_NUMBERS = 192;

/** One unit for each overlap of a unit and an interval. */
export function restricted(timeline: Timeline, periods: Timeline): Timeline {
  if (timeline.isEmpty || (periods.count === 1 && periods.from <= timeline.from && timeline.to <= periods.to)) {
    return timeline;
  }
  const { kind, numbers, end } = timeline;
  const bounds = periods.numbers;
  const runs: Timeline[] = [];
  let builder = new TimelineBuilder(kind);
  let at = timeline.start;
  for (let period = periods.start; at < end; period += PERIOD.stride) {
    period = periods.seek(numbers[at], period);
    if (period >= periods.end) break;
    const from = bounds[period];
    const to = bounds[period + 1];
    at = timeline.seek(from, at);
    const reachingPast = timeline.seek(to + HALF, at);
    if (at < reachingPast) {
      builder.addPart(numbers, at, from, to);
      at += kind.stride;
      if (reachingPast - at > MAX_COPIED_NUMBERS) {
        runs.push(builder.finish(), new Timeline(kind, numbers, at, reachingPast));
        builder = new TimelineBuilder(kind);
      } else builder.copy(numbers, at, reachingPast);
      at = reachingPast;
    }
    if (at < end && numbers[at] <= to) builder.addPart(numbers, at, from, to);
  }
  const rest = builder.finish();
  return runs.length === 0 ? rest : Timeline.ofRuns(kind, rest.isEmpty ? runs : [...runs, rest]);
}

/** Cuts at each gap, or only at those longer than so many milliseconds. The pieces share the timeline's numbers. */
export function piecesBetweenGaps({ kind, numbers, start, end }: Timeline, longest = -1): Timeline[] {
  const pieces: Timeline[] = [];
  for (let first = start, next = start + kind.stride; next <= end; next += kind.stride) {
    const to = numbers[next - kind.stride + 1];
    if (next < end && (to + HALF === numbers[next] || startOf(numbers[next]) - endOf(to) <= longest)) continue;
    pieces.push(new Timeline(kind, numbers, first, next));
    first = next;
  }
  return pieces;
}

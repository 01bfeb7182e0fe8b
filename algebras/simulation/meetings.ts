import { DAY } from "../datetime/index.ts";
import { EPSILON, near } from "../spatial/index.ts";
import { endOf, Overlaps, POINT, startOf, type Timeline, TimelineBuilder } from "../temporal/index.ts";

/** The times at which x agrees and at which y agrees may be this many milliseconds apart. */
const LEEWAY = EPSILON * DAY;

/** The first trip at the times when the second is at the same place. */
export function whileTogether(first: Timeline, second: Timeline): Timeline {
  const result = new TimelineBuilder(POINT);
  for (const pair = new Overlaps(first, second); pair.advance(); ) {
    const { left, leftAt, right, rightAt, from, to } = pair;
    const [start, end] = [startOf(from), endOf(to)];
    const [p, q] = [POINT.valueAt(left, leftAt, start), POINT.valueAt(right, rightAt, start)];
    const [r, s] = [POINT.valueAt(left, leftAt, end), POINT.valueAt(right, rightAt, end)];
    const byX = timeOfZero(p.x - q.x, r.x - s.x, end - start);
    const byY = timeOfZero(p.y - q.y, r.y - s.y, end - start);
    const elapsed = byX ?? byY;
    if (elapsed === undefined) {
      result.addPart(left, leftAt, from, to).mergeLast();
    } else if (Math.abs(elapsed - (byY ?? elapsed)) <= LEEWAY) {
      const instant = start + Math.round(elapsed);
      if (instant >= from && instant <= to) result.addPart(left, leftAt, instant, instant).mergeLast();
    }
  }
  return result.finish();
}

/** When a difference that changes evenly is 0: undefined if it always is, NaN if never. */
function timeOfZero(before: number, after: number, length: number): number | undefined {
  if (near(before, 0) && near(after, 0)) return undefined;
  return before === after ? Number.NaN : (before / (before - after)) * length;
}

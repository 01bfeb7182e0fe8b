import { POINT } from "./kinds.ts";
import type { Fix } from "./routes.ts";
import { HALF } from "./time.ts";
import { type Timeline, TimelineBuilder } from "./timeline.ts";

/** Undoes `pathsOf`. A path holds its last instant, unless the next starts then. Undefined if time runs backwards. */
export function tripThrough(paths: readonly (readonly Fix[])[]): Timeline | undefined {
  const ordered = paths.filter((path) => path.length > 0).sort((a, b) => a[0].instant - b[0].instant);
  const fixes = ordered.flat();
  if (fixes.some((fix, index) => index > 0 && fix.instant < fixes[index - 1].instant)) return undefined;
  const trip = new TimelineBuilder(POINT);
  for (const [number, path] of ordered.entries()) {
    const last = path[path.length - 1];
    const end = last.instant === ordered[number + 1]?.[0].instant ? last.instant - HALF : last.instant;
    for (let index = 1; index < path.length; index++) {
      const [from, to] = [path[index - 1], path[index]];
      if (from.instant === to.instant) continue;
      trip.add(from.instant, to.instant === last.instant ? end : to.instant - HALF, ...from.position, ...to.position);
    }
    if (path[0].instant === last.instant) trip.add(last.instant, end, ...last.position, ...last.position);
  }
  return trip.finish();
}

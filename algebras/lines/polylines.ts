import { type Line, lineOfDisjoint, type Points } from "../spatial/index.ts";
import { HalfSegments } from "./half-segments.ts";

/** The line as open chains, which end at the given points, and at branches unless they may pass those. */
export function* polylines(line: Line, passesBranches: boolean, stops?: Points): Generator<Line> {
  const halves = new HalfSegments(line.body);
  const used = new Uint8Array(line.segments.count);
  const isBarrier = (half: number) =>
    (!passesBranches && halves.vertexOf(half).length > 2) ||
    (stops !== undefined && stops.segments.holding(halves.ends[half], halves.ends[half + 1]) >= 0);

  for (const first of halves.ordered) {
    if (used[first >> 2]) continue;
    const ends: number[] = [];
    const visited = new Set([halves.vertexOf(first)]);
    const leadsOn = (half: number) => !used[half >> 2] && !visited.has(halves.vertexOf(half ^ 2));
    const walk = (from: number) => {
      for (let half: number | undefined = from; half !== undefined; ) {
        used[half >> 2] = 1;
        ends.push(...halves.segmentOf(half));
        const arrival: number = half ^ 2;
        const vertex = halves.vertexOf(arrival);
        visited.add(vertex);
        if (isBarrier(arrival)) return;
        const position = vertex.indexOf(arrival);
        half = vertex.slice(0, position).findLast(leadsOn) ?? vertex.slice(position).find(leadsOn);
      }
    };
    walk(first);
    const back = halves.vertexOf(first).find((half) => !used[half >> 2]);
    if (back !== undefined && leadsOn(back) && !isBarrier(first)) walk(back);
    yield lineOfDisjoint(ends);
  }
}

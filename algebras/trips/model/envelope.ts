// The distance of a point that moves straight from the nearest of some segments, in the plane.

import { quadraticZeros } from "../../temporal/index.ts";

/** From the end of the piece before up to `end`, the squared distance at the fraction f is a (f - vertex)² + least. */
export interface Piece {
  readonly end: number;
  readonly a: number;
  readonly vertex: number;
  readonly least: number;
}

export const squareAt = ({ a, vertex, least }: Piece, f: number): number => a * (f - vertex) ** 2 + least;

/** For a point that goes from the origin to dx, dy. The last piece ends at 1. */
function piecesTo(dx: number, dy: number, x0: number, y0: number, x1: number, y1: number): Piece[] {
  const a = dx * dx + dy * dy;
  const toEnd = (end: number, x: number, y: number): Piece =>
    a === 0
      ? { end, a, vertex: 0, least: x * x + y * y }
      : { end, a, vertex: (x * dx + y * dy) / a, least: (x * dy - y * dx) ** 2 / a };
  const [ux, uy] = [x1 - x0, y1 - y0];
  const squared = ux * ux + uy * uy;
  if (squared === 0) return [toEnd(1, x0, y0)];
  // The foot of the point on the segment's line is at foot + slide f, where 0 and 1 are the segment's ends.
  const [foot, slide] = [-(x0 * ux + y0 * uy) / squared, (dx * ux + dy * uy) / squared];
  if (slide < 0) return piecesTo(dx, dy, x1, y1, x0, y0);
  const [across, closing] = [x0 * uy - y0 * ux, dx * uy - dy * ux];
  const isParallel = Math.abs(closing) <= 1e-9 * Math.abs(across);
  const alongside = isParallel
    ? { a: 0, vertex: 0, least: (across * across) / squared }
    : { a: (closing * closing) / squared, vertex: across / closing, least: 0 };
  const reaching = (end: number) => (slide === 0 ? Number(foot < end) : Math.min(Math.max((end - foot) / slide, 0), 1));
  const pieces = [toEnd(reaching(0), x0, y0), { end: reaching(1), ...alongside }, toEnd(1, x1, y1)];
  return pieces.filter(({ end }, i) => end > (i === 0 ? 0 : pieces[i - 1].end));
}

const sameCurve = (p: Piece, q: Piece): boolean => p.a === q.a && p.vertex === q.vertex && p.least === q.least;

function lowerOf(first: readonly Piece[], second: readonly Piece[]): Piece[] {
  const lower: Piece[] = [];
  for (let i = 0, j = 0, start = 0; start < 1; ) {
    const [p, q] = [first[i], second[j]];
    const last = Math.min(p.end, q.end);
    const crossings = quadraticZeros(p.a - q.a, 2 * (q.a * q.vertex - p.a * p.vertex), squareAt(p, 0) - squareAt(q, 0));
    for (const end of [...crossings.filter((f) => f > start && f < last), last]) {
      // Not the middle, where two curves that only touch may do so.
      const within = start + (end - start) * 0.382;
      const winner = squareAt(q, within) < squareAt(p, within) ? q : p;
      if (lower.length > 0 && sameCurve(lower[lower.length - 1], winner)) lower.pop();
      lower.push({ ...winner, end });
      start = end;
    }
    if (p.end === last) i++;
    if (q.end === last) j++;
  }
  return lower;
}

/** There must be at least one segment. */
export function lowerEnvelope(dx: number, dy: number, ends: readonly number[], start = 0, end = ends.length): Piece[] {
  if (end - start === 4) return piecesTo(dx, dy, ends[start], ends[start + 1], ends[start + 2], ends[start + 3]);
  const middle = start + 4 * Math.floor((end - start) / 8);
  return lowerOf(lowerEnvelope(dx, dy, ends, start, middle), lowerEnvelope(dx, dy, ends, middle, end));
}

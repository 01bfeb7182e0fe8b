import { norm, piecesOf, Segments } from "./segments.ts";
import { packShape, Shape } from "./shape.ts";
import { step } from "./steps.ts";
import { comparePlaces, compareRuns, near } from "./tolerance.ts";

/** Segments that meet only at their ends, each with its smaller end first, in ascending order. */
export class Line extends Shape {
  get length(): number {
    const { ends } = this.segments;
    let length = 0;
    for (let at = 0; at < ends.length; at += 4) length += norm(ends[at + 2] - ends[at], ends[at + 3] - ends[at + 1]);
    return length;
  }

  protected makeSegments(): Segments {
    return new Segments(this.body, this.box);
  }
}

/** The line that any segments (x1, y1, x2, y2 each) cover: they are split where they meet, and overlaps count once. */
export function lineOfSegments(ends: ArrayLike<number>): Line {
  const distinct = lineOfDisjoint(ends);
  const { segments } = distinct;
  if (segments.count < 2) return distinct;
  const pieces: number[] = [];
  for (const [from, to] of piecesOf(segments, segments)) pieces.push(from.x, from.y, to.x, to.y);
  return pieces.length === segments.ends.length ? distinct : lineOfDisjoint(pieces);
}

/** The line of segments that are known to meet only at their ends, or to coincide. */
export function lineOfDisjoint(segments: ArrayLike<number>): Line {
  const ends: number[] = [];
  const offsets: number[] = [];
  for (let at = 0; at < segments.length; at += 4) {
    const order = comparePlaces(segments[at], segments[at + 1], segments[at + 2], segments[at + 3]);
    if (order === 0) continue;
    const left = order < 0 ? at : at + 2;
    const right = order < 0 ? at + 2 : at;
    offsets.push(ends.length);
    ends.push(segments[left], segments[left + 1], segments[right], segments[right + 1]);
  }
  offsets.sort((a, b) => {
    step();
    return compareSegments(ends, a, ends, b);
  });
  const sorted: number[] = [];
  for (const at of offsets) {
    if (sorted.length > 0 && compareRuns(sorted, sorted.length - 4, ends, at, 4) === 0) continue;
    sorted.push(ends[at], ends[at + 1], ends[at + 2], ends[at + 3]);
  }
  return new Line(packShape(sorted));
}

/** The segments between consecutive x, y pairs, appended to `ends`. */
export function addPath(ends: number[], path: ArrayLike<number>): number[] {
  for (let at = 2; at < path.length; at += 2) ends.push(path[at - 2], path[at - 1], path[at], path[at + 1]);
  return ends;
}

/** By the smaller end, then by slope with vertical last, then by the other end. */
function compareSegments(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): number {
  const byStart = compareRuns(a, i, b, j, 2);
  if (byStart !== 0) return byStart;
  const byEnd = compareRuns(a, i + 2, b, j + 2, 2);
  return byEnd && (Math.sign(slope(a, i) - slope(b, j)) || byEnd);
}

const slope = (ends: ArrayLike<number>, at: number): number =>
  near(ends[at], ends[at + 2]) ? Number.MAX_VALUE : (ends[at + 3] - ends[at + 1]) / (ends[at + 2] - ends[at]);

export function compareLines(a: Line, b: Line): number {
  const [left, right] = [a.segments.ends, b.segments.ends];
  let order = left.length - right.length;
  for (let at = 0; order === 0 && at < left.length; at += 4) order = compareSegments(left, at, right, at);
  return order;
}

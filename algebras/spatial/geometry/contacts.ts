// Where cycles touch or cross. Edges that follow each other lie close together, so runs of them are indexed, not each.
import { boxAround } from "./box.ts";
import { flatbush } from "./libraries.ts";
import { onSegment, turn } from "./segments.ts";
import { step } from "./steps.ts";
import { EPSILON, samePlace } from "./tolerance.ts";

const RUN_NUMBERS = 2 * 16;

/** A place on a ring where another edge meets it. */
export interface Contact {
  readonly ring: number;
  /** The offset of the vertex at which the edge starts. */
  readonly at: number;
  /** How far along the edge, from 0 to below 1. */
  readonly fraction: number;
  readonly x: number;
  readonly y: number;
}

/** The cycle with its first vertex again at the end. */
export function closed(cycle: ArrayLike<number>): Float64Array {
  const ring = new Float64Array(cycle.length + 2);
  ring.set(cycle);
  ring.set([cycle[0], cycle[1]], cycle.length);
  return ring;
}

const edgeAvoids = (n: Float64Array, at: number, left: number, right: number, bottom: number, top: number): boolean =>
  (n[at] < left && n[at + 2] < left) ||
  (n[at] > right && n[at + 2] > right) ||
  (n[at + 1] < bottom && n[at + 3] < bottom) ||
  (n[at + 1] > top && n[at + 3] > top);

class ContactFinder {
  readonly found: Contact[] = [];

  constructor(private readonly rings: readonly Float64Array[]) {}

  /** Meets an edge with those of another ring, or of its own, that start from offset `from` up to `to`. */
  meetRun(ring: number, at: number, other: number, from: number, to: number): void {
    const a = this.rings[ring];
    const b = this.rings[other];
    const left = Math.min(a[at], a[at + 2]) - EPSILON;
    const right = Math.max(a[at], a[at + 2]) + EPSILON;
    const bottom = Math.min(a[at + 1], a[at + 3]) - EPSILON;
    const top = Math.max(a[at + 1], a[at + 3]) + EPSILON;
    for (let k = from; k < to; k += 2) if (!edgeAvoids(b, k, left, right, bottom, top)) this.#meet(ring, at, other, k);
  }

  /** An edge may run back along all of the one before it. No other pair of edges shows where that one starts. */
  meetSpikes(ring: number): void {
    const n = this.rings[ring];
    for (let at = 0; at < n.length - 2; at += 2) {
      const next = (at + 2) % (n.length - 2);
      if (onSegment(n[at], n[at + 1], n[next], n[next + 1], n[next + 2], n[next + 3]))
        this.#touch(ring, at, ring, next);
    }
  }

  #meet(ring: number, i: number, other: number, k: number): void {
    const a = this.rings[ring];
    const b = this.rings[other];
    const holds = (n: Float64Array, at: number, m: Float64Array, vertex: number) =>
      onSegment(m[vertex], m[vertex + 1], n[at], n[at + 1], n[at + 2], n[at + 3]);
    const [startOfA, startOfB] = [holds(b, k, a, i), holds(a, i, b, k)];
    if (startOfA) this.#touch(ring, i, other, k);
    if (startOfB) this.#touch(other, k, ring, i);
    // The end of an edge is found as the start of the next.
    if (startOfA || startOfB || holds(b, k, a, i + 2) || holds(a, i, b, k + 2)) return;
    const a0 = turn(b[k], b[k + 1], b[k + 2], b[k + 3], a[i], a[i + 1]);
    const a1 = turn(b[k], b[k + 1], b[k + 2], b[k + 3], a[i + 2], a[i + 3]);
    if (a0 * a1 >= 0) return;
    const b0 = turn(a[i], a[i + 1], a[i + 2], a[i + 3], b[k], b[k + 1]);
    const b1 = turn(a[i], a[i + 1], a[i + 2], a[i + 3], b[k + 2], b[k + 3]);
    if (b0 * b1 >= 0) return;
    const fraction = a0 / (a0 - a1);
    // On an edge that is parallel to an axis, one coordinate of the crossing is known exactly.
    const x = b[k] === b[k + 2] ? b[k] : a[i] + (a[i + 2] - a[i]) * fraction;
    const y = b[k + 1] === b[k + 3] ? b[k + 1] : a[i + 1] + (a[i + 3] - a[i + 1]) * fraction;
    this.found.push({ ring, at: i, fraction, x, y }, { ring: other, at: k, fraction: b0 / (b0 - b1), x, y });
  }

  /** The vertex of a ring lies on an edge of the other. */
  #touch(ring: number, vertex: number, other: number, at: number): void {
    const n = this.rings[other];
    const x = this.rings[ring][vertex];
    const y = this.rings[ring][vertex + 1];
    // At that edge's end, the next edge reports it.
    if (samePlace(x, y, n[at + 2], n[at + 3])) return;
    this.found.push({ ring, at: vertex, fraction: 0, x, y });
    // At its start, the call for that vertex does.
    if (samePlace(x, y, n[at], n[at + 1])) return;
    const [dx, dy] = [n[at + 2] - n[at], n[at + 3] - n[at + 1]];
    const fraction = Math.abs(dx) > Math.abs(dy) ? (x - n[at]) / dx : (y - n[at + 1]) / dy;
    this.found.push({ ring: other, at, fraction: Math.max(fraction, Number.MIN_VALUE), x, y });
  }
}

/** Of closed rings with each other; with `alsoOwn`, also those of a ring with itself. */
export function contactsOf(rings: readonly Float64Array[], alsoOwn = false): Contact[] {
  const runs: { ring: number; from: number; to: number; box: readonly number[] }[] = [];
  // Each run looks for later ones only, so the longest ring, which comes last, need not look at all.
  const shortestFirst = [...rings.keys()].sort((a, b) => rings[a].length - rings[b].length);
  for (const ring of shortestFirst) {
    const numbers = rings[ring];
    for (let from = 0; from < numbers.length - 2; from += RUN_NUMBERS) {
      const to = Math.min(from + RUN_NUMBERS, numbers.length - 2);
      runs.push({ ring, from, to, box: boxAround(numbers, from, to + 2) });
    }
  }
  if (runs.length === 0) return [];
  const index = new (flatbush().default)(runs.length, 8);
  for (const { box } of runs) index.add(box[0] - EPSILON, box[2] - EPSILON, box[1] + EPSILON, box[3] + EPSILON);
  index.finish();
  const finder = new ContactFinder(rings);
  if (alsoOwn) for (const ring of rings.keys()) finder.meetSpikes(ring);
  for (const [number, { ring, from, to, box }] of runs.entries()) {
    if (!alsoOwn && ring === shortestFirst.at(-1)) break;
    const numbers = rings[ring];
    for (const near of index.search(box[0], box[2], box[1], box[3])) {
      const other = runs[near];
      const isOwn = other.ring === ring;
      if (near < number || (isOwn && !alsoOwn)) continue;
      step();
      const { 0: left, 1: right, 2: bottom, 3: top } = other.box;
      for (let at = from; at < to; at += 2) {
        if (edgeAvoids(numbers, at, left - EPSILON, right + EPSILON, bottom - EPSILON, top + EPSILON)) continue;
        // An edge's two neighbours do not count.
        const first = isOwn ? Math.max(other.from, at + 4) : other.from;
        const last = isOwn && at === 0 ? Math.min(other.to, numbers.length - 4) : other.to;
        finder.meetRun(ring, at, other.ring, first, last);
      }
    }
  }
  return finder.found;
}

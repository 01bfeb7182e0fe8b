import { type Box, boxAround, boxUnion, compareBoxes, padded } from "./box.ts";
import { addPath, compareLines, type Line, lineOfDisjoint } from "./line.ts";
import { norm, Segments, turn } from "./segments.ts";
import { BOX_NUMBERS, Shape } from "./shape.ts";
import { Strips } from "./strips.ts";
import { compareRuns, EPSILON, samePlace } from "./tolerance.ts";

/** The x, y pairs of a cycle's vertices; the first is not repeated. */
export type Cycle = ArrayLike<number>;
/** The outer cycle, then the holes. */
export type Face = readonly Cycle[];

export type Place = "inside" | "border" | "outside";

/** Each point before has been tested against all edges. */
const LOCATED_BEFORE_STRIPS = 8;

/**
 * Packed as, for each face, the number of its cycles, and for each of these its length and coordinates.
 * Every cycle runs with the region on its left. In a region that an operator has computed, the first number of cycles
 * is a half less, which counts down in as many steps.
 */
export class Region extends Shape {
  #edges: Line | undefined;
  #strips: Strips | undefined;
  #located = 0;

  get faces(): Float64Array[][] {
    const { numbers } = this;
    const faces: Float64Array[][] = [];
    for (let at = BOX_NUMBERS; at < numbers.length; ) {
      const face: Float64Array[] = [];
      for (let cycles = numbers[at++]; cycles > 0; cycles--) {
        const length = numbers[at++];
        face.push(numbers.subarray(at, at + length));
        at += length;
      }
      faces.push(face);
    }
    return faces;
  }

  /** As SECONDO writes them: in a computed region, each cycle the other way round and with its smallest vertex second. */
  get listedFaces(): Float64Array[][] {
    if (Number.isInteger(this.numbers[BOX_NUMBERS])) return this.faces;
    return this.faces.map((face) =>
      face.map((cycle) => {
        let least = 0;
        for (let at = 2; at < cycle.length; at += 2) if (compareRuns(cycle, at, cycle, least, 2) < 0) least = at;
        return cycle.map((_, at) => cycle[(cycle.length + least + 2 - (at & ~1) + (at & 1)) % cycle.length]);
      }),
    );
  }

  get area(): number {
    return this.faces.flat().reduce((area, cycle) => area + signedArea(cycle), 0);
  }

  /** Its edges without their direction and in the order of a line, which is what makes two regions equal. */
  get edges(): Line {
    this.#edges ??= lineOfDisjoint(this.segments.ends);
    return this.#edges;
  }

  locate(x: number, y: number): Place {
    if (this.#strips) return this.#strips.locate(x, y);
    if (++this.#located === LOCATED_BEFORE_STRIPS && !this.isEmpty) this.#strips = new Strips(this.segments);
    if (this.segments.holding(x, y) >= 0) return "border";
    return this.winding(x, y) === 0 ? "outside" : "inside";
  }

  /** How often the edges, but for the one at `except`, wind around a point that is on none of them. */
  winding(x: number, y: number, except = -1): number {
    const { segments } = this;
    const { ends } = segments;
    let winding = 0;
    if (x < segments.box[0]) return 0;
    for (const at of segments.within(x, Infinity, y, y)) {
      const rising = ends[at + 3] > y;
      if (rising === ends[at + 1] > y || at === except) continue;
      if (rising === turn(ends[at], ends[at + 1], ends[at + 2], ends[at + 3], x, y) > 0) winding += rising ? 1 : -1;
    }
    return winding;
  }

  protected makeSegments(): Segments {
    const ends: number[] = [];
    for (const cycle of this.faces.flat()) {
      addPath(ends, cycle).push(cycle[cycle.length - 2], cycle[cycle.length - 1], cycle[0], cycle[1]);
    }
    return new Segments(Float64Array.from(ends), this.box);
  }
}

export function asComputed(region: Region): Region {
  if (!Number.isInteger(region.numbers[BOX_NUMBERS])) return region;
  const numbers = region.numbers.slice();
  numbers[BOX_NUMBERS] -= 0.5;
  return new Region(numbers);
}

/** Packs cycles as they are. */
export function packFaces(faces: readonly Face[]): Region {
  const size = faces.flat().reduce((sum, cycle) => sum + 1 + cycle.length, faces.length);
  const numbers = new Float64Array(BOX_NUMBERS + size);
  let box = boxAround([]);
  let at = BOX_NUMBERS;
  for (const face of faces) {
    numbers[at++] = face.length;
    for (const cycle of face) {
      numbers[at++] = cycle.length;
      numbers.set(cycle, at);
      box = boxUnion(box, boxAround(numbers, at, at + cycle.length));
      at += cycle.length;
    }
  }
  numbers.set(box);
  return new Region(numbers);
}

/** The region of faces that are known not to cross or overlap. Cycles that enclose nothing are left out. */
export function regionOfValid(faces: readonly Face[]): Region {
  const oriented = faces.map((face) => face.map((cycle, position) => orient(withoutRepeats(cycle), position === 0)));
  return packFaces(oriented.filter(([outer]) => outer).map((face) => face.filter((cycle) => cycle !== undefined)));
}

/** The box as a region to test against. Unlike a value of type region, it may be flat. */
export const areaOfBox = ([minX, maxX, minY, maxY]: Box): Region =>
  packFaces([[[minX, minY, maxX, minY, maxX, maxY, minX, maxY]]]);

export function withoutRepeats(cycle: Cycle): number[] {
  const kept: number[] = [];
  const endsAt = (x: number, y: number) => samePlace(kept[kept.length - 2], kept[kept.length - 1], x, y);
  for (let at = 0; at < cycle.length; at += 2) {
    if (at === 0 || !endsAt(cycle[at], cycle[at + 1])) kept.push(cycle[at], cycle[at + 1]);
  }
  if (kept.length > 2 && endsAt(kept[0], kept[1])) kept.length -= 2;
  return kept;
}

/** Whether the cycle is, on average, wider than the tolerance. */
export function enclosesArea(cycle: Cycle): boolean {
  const [minX, maxX, minY, maxY] = boxAround(cycle);
  return Math.abs(signedArea(cycle)) > (EPSILON * norm(maxX - minX, maxY - minY)) / 2;
}

function orient(cycle: number[], counterClockwise: boolean): number[] | undefined {
  if (!enclosesArea(cycle)) return undefined;
  if (signedArea(cycle) > 0 === counterClockwise) return cycle;
  return cycle.map((_, at) => cycle[(cycle.length - (at & ~1) + (at & 1)) % cycle.length]);
}

/** Positive for a counter-clockwise cycle. Measured from the first vertex, so that far-off cycles lose no digits. */
export function signedArea(cycle: Cycle): number {
  const x = cycle[0];
  const y = cycle[1];
  let twice = 0;
  for (let at = 4; at < cycle.length; at += 2) {
    twice += (cycle[at - 2] - x) * (cycle[at + 1] - y) - (cycle[at] - x) * (cycle[at - 1] - y);
  }
  return twice / 2;
}

export function compareRegions(a: Region, b: Region): number {
  const boxOf = ({ numbers }: Region) => padded(numbers[0], numbers[1], numbers[2], numbers[3]);
  if (a === b) return 0;
  return (
    a.segments.count - b.segments.count ||
    (compareRuns(a.numbers, 0, b.numbers, 0, BOX_NUMBERS) && compareBoxes(boxOf(a), boxOf(b))) ||
    compareLines(a.edges, b.edges)
  );
}

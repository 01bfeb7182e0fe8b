// Which cycles are holes follows from what contains what. Their order and direction count only where they cross.
import type Flatbush from "flatbush";
import { type Box, boxesIntersect } from "./box.ts";
import { flatbush } from "./libraries.ts";
import { type Cycle, type Face, packFaces, type Region, signedArea, withoutRepeats } from "./region.ts";
import { locatePiece } from "./relations.ts";
import { stopsAlong } from "./segments.ts";
import { EPSILON } from "./tolerance.ts";

/** A cycle, and what its source takes it for. */
export class Ring {
  /** All that it encloses. */
  readonly shape: Region;
  readonly box: Box;
  readonly area: number;

  constructor(
    readonly cycle: Cycle,
    readonly listedAsHole: boolean,
  ) {
    this.shape = packFaces([[cycle]]);
    this.box = this.shape.box;
    this.area = Math.abs(signedArea(cycle));
  }
}

export const ringsOf = (face: Face): Ring[] => face.map((cycle, position) => new Ring(cycle, position > 0));

const FEW_RINGS = 16;

/** Finds rings by their boxes. */
export class RingIndex {
  readonly #index: Flatbush | undefined;

  constructor(private readonly rings: readonly Ring[]) {
    if (rings.length <= FEW_RINGS) return;
    this.#index = new (flatbush().default)(rings.length);
    for (const { box } of rings) this.#index.add(box[0], box[2], box[1], box[3]);
    this.#index.finish();
  }

  /** The positions of the rings whose boxes come near this one. */
  near(box: Box): number[] {
    return (
      this.#index?.search(box[0] - EPSILON, box[2] - EPSILON, box[1] + EPSILON, box[3] + EPSILON) ??
      this.rings.flatMap((ring, position) => (boxesIntersect(ring.box, box, EPSILON) ? position : []))
    );
  }

  at(x: number, y: number): number[] {
    return this.near([x, x, y, y]);
  }
}

/** Rings that only touch lie within or apart. Those that cross or coincide are entangled. */
function placeOf(inner: Ring, outer: Ring): "within" | "apart" | "entangled" {
  const { segments } = inner.shape;
  const { ends } = segments;
  const places = new Set<string>();
  for (let at = 0; at < ends.length; at += 4) {
    // The side can change only where the two meet.
    if (at > 0 && outer.shape.segments.meetingsOf(segments, at).length === 0) continue;
    const stops = stopsAlong(ends[at], ends[at + 1], ends[at + 2], ends[at + 3], outer.shape.segments);
    for (let i = 1; i < stops.length; i++) places.add(locatePiece(stops[i - 1], stops[i], outer.shape));
    if (places.has("inside") && places.has("outside")) return "entangled";
  }
  return places.has("inside") ? "within" : places.has("outside") ? "apart" : "entangled";
}

/** Leaves out the cycles that are listed as holes, but neither lie in another cycle, nor hold or cross one. */
export function withoutStrayHoles(faces: readonly Face[]): Face[] {
  const ringsByFace = faces.map(ringsOf);
  const rings = ringsByFace.flat();
  const index = new RingIndex(rings);
  const areApart = (a: Ring, b: Ring) => a === b || (placeOf(a, b) === "apart" && placeOf(b, a) === "apart");
  const isStray = (ring: Ring) => ring.listedAsHole && index.near(ring.box).every((at) => areApart(ring, rings[at]));
  return ringsByFace.map((face) => face.filter((ring) => !isStray(ring)).map(({ cycle }) => cycle));
}

const extentOf = ({ box }: Ring): number => box[1] - box[0] + (box[3] - box[2]);

/** A ring comes after all that contain it. Areas alone would not do, since a ring that crosses itself may have none. */
function largerFirst(a: Ring, b: Ring): number {
  const wider = extentOf(b) - extentOf(a);
  return Math.abs(wider) > 4 * EPSILON ? wider : b.area - a.area;
}

const boxFits = ({ box: inner }: Ring, { box: outer }: Ring): boolean =>
  inner.every((bound, at) => (at & 1 ? bound - outer[at] : outer[at] - bound) <= EPSILON);

/** The smallest ring around each ring that has one, with the larger rings first. */
function parentsOf(rings: readonly Ring[]): Map<Ring, Ring> {
  const sorted = rings.toSorted(largerFirst);
  const index = new RingIndex(sorted);
  const parents = new Map<Ring, Ring>();
  for (const [position, ring] of sorted.entries()) {
    const smallest = (found: number[], test: (other: Ring) => boolean) =>
      Int32Array.from(found.filter((other) => other < position))
        .sort()
        .findLast((other) => test(sorted[other]));
    const parent =
      smallest(
        index.at(ring.cycle[0], ring.cycle[1]),
        (other) => boxFits(ring, other) && placeOf(ring, other) === "within",
      ) ??
      // A hole that juts out of its face is still a hole.
      smallest(
        index.near(ring.box),
        (other) =>
          other.listedAsHole !== ring.listedAsHole && !parents.has(other) && placeOf(ring, other) === "entangled",
      );
    if (parent !== undefined) parents.set(ring, sorted[parent]);
  }
  return parents;
}

/** A ring within an odd number of others is a hole of the smallest of them. Faces and holes keep their order. */
export function nested(given: readonly Ring[]): Face[] {
  const rings = given.flatMap((ring) => {
    const cycle = withoutRepeats(ring.cycle);
    if (cycle.length < 6) return [];
    return cycle.length === ring.cycle.length ? ring : new Ring(cycle, ring.listedAsHole);
  });
  const outerOf = new Map<Ring, Ring>();
  for (const [ring, parent] of parentsOf(rings)) if (!outerOf.has(parent)) outerOf.set(ring, parent);
  const faces = new Map(rings.filter((ring) => !outerOf.has(ring)).map((ring) => [ring, [ring.cycle]]));
  for (const ring of rings) faces.get(outerOf.get(ring) as Ring)?.push(ring.cycle);
  return [...faces.values()];
}

// Geometries on a geoid, where each segment stands for the geodesic between its ends.

import { checkCancelled } from "../../../core/index.ts";
import { type AnyGeometry, type Figure, figureOf, Line, type Point, singlesOf } from "../../spatial/index.ts";
import { ArcTree } from "./arc-tree.ts";
import { arcLength, arcsCross, footOnArc, sideOfArc } from "./arcs.ts";
import { eastwards, type Geoid, RADIANS } from "./geoid.ts";

type Path = ArrayLike<number>;

const NO_POLYGON = -1;

/** Whether a ring runs round the axis, with the north pole on its smaller side. */
function holdsNorthPole(ring: Path): boolean {
  let [turned, northward] = [0, 0];
  for (let at = 2; at < ring.length; at += 2) {
    const east = eastwards(ring[at - 2], ring[at]);
    turned += east;
    northward += east * Math.sin((ring[at - 1] + ring[at + 1]) * (RADIANS / 2));
  }
  return Math.abs(turned) > 180 && northward * turned > 0;
}

/** The points, segments and edges of a geometry, ready to be searched. */
export class Outline {
  readonly tree: ArcTree;
  /** A place in each connected part. */
  readonly #anchors: Point[] = [];
  /** For each geodesic, the number of the polygon that it bounds. */
  readonly #polygons: number[] = [];
  readonly #polygonsAtPole: number[] = [];
  #hasArea = false;

  constructor(
    figure: Figure,
    readonly on: Geoid,
  ) {
    const ends: number[] = [];
    for (const [number, { kind, paths }] of singlesOf(figure).entries()) {
      const isArea = kind === "Polygon";
      this.#hasArea ||= isArea;
      this.#anchors.push({ x: paths[0][0], y: paths[0][1] });
      if (isArea && paths.filter(holdsNorthPole).length % 2 === 1) this.#polygonsAtPole.push(number);
      for (const path of paths) {
        for (let at = 0, step = path.length === 2 ? 0 : 2; at + step < path.length; at += 2) {
          ends.push(path[at], path[at + 1], path[at + step], path[at + step + 1]);
          this.#polygons.push(isArea ? number : NO_POLYGON);
        }
      }
    }
    this.tree = new ArcTree(ends, on);
  }

  get isEmpty(): boolean {
    return this.#anchors.length === 0;
  }

  /** Whether a polygon holds the place, by the edges between it and the north pole. On an edge, either may come out. */
  encloses(x: number, y: number): boolean {
    if (!this.#hasArea) return false;
    const { tree, on } = this;
    const { ends } = tree;
    const around = new Set(this.#polygonsAtPole);
    const [normalX, normalY] = [-Math.sin(x * RADIANS), Math.cos(x * RADIANS)];
    tree.search(
      (node) => tree.straddles(node, normalX, normalY),
      (at) => {
        const [from, to] = [eastwards(x, ends[at]), eastwards(x, ends[at + 2])];
        const polygon = this.#polygons[at / 4];
        if (polygon === NO_POLYGON || from > 0 === to > 0 || Math.abs(to - from) > 180) return;
        // No geodesic strays further from the latitudes of its ends.
        const bulge = Math.abs(to - from) < 10 ? (to - from) ** 2 * RADIANS : 180;
        if (y > Math.max(ends[at + 1], ends[at + 3]) + bulge) return;
        const passesNorth =
          y < Math.min(ends[at + 1], ends[at + 3]) - bulge || sideOfArc(x, y, ends, at, on) === (to > from ? -1 : 1);
        if (passesNorth && !around.delete(polygon)) around.add(polygon);
      },
    );
    return around.size > 0;
  }

  enclosesPartOf(other: Outline): boolean {
    return this.#hasArea && other.#anchors.some(({ x, y }) => this.encloses(x, y));
  }
}

function distanceOfArcs(a: Path, i: number, b: Path, j: number, mayCross: boolean, on: Geoid): number {
  const isPlace = (ends: Path, at: number) => ends[at] === ends[at + 2] && ends[at + 1] === ends[at + 3];
  const fromEnd = (from: Path, end: number, to: Path, at: number) =>
    footOnArc(from[end], from[end + 1], to, at, on).distance;
  if (isPlace(a, i)) return fromEnd(a, i, b, j);
  if (isPlace(b, j)) return fromEnd(b, j, a, i);
  if (mayCross && arcsCross(a, i, b, j, on)) return 0;
  return Math.min(fromEnd(a, i, b, j), fromEnd(a, i + 2, b, j), fromEnd(b, j, a, i), fromEnd(b, j + 2, a, i));
}

/** The least distance between the geodesics of two trees. The nearer boxes go first, and then rule out most others. */
export function distanceOfTrees(a: ArcTree, b: ArcTree): number {
  let least = Infinity;
  let measured = 0;
  function visit(left: number, right: number, gap: number): void {
    if (gap >= least) return;
    const [i, j] = [a.arcOf(left), b.arcOf(right)];
    if (i >= 0 && j >= 0) {
      if (++measured % 256 === 0) checkCancelled();
      least = Math.min(least, distanceOfArcs(a.ends, i, b.ends, j, gap === 0, a.on));
      return;
    }
    const splitsLeft = j >= 0 || (i < 0 && a.extent(left) > b.extent(right));
    const pairs = [0, 1].map((child) => (splitsLeft ? [2 * left + child, right] : [left, 2 * right + child]));
    const gaps = pairs.map(([first, second]) => a.gap(first, b, second));
    for (const k of gaps[0] <= gaps[1] ? [0, 1] : [1, 0]) visit(pairs[k][0], pairs[k][1], gaps[k]);
  }
  visit(1, 1, 0);
  return least;
}

const isPoint = (value: AnyGeometry): value is Point => !("numbers" in value);

const outlines = new WeakMap<AnyGeometry, Outline>();

export function outlineOn(value: AnyGeometry, on: Geoid): Outline {
  let outline = outlines.get(value);
  if (outline?.on !== on) {
    outline = new Outline(figureOf(value), on);
    if (!isPoint(value)) outlines.set(value, outline);
  }
  return outline;
}

/** In radii: what the search for the nearest place on a geodesic cannot tell from touching it. */
const TOUCHING = 2e-11;

export function distanceOfOutlines(a: Outline, b: Outline): number | undefined {
  if (a.isEmpty || b.isEmpty) return undefined;
  if (a.enclosesPartOf(b) || b.enclosesPartOf(a)) return 0;
  const least = distanceOfTrees(a.tree, b.tree);
  return least < TOUCHING * a.on.radius ? 0 : least;
}

/** Undefined if one is empty. */
export function geoDistance(a: AnyGeometry, b: AnyGeometry, on: Geoid): number | undefined {
  if (isPoint(a) && isPoint(b)) return on.distance(a.x, a.y, b.x, b.y);
  return distanceOfOutlines(outlineOn(a, on), outlineOn(b, on));
}

/** Whether the place belongs to the geometry, border included. */
export const geoHolds = (value: AnyGeometry, x: number, y: number, on: Geoid): boolean =>
  geoDistance(value, { x, y }, on) === 0;

export function pathLength(path: Path, on: Geoid, step = 2): number {
  let length = 0;
  for (let at = 0; at + 3 < path.length; at += step) length += arcLength(path, at, on);
  return length;
}

function sumOverPaths(
  value: AnyGeometry,
  kind: Figure["kind"],
  measure: (path: Path, position: number) => number,
): number {
  let sum = 0;
  for (const single of singlesOf(figureOf(value))) {
    if (single.kind === kind) for (const [position, path] of single.paths.entries()) sum += measure(path, position);
  }
  return sum;
}

/** Of its lines; the edges of polygons do not count. */
export const geoLength = (value: AnyGeometry, on: Geoid): number =>
  value instanceof Line
    ? pathLength(value.body, on, 4)
    : sumOverPaths(value, "LineString", (path) => pathLength(path, on));

export const geoArea = (value: AnyGeometry, on: Geoid): number =>
  sumOverPaths(value, "Polygon", (ring, position) => (position > 0 ? -1 : 1) * on.ringArea(ring));

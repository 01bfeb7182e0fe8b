// The borders of two regions as a graph: arcs, which meet only at nodes and know where they lie in the other region.
import { type Contact, closed, contactsOf } from "./contacts.ts";
import type { Region } from "./region.ts";
import { step } from "./steps.ts";
import { near } from "./tolerance.ts";

export interface Node {
  readonly x: number;
  readonly y: number;
  /** Counter-clockwise. */
  readonly rays: Ray[];
}

/** An end of an arc, seen from its node. */
export interface Ray {
  readonly arc: Arc;
  readonly leaves: boolean;
  readonly angle: number;
}

/** Arcs that coincide run `along` each other if their regions lie on the same side, and else `against`. */
export type Side = "inside" | "outside" | "along" | "against";

/** It has its region on the left. A cycle that meets no other is an arc from a node of its own back to that. */
export interface Arc {
  readonly isOfFirst: boolean;
  readonly from: Node;
  readonly to: Node;
  /** The vertices between the two nodes. */
  readonly inner: ArrayLike<number>;
  side: Side | undefined;
}

/** Sorts the contacts by a coordinate, and cuts them where neighbours are not near each other. */
function* clusters(contacts: Contact[], axis: "x" | "y"): Generator<Contact[]> {
  contacts.sort((a, b) => {
    step();
    return a[axis] - b[axis];
  });
  for (let from = 0, to = 1; from < contacts.length; from = to++) {
    while (to < contacts.length && near(contacts[to - 1][axis], contacts[to][axis])) to++;
    yield contacts.slice(from, to);
  }
}

interface Stop extends Pick<Contact, "at" | "fraction"> {
  readonly node: Node;
}

export class ArcGraph {
  readonly arcs: Arc[] = [];
  readonly nodes: Node[] = [];

  constructor(
    private readonly first: Region,
    private readonly second: Region,
  ) {
    const ofFirst = first.faces.flat();
    const rings = [...ofFirst, ...second.faces.flat()].map(closed);
    const stops = rings.map((): Stop[] => []);
    for (const column of clusters(contactsOf(rings), "x")) {
      for (const together of clusters(column, "y")) {
        // A given vertex is more exact than a computed crossing.
        const { x, y } = together.find(({ fraction }) => fraction === 0) ?? together[0];
        const node = this.#node(x, y);
        for (const { ring, at, fraction } of together) stops[ring].push({ at, fraction, node });
      }
    }
    for (const [number, ring] of rings.entries()) this.#cut(ring, stops[number], number < ofFirst.length);
    for (const { rays } of this.nodes) rays.sort((a, b) => a.angle - b.angle);
  }

  #node(x: number, y: number): Node {
    const node = { x, y, rays: [] };
    this.nodes.push(node);
    return node;
  }

  #cut(ring: Float64Array, stops: Stop[], isOfFirst: boolean): void {
    stops.sort((a, b) => a.at - b.at || a.fraction - b.fraction);
    if (stops.length === 0) stops.push({ at: 0, fraction: 0, node: this.#node(ring[0], ring[1]) });
    const end = ring.length - 2;
    for (const [number, { at, node: from }] of stops.entries()) {
      step();
      const isLast = number === stops.length - 1;
      const next = stops[isLast ? 0 : number + 1];
      const limit = next.at + (next.fraction > 0 ? 2 : 0);
      let inner: ArrayLike<number> = ring.subarray(at + 2, isLast ? end : limit);
      if (isLast && limit > 0) inner = Array.from(inner).concat(Array.from(ring.subarray(0, limit)));
      const to = next.node;
      if (from === to && inner.length < 4) continue;
      const arc: Arc = { isOfFirst, from, to, inner, side: undefined };
      const { length } = inner;
      this.arcs.push(arc);
      const leaving = length > 0 ? angleTo(from, inner[0], inner[1]) : angleTo(from, to.x, to.y);
      const arriving = length > 0 ? angleTo(to, inner[length - 2], inner[length - 1]) : angleTo(to, from.x, from.y);
      from.rays.push({ arc, leaves: true, angle: leaving });
      to.rays.push({ arc, leaves: false, angle: arriving });
    }
  }

  /** Gives each arc its side. False if the nodes contradict each other, as rounding may make them. */
  placeArcs(): boolean {
    for (const { rays } of this.nodes) {
      step();
      for (const [number, { arc }] of rays.entries()) {
        const side = sideAt(rays, number);
        arc.side ??= side;
        if (side && arc.side !== side) return false;
      }
    }
    for (const arc of this.arcs) {
      if (arc.side) continue;
      const { from, to, inner } = arc;
      const [x, y] = inner.length > 0 ? [inner[0], inner[1]] : [to.x, to.y];
      const other = arc.isOfFirst ? this.second : this.first;
      arc.side = other.winding((from.x + x) / 2, (from.y + y) / 2) === 0 ? "outside" : "inside";
    }
    return true;
  }
}

// Adding zero turns -0 into 0, which has another angle.
const angleTo = (node: Node, x: number, y: number): number => Math.atan2(y - node.y + 0, x - node.x);

/** Where a ray lies in the other region, if that comes to the node. */
function sideAt(rays: readonly Ray[], number: number): Side | undefined {
  const { arc, leaves, angle } = rays[number];
  const twin = rays.find((ray) => ray.angle === angle && ray.arc.isOfFirst !== arc.isOfFirst);
  if (twin) return twin.leaves === leaves ? "along" : "against";
  for (let turn = 1; turn < rays.length; turn++) {
    const next = rays[(number + turn) % rays.length];
    if (next.arc.isOfFirst !== arc.isOfFirst) return next.leaves ? "outside" : "inside";
  }
  return undefined;
}

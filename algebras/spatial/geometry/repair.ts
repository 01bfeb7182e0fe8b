// Valid regions from the cycles that users and files give.
import { united } from "./clipping.ts";
import { closed, contactsOf } from "./contacts.ts";
import { type Cycle, enclosesArea, type Face, packFaces, type Region, regionOfValid, signedArea } from "./region.ts";
import { nested, Ring, RingIndex, ringsOf, withoutStrayHoles } from "./rings.ts";
import type { Meeting, Segments } from "./segments.ts";

/** The points that lie in some face. A face's cycles may come in any order. */
export const regionOfFaces = (faces: readonly Face[]): Region => ifValid(faces) ?? rearranged(faces);

/** For the list form. There, as in SECONDO, a hole that lies outside everything takes nothing away and adds nothing. */
export const regionOfListed = (faces: readonly Face[]): Region =>
  ifValid(faces) ?? rearranged(withoutStrayHoles(faces));

function rearranged(faces: readonly Face[]): Region {
  const each = faces.map((face) => nested(ringsOf(face)));
  // Where a face falls apart, one of its cycles may be a hole of another face.
  const mixedUp = each.length > 1 && each.some((parts) => parts.length > 1);
  return repaired(mixedUp ? nested(faces.flatMap(ringsOf)) : each.flat());
}

/** For cycles that are not grouped into faces. Holes are meant to run counter-clockwise, but need not. */
export function regionOfCycles(cycles: readonly Cycle[]): Region {
  if (cycles.length === 1) return regionOfFaces([cycles]);
  return repaired(nested(cycles.map((cycle) => new Ring(cycle, signedArea(cycle) > 0))));
}

const repaired = (faces: readonly Face[]): Region => ifValid(faces) ?? redrawn(faces);

export function ifValid(faces: readonly Face[]): Region | undefined {
  if (!faces.every((face) => face.every(enclosesArea))) return undefined;
  const region = regionOfValid(faces);
  return isValid(region) ? region : undefined;
}

/** An edge's meetings with all others. Each meets at least its two neighbours. */
const meetingsOfEdge = (segments: Segments, at: number): Meeting[] =>
  segments.meetingsOf(segments, at).filter(({ other }) => other !== at);

function isValid(region: Region): boolean {
  const { segments } = region;
  const rings = region.faces.flatMap(ringsOf);
  const index = new RingIndex(rings);
  // What lies beside a cycle can change only where it meets more than its neighbours.
  const telling = rings.map(() => new Set([0]));
  const closedRings = rings.map(({ cycle }) => closed(cycle));
  for (const { ring, at } of contactsOf(closedRings, true)) {
    telling[ring].add(at / 2).add(((at || rings[ring].cycle.length) - 2) / 2);
  }
  let at = 0;
  let outer = rings[0];
  for (const [number, ring] of rings.entries()) {
    if (!ring.listedAsHole) outer = ring;
    for (let edge = 0; edge < ring.cycle.length / 2; edge++, at += 4) {
      if (!telling[number].has(edge)) continue;
      const meetings = meetingsOfEdge(segments, at);
      const others = new Set(meetings.map(({ other }) => other));
      if (others.size < meetings.length || meetings.some(({ crossing }) => crossing)) return false;
      const fraction = (meetings.find(({ fraction }) => fraction > 0)?.fraction ?? 1) / 2;
      const [x1, y1, x2, y2] = segments.ends.subarray(at, at + 4);
      const [x, y] = [x1 + (x2 - x1) * fraction, y1 + (y2 - y1) * fraction];
      let winding = ring.shape.winding(x, y, 4 * edge);
      let innermost: Ring | undefined;
      for (const position of index.at(x, y)) {
        const other = rings[position];
        const turns = other === ring ? 0 : other.shape.winding(x, y);
        winding += turns;
        if (turns !== 0 && other.area < (innermost?.area ?? Infinity)) innermost = other;
      }
      // The region must lie only on the left. Without its own edge, a point counts as lying just east of it,
      // or just north of a horizontal one.
      const countsAsLeft = y1 === y2 ? x1 < x2 : y2 < y1;
      if (winding !== Number(countsAsLeft) || (ring.listedAsHole && innermost !== outer)) return false;
    }
  }
  return true;
}

/** Clipping is slow, so among more cycles than this it is spared those that have no part in the fault. */
const FEW_CYCLES = 64;

function redrawn(faces: readonly Face[]): Region {
  const ringsByFace = faces.map(ringsOf);
  const spared = ringsByFace.flat().length > FEW_CYCLES ? bystanders(ringsByFace, packFaces(faces)) : new Set<Ring>();
  if (spared.size === 0) return united(faces);
  const rest = ringsByFace.map((rings) => rings.filter((ring) => !spared.has(ring)).map(({ cycle }) => cycle));
  const redrawnRest = united(rest.filter((face) => face.length > 0));
  return regionOfValid(nested([...redrawnRest.faces.flatMap(ringsOf), ...spared]));
}

/** The rings that meet nothing, hold nothing, and lie in nothing but their own face. */
function bystanders(faces: readonly (readonly Ring[])[], { segments }: Region): Set<Ring> {
  const rings = faces.flat();
  const index = new RingIndex(rings);
  const [found, occupied] = [new Set<Ring>(), new Set<Ring>()];
  let at = 0;
  for (const face of faces) {
    for (const ring of face) {
      const { cycle } = ring;
      let alone = enclosesArea(cycle);
      for (let edge = 0; edge < cycle.length / 2; edge++, at += 4) alone &&= meetingsOfEdge(segments, at).length === 2;
      const around = index
        .at(cycle[0], cycle[1])
        .map((position) => rings[position])
        .filter((other) => other !== ring && other.shape.winding(cycle[0], cycle[1]) !== 0);
      for (const other of around) occupied.add(other);
      const inPlace = ring.listedAsHole
        ? around.length === 1 && around[0] === face[0]
        : around.length === 0 && face.length === 1;
      if (alone && inPlace) found.add(ring);
    }
  }
  for (const ring of occupied) found.delete(ring);
  return found;
}

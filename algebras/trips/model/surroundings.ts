// A geometry as a moving point sees it, in the plane or on a geoid.

import {
  alongArc,
  arcLength,
  distanceOfTrees,
  FLAT_WAY,
  footOnArc,
  type Geoid,
  outlineOn,
  RADIANS,
} from "../../geodesy/index.ts";
import { type AnyGeometry, type Point, Region, type Shape, SimpleFeature, shapeOf } from "../../spatial/index.ts";

export interface Surroundings {
  /** The longest way that `mapAround` may be used for. */
  readonly flatWay: number;
  /** From the nearest point, segment or edge. */
  distanceFrom(place: Point): number;
  encloses(place: Point): boolean;
  /** On a map with the origin in its centre: the offset to another place, and at least the segments within reach. */
  mapAround(origin: Point, other: Point, reach: number): { dx: number; dy: number; ends: number[] };
}

function inPlane(shapes: readonly Shape[]): Surroundings {
  return {
    flatWay: Infinity,
    distanceFrom: ({ x, y }) => shapes.reduce((least, { segments }) => segments.distanceFrom(x, y, least), Infinity),
    encloses: ({ x, y }) => shapes.some((shape) => shape instanceof Region && shape.winding(x, y) !== 0),
    mapAround({ x, y }, other, reach) {
      const ends: number[] = [];
      for (const { segments } of shapes) {
        const all = segments.ends;
        for (const at of segments.within(x - reach, x + reach, y - reach, y + reach)) {
          ends.push(all[at] - x, all[at + 1] - y, all[at + 2] - x, all[at + 3] - y);
        }
      }
      return { dx: other.x - x, dy: other.y - y, ends };
    },
  };
}

function onGeoid(value: AnyGeometry, on: Geoid): Surroundings {
  const outline = outlineOn(value, on);
  const { tree } = outline;
  const flatWay = FLAT_WAY * on.radius;
  return {
    flatWay,
    distanceFrom: (place) => distanceOfTrees(outlineOn(place, on).tree, tree),
    encloses: ({ x, y }) => outline.encloses(x, y),
    mapAround(origin, other, reach) {
      const { x, y } = origin;
      // The map keeps distances and azimuths from its centre.
      const drawn = (place: Point) => {
        const distance = on.distance(x, y, place.x, place.y);
        const azimuth = on.azimuths(x, y, place.x, place.y)[0] * RADIANS;
        return [distance * Math.sin(azimuth), distance * Math.cos(azimuth)];
      };
      const centre = outlineOn(origin, on).tree;
      const ends: number[] = [];
      tree.search(
        (node) => tree.gap(node, centre, 1) <= reach,
        (at) => {
          // A long geodesic is curved on that map, but only its part around the nearest place matters.
          const part = (1.1 * flatWay) / arcLength(tree.ends, at, on);
          const foot = part >= 1 ? 0.5 : footOnArc(x, y, tree.ends, at, on).fraction;
          for (const end of [Math.max(foot - part, 0), Math.min(foot + part, 1)])
            ends.push(...drawn(alongArc(tree.ends, at, end, on)));
        },
      );
      const [dx, dy] = drawn(other);
      return { dx, dy, ends };
    },
  };
}

/** Undefined if the geometry is empty. */
export function surroundingsOf(value: AnyGeometry, on: Geoid | undefined): Surroundings | undefined {
  if ("isEmpty" in value && value.isEmpty) return undefined;
  return on ? onGeoid(value, on) : inPlane(value instanceof SimpleFeature ? value.shapes : [shapeOf(value)]);
}

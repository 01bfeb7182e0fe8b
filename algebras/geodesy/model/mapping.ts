// Geometries and trips, moved vertex by vertex.

import type { DataType } from "../../../core/index.ts";
import {
  type Box,
  boxAround,
  type Figure,
  geometry,
  line,
  lineOfSegments,
  type Point,
  point,
  pointSet,
  points,
  pointsIn,
  rect,
  region,
  regionOfFaces,
  SimpleFeature,
  SLine,
  sline,
} from "../../spatial/index.ts";
import { ipoint, mpoint, POINT, Timeline, upoint } from "../../temporal/index.ts";

/** Gives undefined for a place that has no image. */
export type Projection = (x: number, y: number) => Point | undefined;

/** Thrown to leave a mapping at the first vertex that has no image. */
const NO_IMAGE = Symbol("no image");

function image(x: number, y: number, project: Projection): Point {
  const found = project(x, y);
  if (!found || !Number.isFinite(found.x) || !Number.isFinite(found.y)) throw NO_IMAGE;
  return found;
}

function mapPath(path: ArrayLike<number>, project: Projection): number[] {
  const mapped: number[] = [];
  for (let at = 0; at < path.length; at += 2) {
    const { x, y } = image(path[at], path[at + 1], project);
    mapped.push(x, y);
  }
  return mapped;
}

const mapFigure = ({ kind, paths, members }: Figure, project: Projection): Figure => ({
  kind,
  paths: paths.map((path) => mapPath(path, project)),
  members: members.map((member) => mapFigure(member, project)),
});

function mapTrip({ numbers, start, end }: Timeline, project: Projection): Timeline {
  const n = numbers.slice(start, end);
  // Most units start where the one before ends.
  let [lastX, lastY, last] = [Number.NaN, Number.NaN, { x: 0, y: 0 }];
  for (let unit = 0; unit < n.length; unit += POINT.stride) {
    for (let at = unit + 2; at < unit + POINT.stride; at += 2) {
      if (n[at] !== lastX || n[at + 1] !== lastY) {
        lastX = n[at];
        lastY = n[at + 1];
        last = image(lastX, lastY, project);
      }
      n[at] = last.x;
      n[at + 1] = last.y;
    }
  }
  return new Timeline(POINT, n, 0, n.length);
}

/** A side of a rectangle is followed in so many steps, since its image is curved. */
const SIDE_STEPS = 32;

function mapBox([minX, maxX, minY, maxY]: Box, project: Projection): Box {
  const border = Array.from({ length: SIDE_STEPS + 1 }, (_, i) => {
    const [x, y] = [minX + ((maxX - minX) * i) / SIDE_STEPS, minY + ((maxY - minY) * i) / SIDE_STEPS];
    return [x, minY, x, maxY, minX, y, maxX, y];
  });
  return boxAround(mapPath(border.flat(), project));
}

type Mapper<T> = (value: T, project: Projection) => T | undefined;

const mapper = <T>(type: DataType<T>, map: Mapper<T>) => [type as DataType, map as Mapper<unknown>] as const;

const MAPPERS = new Map([
  mapper(point, ({ x, y }, project) => image(x, y, project)),
  mapper(points, ({ body }, project) => pointSet(pointsIn(mapPath(body, project)))),
  mapper(line, ({ body }, project) => lineOfSegments(mapPath(body, project))),
  mapper(sline, ({ path }, project) => SLine.through(mapPath(path, project))),
  mapper(region, ({ faces }, project) =>
    regionOfFaces(faces.map((face) => face.map((cycle) => mapPath(cycle, project)))),
  ),
  mapper(rect, mapBox),
  mapper(geometry, ({ figure }, project) => SimpleFeature.of(mapFigure(figure, project))),
  mapper(ipoint, ({ instant, value }, project) => ({ instant, value: image(value.x, value.y, project) })),
  mapper(upoint, mapTrip),
  mapper(mpoint, mapTrip),
]);

export const mappableTypes: readonly DataType[] = [...MAPPERS.keys()];

/** Undefined if some vertex has no image. */
export function mapped<T>(type: DataType<T>, value: T, project: Projection): T | undefined {
  try {
    return MAPPERS.get(type as DataType)?.(value, project) as T | undefined;
  } catch (error) {
    if (error === NO_IMAGE) return undefined;
    throw error;
  }
}

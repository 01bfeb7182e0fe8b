import { signature, UserError } from "../../../core/index.ts";
import {
  type AnyGeometry,
  areaOfBox,
  buffered,
  figureOf,
  intersection,
  mapPaths,
  type Path,
  pathsOf,
  planarTypes,
  type Region,
  region,
  regionOfValid,
  type Surface,
} from "../../spatial/index.ts";
import { int, real } from "../../standard/index.ts";
import { eastwards, type Geoid, RADIANS } from "../model/geoid.ts";
import { geoid } from "../types.ts";
import { geographic } from "./geographic.ts";

const angleOf = (azimuth: number): number => (90 - azimuth) * RADIANS;

/** Longitudes go on beyond 180 here, so that what crosses the antimeridian stays in one piece. */
const surfaceOf = (body: Geoid): Surface => ({
  unit: 1 / (body.radius * RADIANS),
  directions(from, to) {
    const [first, last] = body.azimuths(from.x, from.y, to.x, to.y);
    return [angleOf(first), angleOf(last)];
  },
  step({ x, y }, angle, length) {
    if (Math.abs(y) > 45 - length / (body.radius * RADIANS) && body.distance(0, Math.abs(y), 0, 90) <= length) {
      throw new UserError("a buffer that reaches a pole is not supported");
    }
    const { lon2, lat2 } = body.solver.Direct(y, 0, 90 - angle / RADIANS, length);
    return [x + (lon2 as number), lat2 as number];
  },
});

/** With longitudes that go on from `start`, and with so many vertices that straight segments can stand for geodesics. */
function unrolled(path: Path, start: number, longest: number, body: Geoid): Path {
  const result = [start + eastwards(start, path[0]), path[1]];
  for (let at = 2; at < path.length; at += 2) {
    const ends = [path[at - 2], path[at - 1], path[at], path[at + 1]] as const;
    const count = Math.ceil(body.distance(...ends) / longest);
    for (let i = 1; i <= count; i++) {
      const { x, y } = body.along(...ends, i / count);
      result.push(x + 360 * Math.round((result[result.length - 2] - x) / 360), y);
    }
  }
  return result;
}

/** Cut at the antimeridian, with what lies beyond it moved into range. */
function rolledUp(area: Region): Region {
  if (area.box[0] >= -180 && area.box[1] <= 180) return area;
  const parts = [-360, 0, 360].flatMap((shift) => {
    const { faces } = intersection(area, areaOfBox([shift - 180, shift + 180, -90, 90])) as Region;
    return faces.map((face) => face.map((cycle) => cycle.map((value, at) => (at & 1 ? value : value - shift))));
  });
  return regionOfValid(parts);
}

export function bufferOn(body: Geoid, value: AnyGeometry, distance: number, steps?: number): Region {
  const figure = figureOf(value);
  const start = pathsOf(figure)[0]?.[0];
  // A segment of this length strays from its geodesic by about a two-hundredth of the distance.
  const longest = Math.sqrt(Math.max(Math.abs(distance), body.radius * 1e-7) * body.radius) / 5;
  const drawn = mapPaths(figure, (path) => unrolled(path, start, longest, body));
  return rolledUp(buffered(drawn, distance, steps, surfaceOf(body)));
}

export const geoidBuffer = geographic({
  name: "bufferRegion",
  help: "With a geoid, the distance is in metres. The region is cut in two where it crosses the antimeridian.",
  example: ["makepoint(13.0, 52.0089) inside bufferRegion(makepoint(13, 52), 1000, wgs84())", "TRUE"],
  overloads: [
    signature([planarTypes, [int, real], geoid], region, (value, distance, body) => bufferOn(body, value, distance)),
    signature([planarTypes, [int, real], int, geoid], region, (value, distance, n, body) =>
      bufferOn(body, value, distance, n),
    ),
  ],
});

import type * as Geographic from "geographiclib-geodesic";
import { UserError } from "../../../core/index.ts";
import { type Box, norm, onFirstUse, type Point, pointAt } from "../../spatial/index.ts";

const library = onFirstUse<typeof Geographic>("geographiclib-geodesic");

type GeodesicLine = ReturnType<typeof Geographic.Geodesic.WGS84.InverseLine>;

export const RADIANS = Math.PI / 180;

/** In degrees. Up to here the mid-latitude series agrees with GeographicLib within 5 micrometres. */
const SHORT_HOP = 0.25;
/** In degrees. Up to here, and away from the poles, a parabola is within 0.1 mm of the geodesic. */
const TINY_HOP = 0.02;
const POLAR = 85;
/** The series is cut short for a body that is nearly a sphere. */
const SMALL_FLATTENING = 0.005;

/** Places up to a band apart, and below that latitude, are measured within 0.4 % by the lengths of degrees in the band. */
const BANDS_PER_DEGREE = 100;
const HIGH_LATITUDE = 85;

/** The degrees east from one longitude to another, the short way round. */
export function eastwards(from: number, to: number): number {
  const degrees = to - from;
  return degrees > 180 ? degrees - 360 : degrees < -180 ? degrees + 360 : degrees;
}

/**
 * An ellipsoid of revolution. In all methods x is a longitude and y a latitude, in degrees and in range, and lengths
 * are in the unit of the radius.
 */
export class Geoid {
  /** The square of the eccentricity. */
  readonly e2: number;
  readonly #shortHop: number;
  /** For each band of latitudes that has been asked for, the lengths of a degree east and north. */
  #bands: Float64Array | undefined;
  #solver: typeof Geographic.Geodesic.WGS84 | undefined;
  #lines: { ends: number[]; line: GeodesicLine }[] = [];

  constructor(
    readonly name: string,
    readonly radius: number,
    readonly flattening: number,
  ) {
    this.e2 = flattening * (2 - flattening);
    this.#shortHop = flattening < SMALL_FLATTENING ? SHORT_HOP : 0;
  }

  /** GeographicLib's geodesics on this ellipsoid. They take the latitude first. */
  get solver(): typeof Geographic.Geodesic.WGS84 {
    if (this.flattening === 1) throw new UserError("nothing can be measured on a geoid whose flattening is 1");
    this.#solver ??= new (library().Geodesic.Geodesic)(this.radius, this.flattening);
    return this.#solver;
  }

  /** The length of the shortest geodesic. */
  distance(x0: number, y0: number, x1: number, y1: number): number {
    const dx = eastwards(x0, x1);
    const dy = y1 - y0;
    if (!(Math.abs(dx) < this.#shortHop && Math.abs(dy) < this.#shortHop)) {
      return this.solver.Inverse(y0, x0, y1, x1, library().Geodesic.DISTANCE).s12 as number;
    }
    // Gauss's mid-latitude formulas, which take a twentieth of the time of the general solution.
    const cos = Math.cos((y0 + y1) * (RADIANS / 2));
    const cos2 = cos * cos;
    const sin2 = 1 - cos2;
    const second = this.e2 / (1 - this.e2);
    const eta2 = second * cos2;
    const byV2 = 1 / (1 + eta2);
    const l2 = dx * dx * (RADIANS * RADIANS);
    const b2 = dy * dy * (RADIANS * RADIANS) * byV2 * byV2;
    const east = 1 + (b2 * (1 + eta2 - 9 * second * sin2) - l2 * sin2) * (1 / 24);
    const north = 1 + (l2 * ((1 - 2 * eta2) * cos2 - 3) + 3 * b2 * (eta2 - second * sin2)) * (1 / 24);
    return this.radius * Math.sqrt((l2 * cos2 * east * east + b2 * north * north) / (1 - this.e2 * sin2));
  }

  /** Whether the distance is at most the limit. For near places an estimate mostly tells, in a fifth of the time. */
  isWithin(x0: number, y0: number, x1: number, y1: number, limit: number): boolean {
    const dx = x1 - x0;
    const dy = y1 - y0;
    const isNear = (Math.abs(dx) + Math.abs(dy)) * BANDS_PER_DEGREE < 1;
    if (isNear && limit > 0 && Math.abs(y0) < HIGH_LATITUDE && this.#shortHop > 0) {
      this.#bands ??= new Float64Array(2 * HIGH_LATITUDE * BANDS_PER_DEGREE + 2);
      const bands = this.#bands;
      const band = (Math.abs(y0) * BANDS_PER_DEGREE) | 0;
      if (bands[2 * band] === 0) {
        bands[2 * band] = this.degreeEast(band / BANDS_PER_DEGREE);
        bands[2 * band + 1] = this.degreeNorth(band / BANDS_PER_DEGREE);
      }
      const east = dx * bands[2 * band];
      const north = dy * bands[2 * band + 1];
      const surplus = east * east + north * north - limit * limit;
      if (Math.abs(surplus) > 0.01 * limit * limit) return surplus < 0;
    }
    return this.distance(x0, y0, x1, y1) <= limit;
  }

  /** Clockwise from north, between -180 and 180: where the geodesic sets out, and where it arrives. */
  azimuths(x0: number, y0: number, x1: number, y1: number): [first: number, last: number] {
    const { azi1, azi2 } = this.solver.Inverse(y0, x0, y1, x1, library().Geodesic.AZIMUTH);
    return [azi1 as number, azi2 as number];
  }

  /** The point at a fraction of the shortest geodesic. */
  along(x0: number, y0: number, x1: number, y1: number, fraction: number): Point {
    if (fraction === 0 || (x0 === x1 && y0 === y1)) return pointAt(x0, y0);
    if (fraction === 1) return pointAt(x1, y1);
    const dx = eastwards(x0, x1);
    const dy = y1 - y0;
    if (this.#shortHop > 0 && Math.abs(dx) < TINY_HOP && Math.abs(dy) < TINY_HOP && Math.abs(y0) < POLAR) {
      // The straight way in degrees, bent by the acceleration that the equations of a geodesic give in its middle.
      const sin = Math.sin((y0 + y1) * (RADIANS / 2));
      const cos = Math.sqrt(1 - sin * sin);
      const w2 = 1 - this.e2 * sin * sin;
      const bend = fraction * (1 - fraction) * (RADIANS / 2);
      const east = (-2 * sin * (1 - this.e2) * dx * dy) / (cos * w2);
      const north = sin * cos * ((w2 * dx * dx) / (1 - this.e2) + (3 * this.e2 * dy * dy) / w2);
      return pointAt(eastwards(0, x0 + dx * fraction + bend * east), y0 + dy * fraction + bend * north);
    }
    const line = this.#lineBetween(x0, y0, x1, y1);
    const { lon2, lat2 } = line.Position(fraction * line.s13);
    return pointAt(lon2 as number, lat2 as number);
  }

  /** Searches go along one or two geodesics again and again, so the last two are kept. */
  #lineBetween(x0: number, y0: number, x1: number, y1: number): GeodesicLine {
    const known = this.#lines.find(({ ends }) => ends[0] === x0 && ends[1] === y0 && ends[2] === x1 && ends[3] === y1);
    if (known) return known.line;
    const line = this.solver.InverseLine(y0, x0, y1, x1);
    this.#lines = [{ ends: [x0, y0, x1, y1], line }, ...this.#lines.slice(0, 1)];
    return line;
  }

  /** What a ring of x, y pairs encloses; of its two sides the smaller. */
  ringArea(ring: ArrayLike<number>): number {
    const polygon = this.solver.Polygon(false);
    for (let at = 0; at < ring.length; at += 2) polygon.AddPoint(ring[at + 1], ring[at]);
    return Math.abs(polygon.Compute(false, true).area as number);
  }

  /** No geodesic is shorter between two places that are so far apart in a straight line. */
  leastArc(chord: number): number {
    const flattest = this.radius / (1 - this.flattening);
    return flattest === Infinity ? chord : 2 * flattest * Math.asin(Math.min(chord / (2 * flattest), 1));
  }

  /** The length of a degree of longitude at a latitude. */
  degreeEast(y: number): number {
    const cos = Math.cos(y * RADIANS);
    return (this.radius * RADIANS * cos) / Math.sqrt(1 - this.e2 * (1 - cos * cos));
  }

  /** The length of a degree of latitude there, which is least at the equator. */
  degreeNorth(y: number): number {
    const w2 = 1 - this.e2 * Math.sin(y * RADIANS) ** 2;
    return (this.radius * RADIANS * (1 - this.e2)) / (w2 * Math.sqrt(w2));
  }

  /** Writes the place in space, from the centre, as three numbers. No geodesic is shorter than the chord there. */
  toSpace(x: number, y: number, into: Float64Array | number[], at: number): void {
    const sin = Math.sin(y * RADIANS);
    const normal = this.radius / Math.sqrt(1 - this.e2 * sin * sin);
    const fromAxis = normal * Math.cos(y * RADIANS);
    into[at] = fromAxis * Math.cos(x * RADIANS);
    into[at + 1] = fromAxis * Math.sin(x * RADIANS);
    into[at + 2] = normal * (1 - this.e2) * sin;
  }
}

/** How lengths and angles are measured: on a geoid, or in the plane. */
export type Metric = Pick<Geoid, "distance" | "along" | "azimuths" | "toSpace">;

export const PLANE: Metric = {
  distance: (x0, y0, x1, y1) => norm(x1 - x0, y1 - y0),
  along: (x0, y0, x1, y1, fraction) =>
    fraction === 1 ? pointAt(x1, y1) : pointAt(x0 + (x1 - x0) * fraction, y0 + (y1 - y0) * fraction),
  azimuths(x0, y0, x1, y1) {
    const azimuth = Math.atan2(x1 - x0, y1 - y0) / RADIANS;
    return [azimuth, azimuth];
  },
  toSpace(x, y, into, at) {
    into[at] = x;
    into[at + 1] = y;
    into[at + 2] = 0;
  },
};

export const isPlace = (x: number, y: number): boolean => Math.abs(x) <= 180 && Math.abs(y) <= 90;

/** Also true of the box of an empty value, which is inside out. */
export const holdsPlaces = (box: Box): boolean => box[0] >= -180 && box[1] <= 180 && box[2] >= -90 && box[3] <= 90;

export const WGS84 = new Geoid("WGS1984", 6378137, 1 / 298.257223563);

export const KNOWN_GEOIDS: readonly Geoid[] = [
  WGS84,
  new Geoid("GRS1980", 6378137, 1 / 298.257222101),
  new Geoid("Bessel1841", 6377397.155, 1 / 299.1528434),
  new Geoid("Krasovsky1940", 6378245, 1 / 298.3),
  new Geoid("International1924", 6378388, 1 / 297),
  new Geoid("UnitSphere", 1, 0),
];

export const geoidNamed = (name: string): Geoid | undefined => KNOWN_GEOIDS.find((known) => known.name === name);

export const geoidOf = (name: string, radius: number, flattening: number): Geoid | undefined =>
  radius > 0 && radius < Infinity && flattening >= 0 && flattening <= 1
    ? new Geoid(name, radius, flattening)
    : undefined;

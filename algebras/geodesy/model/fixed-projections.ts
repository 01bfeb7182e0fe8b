// The projections that SECONDO has operators for.

import { pointAt } from "../../spatial/index.ts";
import { eastwards, isPlace, RADIANS, WGS84 } from "./geoid.ts";
import type { Projection } from "./mapping.ts";
import { transformation } from "./systems.ts";

const DEGREES = "EPSG:4326";

/** SECONDO's shift from WGS 84 to the Potsdam datum, turned round as PROJ wants it. */
function potsdam(): string {
  const [scale, p, q, r] = [0.99999122, 2.540423689e-6, 7.514612057e-7, -1.368144208e-5];
  const [x, y, z] = [585.7, 87, 409.2];
  const shifts = [x - r * y + q * z, y + r * x - p * z, z - q * x + p * y].map((metres) => metres / scale);
  const turns = [p, q, r].map((angle) => (angle / RADIANS) * 3600);
  return `+a=6377397.155 +b=6356078.962 +towgs84=${[...shifts, ...turns, (1 / scale - 1) * 1e6]}`;
}

const gaussKruegerZones: string[] = [];

function gaussKruegerZone(zone: number): string | undefined {
  if (zone < 0 || zone > 119) return undefined;
  gaussKruegerZones[zone] ??=
    `+proj=tmerc +lon_0=${eastwards(0, 3 * zone)} +k=1 +x_0=${zone * 1e6 + 500000} ${potsdam()}`;
  return gaussKruegerZones[zone];
}

export function gaussKrueger(zone: number): Projection | undefined {
  const system = gaussKruegerZone(zone);
  return system === undefined ? undefined : transformation(DEGREES, system).project;
}

export const fromGaussKrueger: Projection = (x, y) => {
  const system = x < 1e6 || y < 1e6 ? undefined : gaussKruegerZone(Math.floor(x / 1e6));
  return system === undefined ? undefined : transformation(system, DEGREES).project(x, y);
};

/** The EPSG code of the UTM zone in which a place lies. */
export const utmZoneOf = (x: number, y: number): string =>
  `EPSG:${(y < 0 ? 32701 : 32601) + Math.min(Math.floor((x + 180) / 6), 59)}`;

export const utmAround = (x: number, y: number): Projection => transformation(DEGREES, utmZoneOf(x, y)).project;

export const sinusoidal: Projection = (x, y) => {
  const degree = WGS84.radius * RADIANS;
  return isPlace(x, y) ? pointAt(degree * x * Math.cos(y * RADIANS), degree * y) : undefined;
};

export const fromBerlin: Projection = (x, y) => {
  const [a, b, c, d] = [67978.2421158527, -2285.59137120724, 1214.24447469596, 111217.945663725];
  const [east, north] = [x + 780761.760862528, y + 5844741.03397902];
  return pointAt((d * east - b * north) / (a * d - b * c), (a * north - c * east) / (a * d - b * c));
};

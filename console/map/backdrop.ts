// What lies under the layers: an outline of the world, and a grid with its coordinates.

import { feature } from "topojson-client";
import { RING, ShapeBuilder } from "../../server/console/shapes.ts";
import { addressOf, request } from "../api.ts";
import { roundStep } from "../format.ts";
import { themeColour } from "../theme.ts";
import { Geometry, latitudeAt, METRES_PER_DEGREE, northing } from "./geometry.ts";
import type { Painter } from "./painter.ts";

const GRID_PIXELS = 90;
/** The zoom buttons are there. */
const CLEAR_TOP = 108;

/** On the globe a ring may cross the antimeridian or go round the south pole. On a map it must not jump. */
function addRing(builder: ShapeBuilder, ring: number[][]): void {
  const [first] = ring[0];
  const unwrapped = ring.map(([x]) => x);
  for (let i = 1; i < ring.length; i++) unwrapped[i] -= 360 * Math.round((unwrapped[i] - unwrapped[i - 1]) / 360);
  const last = unwrapped[ring.length - 1];
  const isPolar = Math.abs(last - first) > 180;
  if (isPolar && ring.every(([, y]) => y < -89)) return;
  const shift = Math.min(...unwrapped) < -181 ? 360 : 0;
  for (const [i, [, y]] of ring.entries()) builder.vertex(unwrapped[i] + shift, y);
  for (const x of isPolar ? [last, first] : []) builder.vertex(x + shift, -90);
  builder.endPart(RING);
}

export async function loadWorld(): Promise<Geometry> {
  const topology = await (await request(addressOf("world.json"))).json();
  const { features } = feature(topology, topology.objects.countries) as unknown as GeoJSON.FeatureCollection;
  const builder = new ShapeBuilder();
  for (const { geometry } of features) {
    if (geometry.type === "Polygon") for (const ring of geometry.coordinates) addRing(builder, ring);
    if (geometry.type === "MultiPolygon") for (const ring of geometry.coordinates.flat()) addRing(builder, ring);
    builder.row++;
  }
  return new Geometry(builder.finish(), true);
}

function multiples(step: number, least: number, most: number): number[] {
  const first = Math.ceil(least / step);
  const length = Math.min(100, Math.floor(most / step) - first + 1);
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

export function drawGrid(painter: Painter, isGeographic: boolean): void {
  const { pen, viewport } = painter;
  const { box, resolution, width, height } = viewport;
  const unit = isGeographic ? METRES_PER_DEGREE : 1;
  const least = (GRID_PIXELS * resolution) / unit;
  const step = isGeographic && least > 20 ? 30 * Math.ceil(least / 30) : roundStep(least);
  const [bottom, top] = [box[1], box[3]].map((y) => (isGeographic ? Math.max(-85, Math.min(85, latitudeAt(y))) : y));
  const [left, right] = [box[0], box[2]].map((x) => (isGeographic ? Math.max(-180, Math.min(180, x / unit)) : x));
  const label = (value: number) =>
    value.toLocaleString("en-US", { maximumFractionDigits: 9 }) + (isGeographic ? "°" : "");
  Object.assign(pen, { globalAlpha: 1, font: `10px ${themeColour("sans")}` });
  const [lineColour, textColour] = [themeColour("map-grid"), themeColour("muted")];
  for (const value of multiples(step, left, right)) {
    const x = Math.round(painter.x(value * unit));
    Object.assign(pen, { fillStyle: lineColour }).fillRect(x, 0, 1, height);
    if (x > 50) Object.assign(pen, { fillStyle: textColour }).fillText(label(value), x + 4, height - 5);
  }
  for (const value of multiples(step, bottom, top)) {
    const y = Math.round(painter.y(isGeographic ? northing(value) : value));
    Object.assign(pen, { fillStyle: lineColour }).fillRect(0, y, width, 1);
    if (y > CLEAR_TOP && y < height - 16)
      Object.assign(pen, { fillStyle: textColour }).fillText(label(value), 5, y - 4);
  }
}

// Geometries from and to the texts of other programs.
import { signature, UserError } from "../../core/index.ts";
import {
  type AnyGeometry,
  figureOf,
  figureToGeoJson,
  geography,
  geometry,
  mapPaths,
  readGeoJson,
  readHexWkb,
  readWkt,
  rounded,
  SimpleFeature,
  writeWkb,
  writeWkt,
} from "../spatial/index.ts";
import { chars, int, string, text } from "../standard/index.ts";
import { mpoint } from "../temporal/index.ts";
import { alsoNamed, anyGeometry, boxOf, define, pointFor } from "./defining.ts";

/** PostGIS's defaults. */
const [WKT_PLACES, GEOJSON_PLACES, GEOHASH_LENGTH] = [15, 9, 20];

function reading(read: typeof readWkt) {
  const run = (written: string) => SimpleFeature.of(read(written).figure);
  return [signature([chars], geometry, run), signature([chars, int], geometry, run)];
}

function geoJsonText(value: AnyGeometry, places = GEOJSON_PLACES): string {
  const figure = mapPaths(figureOf(value), (path) => Array.from(path, (each) => rounded(each, places)));
  return JSON.stringify(figureToGeoJson(figure));
}

function geohashOf(value: AnyGeometry, length = GEOHASH_LENGTH): string | undefined {
  const [west, east, south, north] = boxOf(value);
  if (west > east) return undefined;
  if (length < 1 || length > GEOHASH_LENGTH) throw new UserError(`a geohash has 1 to ${GEOHASH_LENGTH} characters`);
  if (west < -180 || east > 180 || south < -90 || north > 90)
    throw new UserError("a geohash needs longitude and latitude");
  const [place, middle, reach] = [
    [(west + east) / 2, (south + north) / 2],
    [0, 0],
    [90, 45],
  ];
  let hash = "";
  for (let bit = 0, digit = 0; hash.length < length; bit++) {
    const axis = bit & 1;
    const isAbove = place[axis] >= middle[axis];
    middle[axis] += isAbove ? reach[axis] : -reach[axis];
    reach[axis] /= 2;
    digit = (2 * digit + Number(isAbove)) & 31;
    if (bit % 5 === 4) hash += "0123456789bcdefghjkmnpqrstuvwxyz"[digit];
  }
  return hash;
}

export const conversions = [
  alsoNamed(
    "st_geometryfromtext st_geomfromewkt",
    define(
      "st_geomfromtext",
      "The geometry of a well-known text (WKT). An SRID is ignored.",
      ["st_geomfromtext('point (1 2)')", "'POINT(1 2)'"],
      ...reading(readWkt),
    ),
  ),
  alsoNamed(
    "st_geomfromewkb",
    define(
      "st_geomfromwkb",
      "The geometry of well-known binary (WKB) in hexadecimal digits. An SRID is ignored.",
      ["st_geomfromwkb('0101000000000000000000f03f0000000000000040')", "'POINT(1 2)'"],
      ...reading(readHexWkb),
    ),
  ),
  define(
    "st_geomfromgeojson",
    "The geometry of a GeoJSON text.",
    [`st_geomfromgeojson('{"type": "Point", "coordinates": [1, 2]}')`, "'POINT(1 2)'"],
    reading(readGeoJson)[0],
  ),
  alsoNamed(
    "st_geographyfromtext st_geogfromwkb",
    define(
      "st_geogfromtext",
      "The geography of WKT or WKB, in longitude and latitude.",
      ["st_geogfromtext('SRID=4326;POINT(13.4 52.5)')", "'POINT(13.4 52.5)'"],
      signature([chars], geography, (written) => geography.fromText?.(written)),
    ),
  ),
  define(
    "st_astext",
    "The well-known text (WKT), with at most 15 or n places after the point.",
    ["st_astext(makepoint(1.26, 2.0), 1)", "'POINT(1.3 2)'"],
    signature([anyGeometry], text, (value) => writeWkt(figureOf(value), WKT_PLACES)),
    signature([anyGeometry, int], text, (value, places) => writeWkt(figureOf(value), places)),
  ),
  define(
    "st_asbinary",
    "The well-known binary (WKB), written as PostgreSQL writes bytes: a backslash, x, and hexadecimal digits.",
    ["st_geomfromwkb(st_asbinary(makepoint(1, 2)))", "'POINT(1 2)'"],
    signature([anyGeometry], text, (value) => `\\x${writeWkb(figureOf(value)).toString("hex")}`),
  ),
  define(
    "st_asgeojson",
    "The GeoJSON text of a geometry, with at most 9 or n places after the point; or of a trip, with its instants.",
    ["st_asgeojson(makepoint(1, 2))", `'{"type":"Point","coordinates":[1,2]}'`],
    signature([anyGeometry], text, (value) => geoJsonText(value)),
    signature([anyGeometry, int], text, geoJsonText),
    signature([mpoint], text, (trip) => JSON.stringify(mpoint.toGeoJson?.(trip))),
  ),
  define(
    "st_geohash",
    "The geohash of a point, or with n characters that of the middle of any geometry's box.",
    ["st_geohash(makepoint(13.4, 52.5), 5)", '"u33d8"'],
    signature([anyGeometry], string, (value) => pointFor("st_geohash without a length", value) && geohashOf(value)),
    signature([anyGeometry, int], string, geohashOf),
  ),
];

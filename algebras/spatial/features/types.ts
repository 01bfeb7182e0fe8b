import {
  compareNumbers,
  type DataType,
  dataType,
  hashNumber,
  StringAtom,
  TextAtom,
  UserError,
} from "../../../core/index.ts";
import { type Box, padded } from "../geometry/box.ts";
import { areaOfBox } from "../geometry/region.ts";
import { sline } from "../sline-type.ts";
import { line, NARROWINGS, point, points, rect, region } from "../types.ts";
import { figureToGeoJson } from "./geojson.ts";
import { type AnyGeometry, featureOf, SimpleFeature } from "./simple-feature.ts";
import { readGeometryText } from "./text.ts";
import { type Located, writeWkt } from "./wkt.ts";

export const WGS84_SRID = 4326;

function compareFeatures({ body: a }: SimpleFeature, { body: b }: SimpleFeature): number {
  for (let at = 0; at < a.length && at < b.length; at++) if (a[at] !== b[at]) return compareNumbers(a[at], b[at]);
  return a.length - b.length;
}

function featureType(name: string, help: string, make: (read: Located) => SimpleFeature): DataType<SimpleFeature> {
  const fromText = (text: string) => make(readGeometryText(text));
  return dataType<SimpleFeature>({
    name,
    help,
    example: "'LINESTRING(1 2,3 4)'",
    samples: ["'POINT EMPTY'", "'GEOMETRYCOLLECTION(MULTIPOINT((1 2),(0.1 4)),POLYGON((0 0,4 0,0 3,0 0)))'"],
    kinds: ["SPATIAL2D", "CSVIMPORTABLE", "CSVEXPORTABLE"],
    fromList: (list) => (list instanceof TextAtom || list instanceof StringAtom ? fromText(list.value) : undefined),
    toList: ({ figure }) => new TextAtom(writeWkt(figure)),
    compare: compareFeatures,
    hash: ({ box }) => box.reduce((hash, bound) => hashNumber(bound, hash), 0),
    packing: {
      pack: ({ numbers }) => numbers,
      unpack: (numbers, start, end) => new SimpleFeature(numbers.subarray(start, end)),
    },
    byteLength: ({ numbers }) => 160 + numbers.byteLength,
    boundingBox: ({ isEmpty, numbers: n }) => (isEmpty ? undefined : padded(n[0], n[1], n[2], n[3])),
    fromText,
    toText: ({ figure }) => writeWkt(figure),
    toGeoJson: ({ figure }) => figureToGeoJson(figure),
  });
}

export function inDegrees(feature: SimpleFeature, srid = WGS84_SRID): SimpleFeature {
  if (srid !== WGS84_SRID) throw new UserError(`a geography has the SRID ${WGS84_SRID}, not ${srid}`);
  const [west, east, south, north] = feature.box;
  if (west >= -180 && east <= 180 && south >= -90 && north <= 90) return feature;
  throw new UserError(`${writeWkt(feature.figure).slice(0, 60)} is no geography: its coordinates are out of range`, {
    hint: "longitude comes first, from -180 to 180, and then latitude, from -90 to 90",
  });
}

export const geometry = featureType(
  "geometry",
  "Any point, line string or polygon, or a collection of them, with its vertices as given. Its list form is WKT.",
  ({ figure }) => SimpleFeature.of(figure),
);

export const geography = featureType(
  "geography",
  "A geometry in longitude and latitude, which the st_ functions measure in metres on WGS 84.",
  ({ figure, srid }) => inDegrees(SimpleFeature.of(figure), srid),
);

/** The types whose values are an `AnyGeometry` in the plane. */
export const planarTypes: readonly DataType<AnyGeometry>[] = [point, points, line, region, geometry];

/** The function that casts a geometry to another of these types, if both are among them. */
export function geometryConversion(from: DataType, to: DataType): ((value: never) => unknown) | undefined {
  if (from === rect && to === geometry) return (box: Box) => featureOf(areaOfBox(box));
  if (from !== geography && from !== sline && !planarTypes.includes(from as DataType<AnyGeometry>)) return undefined;
  if (to === geometry) return featureOf;
  if (to === geography) return (value: AnyGeometry) => inDegrees(featureOf(value));
  const isFeature = from === geometry || from === geography;
  return isFeature ? NARROWINGS[to.name as keyof typeof NARROWINGS] : undefined;
}

// The forms in which a program may ask for geometries and trips.
import { UNIX_TIME_OF_ORIGIN } from "../../algebras/datetime/index.ts";
import {
  coordinatesOf,
  figureToCoordinates,
  geography,
  geometry,
  line,
  points,
  region,
  type SimpleFeature,
} from "../../algebras/spatial/index.ts";
import { fixesOf, mpoint, type Timeline, upoint } from "../../algebras/temporal/index.ts";
import { type DataType, dataToPlain, UserError } from "../../core/index.ts";
import type { QueryOptions } from "./types.ts";

const ofFeature = ({ figure }: SimpleFeature) => figureToCoordinates(figure);
const ofTrip = (trip: Timeline) =>
  fixesOf(trip).map((fixes) => fixes.map(({ x, y, instant }) => [x, y, instant + UNIX_TIME_OF_ORIGIN]));

const ARRAYS = new Map<DataType, (value: never) => unknown>([
  [points, coordinatesOf],
  [line, coordinatesOf],
  [region, coordinatesOf],
  [geometry, ofFeature],
  [geography, ofFeature],
  [mpoint, ofTrip],
  [upoint, ofTrip],
]);

export function plainForm(form: QueryOptions["geometries"]): typeof dataToPlain {
  if (form === undefined) return dataToPlain;
  if (form !== "arrays" && form !== "geojson") throw new UserError('the option geometries is "arrays" or "geojson"');
  return (dataType, value) => {
    const convert = form === "arrays" ? ARRAYS.get(dataType) : dataType.toGeoJson;
    return convert && value !== undefined ? convert(value as never) : dataToPlain(dataType, value);
  };
}

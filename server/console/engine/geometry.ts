import { UNIX_TIME_OF_ORIGIN } from "../../../algebras/datetime/index.ts";
import { endOf, POINT, startOf, Timeline } from "../../../algebras/temporal/index.ts";
import type { Table } from "../../../core/index.ts";
import { ShapeBuilder, type Shapes, TRIP } from "../shapes.ts";

/** What a browser draws in a second or two. */
const MOST_ROWS = 250_000;
const MOST_VERTICES = 2_000_000;

/** The values of an attribute whose type gives GeoJSON, thinned out if they are too many to draw. */
export function shapesOf(table: Table, column: number): Shapes {
  const { dataType } = table.schema.attributes[column];
  const builder = new ShapeBuilder(MOST_VERTICES);
  const rowStep = Math.max(1, Math.ceil(table.rowCount / MOST_ROWS));
  let first = 0;
  for (const batch of table.scan()) {
    for (; builder.row < first + batch.length; builder.row += rowStep) {
      if (builder.isFull) return builder.finish(rowStep, builder.row);
      const value = batch.vectors[column].get(builder.row - first);
      if (value instanceof Timeline && value.kind === POINT) addTrip(builder, value);
      else if (value !== undefined) builder.addGeoJson(dataType.toGeoJson?.(value));
    }
    first += batch.length;
  }
  return builder.finish(rowStep, table.rowCount);
}

/** Not by way of GeoJSON, which would write out each instant only to have it read again. */
function addTrip(builder: ShapeBuilder, trip: Timeline): void {
  let [x, y, time] = [Number.NaN, Number.NaN, Number.NaN];
  for (const { numbers, start, end } of trip.runs) {
    for (let at = start; at < end; at += POINT.stride) {
      const from = startOf(numbers[at]) + UNIX_TIME_OF_ORIGIN;
      if (from !== time || numbers[at + 2] !== x || numbers[at + 3] !== y) {
        builder.endPart(TRIP);
        builder.vertex(numbers[at + 2], numbers[at + 3], from);
      }
      x = numbers[at + 4];
      y = numbers[at + 5];
      time = endOf(numbers[at + 1]) + UNIX_TIME_OF_ORIGIN;
      builder.vertex(x, y, time);
    }
  }
  builder.endPart(TRIP);
}

import { expect, test } from "vitest";
import { LINE, PART, POINTS, packShapes, RING, ShapeBuilder, TRIP, unpackShapes } from "../../server/console/shapes.ts";

function partsOf(builder) {
  const { parts, vertices } = unpackShapes(packShapes(builder.finish()));
  return Array.from({ length: parts.length / PART }, (_, i) => {
    const [kind, row, start, end] = parts.subarray(i * PART);
    return { kind, row, numbers: [...vertices.subarray(start, end)] };
  });
}

const path = (length) => ({ type: "LineString", coordinates: Array.from({ length }, (_, x) => [x, 0]) });

test("each kind of GeoJSON geometry becomes parts, and a line with instants a trip", () => {
  const builder = new ShapeBuilder();
  const { coordinates } = path(2);
  const geometries = [
    { type: "Point", coordinates: [1, 2] },
    { type: "MultiPolygon", coordinates: [[coordinates, coordinates]] },
    { type: "MultiLineString", coordinates: [coordinates] },
    { type: "LineString", coordinates, datetimes: ["1970-01-01", "1970-01-01T00:00:01.5"] },
  ];
  builder.addGeoJson({ type: "GeometryCollection", geometries });
  const parts = partsOf(builder);
  expect(parts.map(({ kind }) => kind)).toEqual([POINTS, RING, RING, LINE, TRIP]);
  expect(parts[4].numbers).toEqual([0, 0, 0, 1, 0, 1500]);
});

test("too many vertices are thinned out, and every line keeps its ends", () => {
  const builder = new ShapeBuilder(1000);
  for (; builder.row < 20; builder.row++) builder.addGeoJson(path(300));
  const parts = partsOf(builder);
  expect(parts.map(({ row, numbers }) => [row, numbers[0], numbers.at(-3)])).toEqual(
    Array.from({ length: 20 }, (_, row) => [row, 0, 299]),
  );
  expect(builder.finish().vertices.length).toBeLessThanOrEqual(3000);
  expect([builder.finish().vertexStep, builder.isFull]).toEqual([8, false]);
});

test("it is full when its parts are too short to be thinned", () => {
  const builder = new ShapeBuilder(100);
  for (; !builder.isFull; builder.row++) builder.addGeoJson(path(2));
  expect([builder.row, builder.finish().vertexStep]).toEqual([51, 1]);
});

import {
  compareNumbers,
  type DataType,
  dataType,
  hashNumber,
  isList,
  type NestedList,
  numberIn,
  numbersIn,
  RealAtom,
  readList,
  UserError,
} from "../../core/index.ts";
import { SimpleFeature } from "./features/simple-feature.ts";
import { readGeometryText } from "./features/text.ts";
import { type Box, compareBoxes, padded, validBox } from "./geometry/box.ts";
import { closedRing, positionsOf } from "./geometry/clipping.ts";
import { compareLines, Line, lineOfSegments } from "./geometry/line.ts";
import { chainsOf } from "./geometry/network.ts";
import {
  comparePoints,
  hullCorners,
  type Point,
  Points,
  pointAt,
  pointOf,
  pointSet,
  pointsIn,
} from "./geometry/points.ts";
import { areaOfBox, compareRegions, enclosesArea, Region } from "./geometry/region.ts";
import { regionOfListed } from "./geometry/repair.ts";
import { BOX_NUMBERS, type Shape } from "./geometry/shape.ts";
import { compareRuns, hashNear } from "./geometry/tolerance.ts";
import { Grid } from "./grid.ts";

/** What `read` makes of each item, if it accepts them all. */
function itemsIn<T>(list: NestedList, read: (item: NestedList) => T | undefined): T[] | undefined {
  const items = isList(list) ? list.map(read) : undefined;
  return items?.includes(undefined) ? undefined : (items as T[] | undefined);
}

export const rowsIn = (list: NestedList, width: number) => itemsIn(list, (row) => numbersIn(row, width))?.flat();

const realsList = (numbers: ArrayLike<number>): NestedList[] => Array.from(numbers, (value) => new RealAtom(value));

export const rowsList = (numbers: Float64Array, width: number): NestedList =>
  Array.from({ length: numbers.length / width }, (_, row) =>
    realsList(numbers.subarray(row * width, (row + 1) * width)),
  );

/** One part as such, any other number as a collection. */
const geoJson = (type: string, parts: readonly unknown[]) =>
  parts.length === 1 ? { type, coordinates: parts[0] } : { type: `Multi${type}`, coordinates: parts };

/** A geometry as a value of each of the types that hold one kind. */
export const NARROWINGS = {
  point: (feature: SimpleFeature) => feature.toPoint(),
  points: (feature: SimpleFeature) => feature.only<Points>("Point", "points") ?? pointSet([]),
  line: (feature: SimpleFeature) => feature.only<Line>("LineString", "line") ?? lineOfSegments([]),
  region: (feature: SimpleFeature) => feature.only<Region>("Polygon", "region") ?? regionOfListed([]),
};

const featureIn = (text: string) => SimpleFeature.of(readGeometryText(text).figure);
const isListForm = (text: string) => /^\s*\(/.test(text);
const listIn = (text: string) => readList(text, { files: false });

export const point = dataType<Point>({
  name: "point",
  help: "A position in the plane. Coordinates less than 1e-8 apart count as equal.",
  example: "(1.5 2.0)",
  kinds: ["SPATIAL2D", "CSVIMPORTABLE", "CSVEXPORTABLE"],
  fromList(list) {
    const numbers = numbersIn(list, 2);
    return numbers && pointAt(numbers[0], numbers[1]);
  },
  toList: ({ x, y }) => realsList([x, y]),
  isValue: (value) => Number.isFinite((value as Point | null)?.x) && Number.isFinite((value as Point).y),
  compare: comparePoints,
  hash: ({ x, y }) => hashNear(y, hashNear(x)),
  packing: { width: 2, pack: ({ x, y }) => [x, y], unpack: (numbers, at) => pointAt(numbers[at], numbers[at + 1]) },
  boundingBox: ({ x, y }) => padded(x, x, y, y),
  fromText(text) {
    if (!isListForm(text)) return NARROWINGS.point(featureIn(text));
    const [, x, y] = /^\s*\(\s*([-+.\de]+)\s+([-+.\de]+)\s*\)\s*$/i.exec(text) ?? [];
    return pointOf(Number(x), Number(y));
  },
  toText: ({ x, y }) => `(${x} ${y})`,
  toPlain: ({ x, y }) => [x, y],
  toGeoJson: ({ x, y }) => geoJson("Point", [[x, y]]),
});

/** What the types of packed geometries have in common. */
export function packedShape<T extends Shape>(make: new (numbers: Float64Array) => T) {
  return {
    kinds: ["SPATIAL2D"],
    // Equal shapes have equal boxes, and few numbers mean few chances for near ones to hash apart.
    hash: ({ numbers }: T) => numbers.subarray(0, BOX_NUMBERS).reduce((hash, bound) => hashNear(bound, hash), 0),
    packing: {
      pack: ({ numbers }: T) => numbers,
      unpack: (numbers: Float64Array, start: number, end: number) => new make(numbers.subarray(start, end)),
    },
    byteLength: ({ numbers }: T) => 160 + numbers.byteLength,
    boundingBox: ({ isEmpty, numbers }: T) =>
      isEmpty ? undefined : padded(numbers[0], numbers[1], numbers[2], numbers[3]),
  };
}

export const points: DataType<Points> = dataType<Points>({
  name: "points",
  help: "A set of points.",
  example: "((1.0 1.0) (3.0 4.0))",
  ...packedShape(Points),
  fromList(list) {
    const coordinates = rowsIn(list, 2);
    return coordinates && pointSet(pointsIn(coordinates));
  },
  fromText: (text) => (isListForm(text) ? points.fromList(listIn(text)) : NARROWINGS.points(featureIn(text))),
  toList: ({ body }) => rowsList(body, 2),
  compare: (a, b) => a.count - b.count || compareRuns(a.numbers, BOX_NUMBERS, b.numbers, BOX_NUMBERS, 2 * a.count),
  toGeoJson: ({ body }) => ({ type: "MultiPoint", coordinates: positionsOf(body) }),
});

export const line: DataType<Line> = dataType<Line>({
  name: "line",
  help: "A set of segments that meet only at their ends; input is split where segments cross or touch.",
  example: "((0.0 0.0 3.0 4.0) (3.0 4.0 8.0 4.0))",
  ...packedShape(Line),
  fromList(list) {
    const ends = rowsIn(list, 4);
    return ends && lineOfSegments(ends);
  },
  fromText: (text) => (isListForm(text) ? line.fromList(listIn(text)) : NARROWINGS.line(featureIn(text))),
  toList: ({ body }) => rowsList(body, 4),
  compare: compareLines,
  toGeoJson: (value) => geoJson("LineString", chainsOf(value).map(positionsOf)),
});

function cycleIn(list: NestedList): number[] | undefined {
  const cycle = rowsIn(list, 2);
  // A cycle that crosses itself may add up to no area too.
  if (cycle && !enclosesArea(cycle) && hullCorners(pointSet(pointsIn(cycle))).length < 3) {
    throw new UserError("a cycle of a region needs at least 3 vertices that are not on one straight line");
  }
  return cycle;
}

export const region: DataType<Region> = dataType<Region>({
  name: "region",
  help: "An area with its border: faces, each an outer cycle of vertices followed by its holes.",
  example: "((((0.0 0.0) (4.0 0.0) (0.0 3.0))))",
  ...packedShape(Region),
  fromList(list) {
    const faces = itemsIn(list, (face) => itemsIn(face, cycleIn));
    return faces?.every((face) => face.length > 0) ? regionOfListed(faces) : undefined;
  },
  fromText: (text) => (isListForm(text) ? region.fromList(listIn(text)) : NARROWINGS.region(featureIn(text))),
  toList: ({ listedFaces }) => listedFaces.map((face) => face.map((cycle) => rowsList(cycle, 2))),
  compare: compareRegions,
  toGeoJson: ({ faces }) =>
    geoJson(
      "Polygon",
      faces.map((face) => face.map(closedRing)),
    ),
});

const hashExactly = (numbers: readonly number[]): number => numbers.reduce((hash, n) => hashNumber(n, hash), 0);

function boxOfWidth(width: number) {
  return {
    fromList(list: NestedList): Box | undefined {
      // Unlike a geometry, a box may be unbounded.
      const bounds = itemsIn(list, numberIn);
      if (bounds?.length !== width) return undefined;
      if (validBox(bounds)) return bounds;
      throw new UserError("a lower bound of the box exceeds its upper bound", {
        hint: "the bounds go by dimension: (xmin xmax ymin ymax)",
      });
    },
    isValue: (value: unknown) => Array.isArray(value) && value.length === width && validBox(value) !== undefined,
    toList: realsList,
    compare: compareBoxes,
    hash: hashExactly,
    byteLength: () => 48 + 8 * width,
    boundingBox: (box: Box) => box,
    toPlain: (box: Box) => box,
    toGeoJson: (box: Box) => geoJson("Polygon", [areaOfBox(box).faces[0].map(closedRing)]),
  };
}

export const rect = dataType<Box>({
  name: "rect",
  help: "A rectangle with sides parallel to the axes: xmin, xmax, ymin, ymax.",
  example: "(1.0 5.0 2.0 8.0)",
  kinds: ["SPATIAL2D"],
  ...boxOfWidth(4),
  packing: { width: 4, pack: (box) => box, unpack: (n, at) => [n[at], n[at + 1], n[at + 2], n[at + 3]] },
});

export const rect3 = dataType<Box>({
  name: "rect3",
  help: "A box in three dimensions, of which the third is often time in days.",
  example: "(1.0 5.0 2.0 8.0 0.0 0.5)",
  kinds: ["SPATIAL3D"],
  ...boxOfWidth(6),
  packing: {
    width: 6,
    pack: (box) => box,
    unpack: (n, at) => [n[at], n[at + 1], n[at + 2], n[at + 3], n[at + 4], n[at + 5]],
  },
});

function otherBox(dimensions: number): DataType<Box> {
  const { toGeoJson: _, ...shared } = boxOfWidth(2 * dimensions);
  return dataType<Box>({
    name: `rect${dimensions}`,
    help: `A box in ${dimensions === 1 ? "one dimension" : `${dimensions} dimensions`}: the lower and upper bound of each in turn.`,
    example: `(${"0.0 1.5 ".repeat(dimensions).trim()})`,
    kinds: [`SPATIAL${dimensions}D`],
    ...shared,
    packing: { width: 2 * dimensions, pack: (box) => box, unpack: (n, start, end) => [...n.subarray(start, end)] },
  });
}

export const [rect1, rect4, rect8] = [1, 4, 8].map(otherBox);

function gridType(dimensions: number, example: string, help: string): DataType<Grid> {
  const width = 3 * dimensions - 1;
  return dataType<Grid>({
    name: `cellgrid${dimensions}d`,
    help,
    example,
    fromList(list) {
      const numbers = numbersIn(list, width);
      const hasIntCounts = isList(list) && list.slice(2 * dimensions).every((count) => typeof count === "number");
      return numbers && hasIntCounts ? Grid.of(numbers) : undefined;
    },
    toList: ({ numbers }) => numbers.map((value, at) => (at < 2 * dimensions ? new RealAtom(value) : value)),
    compare: (a, b) => a.numbers.reduce((order, value, at) => order || compareNumbers(value, b.numbers[at]), 0),
    hash: ({ numbers }) => hashExactly(numbers),
    packing: {
      width,
      pack: ({ numbers }) => numbers,
      unpack: (numbers, start, end) => new Grid([...numbers.subarray(start, end)]),
    },
  });
}

export const cellgrid2d = gridType(2, "(0.0 0.0 4.0 3.0 5)", "Numbered cells: origin, cell widths, columns.");
export const cellgrid3d = gridType(
  3,
  "(0.0 0.0 0.0 4.0 3.0 0.5 5 4)",
  "Numbered cells in three dimensions: origin, cell widths, columns, rows.",
);

// Writes .shp files and their .shx index, after ESRI's technical description.
import { type Context, type DataType, operator, UserError, valuesOf } from "../../../core/index.ts";
import {
  chainsOf,
  type Line,
  line,
  type Point,
  type Points,
  point,
  points,
  type Region,
  region,
} from "../../spatial/index.ts";
import { fileName } from "../io/arguments.ts";
import { exportedWithHeaders, HeadedFile, type HeadedWriter } from "../io/headed-files.ts";
import { FILE_CODE, HEADER_BYTES, RECORD_HEADER_BYTES } from "./shapes.ts";

const VERSION = 1000;
const POINT = 1;
const MULTIPOINT = 8;
/** Lengths are counted in 16-bit words, by a signed 32-bit number. */
const MOST_BYTES = 2 ** 32 - 2;

/** The x, y pairs of a path or ring. */
type Part = ArrayLike<number>;

interface ShapeFormat {
  readonly code: number;
  partsOf(value: never): Part[];
}

/** A ring of a shapefile is closed, and has the region on its right. */
function ringOf(cycle: Float64Array): Part {
  const ring = [cycle[0], cycle[1]];
  for (let at = cycle.length - 2; at >= 0; at -= 2) ring.push(cycle[at], cycle[at + 1]);
  return ring;
}

const FORMATS = new Map<DataType, ShapeFormat>([
  [point, { code: POINT, partsOf: ({ x, y }: Point) => [[x, y]] }],
  [line, { code: 3, partsOf: (value: Line) => chainsOf(value) }],
  [region, { code: 5, partsOf: ({ faces }: Region) => faces.flat().map(ringOf) }],
  [points, { code: MULTIPOINT, partsOf: ({ body, isEmpty }: Points) => (isEmpty ? [] : [body]) }],
]);

/** xmin, ymin, xmax, ymax */
const noBox = () => [Infinity, Infinity, -Infinity, -Infinity];

function widen(box: number[], pairs: Part): number[] {
  for (let at = 0; at < pairs.length; at++) {
    box[at & 1] = Math.min(box[at & 1], pairs[at]);
    box[2 + (at & 1)] = Math.max(box[2 + (at & 1)], pairs[at]);
  }
  return box;
}

function putReals(bytes: Buffer, start: number, reals: Part): number {
  for (let i = 0; i < reals.length; i++) bytes.writeDoubleLE(reals[i], start + 8 * i);
  return start + 8 * reals.length;
}

/** Without parts it is the null shape. */
function shapeOf(code: number, parts: readonly Part[]): Buffer {
  if (parts.length === 0) return Buffer.alloc(4);
  const starts: number[] = [];
  let positions = 0;
  for (const { length } of parts) {
    starts.push(positions);
    positions += length / 2;
  }
  const box = code === POINT ? [] : parts.reduce(widen, noBox());
  const counts = code === POINT ? [] : code === MULTIPOINT ? [positions] : [parts.length, positions].concat(starts);
  const shape = Buffer.alloc(4 + 8 * box.length + 4 * counts.length + 16 * positions);
  let at = putReals(shape, shape.writeInt32LE(code), box);
  for (const count of counts) at = shape.writeInt32LE(count, at);
  for (const part of parts) at = putReals(shape, at, part);
  return shape;
}

function bigEndianPair(first: number, second: number): Buffer {
  const bytes = Buffer.alloc(RECORD_HEADER_BYTES);
  bytes.writeInt32BE(second, bytes.writeInt32BE(first));
  return bytes;
}

function shapeWriter(paths: readonly string[], format: ShapeFormat, attribute: number, context: Context): HeadedWriter {
  const box = noBox();
  const headerOf = ({ body }: HeadedFile) => {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeInt32BE(FILE_CODE, 0);
    header.writeInt32BE((HEADER_BYTES + body.size) / 2, 24);
    header.writeInt32LE(VERSION, 28);
    header.writeInt32LE(format.code, 32);
    if (box[0] <= box[2]) putReals(header, 36, box);
    return header;
  };
  const files: HeadedFile[] = paths.map((path, i) => new HeadedFile(path, context, () => headerOf(files[i])));
  const [shapes, index] = files;
  let number = 0;
  return {
    files,
    write(batch) {
      for (const value of valuesOf([batch], attribute)) {
        const parts = value === undefined ? [] : format.partsOf(value as never);
        const shape = shapeOf(format.code, parts);
        const offset = HEADER_BYTES + shapes.body.size;
        if (offset + RECORD_HEADER_BYTES + shape.length > MOST_BYTES)
          throw new UserError(`cannot write ${shapes.path}: a shapefile holds at most 4 GB`);
        for (const part of parts) widen(box, part);
        index?.body.write(bigEndianPair(offset / 2, shape.length / 2));
        shapes.body.write(Buffer.concat([bigEndianPair(++number, shape.length / 2), shape]));
      }
    },
  };
}

export const shpexport = operator({
  name: "shpexport",
  syntax: "_ op[_]",
  signature: ["stream(G) x text [x text] -> stream(G)", "stream(T) x text x attribute [x text] -> stream(T)"],
  help: "Writes points, sets of points, lines or regions to a .shp file, and a .shx file if named, and passes them on.",
  example: ["makepoint(1, 2) feed shpexport['/dev/null'] count", "1"],
  effects: true,
  pulls: "onDemand",
  bind(call) {
    const input = call.arity(2, 4)[0].stream();
    const [source, file, ...rest] = input.ofTuples ? call.arity(3, 4) : call.arity(2, 3);
    const name = input.ofTuples ? rest.shift() : undefined;
    const { dataType, index } = name?.attributeOf(input.schema) ?? input.schema.attributes[0];
    const format =
      FORMATS.get(dataType) ??
      (name ?? source).fail(`expected point, points, line or region, but found ${dataType.name}`);
    const names = [file, ...rest].map(fileName);
    return {
      type: input.type,
      *run() {
        const paths = names.map((pathOf) => pathOf());
        if (paths[0] === paths[1]) throw new UserError(`${paths[0]} cannot hold both the shapes and their index`);
        yield* exportedWithHeaders(input.open(), shapeWriter(paths, format, index, call.context));
      },
    };
  },
});

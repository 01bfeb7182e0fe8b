// The records of a .shp file, after ESRI's technical description. Heights and measures come last, and are not read.
import { type Context, type DataType, UserError } from "../../../core/index.ts";
import { line, lineOf, point, pointOf, points, pointsOf, region, regionOfRings } from "../../spatial/index.ts";
import { errorIn, InputFile } from "../io/files.ts";

export const FILE_CODE = 9994;
export const HEADER_BYTES = 100;
export const RECORD_HEADER_BYTES = 8;
const NO_SHAPE = 0;
const MULTIPATCH = 31;
/** Where the counts stand in a shape: after its type and its box. */
const COUNTS = 36;
const POSITION_BYTES = 16;

const damaged = (reason: string) => new UserError(`the shape is damaged (${reason})`);

function checkRoom(shape: Buffer, at: number, bytes: number): void {
  if (at + bytes > shape.length) throw damaged("it is shorter than its counts say");
}

function countAt(shape: Buffer, at: number): number {
  checkRoom(shape, at, 4);
  return shape.readUInt32LE(at);
}

function positionsAt(shape: Buffer, start: number, count: number): number[][] {
  checkRoom(shape, start, count * POSITION_BYTES);
  return Array.from({ length: count }, (_, index) => {
    const at = start + index * POSITION_BYTES;
    return [shape.readDoubleLE(at), shape.readDoubleLE(at + 8)];
  });
}

/** The paths of a line, or the rings of a polygon. */
function partsOf(shape: Buffer): number[][][] {
  const parts = countAt(shape, COUNTS);
  const positions = positionsAt(shape, COUNTS + 8 + 4 * parts, countAt(shape, COUNTS + 4));
  const startOf = (part: number) => (part < parts ? countAt(shape, COUNTS + 8 + 4 * part) : positions.length);
  if (startOf(0) !== 0) throw damaged("some positions belong to no part");
  return Array.from({ length: parts }, (_, part) => {
    if (startOf(part) > startOf(part + 1)) throw damaged("its parts are out of order");
    return positions.slice(startOf(part), startOf(part + 1));
  });
}

export interface ShapeType {
  readonly dataType: DataType;
  read(shape: Buffer): unknown;
}

/** By the last digit of a shape type; its first says whether positions have heights or measures. */
const SHAPE_TYPES: Record<number, ShapeType | undefined> = {
  1: { dataType: point, read: (shape) => pointOf(...(positionsAt(shape, 4, 1)[0] as [number, number])) },
  3: { dataType: line, read: (shape) => lineOf(partsOf(shape)) },
  5: { dataType: region, read: (shape) => regionOfRings(partsOf(shape)) },
  8: { dataType: points, read: (shape) => pointsOf(positionsAt(shape, COUNTS + 4, countAt(shape, COUNTS))) },
};

const typeOfCode = (code: number) => (code < MULTIPATCH ? SHAPE_TYPES[code % 10] : undefined);

export function geometryOf(shape: Buffer, type: ShapeType): unknown {
  const code = countAt(shape, 0);
  if (code === NO_SHAPE) return undefined;
  if (typeOfCode(code) !== type) throw damaged(`its type ${code} is not that of the file`);
  return type.read(shape);
}

function headerOf(file: InputFile): Buffer {
  const header = file.read(Buffer.alloc(HEADER_BYTES), 0);
  if (header.length < HEADER_BYTES || header.readInt32BE(0) !== FILE_CODE) {
    throw new UserError(`${file.path} is no shapefile`, { hint: "name the .shp file; unpack a .zip archive first" });
  }
  return header;
}

export function shapeTypeIn(path: string): ShapeType {
  const file = new InputFile(path);
  try {
    const code = headerOf(file).readInt32LE(32);
    const type = typeOfCode(code);
    if (!type) throw new UserError(`${path} has shapes of type ${code}; only points, lines and polygons can be read`);
    return type;
  } finally {
    file.close();
  }
}

/** The bytes of each shape. */
export function* shapesIn(path: string, context: Context): Generator<Buffer> {
  const file = new InputFile(path);
  const label = `reading ${path}`;
  try {
    const end = 2 * headerOf(file).readUInt32BE(24);
    if (end > file.size) throw new UserError(`${path} is cut short: it has ${file.size} of ${end} bytes`);
    for (let at = HEADER_BYTES, number = 1; at < end; number++) {
      if (number % 1024 === 0) context.console.progress(label, at, file.size);
      const start = at + RECORD_HEADER_BYTES;
      at = start > end ? start : start + 2 * file.read(Buffer.allocUnsafe(4), start - 4).readUInt32BE(0);
      if (at > end) throw errorIn(path, `record ${number}`, damaged("it reaches past the file's end").message);
      yield file.read(Buffer.allocUnsafe(at - start), start);
    }
  } finally {
    file.close();
    context.console.progress(label, file.size, file.size);
  }
}

import { createRequire } from "node:module";
import { join } from "node:path";
import { type Context, type DataType, UserError } from "../../../core/index.ts";
import { line, point, points, region } from "../../spatial/index.ts";
import { errorIn, InputFile } from "../io/files.ts";
import { library } from "../io/library.ts";

const FILE_CODE = 9994;
const HEADER_BYTES = 100;
const RECORD_HEADER_BYTES = 8;
/** By the last digit of a shape type; its first says whether positions have heights or measures. */
const SHAPE_TYPES: Record<number, DataType | undefined> = { 1: point, 3: line, 5: region, 8: points };
const MULTIPATCH = 31;

type Geometry = { readonly type: string; readonly coordinates: readonly unknown[][] } | null;

interface Shpjs {
  parseShp(file: Uint8Array): Geometry[];
}

function headerOf(file: InputFile): Buffer {
  const header = file.read(Buffer.alloc(HEADER_BYTES), 0);
  if (header.length < HEADER_BYTES || header.readInt32BE(0) !== FILE_CODE) {
    throw new UserError(`${file.path} is no shapefile`, { hint: "name the .shp file; unpack a .zip archive first" });
  }
  return header;
}

export function shapeTypeIn(path: string): DataType {
  const file = new InputFile(path);
  try {
    const code = headerOf(file).readInt32LE(32);
    const dataType = code < MULTIPATCH ? SHAPE_TYPES[code % 10] : undefined;
    if (!dataType)
      throw new UserError(`${path} has shapes of type ${code}; only points, lines and polygons can be read`);
    return dataType;
  } finally {
    file.close();
  }
}

/** Gives the library a file of just this record, and makes sure that it drops none of a polygon's rings. */
function geometryOf(header: Buffer, record: Buffer, { parseShp }: Shpjs): Geometry {
  const [geometry = null] = parseShp(Buffer.concat([header, record]));
  if (geometry?.type.endsWith("Polygon")) {
    const rings = geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat();
    if (rings.length !== record.readInt32LE(44)) throw new Error("a ring runs like a hole, but lies in no polygon");
  }
  return geometry;
}

/** The geometries of a .shp file, as GeoJSON has them. */
export function* shapesIn(path: string, context: Context): Generator<Geometry> {
  // The package's entry for `require` is built for browsers.
  const shpjs = library<Shpjs>(join(createRequire(import.meta.url).resolve("shpjs"), "../../lib/index.js"));
  const file = new InputFile(path);
  const label = `reading ${path}`;
  try {
    const header = headerOf(file);
    const end = 2 * header.readUInt32BE(24);
    if (end > file.size) throw new UserError(`${path} is cut short: it has ${file.size} of ${end} bytes`);
    for (let at = HEADER_BYTES, number = 1; at < end; number++) {
      if (number % 1024 === 0) context.console.progress(label, at, file.size);
      let geometry: Geometry;
      try {
        const length = RECORD_HEADER_BYTES + 2 * file.read(Buffer.allocUnsafe(RECORD_HEADER_BYTES), at).readUInt32BE(4);
        if (at + length > end) throw new Error("it reaches past the file's end");
        geometry = geometryOf(header, file.read(Buffer.allocUnsafe(length), at), shpjs);
        at += length;
      } catch (error) {
        throw errorIn(path, `record ${number}`, `the shape is damaged (${(error as Error).message})`);
      }
      yield geometry;
    }
  } finally {
    file.close();
    context.console.progress(label, file.size, file.size);
  }
}

import { existsSync } from "node:fs";
import { extname } from "node:path";
import { type Context, UserError } from "../../../core/index.ts";
import { type GeometryColumn, geometryColumnOf } from "../geometry/shapes.ts";
import { fileReader } from "../inference/file-reader.ts";
import { batchesOfRows, type Placed, type RowColumn } from "../inference/rows.ts";
import { byteChunks, strictDecoder } from "../io/chunks.ts";
import { columnsIn, recordsIn } from "./dbase.ts";
import { shapesIn, shapeTypeIn } from "./shapes.ts";

interface Feature {
  readonly record: Buffer;
  readonly geometry: unknown;
}

const NO_ATTRIBUTES = Buffer.alloc(0);

function companionOf(path: string, extension: string): string | undefined {
  const stem = path.slice(0, path.length - extname(path).length);
  return [extension, extension.toUpperCase()].map((ending) => stem + ending).find(existsSync);
}

/** A .cpg file names an encoding or gives the number of a code page. */
function encodingOf(path: string, context: Context): string {
  const note = companionOf(path, ".cpg");
  const [bytes] = note ? byteChunks(note, context) : [];
  const name = bytes?.toString().trim() || context.encoding;
  return name
    .replace(/^(ANSI )?(874|125\d)$/i, "windows-$2")
    .replace(/^8859-?(\d+)$/, "iso-8859-$1")
    .replace(/^65001$/, "utf-8");
}

function* featuresIn(path: string, table: string | undefined, context: Context): Generator<Placed<Feature>> {
  const records = table === undefined ? undefined : recordsIn(table);
  const uneven = () => new UserError(`${path} and ${table} do not have the same number of records`);
  try {
    let number = 0;
    for (const geometry of shapesIn(path, context)) {
      const { done, value: record } = records?.next() ?? { done: false, value: NO_ATTRIBUTES };
      if (done) throw uneven();
      number++;
      if (record) yield { place: `record ${number}`, value: { record, geometry } };
    }
    if (records && !records.next().done) throw uneven();
  } finally {
    records?.return(undefined);
  }
}

export const readshapefile = fileReader({
  name: "readshapefile",
  help: "Reads a .shp file with the attributes in the .dbf file beside it.",
  example: ["readshapefile('examples/files/towns.shp') extract[Geometry]", "(13.74 51.05)"],
  companions: (path) => [".dbf", ".cpg"].flatMap((extension) => companionOf(path, extension) ?? []),
  inspect(path, context) {
    const shape = geometryColumnOf("Geometry", shapeTypeIn(path)) as GeometryColumn;
    const table = companionOf(path, ".dbf");
    const attributes = table ? columnsIn(table, strictDecoder(encodingOf(path, context))) : [];
    const columns: RowColumn<Feature>[] = [
      ...attributes.map((column) => ({ ...column, convert: ({ record }: Feature) => column.convert(record) })),
      { ...shape, convert: ({ geometry }) => shape.convert(geometry) },
    ];
    return {
      columns,
      warnings: table ? [] : ["there is no .dbf file beside it, so the shapes have no attributes"],
      read: (needed, context) => batchesOfRows(path, featuresIn(path, table, context), columns, needed),
    };
  },
});

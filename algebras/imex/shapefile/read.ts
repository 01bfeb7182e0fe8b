import { existsSync } from "node:fs";
import { extname } from "node:path";
import { type Context, UserError, userFile } from "../../../core/index.ts";
import { systemWarnings } from "../geometry/systems.ts";
import { fileReader } from "../inference/file-reader.ts";
import { tableOfFiles } from "../inference/matching.ts";
import { batchesOfRows, type Placed, type RowColumn } from "../inference/rows.ts";
import { byteChunks } from "../io/chunks.ts";
import { type Encoding, notedEncoding, standardEncoding } from "./code-pages.ts";
import { columnsIn, recordsIn } from "./dbase.ts";
import { geometryOf, shapesIn, shapeTypeIn } from "./shapes.ts";

interface Feature {
  readonly record: Buffer;
  readonly shape: Buffer;
}

const NO_ATTRIBUTES = Buffer.alloc(0);

export function companionOf(path: string, extension: string): string | undefined {
  const stem = path.slice(0, path.length - extname(path).length);
  return [extension, extension.toUpperCase()].map((ending) => stem + ending).find((name) => existsSync(userFile(name)));
}

/** The start of a small file beside the shapefile. */
function noteIn(path: string | undefined, context: Context): string {
  const [bytes] = path ? byteChunks(path, context) : [];
  return bytes?.toString().trim() ?? "";
}

export function encodingOf(path: string, context: Context): Encoding {
  const file = companionOf(path, ".cpg");
  const note = noteIn(file, context);
  return file && note ? notedEncoding(note, file) : standardEncoding(context.encoding);
}

function* featuresIn(path: string, table: string | undefined, context: Context): Generator<Placed<Feature>> {
  const records = table === undefined ? undefined : recordsIn(table);
  const uneven = () => new UserError(`${path} and ${table} do not have the same number of records`);
  try {
    let number = 0;
    for (const shape of shapesIn(path, context)) {
      const { done, value: record } = records?.next() ?? { done: false, value: NO_ATTRIBUTES };
      if (done) throw uneven();
      number++;
      if (record) yield { place: `record ${number}`, value: { record, shape } };
    }
    if (records && !records.next().done) throw uneven();
  } finally {
    records?.return(undefined);
  }
}

function inspectFile(path: string, context: Context) {
  const type = shapeTypeIn(path);
  const table = companionOf(path, ".dbf");
  const attributes = table ? columnsIn(table, encodingOf(path, context)) : [];
  const columns: RowColumn<Feature>[] = [
    ...attributes.map((column) => ({ ...column, convert: ({ record }: Feature) => column.convert(record) })),
    { heading: "Geometry", dataType: type.dataType, convert: ({ shape }) => geometryOf(shape, type) },
  ];
  const warnings = [
    ...(table ? [] : ["there is no .dbf file beside it, so the shapes have no attributes"]),
    ...systemWarnings(noteIn(companionOf(path, ".prj"), context)),
  ];
  return { path, table, columns, warnings };
}

export const readshapefile = fileReader({
  name: "readshapefile",
  endings: [".shp"],
  help: "Reads a .shp file with the attributes in the .dbf file beside it.",
  example: ["readshapefile('examples/files/towns.shp') extract[Geometry]", "(13.74 51.05)"],
  companions: (path) => [".dbf", ".cpg", ".prj"].flatMap((extension) => companionOf(path, extension) ?? []),
  inspect({ paths }, context) {
    const files = paths.map((path) => inspectFile(path, context));
    return tableOfFiles(files, context, ({ path, table }, columns, needed, context) =>
      batchesOfRows(path, featuresIn(path, table, context), columns, needed),
    );
  },
});

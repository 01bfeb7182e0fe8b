// A shapefile's shapes and its table, each read by itself.
import { type Context, type DataType, operator, streamType, UserError } from "../../../core/index.ts";
import { point } from "../../spatial/index.ts";
import { string, text } from "../../standard/index.ts";
import { repairedNames } from "../inference/repaired-names.ts";
import { batchesOfRows, type Placed, type RowColumn } from "../inference/rows.ts";
import { constantFileName } from "../io/arguments.ts";
import { columnOf, type Field, fieldsIn, recordsIn, STRING_BYTES, textIn } from "./dbase.ts";
import { MemoReader } from "./memos.ts";
import { companionOf, encodingOf } from "./read.ts";
import { geometryOf, shapesIn, shapeTypeIn } from "./shapes.ts";

/** Leaves out the deleted ones. */
function* numbered(records: Iterable<Buffer | undefined>): Generator<Placed<Buffer>> {
  let number = 0;
  for (const value of records) {
    number++;
    if (value) yield { place: `record ${number}`, value };
  }
}

const changed = (path: string) => new UserError(`${path} has changed its types since the query was checked`);

export const shpimport2 = operator({
  name: "shpimport2",
  signature: "text -> stream(point | points | line | region)",
  help: "The shapes of a .shp file. A null shape is an undefined point or an empty set.",
  example: ["shpimport2('examples/files/towns.shp') count", "4"],
  touches: { session: true },
  bind(call) {
    const path = constantFileName(call.arity(1)[0]);
    const type = shapeTypeIn(path);
    const { dataType } = type;
    const nothing = dataType === point ? undefined : dataType.fromList([]);
    const column = { heading: "Elem", dataType, convert: (shape: Buffer) => geometryOf(shape, type) ?? nothing };
    return {
      type: streamType(dataType.name),
      run: () => batchesOfRows(path, numbered(shapesIn(path, call.context)), [column], [true]),
    };
  },
});

/** Must be closed. */
function openTable(path: string, context: Context) {
  const encoding = encodingOf(path, context);
  const fields = fieldsIn(path, encoding);
  const memoPath = companionOf(path, ".dbt");
  let memos: MemoReader | undefined;
  function columnFor(field: Field): RowColumn<Buffer> {
    const { heading, kind, start, width } = field;
    const as = (dataType: DataType, read: (bytes: Buffer) => Buffer | undefined): RowColumn<Buffer> => ({
      heading,
      dataType,
      convert(record) {
        const bytes = read(record.subarray(start, start + width));
        return bytes && textIn(bytes, encoding);
      },
    });
    if (kind === "C") {
      return as(width > STRING_BYTES ? text : string, (bytes) =>
        bytes.some(Boolean) ? Buffer.from(bytes.filter(Boolean)) : undefined,
      );
    }
    if (kind !== "M") return columnOf(path, field, encoding);
    if (!memoPath) throw new UserError(`${path} has the memo field ${heading}, but no .dbt file beside it`);
    return as(text, (bytes) => {
      const block = Number(bytes.toString("latin1").replaceAll("\0", ""));
      memos ??= new MemoReader(memoPath);
      return block === 0 ? undefined : memos.text(block);
    });
  }
  return { columns: fields.map(columnFor), close: () => memos?.close() };
}

const describe = (columns: readonly RowColumn<Buffer>[]) =>
  JSON.stringify(columns.map(({ heading, dataType }) => [heading, dataType.name]));

export const dbimport2 = operator({
  name: "dbimport2",
  endings: [".dbf"],
  signature: "text -> stream(tuple)",
  help: "The records of a dBASE file, with an attribute for each field.",
  example: ["dbimport2('examples/files/towns.dbf') count", "4"],
  touches: { session: true },
  bind(call) {
    const { context } = call;
    const path = constantFileName(call.arity(1)[0]);
    const { columns } = openTable(path, context);
    const headings = columns.map(({ heading }) => heading);
    const names = repairedNames(headings, context);
    const schema = call.schema(columns.map(({ dataType }, index) => ({ name: names[index], dataType })));
    return {
      type: streamType(schema.type),
      *run() {
        const table = openTable(path, context);
        if (describe(table.columns) !== describe(columns)) throw changed(path);
        try {
          const needed = names.map((name) => call.needs(name));
          yield* batchesOfRows(path, numbered(recordsIn(path)), table.columns, needed);
        } finally {
          table.close();
        }
      },
    };
  },
});

// Writes dBASE III tables. Characters are written as UTF-8.
import { type Attribute, type Context, type DataType, operator, UserError } from "../../../core/index.ts";
import { formatInstant, instant } from "../../datetime/index.ts";
import { bool, int, real, string, text } from "../../standard/index.ts";
import { fileName } from "../io/arguments.ts";
import { errorIn } from "../io/files.ts";
import { exportedWithHeaders, HeadedFile, type HeadedWriter } from "../io/headed-files.ts";
import { DESCRIPTOR_BYTES, END_OF_DESCRIPTORS, STRING_BYTES } from "./dbase.ts";
import { MemoWriter } from "./memos.ts";

const NUMBER_WIDTH = 15;
const DECIMALS = 6;
const NAME_CHARACTERS = 10;
/** So that the lengths of the header and of a record fit their 16 bits. */
const MOST_FIELDS = 1024;
const END_OF_FILE = Uint8Array.of(0x1a);

interface FieldFormat {
  readonly kind: "N" | "L" | "C" | "M";
  readonly width: number;
  readonly decimals?: number;
  readonly missing?: string;
  format(value: never, memos: MemoWriter): string;
}

/** A large number gives up decimals to fit. */
function realText(value: number): string {
  if (!Number.isFinite(value)) throw new UserError(`it is ${value}, which dBASE cannot hold`);
  for (let decimals = DECIMALS; decimals >= 0; decimals--) {
    const fixed = value.toFixed(decimals);
    if (fixed.length <= NUMBER_WIDTH) return fixed;
  }
  return value.toExponential(NUMBER_WIDTH - "-1.e+300".length);
}

const FORMATS = new Map<DataType, FieldFormat>([
  [int, { kind: "N", width: NUMBER_WIDTH, format: String }],
  [real, { kind: "N", width: NUMBER_WIDTH, decimals: DECIMALS, format: realText }],
  [bool, { kind: "L", width: 1, missing: "?", format: (value: boolean) => (value ? "T" : "F") }],
  [string, { kind: "C", width: STRING_BYTES, format: String }],
  [instant, { kind: "C", width: 30, format: (value: number) => formatInstant(value) }],
  [text, { kind: "M", width: 10, format: (value: string, memos) => String(memos.add(value)) }],
]);

type Field = Attribute & FieldFormat;

const recordBytesOf = (fields: readonly Field[]) => fields.reduce((bytes, { width }) => bytes + width, 1);
const hasMemos = (fields: readonly Field[]) => fields.some(({ kind }) => kind === "M");

function headerOf(fields: readonly Field[], count: number): Buffer {
  const header = Buffer.alloc(DESCRIPTOR_BYTES * (fields.length + 1) + 1);
  const today = new Date();
  header.set([hasMemos(fields) ? 0x83 : 0x03, today.getFullYear() - 1900, today.getMonth() + 1, today.getDate()]);
  header.writeUInt32LE(count, 4);
  header.writeUInt16LE(header.length, 8);
  header.writeUInt16LE(recordBytesOf(fields), 10);
  for (const [position, { name, kind, width, decimals = 0 }] of fields.entries()) {
    const at = DESCRIPTOR_BYTES * (position + 1);
    header.write(name.slice(0, NAME_CHARACTERS), at);
    header.write(kind, at + 11);
    header.set([width, decimals], at + 16);
  }
  header[header.length - 1] = END_OF_DESCRIPTORS;
  return header;
}

function putField(record: Buffer, at: number, field: Field, value: unknown, memos: MemoWriter): void {
  const { kind, width } = field;
  const written = value === undefined ? (field.missing ?? "") : field.format(value as never, memos);
  const length = Buffer.byteLength(written);
  if (length > width) {
    const hint = `a ${kind === "C" ? "text has no limit" : "string has more room"}`;
    throw new UserError(`it takes ${length} bytes, but its field has ${width}`, { hint });
  }
  if (written.includes("\0")) throw new UserError("it has the character U+0000, which pads a field");
  record.write(kind === "C" ? written : written.padStart(width), at);
}

function tableWriter(path: string, fields: readonly Field[], context: Context): HeadedWriter {
  let count = 0;
  const table = new HeadedFile(path, context, () => headerOf(fields, count), END_OF_FILE);
  const memos = new MemoWriter(`${path.replace(/\.dbf$/i, "")}.dbt`, context);
  const record = Buffer.alloc(recordBytesOf(fields));
  return {
    files: hasMemos(fields) ? [table, memos.file] : [table],
    write({ length, vectors }) {
      for (let row = 0; row < length; row++, count++) {
        // A blank first says that the record is not deleted.
        let at = record.fill(0).write(" ");
        for (const field of fields) {
          try {
            putField(record, at, field, vectors[field.index].get(row), memos);
          } catch (error) {
            if (!(error instanceof UserError)) throw error;
            throw errorIn(path, `record ${count + 1}, ${field.name}`, error.message, error.hint);
          }
          at += field.width;
        }
        table.body.write(record);
      }
    },
  };
}

export const db3export = operator({
  name: "db3export",
  syntax: "_ op[_]",
  signature: "stream(T) x text -> stream(T)",
  help: "Writes the ints, reals, bools, strings, instants and texts of tuples to a dBASE III file, and passes them on.",
  example: ["intstream(1, 3) transformstream db3export['/dev/null'] count", "3"],
  effects: true,
  pulls: "onDemand",
  bind(call) {
    const [source, file] = call.arity(2);
    const input = source.tuples();
    const pathOf = fileName(file);
    const fields = input.schema.attributes.flatMap((attribute) => {
      const format = FORMATS.get(attribute.dataType);
      return format ? { ...attribute, ...format } : [];
    });
    if (fields.length === 0) source.fail("no attribute is an int, real, bool, string, instant or text");
    if (fields.length > MOST_FIELDS) source.fail(`at most ${MOST_FIELDS} attributes can be written`);
    return {
      type: input.type,
      *run() {
        const writer = tableWriter(pathOf(), fields, call.context);
        yield* exportedWithHeaders(input.open(), writer);
      },
    };
  },
});

import type { SchemaElement } from "hyparquet";
import { compact, type DataType, writeList } from "../../../core/index.ts";
import { duration, instant, UNIX_TIME_OF_ORIGIN } from "../../datetime/index.ts";
import { type AnyGeometry, geography, type Kind } from "../../spatial/index.ts";
import { bool, int, longint, real } from "../../standard/index.ts";
import { GEOMETRY_TYPES } from "../geometry/given-types.ts";
import { degreesCheck } from "../geometry/systems.ts";
import { fileWriter } from "../io/exporting.ts";
import { library } from "../io/library.ts";
import { GeometryColumnNote, geoNotes } from "./geo-note.ts";
import { typeNote } from "./type-note.ts";

/** A row group ends at whichever comes first. */
const GROUP_ROWS = 1 << 17;
const GROUP_BYTES = 8 << 20;

interface Storage {
  readonly element: Omit<SchemaElement, "name">;
  readonly note?: GeometryColumnNote;
  convert(value: never): unknown;
}

const UTF8: Storage["element"] = { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } };
const unchanged = (value: unknown): unknown => value;

interface Written {
  readonly type: Kind;
  readonly coordinates?: readonly unknown[];
  readonly geometries?: readonly Written[];
}

/** Well-known binary has an empty point as NaNs. */
function withEmptyPoints(written: Written): Written {
  const { type, coordinates = [], geometries } = written;
  const filled = (position: unknown) =>
    (position as number[]).length > 0 ? (position as number[]) : [Number.NaN, Number.NaN];
  if (type === "Point") return { type, coordinates: filled(coordinates) };
  if (type === "MultiPoint") return { type, coordinates: coordinates.map(filled) };
  return geometries ? { type, geometries: geometries.map(withEmptyPoints) } : written;
}

function storageOf(name: string, dataType: DataType, checked: (geometry: unknown) => unknown): Storage {
  if (dataType === bool) return { element: { type: "BOOLEAN" }, convert: unchanged };
  if (dataType === real) return { element: { type: "DOUBLE" }, convert: unchanged };
  if (dataType === int || dataType === longint || dataType === duration)
    return { element: { type: "INT64" }, convert: BigInt };
  if (dataType === instant) {
    return {
      element: { type: "INT64", logical_type: { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: false } },
      convert: (value: number) => BigInt(value + UNIX_TIME_OF_ORIGIN),
    };
  }
  if (GEOMETRY_TYPES.includes(dataType)) {
    const note = new GeometryColumnNote(name, dataType === geography);
    function convert(value: AnyGeometry): unknown {
      const written = dataType.toGeoJson?.(value) as Written;
      note.add(value, written.type);
      return withEmptyPoints(checked(written) as Written);
    }
    const type = dataType === geography ? "GEOGRAPHY" : "GEOMETRY";
    return { element: { type: "BYTE_ARRAY", logical_type: { type } }, note, convert };
  }
  return {
    element: UTF8,
    convert: dataType.layout === "string" ? unchanged : (value) => writeList(dataType.toList(value)),
  };
}

export const parquetexport = fileWriter({
  name: "parquetexport",
  endings: [".parquet", ".geoparquet"],
  help: "Writes the tuples to a Parquet file, and passes them on.",
  example: ["intstream(1, 3) transformstream parquetexport['/dev/null'] count", "3"],
  start(file, schema, context) {
    const checked = degreesCheck("Parquet", context);
    const { ByteWriter, ParquetWriter } = library<typeof import("hyparquet-writer")>("hyparquet-writer");
    const columns = schema.attributes.map(({ name, dataType }) => ({
      name,
      data: [] as unknown[],
      ...storageOf(name, dataType, checked),
    }));
    const output = new ByteWriter();
    const parquet = new ParquetWriter({
      writer: output,
      schema: [
        { name: "schema", num_children: columns.length },
        ...columns.map(({ name, element }): SchemaElement => ({ name, repetition_type: "OPTIONAL", ...element })),
      ],
    });
    const drain = () => {
      file.write(output.getBytes());
      output.index = 0;
    };
    let bytes = 0;
    const writeGroup = () => {
      const columnData = columns.map(({ name, data }) => ({
        name,
        // The library's dictionaries take -0 for 0.
        encoding: data.some((value) => Object.is(value, -0)) ? ("PLAIN" as const) : undefined,
        data: data.splice(0),
      }));
      parquet.write({ columnData, rowGroupSize: Number.MAX_SAFE_INTEGER });
      drain();
      bytes = 0;
    };
    return {
      write(passing) {
        const batch = compact(passing);
        for (const [index, { data, convert }] of columns.entries()) {
          const column = batch.column(index);
          for (let row = 0; row < batch.length; row++) {
            const value = column.get(row);
            data.push(value === undefined ? null : convert(value as never));
          }
        }
        bytes += batch.byteLength;
        if (columns[0].data.length >= GROUP_ROWS || bytes >= GROUP_BYTES) writeGroup();
      },
      finish() {
        writeGroup();
        parquet.kvMetadata = [typeNote(schema), ...geoNotes(columns.flatMap(({ note }) => note ?? []))];
        parquet.finish();
        drain();
      },
    };
  },
});

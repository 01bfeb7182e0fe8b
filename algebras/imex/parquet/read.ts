import type { ColumnChunk, FileMetaData } from "hyparquet";
import { type Context, isCall, operator, type ScanRange, streamType } from "../../../core/index.ts";
import { rangesIn } from "../../relational/index.ts";
import { givenGeometryTypes, TYPES_OPTION } from "../geometry/given-types.ts";
import { systemWarnings } from "../geometry/systems.ts";
import { bindFiles, type FileFormat, fileReader } from "../inference/file-reader.ts";
import { matchColumns } from "../inference/matching.ts";
import { settingsIn } from "../inference/options.ts";
import { excerpt } from "../io/files.ts";
import { about } from "../io/patterns.ts";
import { ParquetFile } from "./file.ts";
import { describedColumns } from "./geo-note.ts";
import { type GroupPart, readGroups } from "./groups.ts";
import { holdsBytes, holdsGeometries, readingsOf } from "./readings.ts";
import { type Field, leavesOf } from "./schema.ts";
import { notedTypes } from "./type-note.ts";

/** GeoParquet describes a column's coordinate system in the footer. Parquet's own types name it, or a note that does. */
function systemOf(metadata: FileMetaData, { element }: Field): unknown {
  const note = (name: string) => metadata.key_value_metadata?.find(({ key }) => key === name)?.value;
  const named = (element.logical_type as { crs?: string } | undefined)?.crs;
  const described = describedColumns(metadata)[element.name]?.crs;
  return described ?? (named && (note(named.replace(/^projjson:/, "")) ?? named));
}

function inspectFile(path: string, types: string | undefined, context: Context) {
  const { registry, memory } = context;
  const file = new ParquetFile(path, memory);
  try {
    const { metadata, identity } = file;
    const notes = notedTypes(metadata);
    const ofBytes = file.columns.filter(holdsBytes).map(({ element }) => element.name);
    givenGeometryTypes(types, ofBytes, context).forEach(
      (given, at) => void (given && notes.set(ofBytes[at], given.name)),
    );
    const readings = file.columns.flatMap((field, column) => {
      const { name } = field.element;
      const noted = notes.get(name);
      const found = file.decoding(`column ${name}`, () => readingsOf(file, field, registry.dataType(noted ?? "")));
      return found.map((reading) => ({
        ...reading,
        chunks: leavesOf(field).map(({ chunk }) => chunk),
        plain: { column, heading: reading.heading, type: reading.dataType.name, noted },
      }));
    });
    const warnings = file.columns.filter(holdsGeometries).flatMap((field) => systemWarnings(systemOf(metadata, field)));
    for (const [name, { encoding = "WKB" } = {}] of Object.entries(describedColumns(metadata))) {
      if (encoding !== "WKB")
        warnings.push(`the column ${excerpt(name)} is read as JSON, since its geometries are not in WKB`);
    }
    return { path, identity, metadata, readings, warnings: [...new Set(warnings)] };
  } finally {
    file.close();
  }
}

type Inspected = ReturnType<typeof inspectFile>;

/** The row groups that may have rows within the ranges. */
function groupsIn(
  { metadata, readings }: Inspected,
  file: number,
  needed: readonly boolean[],
  ranges: readonly ScanRange[],
) {
  const chunks = new Set(readings.flatMap(({ chunks }, at) => (needed[at] ? chunks : [])));
  const ifNeeded = (chunk: ColumnChunk, at: number) => (chunks.has(at) ? chunk : ({} as ColumnChunk));
  const parts: GroupPart[] = [];
  let rowsBefore = 0;
  for (const group of metadata.row_groups) {
    const rows = Number(group.num_rows);
    if (rows > 0 && ranges.every((range) => readings[range.attribute].mayHold?.(group, range) ?? true)) {
      parts.push({ file, rows, rowsBefore, group: { ...group, columns: group.columns.map(ifNeeded) } });
    }
    rowsBefore += rows;
  }
  return parts;
}

const PARQUET: FileFormat = {
  name: "readparquet",
  endings: [".parquet", ".geoparquet"],
  help: "Reads a Parquet file, and of it only the columns that the query uses.",
  example: ["readparquet('examples/files/towns.parquet') max[Population]", "1084831"],
  takesOptions: true,
  inspect({ paths, options }, context) {
    const { types } = settingsIn("readparquet", options, TYPES_OPTION);
    const found = paths.map((path) => inspectFile(path, types, context));
    const { columns, positions } = matchColumns(
      paths,
      found.map(({ readings }) => readings),
      context,
    );
    const matched = found.map((file, at) => ({ ...file, readings: positions[at].map((own) => file.readings[own]) }));
    return {
      columns,
      warnings: found.flatMap(({ path, warnings }) => warnings.map((warning) => about(path, paths, warning))),
      read(needed, context, ranges) {
        const files = matched.map(({ path, identity, metadata, readings }) => ({
          path,
          identity,
          schema: metadata.schema,
          readings: readings.map(({ plain }, at) => (needed[at] ? plain : undefined)),
        }));
        const types = columns.map(({ dataType }) => dataType.name);
        const parts = matched.flatMap((file, at) => groupsIn(file, at, needed, ranges));
        return readGroups(context, { files, types }, parts, `reading ${paths[0]}`);
      },
    };
  },
};

export const readparquet = fileReader(PARQUET);

export const parquetBlocks = operator({
  name: "feedblocks",
  syntax: "_ op[_, _, _]",
  signature: "readparquet(text) x (number attribute x least x most)+ -> stream(tuple)",
  help: "Leaves out the row groups of a Parquet file whose statistics show that their values are outside the bounds.",
  example: ["readparquet('examples/files/towns.parquet') feedblocks[Population, 5000000, 6000000] count", "0"],
  reads: "named",
  keeps: { order: true },
  touches: { session: true },
  bind(call) {
    const [{ plan }, ...limits] = call.arity(4, Infinity);
    if (!isCall(plan, "readparquet") || plan.operator !== readparquet) return undefined;
    const { schema, read } = bindFiles(
      PARQUET,
      call,
      plan.args.map((argument) => call.argumentFor(argument)),
    );
    const ranges = rangesIn(call, limits, schema);
    return { type: streamType(schema.type), run: () => read(ranges()) };
  },
});

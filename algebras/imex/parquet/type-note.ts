// A file that Terzo writes names the attributes' types in its footer, since Parquet has fewer than Terzo.
import type { FileMetaData, KeyValue } from "hyparquet";
import type { Schema } from "../../../core/index.ts";

/** The key carries the note's version. */
const KEY = "terzo.types.1";

export function typeNote(schema: Schema): KeyValue {
  return { key: KEY, value: schema.attributes.map(({ name, dataType }) => `${name}:${dataType.name}`).join(" ") };
}

/** The name of each column's type, if the file has the note. */
export function notedTypes(metadata: FileMetaData): Map<string, string> {
  const note = metadata.key_value_metadata?.find(({ key }) => key === KEY)?.value;
  return new Map(note?.split(" ").map((entry) => entry.split(":") as [string, string]));
}

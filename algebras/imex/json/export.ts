import { type DataType, dataToPlain } from "../../../core/index.ts";
import { longint } from "../../standard/index.ts";
import { degreesCheck } from "../geometry/systems.ts";
import { fileWriter, lineWriter } from "../io/exporting.ts";
import { jsonText } from "./values.ts";

function formatOf(dataType: DataType, checked: (geometry: unknown) => unknown): (value: unknown) => string {
  if (dataType === longint) return jsonText;
  if (dataType.kinds.includes("SPATIAL2D") && dataType.toGeoJson)
    return (value) => jsonText(checked(dataType.toGeoJson?.(value)));
  return (value) => jsonText(dataToPlain(dataType, value));
}

export const jsonexport = fileWriter({
  name: "jsonexport",
  endings: [".json", ".jsonl", ".ndjson"],
  help: "Writes the tuples to a file as JSON Lines, and passes them on.",
  example: ["intstream(1, 3) transformstream jsonexport['/dev/null'] count", "3"],
  start(file, { attributes }, context) {
    const checked = degreesCheck("GeoJSON", context);
    const fields = attributes.map(({ name, dataType, index }) => ({
      before: `${index > 0 ? "," : "{"}"${name}":`,
      missing: "null",
      format: formatOf(dataType, checked),
    }));
    return lineWriter(file, fields, "}\n");
  },
});

import type { Context } from "../../../core/index.ts";
import { fileReader } from "../inference/file-reader.ts";
import { atPlace, batchesOfRows, type Placed } from "../inference/rows.ts";
import { errorIn, excerpt } from "../io/files.ts";
import { valuesIn } from "./scanner.ts";
import { isObject, type JsonObject, jsonText, MemberGuess } from "./values.ts";

function* objectsIn(path: string, context: Context): Generator<Placed<JsonObject>> {
  for (const row of valuesIn(path, context)) {
    if (!isObject(row.value)) {
      throw errorIn(path, row.place, `expected an object, but found ${excerpt(atPlace(path, row, jsonText))}`);
    }
    yield row as Placed<JsonObject>;
  }
}

export const readjson = fileReader({
  name: "readjson",
  help: "Reads JSON Lines, or a JSON array of objects, with an attribute for each key.",
  example: ["readjson('examples/files/towns.jsonl') max[Population]", "1084831"],
  inspect(path, context) {
    const members = new MemberGuess();
    for (const row of objectsIn(path, context)) atPlace(path, row, (object) => members.add(object, row.place));
    const columns = members.columns();
    return {
      columns,
      warnings: members.warnings,
      read: (needed, context) => batchesOfRows(path, objectsIn(path, context), columns, needed),
    };
  },
});

import type { Context } from "../../../core/index.ts";
import { fileReader } from "../inference/file-reader.ts";
import { type Look, textTables } from "../inference/looks.ts";
import { atPlace, batchesOfRows, type Placed } from "../inference/rows.ts";
import type { Stretch } from "../io/chunks.ts";
import { errorIn, excerpt } from "../io/files.ts";
import { placeIn } from "../io/patterns.ts";
import { fileCutter, rangeReader } from "../io/stretches.ts";
import { FlatObjects } from "./flat.ts";
import { valuesIn } from "./scanner.ts";
import { isObject, type JsonObject, jsonText, MemberGuess } from "./values.ts";

const stretchesOf = fileCutter<undefined>("imex.json", {
  start: (head) => (/^\s*\{/.test(head.toString()) ? 0 : undefined),
  // Within a value, a comma would stand between the two.
  cutIn(bytes) {
    const found = /\}\s*\n(?=\{)/.exec(bytes.toString("latin1"));
    return found ? found.index + found[0].length : -1;
  },
});

function* objectsIn(stretch: Stretch, context: Context): Generator<Placed<JsonObject>> {
  const { path } = stretch;
  for (const row of valuesIn(stretch, context)) {
    if (!isObject(row.value)) {
      throw errorIn(path, row.place, `expected an object, but found ${excerpt(atPlace(path, row, jsonText))}`);
    }
    yield row as Placed<JsonObject>;
  }
}

type State = readonly [paths: readonly string[], members?: MemberGuess["state"]];

function lookAt([paths, known]: State, context: Context): Look<State> {
  const members = new MemberGuess(known);
  const readRange = rangeReader();
  let flat: { readonly changes: number; readonly objects: FlatObjects | undefined } | undefined;
  /** The rows of a stretch that is all flat objects, and tells nothing new. */
  function flatRows({ path, range }: Stretch, needed: readonly boolean[]) {
    if (!range) return undefined;
    if (flat?.changes !== members.changes) {
      const kinds = members.flatKinds();
      flat = { changes: members.changes, objects: kinds && new FlatObjects(kinds) };
    }
    context.checkCancelled();
    return flat.objects?.batchesIn(readRange(path, range), needed);
  }
  function* added(stretch: Stretch, check?: () => void) {
    const { path } = stretch;
    for (const row of objectsIn(stretch, context)) {
      atPlace(path, row, (object) => members.add(object, placeIn(path, paths, row.place)));
      check?.();
      yield row;
    }
  }
  return {
    state: [paths, members.state],
    get fingerprint() {
      return members.changes;
    },
    add(stretch) {
      if (!flatRows(stretch, [])) for (const _ of added(stretch));
    },
    read(stretch, needed, check) {
      const rows = check ? added(stretch, check) : objectsIn(stretch, context);
      return flatRows(stretch, needed) ?? batchesOfRows(stretch.path, rows, members.columns(), needed);
    },
    findings: () => ({ columns: members.columns(), warnings: members.warnings }),
  };
}

const tableOf = textTables("imex.json", lookAt);

export const readjson = fileReader({
  name: "readjson",
  endings: [".json", ".jsonl", ".ndjson"],
  help: "Reads JSON Lines, or a JSON array of objects, with an attribute for each key.",
  example: ["readjson('examples/files/towns.jsonl') max[Population]", "1084831"],
  inspect({ paths, mayGuess }, context) {
    const stretches = paths.flatMap((path) => stretchesOf(path, undefined, context));
    return tableOf(lookAt([paths], context), stretches, mayGuess, context);
  },
});

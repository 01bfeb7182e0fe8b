import type { Context } from "../../../core/index.ts";
import { TYPES_OPTION } from "../geometry/given-types.ts";
import { fileReader } from "../inference/file-reader.ts";
import { tableOfFiles } from "../inference/matching.ts";
import { settingsIn } from "../inference/options.ts";
import { batchesOfRows, type Placed } from "../inference/rows.ts";
import { GeoPackage, quoted, type Record } from "./database.ts";
import { type LayerColumn, layerIn } from "./layers.ts";

function* recordsIn(
  path: string,
  table: string,
  columns: readonly LayerColumn[],
  context: Context,
): Generator<Placed<Record>> {
  const file = new GeoPackage(path);
  const selected = columns.map(({ source }) => source).join() || "1";
  try {
    let number = 0;
    // An index that holds all these columns would give the rows in another order.
    for (const value of file.rows(`select ${selected} from ${quoted(table)} not indexed`)) {
      context.checkCancelled();
      yield { value, place: `row ${++number}` };
    }
  } finally {
    file.close();
  }
}

export const readgeopackage = fileReader({
  name: "readgeopackage",
  endings: [".gpkg"],
  takesOptions: true,
  help: "Reads the layer of a GeoPackage; if it has several, the one that the option layer names.",
  example: ["readgeopackage('examples/files/towns.gpkg') extract[Geometry]", "(13.74 51.05)"],
  inspect({ paths, options }, context) {
    const settings = settingsIn("readgeopackage", options, { layer: "NAME", ...TYPES_OPTION });
    const layers = paths.map((path) => {
      const file = new GeoPackage(path);
      try {
        return { path, ...layerIn(file, settings, context) };
      } finally {
        file.close();
      }
    });
    return tableOfFiles(layers, context, ({ path, table }, columns, needed, context) => {
      const wanted = columns.filter((_, at) => needed[at]);
      return batchesOfRows(path, recordsIn(path, table, wanted, context), columns, needed);
    });
  },
});

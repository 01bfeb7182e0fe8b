import { algebra } from "../../core/index.ts";
import { csvexport } from "./csv/export.ts";
import { csvimport } from "./csv/import.ts";
import { readcsv } from "./csv/read.ts";
import { jsonexport } from "./json/export.ts";
import { readgeojson } from "./json/geojson.ts";
import { readjson } from "./json/read.ts";
import { parquetexport } from "./parquet/export.ts";
import { parquetBlocks, readparquet } from "./parquet/read.ts";
import { readshapefile } from "./shapefile/read.ts";

export { csvFormat, csvQuoter, guardFormula } from "./csv/export.ts";
export { degreesCheck } from "./geometry/systems.ts";
export { jsonText } from "./json/values.ts";

export const imexAlgebra = algebra({
  name: "ImExAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra", "TemporalAlgebra"],
  operators: [
    csvimport,
    csvexport,
    readcsv,
    readjson,
    jsonexport,
    readparquet,
    parquetBlocks,
    parquetexport,
    readgeojson,
    readshapefile,
  ],
});

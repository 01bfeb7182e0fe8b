import { algebra } from "../../core/index.ts";
import { copyIn } from "./copy/read.ts";
import { copyOut } from "./copy/write.ts";
import { csvexport } from "./csv/export.ts";
import { csvimport } from "./csv/import.ts";
import { csvimport2 } from "./csv/import-texts.ts";
import { readcsv } from "./csv/read.ts";
import { readgeopackage } from "./geopackage/read.ts";
import { readgpx } from "./gpx/read.ts";
import { validateAttr } from "./inference/repaired-names.ts";
import { isFile, saveObject, saveto } from "./io/objects.ts";
import { jsonexport } from "./json/export.ts";
import { geojsonexport, mfjsonexport } from "./json/features.ts";
import { readgeojson } from "./json/geojson.ts";
import { readmfjson } from "./json/mfjson.ts";
import { readjson } from "./json/read.ts";
import { parquetexport } from "./parquet/export.ts";
import { parquetBlocks, readparquet } from "./parquet/read.ts";
import { db3export } from "./shapefile/dbase-export.ts";
import { dbimport2, shpimport2 } from "./shapefile/imports.ts";
import { readshapefile } from "./shapefile/read.ts";
import { shpexport } from "./shapefile/shape-export.ts";

export { csvFormat, csvQuoter, guardFormula } from "./csv/export.ts";
export { attributeNames } from "./inference/names.ts";
export { geoJsonFeatures } from "./json/features.ts";
export { jsonText } from "./json/values.ts";

export const imexAlgebra = algebra({
  name: "ImExAlgebra",
  requires: ["StandardAlgebra", "DateTimeAlgebra", "SpatialAlgebra", "TemporalAlgebra"],
  operators: [
    csvimport,
    csvexport,
    copyIn,
    copyOut,
    readcsv,
    readjson,
    jsonexport,
    readparquet,
    parquetBlocks,
    parquetexport,
    readgeojson,
    geojsonexport,
    readmfjson,
    mfjsonexport,
    readgpx,
    readgeopackage,
    readshapefile,
    shpexport,
    db3export,
    shpimport2,
    dbimport2,
    csvimport2,
    validateAttr,
    isFile,
    saveObject,
    saveto,
  ],
});

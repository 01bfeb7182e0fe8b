// Tuples as the features of GeoJSON, and of OGC Moving Features JSON.
import { type Attribute, type Context, dataToPlain, type Schema, UserError } from "../../../core/index.ts";
import { UNIX_TIME_OF_ORIGIN } from "../../datetime/index.ts";
import { type Fix, mpoint, pathsOf, type Timeline } from "../../temporal/index.ts";
import { degreesCheck } from "../geometry/systems.ts";
import { type BatchWriter, fileWriter } from "../io/exporting.ts";
import type { OutputFile } from "../io/files.ts";
import { jsonText } from "./values.ts";

/** Makes a row's feature. The attribute `main` gives it the `members` beside its properties, which are all others. */
function featureMaker({ attributes }: Schema, main: Attribute | undefined, members: (value: unknown) => object) {
  const others = attributes.filter((attribute) => attribute !== main);
  return (row: readonly unknown[]): object => ({
    type: "Feature",
    ...members(main && row[main.index]),
    properties: Object.fromEntries(
      others.map(({ name, dataType, index }) => [name, dataToPlain(dataType, row[index])]),
    ),
  });
}

/** The first attribute that has a geometry gives the features theirs. */
export function geoJsonFeatures(schema: Schema, context: Context) {
  const main = schema.attributes.find(({ dataType }) => dataType.toGeoJson);
  const checked = degreesCheck("GeoJSON", context);
  return featureMaker(schema, main, (value) => ({
    geometry: value === undefined ? null : checked(main?.dataType.toGeoJson?.(value)),
  }));
}

const movingPoint = (path: readonly Fix[]) => ({
  type: "MovingPoint",
  datetimes: path.map(({ instant }) => new Date(instant + UNIX_TIME_OF_ORIGIN).toISOString()),
  coordinates: path.map(({ position }) => position),
  interpolation: "Linear",
});

/** A moving point has no gaps there, and its instants differ. So a trip may need several, and a lone fix stands alone. */
function temporalGeometryOf(trip: Timeline) {
  const prisms = pathsOf(trip).map((path) =>
    movingPoint(path.filter(({ instant }, at) => instant !== path[at - 1]?.instant)),
  );
  return prisms.length === 1 ? prisms[0] : { type: "MovingGeometryCollection", prisms };
}

function collectionWriter(file: OutputFile, featureOf: (row: readonly unknown[]) => object): BatchWriter {
  let separator = "\n";
  file.write('{"type":"FeatureCollection","features":[');
  return {
    write(batch) {
      const features = Array.from({ length: batch.length }, (_, row) => jsonText(featureOf(batch.values(row))));
      if (features.length === 0) return;
      file.write(separator + features.join(",\n"));
      separator = ",\n";
    },
    finish: () => file.write("\n]}\n"),
  };
}

export const geojsonexport = fileWriter({
  name: "geojsonexport",
  help: "Writes the tuples to a GeoJSON file, and passes them on. The first geometry or trip is that of the feature.",
  example: ["intstream(1, 3) ts[Pos: makepoint(., 2)] geojsonexport['/dev/null'] count", "3"],
  endings: [".geojson"],
  start: (file, schema, context) => collectionWriter(file, geoJsonFeatures(schema, context)),
});

export const mfjsonexport = fileWriter({
  name: "mfjsonexport",
  help: "Writes the tuples as OGC Moving Features JSON, and passes them on. The first trip is that of the feature.",
  example: ["intstream(1, 3) ts[Trip: [const mpoint value ()]] mfjsonexport['/dev/null'] count", "3"],
  endings: [".mfjson", ".mf.json"],
  start(file, schema, context) {
    const main = schema.attributes.find(({ dataType }) => dataType === mpoint);
    if (!main) throw new UserError("mfjsonexport needs an attribute of type mpoint");
    const checked = degreesCheck("Moving Features JSON", context);
    const members = (trip: unknown) => ({
      temporalGeometry: trip === undefined ? null : checked(temporalGeometryOf(trip as Timeline)),
    });
    return collectionWriter(file, featureMaker(schema, main, members));
  },
});

// OGC Moving Features JSON, in both of its encodings: Prism and Trajectory.
import { type DataType, UserError } from "../../../core/index.ts";
import { text } from "../../standard/index.ts";
import { mpoint, mreal } from "../../temporal/index.ts";
import { isMeasure, movingPointOf, movingRealOf, type Series, seriesIn } from "../geometry/moving-features.ts";
import { GeometryGuess } from "../geometry/shapes.ts";
import { systemWarnings } from "../geometry/systems.ts";
import { tripOf } from "../geometry/trips.ts";
import { fileReader } from "../inference/file-reader.ts";
import { atPlace, batchesOfRows, type RowColumn } from "../inference/rows.ts";
import { placeIn } from "../io/patterns.ts";
import { columnsOfPart, type Feature, featuresIn } from "./geojson.ts";
import { asText, isObject, type JsonObject, jsonText, MemberGuess } from "./values.ts";

const MAX_TEMPORAL_PROPERTIES = 1024;

/** MobilityDB writes a temporal geometry without a feature around it. */
const temporalGeometryOf = ({ item }: Feature): unknown =>
  [item, item.geometry].find((each) => isObject(each) && /^Moving(?!Feature)/.test(asText(each.type))) ??
  item.temporalGeometry;

function tripIn(feature: Feature): unknown {
  const moving = temporalGeometryOf(feature);
  if (moving !== undefined) return moving === null ? undefined : movingPointOf(moving);
  if (feature.timed) return tripOf(feature.timed);
  const { geometry, properties } = feature;
  if (isObject(geometry) && geometry.type === "Point" && properties.datetimes) {
    return tripOf({ geometry, times: properties.datetimes });
  }
  if (!geometry) return undefined;
  throw new UserError("it has neither a temporalGeometry nor a path with datetimes", {
    hint: "readgeojson reads other GeoJSON",
  });
}

/** The times of a trajectory are in its trip. */
function propertiesOf(feature: Feature): JsonObject {
  const { datetimes: _, ...others } = feature.properties;
  return temporalGeometryOf(feature) === undefined ? others : feature.properties;
}

/** One that a feature has beside its temporal geometry. */
const fixedGeometryOf = (feature: Feature): unknown =>
  feature.item.temporalGeometry === undefined ? undefined : feature.item.geometry;

function temporalColumn([heading, dataType]: [string, DataType]): RowColumn<Feature> {
  const write = (series: Series[]) => (dataType === mreal ? movingRealOf(series) : jsonText(series));
  function convert({ item }: Feature): unknown {
    const series = seriesIn(item.temporalProperties).get(heading);
    return series && write(series);
  }
  return { heading, dataType, convert };
}

export const readmfjson = fileReader({
  name: "readmfjson",
  endings: [".mfjson", ".mf.json"],
  help: "Reads OGC Moving Features JSON: id, properties, the moving point as Trip, and temporal properties.",
  example: ["no_components(readmfjson('examples/files/walk.mfjson') extract[Trip])", "2"],
  inspect({ paths }, context) {
    const [ids, members, geometries] = [new MemberGuess(), new MemberGuess(), new GeometryGuess()];
    const temporal = new Map<string, DataType>();
    const ofSystems = new Set<string>();
    let hasGeometries = false;
    const noteSystem = (crs: unknown) => {
      if (ofSystems.size === 0) for (const warning of systemWarnings(crs)) ofSystems.add(warning);
    };
    function add(feature: Feature, place: string): void {
      const { trs, temporalProperties } = feature.item;
      if (trs && !/ISO.?8601|Gregorian/i.test(jsonText(trs)))
        throw new UserError("its times are not in ISO 8601, which is the only trs that is supported");
      tripIn(feature);
      ids.add(feature.identity, place);
      members.add(propertiesOf(feature), place);
      geometries.add(fixedGeometryOf(feature));
      hasGeometries ||= Boolean(fixedGeometryOf(feature));
      for (const [name, series] of seriesIn(temporalProperties)) {
        temporal.set(name, temporal.get(name) !== text && series.every(isMeasure) ? mreal : text);
      }
      if (temporal.size > MAX_TEMPORAL_PROPERTIES)
        throw new UserError(`there are more than ${MAX_TEMPORAL_PROPERTIES} temporal properties`);
    }
    for (const path of paths) {
      for (const row of featuresIn(path, context, noteSystem)) {
        atPlace(path, row, (feature) => add(feature, placeIn(path, paths, row.place)));
      }
    }
    const columns: RowColumn<Feature>[] = [
      ...columnsOfPart((feature) => feature.identity, ids.columns()),
      ...columnsOfPart(propertiesOf, members.columns()),
      { heading: "Trip", dataType: mpoint, convert: tripIn },
      ...[...temporal].map(temporalColumn),
      ...(hasGeometries ? columnsOfPart(fixedGeometryOf, geometries.columns("Geometry")) : []),
    ];
    return {
      columns,
      warnings: [...ids.warnings, ...members.warnings, ...geometries.warnings, ...ofSystems],
      *read(needed, context) {
        for (const path of paths) yield* batchesOfRows(path, featuresIn(path, context), columns, needed);
      },
    };
  },
});

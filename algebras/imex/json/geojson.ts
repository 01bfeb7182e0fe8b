import { type Context, type DataType, UserError } from "../../../core/index.ts";
import { figureFromGeoJson } from "../../spatial/index.ts";
import { mpoint } from "../../temporal/index.ts";
import { figureAs, givenGeometryTypes, TYPES_OPTION } from "../geometry/given-types.ts";
import { GeometryGuess } from "../geometry/shapes.ts";
import { systemWarnings } from "../geometry/systems.ts";
import { type TimedGeometry, timesOf, tripOf } from "../geometry/trips.ts";
import { fileReader } from "../inference/file-reader.ts";
import { settingsIn } from "../inference/options.ts";
import { atPlace, batchesOfRows, type Placed, type RowColumn } from "../inference/rows.ts";
import { wholeFile } from "../io/chunks.ts";
import { errorIn } from "../io/files.ts";
import { placeIn } from "../io/patterns.ts";
import { OPEN_ARRAY, OPEN_OBJECT } from "./parsing.ts";
import { type JsonScanner, valuesIn } from "./scanner.ts";
import { isObject, type JsonObject, MemberGuess } from "./values.ts";

export interface Feature {
  readonly item: JsonObject;
  /** Holds the feature's id, if it has one. */
  readonly identity: JsonObject;
  readonly properties: JsonObject;
  readonly geometry: unknown;
  readonly timed: TimedGeometry | undefined;
}

/** The features of a collection one by one, and then its other members as one with no features. Else the text itself. */
function* itemsOfText(scanner: JsonScanner): Generator<Placed<unknown>> {
  if (scanner.peek() !== OPEN_OBJECT) return yield scanner.value();
  const { place } = scanner;
  const members = new Map<string, unknown>();
  let start = scanner.offset;
  for (const key of scanner.keys()) {
    if (key === "features" && scanner.peek() === OPEN_ARRAY) {
      const held = scanner.offset - start;
      yield* scanner.elements();
      start = scanner.offset - held;
      members.set(key, []);
    } else members.set(key, scanner.value().value);
    scanner.checkSize(scanner.offset - start);
  }
  if (members.has("features") && !members.has("type")) members.set("type", "FeatureCollection");
  yield { place, value: Object.fromEntries(members) };
}

function featureOf(item: JsonObject, properties: JsonObject): Feature {
  const isFeature = item.type === "Feature" || "geometry" in item || "temporalGeometry" in item;
  const asPath = (geometry: unknown) =>
    isObject(geometry) && geometry.type === "MovingPoint" ? { ...geometry, type: "LineString" } : geometry;
  const [geometry, moving] = [asPath(isFeature ? item.geometry : item), asPath(item.temporalGeometry)];
  const identity = "id" in item ? { id: item.id } : {};
  return { item, identity, properties, geometry, timed: timesOf(moving ?? geometry, properties) };
}

/** `noteSystem` sees each `crs` member, which the first version of GeoJSON had. */
export function* featuresIn(
  path: string,
  context: Context,
  noteSystem?: (crs: unknown) => void,
): Generator<Placed<Feature>> {
  let number = 0;
  function* within(value: unknown): Generator<Placed<Feature>> {
    const place = `feature ${number + 1}`;
    if (!isObject(value) || !("type" in value || "geometry" in value || "temporalGeometry" in value)) {
      throw errorIn(path, place, "expected a GeoJSON Feature or geometry", "readjson reads other JSON");
    }
    for (const holder of [value, value.geometry, value.temporalGeometry]) {
      if (isObject(holder) && holder.crs) noteSystem?.(holder.crs);
    }
    if (value.type === "FeatureCollection") {
      const features = value.features ?? [];
      if (!Array.isArray(features)) throw errorIn(path, place, "the features of a collection are not an array");
      for (const feature of features) yield* within(feature);
      return;
    }
    const properties = value.properties ?? {};
    if (!isObject(properties)) throw errorIn(path, place, "its properties are not an object");
    number++;
    yield { place, value: featureOf(value, properties) };
  }
  for (const { value } of valuesIn(wholeFile(path), context, itemsOfText)) yield* within(value);
}

/** The trip, or why the times make none. */
function tripOrFault(timed: TimedGeometry): unknown {
  try {
    return tripOf(timed);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** Finds out whether features have times, and which of those cannot be kept. */
class TripGuess {
  #hasTrips = false;
  #faults = 0;
  #firstFault = "";

  add({ item, timed }: Feature, place: string): void {
    if (!timed && !item.temporalGeometry) return;
    const found = timed ? tripOrFault(timed) : new UserError("only readmfjson reads such a temporalGeometry");
    if (!(found instanceof UserError)) this.#hasTrips = true;
    else if (this.#faults++ === 0) this.#firstFault = `${place} make no trip, since ${found.message}`;
  }

  get warnings(): string[] {
    const others = this.#faults > 1 ? `; nor do those of ${this.#faults - 1} more` : "";
    return this.#faults > 0 ? [`the times of ${this.#firstFault}${others}`] : [];
  }

  columns(): RowColumn<Feature>[] {
    const convert = ({ timed }: Feature) => {
      const found = timed && tripOrFault(timed);
      return found instanceof UserError ? undefined : found;
    };
    return this.#hasTrips ? [{ heading: "Trip", dataType: mpoint, convert }] : [];
  }
}

export function columnsOfPart<T>(part: (feature: Feature) => T, columns: RowColumn<T>[]): RowColumn<Feature>[] {
  return columns.map((column) => ({ ...column, convert: (feature) => column.convert(part(feature)) }));
}

function givenColumn(dataType: DataType): RowColumn<unknown> {
  const ofFigure = figureAs(dataType);
  return {
    heading: "Geometry",
    dataType,
    convert: (value) => (value ? ofFigure(figureFromGeoJson(value)) : undefined),
  };
}

export const readgeojson = fileReader({
  name: "readgeojson",
  endings: [".geojson", ".geojsonl"],
  help: "Reads the features of a GeoJSON file: id, properties, the geometry, and an mpoint where positions have times.",
  example: ["readgeojson('examples/files/towns.geojson') extract[Geometry]", "(13.74 51.05)"],
  takesOptions: true,
  inspect({ paths, options }, context) {
    const [given] = givenGeometryTypes(settingsIn("readgeojson", options, TYPES_OPTION).types, ["Geometry"], context);
    const [ids, members, trips, geometries] = [
      new MemberGuess(),
      new MemberGuess(),
      new TripGuess(),
      new GeometryGuess(),
    ];
    let ofSystem: string[] = [];
    const noteSystem = (crs: unknown) => {
      if (ofSystem.length === 0) ofSystem = systemWarnings(crs);
    };
    for (const path of paths) {
      for (const row of featuresIn(path, context, noteSystem)) {
        const place = placeIn(path, paths, row.place);
        atPlace(path, row, (feature) => {
          ids.add(feature.identity, place);
          members.add(feature.properties, place);
          trips.add(feature, place);
          geometries.add(feature.geometry);
        });
      }
    }
    const columns = [
      ...columnsOfPart((feature) => feature.identity, ids.columns()),
      ...columnsOfPart((feature) => feature.properties, members.columns()),
      // Before the geometry, so that --format geojson writes the times again.
      ...trips.columns(),
      ...columnsOfPart((feature) => feature.geometry, given ? [givenColumn(given)] : geometries.columns("Geometry")),
    ];
    return {
      columns,
      warnings: [...ids.warnings, ...members.warnings, ...trips.warnings, ...geometries.warnings, ...ofSystem],
      *read(needed, context) {
        for (const path of paths) yield* batchesOfRows(path, featuresIn(path, context), columns, needed);
      },
    };
  },
});

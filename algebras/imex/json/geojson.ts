import type { Context } from "../../../core/index.ts";
import { GeometryGuess } from "../geometry/shapes.ts";
import { fileReader } from "../inference/file-reader.ts";
import { atPlace, batchesOfRows, type Placed, type RowColumn } from "../inference/rows.ts";
import { errorIn } from "../io/files.ts";
import { firstLineOf, valuesAt } from "./parsing.ts";
import { isObject, type JsonObject, MemberGuess } from "./values.ts";

interface Feature {
  /** Holds the feature's id, if it has one. */
  readonly identity: JsonObject;
  readonly properties: JsonObject;
  readonly geometry: unknown;
}

/** The members of a collection's `features`; else the file's own values, each a feature or a geometry. */
function* itemsIn(path: string, context: Context): Generator<Placed<unknown>> {
  if (firstLineOf(path, context).startsWith("[")) return yield* valuesAt(["$.*"], path, context);
  let collection = false;
  let loose = false;
  for (const element of valuesAt(["$.type", "$.features.*"], path, context)) {
    if (element.key !== "type") yield element;
    if (element.key !== "type" || element.value === "FeatureCollection") collection = true;
    else loose = true;
    if (loose && collection) throw errorIn(path, element.place, "a FeatureCollection must be all that its file holds");
  }
  if (!collection) yield* valuesAt(["$"], path, context);
}

function* featuresIn(path: string, context: Context): Generator<Placed<Feature>> {
  let number = 0;
  for (const { value } of itemsIn(path, context)) {
    const place = `feature ${++number}`;
    if (!isObject(value) || !("type" in value || "geometry" in value)) {
      throw errorIn(path, place, "expected a GeoJSON Feature or geometry", "readjson reads other JSON");
    }
    const isFeature = value.type === "Feature" || "geometry" in value;
    const properties = value.properties ?? {};
    if (!isObject(properties)) throw errorIn(path, place, "its properties are not an object");
    const identity = "id" in value ? { id: value.id } : {};
    yield { place, value: { identity, properties, geometry: isFeature ? value.geometry : value } };
  }
}

function columnsOfPart<K extends keyof Feature>(part: K, columns: RowColumn<Feature[K]>[]): RowColumn<Feature>[] {
  return columns.map((column) => ({ ...column, convert: (feature) => column.convert(feature[part]) }));
}

export const readgeojson = fileReader({
  name: "readgeojson",
  help: "Reads the features of a GeoJSON file: id, properties, and the geometry as a point, points, line or region.",
  example: ["readgeojson('examples/files/towns.geojson') extract[Geometry]", "(13.74 51.05)"],
  inspect(path, context) {
    const [ids, members, geometries] = [new MemberGuess(), new MemberGuess(), new GeometryGuess()];
    for (const row of featuresIn(path, context)) {
      atPlace(path, row, ({ identity, properties, geometry }) => {
        ids.add(identity, row.place);
        members.add(properties, row.place);
        geometries.add(geometry);
      });
    }
    const columns = [
      ...columnsOfPart("identity", ids.columns()),
      ...columnsOfPart("properties", members.columns()),
      ...columnsOfPart("geometry", geometries.columns("Geometry")),
    ];
    return {
      columns,
      warnings: [...ids.warnings, ...members.warnings],
      read: (needed, context) => batchesOfRows(path, featuresIn(path, context), columns, needed),
    };
  },
});

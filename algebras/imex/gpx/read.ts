import { type Context, type DataType, UserError } from "../../../core/index.ts";
import { instant } from "../../datetime/index.ts";
import { isPlace } from "../../geodesy/index.ts";
import { type Point, point, pointAt } from "../../spatial/index.ts";
import { int, real, string } from "../../standard/index.ts";
import { plainDate } from "../inference/dates.ts";
import { fileReader } from "../inference/file-reader.ts";
import { settingsIn } from "../inference/options.ts";
import { atPlace, batchesOfRows, type Placed, type RowColumn } from "../inference/rows.ts";
import { excerpt } from "../io/files.ts";
import { about } from "../io/patterns.ts";
import { type Fields, type GpxPoint, LAYERS, type Layer, pointsIn } from "./points.ts";

const MAX_COLUMNS = 1024;
const DECIMAL = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?\s*$/i;
const WHOLE = /^-?(0|[1-9]\d{0,14})$/;
/** A number with a leading zero is a code. */
const CODE = /^0\d/;

/** Those that GPX defines. The type of an extension follows from its texts. */
const KNOWN_TYPES = new Map<string, DataType>([
  ["time", instant],
  ..."ele magvar geoidheight hdop vdop pdop ageofdgpsdata speed course".split(" ").map((name) => [name, real] as const),
  ..."name cmt desc src sym type fix link link_text url urlname".split(" ").map((name) => [name, string] as const),
]);

function numberIn(name: string, text: string | undefined): number {
  if (text === undefined) throw new UserError(`the point has no ${name}`);
  if (DECIMAL.test(text)) return Number(text);
  throw new UserError(`${name} is ${excerpt(text)}, which is no number as GPX writes them, such as 12.5`);
}

function valueIn(fields: Fields, name: string, dataType: DataType): unknown {
  const text = fields.get(name);
  if (text === undefined || dataType === string) return text;
  const value = dataType === instant ? plainDate(text) : numberIn(name, text);
  if (value !== null) return value;
  throw new UserError(`the time is ${excerpt(text)}, which is not of the form 2024-05-01T08:30:00Z`);
}

function positionOf({ lon, lat }: GpxPoint): Point {
  const [x, y] = [numberIn("lon", lon), numberIn("lat", lat)];
  if (isPlace(x, y)) return pointAt(x, y);
  throw new UserError(`lat ${y} and lon ${x} are no place on the earth`, { hint: "they may be the wrong way round" });
}

/** The fields that occur, each with the first of int, real and string that takes all its texts. */
class FieldGuess {
  readonly types = new Map<string, DataType>();

  add(fields: Fields): void {
    for (const [name, text] of fields) {
      const before = this.types.get(name);
      if (before && (before === string || KNOWN_TYPES.has(name))) continue;
      const own = WHOLE.test(text) ? (before ?? int) : DECIMAL.test(text) && !CODE.test(text) ? real : string;
      this.types.set(name, KNOWN_TYPES.get(name) ?? own);
    }
    if (this.types.size > MAX_COLUMNS) throw new UserError(`there are more than ${MAX_COLUMNS} different fields`);
  }
}

class LayerGuess {
  readonly ofWays = new FieldGuess();
  readonly ofPoints = new FieldGuess();
  count = 0;
  /** For each file, the number of its last track or route. */
  readonly ways: number[] = [];
  #lastWay: Fields | undefined;

  add({ way, ofWay, fields }: GpxPoint, file: number): void {
    if (ofWay !== this.#lastWay) this.ofWays.add(ofWay);
    this.#lastWay = ofWay;
    this.ofPoints.add(fields);
    this.ways[file] = way;
    this.count++;
  }
}

function columnsOf(layer: Layer, { ofWays, ofPoints }: LayerGuess): RowColumn<GpxPoint>[] {
  const way = layer === "route_points" ? "Route" : "Track";
  const field = (heading: string, part: "fields" | "ofWay", name: string, dataType: DataType): RowColumn<GpxPoint> => ({
    heading,
    dataType,
    convert: (row) => valueIn(row[part], name, dataType),
  });
  const numbers: RowColumn<GpxPoint>[] = [
    { heading: way, dataType: int, convert: (row) => row.way },
    { heading: "Segment", dataType: int, convert: (row) => row.segment },
  ];
  return [
    ...numbers.slice(0, LAYERS[layer].split(" ").length - 2),
    field("Time", "fields", "time", instant),
    { heading: "Geometry", dataType: point, convert: positionOf },
    field("Elevation", "fields", "ele", real),
    ...[...ofPoints.types].flatMap(([name, type]) =>
      name === "time" || name === "ele" ? [] : field(name, "fields", name, type),
    ),
    ...[...ofWays.types].map(([name, type]) => field(`${way}_${name}`, "ofWay", name, type)),
  ];
}

function* rowsIn(path: string, layer: Layer, waysBefore: number, context: Context): Generator<Placed<GpxPoint>> {
  for (const { value, place } of pointsIn(path, context)) {
    if (value.layer === layer) yield { value: { ...value, way: value.way + waysBefore }, place };
  }
}

export const readgpx = fileReader({
  name: "readgpx",
  endings: [".gpx"],
  takesOptions: true,
  help: "Reads the track points of a GPX file, or with the option layer its route_points or waypoints.",
  example: ["readgpx('examples/files/walk.gpx') extract[Geometry]", "(13.7372 51.0504)"],
  inspect({ paths, options }, context) {
    const names = Object.keys(LAYERS) as Layer[];
    const { layer: given } = settingsIn("readgpx", options, { layer: names.join("|") });
    if (given && !names.includes(given as Layer)) {
      throw new UserError(`GPX has no layer ${given}`, { hint: `its layers are ${names.join(", ")}` });
    }
    const guesses = Object.fromEntries(names.map((name) => [name, new LayerGuess()]));
    const warnings = new Set<string>();
    for (const [file, path] of paths.entries()) {
      const leaveOut = (what: string) =>
        void (warnings.size < 20 && warnings.add(about(path, paths, `${what} is left out`)));
      for (const row of pointsIn(path, context, leaveOut))
        atPlace(path, row, (each) => guesses[each.layer].add(each, file));
    }
    const [first = names[0], ...others] = names.filter((name) => guesses[name].count > 0);
    for (const other of given ? [] : others) {
      warnings.add(`its ${other} (${guesses[other].count}) are left out; the option layer=${other} reads them`);
    }
    const layer = (given ?? first) as Layer;
    const own = columnsOf(layer, guesses[layer]);
    const columnsIn = (path: string) =>
      paths.length > 1 ? [...own, { heading: "File", dataType: string as DataType, convert: () => path }] : own;
    return {
      columns: columnsIn(""),
      warnings: [...warnings],
      *read(needed, context) {
        let waysBefore = 0;
        for (const [file, path] of paths.entries()) {
          yield* batchesOfRows(path, rowsIn(path, layer, waysBefore, context), columnsIn(path), needed);
          waysBefore += guesses[layer].ways[file] ?? 0;
        }
      },
    };
  },
});

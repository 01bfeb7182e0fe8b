// The points of a GPX file, each with the texts of the elements within it.
import type { SaxesTagPlain } from "saxes";
import { type Context, UserError } from "../../../core/index.ts";
import type { Placed } from "../inference/rows.ts";
import { BadEncoding, textChunks, wholeFile } from "../io/chunks.ts";
import { errorIn, excerpt } from "../io/files.ts";
import { library } from "../io/library.ts";

/** In order of preference, named as in GDAL, with the elements from the root down to a point. */
export const LAYERS = {
  track_points: "gpx trk trkseg trkpt",
  route_points: "gpx rte rtept",
  waypoints: "gpx wpt",
};
export type Layer = keyof typeof LAYERS;

const LAYER_OF_ELEMENT = new Map(
  Object.entries(LAYERS).map(([layer, path]) => [path.split(" ").at(-1), layer as Layer]),
);

const MAX_DEPTH = 64;
const MAX_FIELDS = 256;
/** Of one text, tag, comment or document type. */
const MAX_PIECE_CHARACTERS = 4 << 20;

/** By the name of an element, in lower case and without its namespace. */
export type Fields = Map<string, string>;

export interface GpxPoint {
  readonly layer: Layer;
  /** The number of its track or route in the file, and of its segment in the track, from 1. */
  readonly way: number;
  readonly segment: number;
  /** Those of its track or route. */
  readonly ofWay: Fields;
  readonly fields: Fields;
  readonly lon: string | undefined;
  readonly lat: string | undefined;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1).toLowerCase();

/** Follows the events of a parser. It knows the elements of GPX 1.0 and 1.1 by their place, whatever their namespace. */
class PointCollector {
  readonly found: Placed<GpxPoint>[] = [];
  readonly #open: string[] = [];
  readonly #ways = { trk: 0, rte: 0 };
  #segment = 0;
  #ofWay: Fields | undefined;
  #hasPoints = false;
  #point: (Placed<GpxPoint> & { readonly depth: number }) | undefined;
  text = "";

  constructor(private readonly leaveOut: (what: string) => void) {}

  open({ name: written, attributes }: SaxesTagPlain, line: number): void {
    const name = localName(written);
    const depth = this.#open.push(name);
    this.text = "";
    if (depth === 1 && name !== "gpx") throw new UserError(`this is no GPX: its root is ${excerpt(written)}`);
    if (depth > MAX_DEPTH) throw new UserError(`elements are nested more than ${MAX_DEPTH} deep`);
    const layer = LAYER_OF_ELEMENT.get(name);
    if (layer && !this.#open.includes("extensions")) {
      this.#openPoint(layer, attributes, line);
      return;
    }
    if (depth === 2 && (name === "trk" || name === "rte")) {
      this.#ways[name]++;
      [this.#segment, this.#ofWay, this.#hasPoints] = [0, new Map(), false];
    } else if (depth === 3 && name === "trkseg") this.#segment++;
    for (const key in attributes) {
      if (!/^(xmlns|xsi:)/.test(key)) this.#note(key === "href" ? name : `${name}_${localName(key)}`, attributes[key]);
    }
  }

  close(): void {
    const depth = this.#open.length;
    const name = this.#open.pop() as string;
    const text = this.text.trim();
    this.text = "";
    if (depth === this.#point?.depth) {
      this.found.push(this.#point);
      this.#point = undefined;
    } else if (text !== "") this.#note(this.#open.at(-1) === "link" ? `link_${name}` : name, text);
    if (depth === 2) this.#ofWay = undefined;
  }

  #openPoint(layer: Layer, attributes: Record<string, string>, line: number): void {
    const open = this.#open;
    if (open.join(" ") !== LAYERS[layer]) {
      throw new UserError(
        `a ${open.at(-1)} belongs in a ${LAYERS[layer].split(" ").at(-2)}, not in this ${open.at(-2)}`,
      );
    }
    const way = this.#ways[layer === "route_points" ? "rte" : "trk"];
    const { lon, lat } = attributes;
    const value = { layer, way, segment: this.#segment, ofWay: this.#ofWay ?? new Map(), fields: new Map(), lon, lat };
    this.#point = { value, place: `line ${line}`, depth: open.length };
    this.#hasPoints = true;
  }

  #note(name: string, text: string): void {
    const fields = this.#point?.value.fields ?? this.#ofWay;
    if (!fields) return;
    if (!this.#point && this.#hasPoints) this.leaveOut(`${excerpt(name)} after the points of a track or route`);
    else if (fields.has(name)) this.leaveOut(`each ${excerpt(name)} after the first of a point, track or route`);
    else if (fields.set(name, text).size > MAX_FIELDS)
      throw new UserError(`an element has more than ${MAX_FIELDS} fields`);
  }
}

/** `leaveOut` is told what has no place in a row. No entity is ever expanded, and nothing else is opened. */
export function* pointsIn(
  path: string,
  context: Context,
  leaveOut = (_what: string) => {},
): Generator<Placed<GpxPoint>> {
  const parser = new (library<typeof import("saxes")>("saxes").SaxesParser)();
  const collector = new PointCollector(leaveOut);
  let lastTag = 0;
  const addText = (text: string) => {
    collector.text += text;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", (tag) => collector.open(tag as SaxesTagPlain, parser.line));
  parser.on("closetag", () => {
    lastTag = parser.position;
    collector.close();
  });
  parser.on("doctype", (declaration) => {
    if (declaration.includes("<!ENTITY"))
      throw new UserError("the file declares XML entities, which are not supported");
  });
  parser.on("error", ({ message }) => {
    // Some programs write blanks before the declaration.
    if (lastTag === 0 && message.includes("declaration must be at the start")) return;
    throw new UserError(`this is not well-formed XML: ${message.replace(/^\d+:\d+: |\.$/g, "")}`);
  });
  function feed(text: string | null): void {
    try {
      parser.write(text);
      if (text === null || parser.position - lastTag <= MAX_PIECE_CHARACTERS) return;
      throw new UserError(`no element ends within ${MAX_PIECE_CHARACTERS >> 20} MiB`);
    } catch (error) {
      throw error instanceof UserError ? errorIn(path, `line ${parser.line}`, error.message) : error;
    }
  }
  try {
    for (const chunk of textChunks(wholeFile(path), context)) {
      feed(chunk.toString());
      yield* collector.found.splice(0);
    }
  } catch (error) {
    throw error instanceof BadEncoding ? errorIn(path, `line ${parser.line}`, error.message, error.hint) : error;
  }
  feed(null);
}

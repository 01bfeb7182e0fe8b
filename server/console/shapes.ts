// Geometries as flat arrays of numbers, which is how they reach the map. The page imports this file too.

export const POINTS = 0;
export const LINE = 1;
/** The rings of one row follow each other, and are filled together. */
export const RING = 2;
export const TRIP = 3;

/** A part is its kind, its row, and the offsets at which its vertices start and end. */
export const PART = 4;
/** A vertex is x, y and, in a trip, milliseconds since 1970. */
export const VERTEX = 3;

/** What was left out to make them few enough. */
export interface Thinning {
  /** Only every so many rows are there, and only so many rows were looked at. */
  readonly rowStep: number;
  readonly rowsRead: number;
  /** Long parts have only every so many vertices. */
  readonly vertexStep: number;
}

export interface Shapes extends Thinning {
  readonly parts: Float64Array;
  readonly vertices: Float64Array;
}

const HEADER = 4;
/** Thinning leaves a part at least about this many vertices. */
const LEAST_VERTICES = 4;

export function packShapes({ parts, vertices, rowStep, rowsRead, vertexStep }: Shapes): Float64Array {
  const packed = new Float64Array(HEADER + parts.length + vertices.length);
  packed.set([parts.length, rowStep, rowsRead, vertexStep]);
  packed.set(parts, HEADER);
  packed.set(vertices, HEADER + parts.length);
  return packed;
}

export function unpackShapes(packed: Float64Array): Shapes {
  const [length, rowStep, rowsRead, vertexStep] = packed;
  const parts = packed.subarray(HEADER, HEADER + length);
  return { parts, vertices: packed.subarray(HEADER + length), rowStep, rowsRead, vertexStep };
}

type Path = readonly (readonly number[])[];

interface GeoJson {
  readonly type: string;
  readonly coordinates: never;
  readonly geometries: readonly unknown[];
  readonly datetimes?: never;
}

/** Instants have no zone, and are shown as they are written. */
const timeOf = (text: string): number => Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);

export class ShapeBuilder {
  /** Of the parts that are added next. */
  row = 0;
  #parts: number[] = [];
  #vertices = new Float64Array(1024 * VERTEX);
  #length = 0;
  #start = 0;
  #vertexStep = 1;
  #isFull = false;

  constructor(private readonly mostVertices = Infinity) {}

  /** Thinning no longer helps. */
  get isFull(): boolean {
    return this.#isFull;
  }

  vertex(x: number, y: number, time = 0): void {
    if (!Number.isFinite(x + y)) return;
    if (this.#length === this.#vertices.length) {
      const larger = new Float64Array(2 * this.#length);
      larger.set(this.#vertices);
      this.#vertices = larger;
    }
    this.#vertices[this.#length++] = x;
    this.#vertices[this.#length++] = y;
    this.#vertices[this.#length++] = time;
  }

  /** Makes a part of the vertices since the last. */
  endPart(kind: number): void {
    if (this.#length === this.#start) return;
    if (this.#vertexStep > 1) this.#length = this.#thin(this.#start, this.#length, this.#start, this.#vertexStep);
    this.#parts.push(kind, this.row, this.#start, this.#length);
    while (this.#length > this.mostVertices * VERTEX && !this.#isFull) this.#halve();
    this.#start = this.#length;
  }

  /** A line whose positions have `datetimes` is a trip. */
  addGeoJson(geometry: unknown): void {
    if (!geometry) return;
    const { type, coordinates, geometries, datetimes } = geometry as GeoJson;
    if (type === "Point") this.#path(POINTS, [coordinates]);
    else if (type === "MultiPoint") this.#path(POINTS, coordinates);
    else if (type === "LineString") this.#path(LINE, coordinates, datetimes);
    else if (type === "MultiLineString")
      for (const [i, path] of (coordinates as Path[]).entries()) this.#path(LINE, path, datetimes?.[i]);
    else if (type === "Polygon") for (const ring of coordinates as Path[]) this.#path(RING, ring);
    else if (type === "MultiPolygon") for (const ring of (coordinates as Path[][]).flat()) this.#path(RING, ring);
    else if (type === "GeometryCollection") for (const member of geometries) this.addGeoJson(member);
    else throw new Error(`${type} is no type of GeoJSON geometry`);
  }

  finish(rowStep = 1, rowsRead = this.row + 1): Shapes {
    const [parts, vertices] = [Float64Array.from(this.#parts), this.#vertices.subarray(0, this.#length)];
    return { parts, vertices, rowStep, rowsRead, vertexStep: this.#vertexStep };
  }

  #path(kind: number, positions: Path, datetimes?: readonly string[]): void {
    const times = datetimes?.map(timeOf);
    const isTrip = times?.length === positions.length && times.every(Number.isFinite);
    for (const [i, [x, y]] of positions.entries()) this.vertex(x, y, isTrip ? times[i] : 0);
    this.endPart(isTrip ? TRIP : kind);
  }

  #halve(): void {
    const [parts, before] = [this.#parts, this.#length];
    this.#length = 0;
    for (let at = 0; at < parts.length; at += PART) {
      const start = this.#length;
      this.#length = this.#thin(parts[at + 2], parts[at + 3], start, 2);
      [parts[at + 2], parts[at + 3]] = [start, this.#length];
    }
    if (this.#length < before) this.#vertexStep *= 2;
    this.#isFull = this.#length > 0.9 * before;
  }

  /** Moves every `step`th vertex and the last to `target`, and gives where they end. */
  #thin(start: number, end: number, target: number, step: number): number {
    const stride = VERTEX * Math.max(1, Math.min(step, Math.floor((end - start) / VERTEX / LEAST_VERTICES)));
    const last = end - VERTEX;
    let to = target;
    for (let at = start; at < last; at += stride, to += VERTEX) this.#vertices.copyWithin(to, at, at + VERTEX);
    this.#vertices.copyWithin(to, last, end);
    return to + VERTEX;
  }
}

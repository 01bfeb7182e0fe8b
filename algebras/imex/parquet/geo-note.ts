// What GeoParquet says in a file's footer about its columns of geometries.
import type { FileMetaData, KeyValue } from "hyparquet";
import { type AnyGeometry, boxUnion, type Kind } from "../../spatial/index.ts";

const KEY = "geo";

export class GeometryColumnNote {
  readonly #kinds = new Set<Kind>();
  #box: readonly number[] | undefined;

  constructor(
    readonly name: string,
    private readonly isGeography: boolean,
  ) {}

  add(value: AnyGeometry, kind: Kind): void {
    const box = "box" in value ? value.box : [value.x, value.x, value.y, value.y];
    this.#kinds.add(kind);
    if (box[0] <= box[1]) this.#box = boxUnion(this.#box ?? box, box);
  }

  toJSON(): object {
    const [west, east, south, north] = this.#box ?? [0, 0, 0, 0];
    const mayBeDegrees = Math.max(-west, east) <= 360 && Math.max(-south, north) <= 90;
    return {
      encoding: "WKB",
      geometry_types: [...this.#kinds].sort(),
      // Without a crs they are longitude and latitude; null says that the system is not known.
      ...(!mayBeDegrees && { crs: null }),
      // A geodesic may leave the box of its ends.
      ...(this.isGeography ? { edges: "spherical" } : this.#box && { bbox: [west, south, east, north] }),
    };
  }
}

export function geoNotes(columns: readonly GeometryColumnNote[]): KeyValue[] {
  if (columns.length === 0) return [];
  const described = Object.fromEntries(columns.map((column) => [column.name, column]));
  return [
    { key: KEY, value: JSON.stringify({ version: "1.1.0", primary_column: columns[0].name, columns: described }) },
  ];
}

/** By the name of a column. */
export function describedColumns({
  key_value_metadata: notes,
}: FileMetaData): Record<string, { crs?: unknown; encoding?: string } | undefined> {
  return JSON.parse(notes?.find(({ key }) => key === KEY)?.value || "{}")?.columns ?? {};
}

// PostgreSQL's types that clients know by number, and which of them stands for each of Terzo's.

export interface PgType {
  readonly name: string;
  readonly oid: number;
  /** In bytes, or -1. */
  readonly size: number;
  /** The number of the type of its arrays. */
  readonly array: number;
  /** As `format_type` gives it. */
  readonly title: string;
}

/** PostGIS' types have no fixed numbers: clients look them up by name. */
const TYPES = {
  bool: [16, 1, 1000, "boolean"],
  bytea: [17, -1, 1001],
  name: [19, 64, 1003],
  int8: [20, 8, 1016, "bigint"],
  int2: [21, 2, 1005, "smallint"],
  int4: [23, 4, 1007, "integer"],
  text: [25, -1, 1009],
  oid: [26, 4, 1028],
  json: [114, -1, 199],
  float4: [700, 4, 1021, "real"],
  float8: [701, 8, 1022, "double precision"],
  bpchar: [1042, -1, 1014, "character"],
  varchar: [1043, -1, 1015, "character varying"],
  date: [1082, 4, 1182],
  timestamp: [1114, 8, 1115, "timestamp without time zone"],
  timestamptz: [1184, 8, 1185, "timestamp with time zone"],
  interval: [1186, 16, 1187],
  numeric: [1700, -1, 1231],
  uuid: [2950, 16, 2951],
  geometry: [16_000, -1, 16_001],
  geography: [16_002, -1, 16_003],
} as const;

export type PgTypeName = keyof typeof TYPES;

export const PG_TYPES = Object.fromEntries(
  Object.entries(TYPES).map(([name, [oid, size, array, title = name]]) => [name, { name, oid, size, array, title }]),
) as Record<PgTypeName, PgType>;

const COUNTERPARTS = new Map<string, PgTypeName>([
  ["bool", "bool"],
  ["int", "int8"],
  ["longint", "int8"],
  ["real", "float8"],
  ["instant", "timestamp"],
  ["duration", "interval"],
  ["geography", "geography"],
  ...["geometry", "point", "points", "line", "region"].map((name) => [name, "geometry"] as const),
]);

/** `declared` is what SQL knows beyond the type, such as `date`. A type without a counterpart travels as text. */
export function pgTypeFor(type: string, declared?: string): PgType {
  if (type === "instant" && (declared === "date" || declared === "timestamptz")) return PG_TYPES[declared];
  return PG_TYPES[COUNTERPARTS.get(type) ?? "text"];
}

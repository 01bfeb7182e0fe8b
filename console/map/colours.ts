import type { ColumnInfo } from "../../server/console/protocol.ts";
import { instant, rounded } from "../format.ts";
import { SERIES, seriesColour, themeColour } from "../theme.ts";

const SHADES = 7;

export type Values = readonly (number | string | null)[];

export interface Colouring {
  /** For each value. */
  readonly colours: readonly string[];
  readonly legend: readonly { readonly colour: string; readonly label: string }[];
}

/** The commonest values get a colour each, and the others share one. */
function byCategory(values: Values, labelOf: (value: number | string) => string): Colouring {
  const counts = new Map<number | string, number>();
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  const common = [...counts.keys()].sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0)).slice(0, SERIES);
  if (typeof common[0] === "number") common.sort((a, b) => Number(a) - Number(b));
  const colours = new Map<Values[number], string>(common.map((value, i) => [value, seriesColour(i)]));
  const legend = common.map((value, i) => ({ colour: seriesColour(i), label: labelOf(value) }));
  const other = themeColour("map-quiet");
  if (values.some((value) => !colours.has(value)))
    legend.push({ colour: other, label: counts.size > SERIES ? "others" : "undefined" });
  return { colours: values.map((value) => colours.get(value) ?? other), legend };
}

/** Numbers and instants fall into classes with about as many rows each, so that an outlier does not pale the rest. */
export function colouringOf(values: Values, { role }: ColumnInfo): Colouring {
  const labelOf = (value: number | string) =>
    typeof value === "string" ? value : role === "time" ? instant(value) : rounded(value);
  const sorted = Float64Array.from(values.filter((value) => typeof value === "number")).sort();
  if (new Set(sorted).size <= SERIES) return byCategory(values, labelOf);
  const bounds = [
    ...new Set(Array.from({ length: SHADES }, (_, i) => sorted[Math.floor((i * sorted.length) / SHADES)])),
  ];
  const shades = bounds.map((_, i) =>
    themeColour(`shade-${Math.round((i * (SHADES - 1)) / (bounds.length - 1 || 1))}`),
  );
  const missing = themeColour("map-quiet");
  const legend = bounds.map((bound, i) => ({ colour: shades[i], label: `≥ ${labelOf(bound)}` }));
  if (sorted.length < values.length) legend.push({ colour: missing, label: "undefined" });
  const shadeOf = (value: number) => shades[bounds.findLastIndex((bound) => bound <= value)];
  return { colours: values.map((value) => (typeof value === "number" ? shadeOf(value) : missing)), legend };
}

import type { Result } from "../../core/host.ts";
import type { Context } from "../../core/index.ts";
import type { Output } from "../output/output.ts";

export const FORMAT_NAMES = ["table", "nested", "json", "csv", "geojson"] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

/** How much of a table a person gets to see. */
export interface View {
  readonly width?: number | undefined;
  readonly rows?: number | undefined;
}

export type Format = (result: Result, context: Context, output: Output, view: View) => void;

import { createRequire } from "node:module";
import type CliTable from "cli-table3";
import type { Output } from "../output.ts";
import { counted, visibleLine } from "../terminal-text.ts";
import type { View } from "./format.ts";

export interface Grid {
  readonly columns: readonly { readonly name: string; readonly numeric: boolean }[];
  readonly count: number;
  /** Called twice: to measure and to draw. */
  read(): Iterable<readonly string[]>;
}

/** The library's cost per row grows with the table, so a long one is drawn in pages without rules between them. */
const PAGE_ROWS = 50;
/** The padding of a cell and the rule beside it. */
const FRAME = 3;
const NARROWEST = 10;
const require = createRequire(import.meta.url);

export function drawGrid(grid: Grid, output: Output, view: View): void {
  const Table: typeof CliTable = require("cli-table3");
  const shown = Math.min(grid.count, view.rows ?? Infinity);
  const widths = fitted(measure(grid, shown), view.width ?? Infinity);
  const columns = grid.columns.slice(0, widths.length);
  const draw = (rows: string[][], first: boolean, last: boolean): void => {
    const page = new Table({
      head: first ? columns.map(({ name }) => name) : [],
      colWidths: widths.map((width) => width + FRAME - 1),
      colAligns: columns.map(({ numeric }) => (numeric ? "right" : "left")),
      chars: first ? {} : { mid: "", "left-mid": "", "mid-mid": "", "right-mid": "" },
      style: { compact: true, head: [], border: [] },
    });
    page.push(...rows);
    const lines = page.toString().split("\n");
    output.line(lines.slice(first ? 0 : 1, last ? undefined : -1).join("\n"));
  };

  const rows: string[][] = [];
  let drawn = 0;
  for (const row of firstRows(grid, shown)) {
    if (rows.length === PAGE_ROWS) draw(rows.splice(0), drawn++ === 0, false);
    // Cutting far-too-long cells first spares the library from measuring them.
    rows.push(widths.map((width, i) => row[i].slice(0, width * 16)));
  }
  draw(rows, drawn === 0, true);

  const hidden = grid.columns.slice(widths.length).map(({ name }) => name);
  const notes = [shown < grid.count && `first ${shown} shown`, hidden.length > 0 && `no room for ${hidden.join(", ")}`];
  output.line([counted(grid.count, "row"), ...notes.filter(Boolean)].join(", "));
}

function* firstRows(grid: Grid, count: number): Generator<string[]> {
  let left = count;
  for (const row of grid.read()) {
    if (left-- === 0) return;
    yield row.map(visibleLine);
  }
}

function measure(grid: Grid, count: number): number[] {
  // The library's own measure, since it cuts whatever it finds wider than the column.
  const { strlen }: { strlen(text: string): number } = require("cli-table3/src/utils.js");
  const widths = grid.columns.map(({ name }) => name.length);
  for (const row of firstRows(grid, count)) {
    for (const [i, text] of row.entries()) {
      widths[i] = Math.max(widths[i], /^[ -~]*$/.test(text) ? text.length : strlen(text));
    }
  }
  return widths;
}

/** Narrows the widest columns, and then drops the last ones, until the table fits. */
function fitted(natural: readonly number[], available: number): number[] {
  const total = (widths: readonly number[], cap: number) =>
    widths.reduce((sum, width) => sum + Math.min(width, cap) + FRAME, 1);
  const widths = [...natural];
  if (total(widths, Infinity) <= available) return widths;
  while (widths.length > 1 && total(widths, NARROWEST) > available) widths.pop();
  let cap = available;
  while (cap > 1 && total(widths, cap) > available) cap--;
  return widths.map((width) => Math.min(width, cap));
}

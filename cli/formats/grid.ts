import { createRequire } from "node:module";
import type cliTruncate from "cli-truncate";
import { markdownTable } from "markdown-table";
import { counted, visibleLine } from "../../api/terminal-text.ts";
import type { Output } from "../output/output.ts";
import textWidth from "../output/text-width.ts";
import type { View } from "./format.ts";

export interface Grid {
  readonly columns: readonly { readonly name: string; readonly numeric: boolean }[];
  readonly count: number;
  /** Called twice: to measure and to draw. */
  read(): Iterable<readonly string[]>;
}

/** A table is drawn in pages, so that it is never held whole. */
const PAGE_ROWS = 1000;
/** The padding of a cell and the rule beside it. */
const FRAME = 3;
/** The least that the rule under a heading takes. */
const LEAST_WIDTH = 2;
/** Rather than cut a column further, leave out another. */
const NARROWEST = 10;

export function drawGrid(grid: Grid, output: Output, view: View): void {
  const shown = Math.min(grid.count, view.rows ?? Infinity);
  const widths = fitted(measure(grid, shown), view.width ?? Infinity);
  const columns = grid.columns.slice(0, widths.length);
  // The padded headings give every page the same widths.
  const headings = columns.map(({ name, numeric }, i) =>
    cut(name, widths[i])[numeric ? "padStart" : "padEnd"](widths[i]),
  );
  const align = columns.map(({ numeric }) => (numeric ? "r" : ""));
  let headed = false;
  const draw = (rows: string[][]): void => {
    const lines = markdownTable([headings, ...rows], { align, stringLength: textWidth }).split("\n");
    for (const line of lines.slice(headed ? 2 : 0)) output.line(line);
    headed = true;
  };

  const rows: string[][] = [];
  for (const row of firstRows(grid, shown)) {
    if (rows.push(widths.map((width, i) => cut(row[i], width))) === PAGE_ROWS) draw(rows.splice(0));
  }
  draw(rows);

  const hidden = grid.columns.slice(widths.length).map(({ name }) => name);
  const notes = [shown < grid.count && `first ${shown} shown`, hidden.length > 0 && `no room for ${hidden.join(", ")}`];
  output.line([counted(grid.count, "row"), ...notes.filter(Boolean)].join(", "));
}

function cut(text: string, width: number): string {
  if (textWidth(text) <= width) return text;
  const truncate: typeof cliTruncate = createRequire(import.meta.url)("cli-truncate").default;
  // No letter takes this many characters, so the rest need not be looked at.
  return truncate(text.slice(0, width * 32), width);
}

function* firstRows(grid: Grid, count: number): Generator<string[]> {
  let left = count;
  for (const row of grid.read()) {
    if (left-- === 0) return;
    yield row.map(visibleLine);
  }
}

function measure(grid: Grid, count: number): number[] {
  const widths = grid.columns.map(({ name }) => Math.max(name.length, LEAST_WIDTH));
  for (const row of firstRows(grid, count)) {
    for (const [i, text] of row.entries()) {
      widths[i] = Math.max(widths[i], textWidth(text));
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
  while (cap > LEAST_WIDTH && total(widths, cap) > available) cap--;
  return widths.map((width) => Math.min(width, cap));
}

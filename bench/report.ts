import { type Comparison, meetsTarget, type Row, ratioOf } from "./suite.ts";

/** Three significant digits, but all digits before the point. */
export const figure = (value: number): string => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

function targetOf({ atMost, atLeast }: Row): string {
  const short = (bound: number) => Number(bound.toPrecision(3));
  if (atMost !== undefined) return `at most ${short(atMost)}`;
  return atLeast === undefined ? "" : `at least ${short(atLeast)}`;
}

function cellsOf(row: Row): string[] {
  const target = targetOf(row);
  if (row.problem)
    return [row.work, "", "", "", target, `FAILED: ${row.problem.replace(/[|\s]+/g, " ").slice(0, 300)}`];
  const verdict = target && (meetsTarget(row) ? "met" : "missed");
  return [row.work, figure(row.value), figure(row.baseline), ratioOf(row).toFixed(2), target, verdict];
}

export function markdownOf({ title, subject, baseline, unit = "ms", rows }: Comparison): string {
  const heading = ["Work", `${subject} (${unit})`, `${baseline} (${unit})`, "Ratio", "Target", "Result"];
  const body = rows.map(cellsOf);
  const isFigure = (column: number) => column >= 1 && column <= 3;
  const widths = heading.map(({ length }, column) =>
    column === heading.length - 1 ? length : Math.max(length, ...body.map((cells) => cells[column].length)),
  );
  const rule = widths.map((width, column) => (isFigure(column) ? ":" : "").padStart(width, "-"));
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell[isFigure(column) ? "padStart" : "padEnd"](widths[column])).join(" | ")} |`;
  return [`### ${title}`, "", ...[heading, rule, ...body].map(line), ""].join("\n");
}

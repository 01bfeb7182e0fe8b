import { type Comparison, meetsTarget, type Row, ratioOf } from "./suite.ts";

const WIDTH = 760;
const LINE = 18;
const PLOT = { left: 200, right: WIDTH - 60 };
/** The ratios on the logarithmic axis; bars are cut at its ends. */
const TICKS = [1 / 16, 1 / 4, 1, 4, 16];

function xOf(ratio: number): number {
  const share = Math.log(ratio / TICKS[0]) / Math.log(TICKS[TICKS.length - 1] / TICKS[0]);
  return Math.round(PLOT.left + Math.min(1, Math.max(0, share)) * (PLOT.right - PLOT.left));
}

function text(x: number, y: number, content: string, attributes = ""): string {
  const escaped = content.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="${y + 13}"${attributes}>${escaped}</text>`;
}

const upright = (x: number, y: number, colour: string, width = 1): string =>
  `<path d="M${x} ${y}v${LINE}" stroke="${colour}" stroke-width="${width}"/>`;

function bar(row: Row, y: number): string[] {
  const [from, to] = [xOf(1), xOf(ratioOf(row))].sort((a, b) => a - b);
  const colour = meetsTarget(row) ? "#2b7bba" : "#d9730d";
  return [
    text(PLOT.left - 10, y, row.work, ' text-anchor="end"'),
    ...TICKS.map((tick) => upright(xOf(tick), y, tick === 1 ? "#777" : "#ddd")),
    row.problem
      ? ""
      : `<rect x="${from}" y="${y + 3}" width="${to - from || 1}" height="${LINE - 6}" fill="${colour}"/>`,
    upright(xOf(row.atMost ?? row.atLeast ?? 1), y, "#000", 2),
    text(PLOT.right + 10, y, row.problem ? "failed" : ratioOf(row).toFixed(2)),
  ];
}

/** A bar for the ratio of each row that has a target. */
export function chartOf(comparisons: readonly Comparison[]): string {
  const parts = [text(10, 4, "Ratio to the baseline. The black mark is the target; an orange bar misses it.")];
  let y = LINE + 10;
  parts.push(
    ...TICKS.map((tick) => text(xOf(tick), y, tick < 1 ? `1/${1 / tick}` : `${tick}`, ' text-anchor="middle"')),
  );
  for (const { title, subject, baseline, rows } of comparisons) {
    const targeted = rows.filter((row) => (row.atMost ?? row.atLeast) !== undefined);
    if (targeted.length === 0) continue;
    y += LINE + 6;
    parts.push(text(10, y, `${title} (${subject} / ${baseline})`, ' font-weight="bold"'));
    for (const row of targeted) {
      y += LINE;
      parts.push(...bar(row, y));
    }
  }
  const size = `width="${WIDTH}" height="${y + 2 * LINE}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">
<rect ${size} fill="#fff"/>\n${parts.join("\n")}\n</svg>\n`;
}

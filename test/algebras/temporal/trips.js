// Random timelines, with instants as milliseconds from the start of a day, and their values worked out plainly.
import fc from "fast-check";
import { corner, listOf, parsed } from "../spatial/figures.js";

const START = Date.UTC(2024, 4, 1);
export const DAY = 86_400_000;

const written = (ms) => `"${new Date(START + ms).toISOString().slice(0, -1).replace("T", "-")}"`;
const read = (text) => Date.parse(`${text.slice(0, 10)}T${text.slice(11) || "00:00"}Z`) - START;

const intervalList = ({ start, end, lc, rc }) => [written(start), written(end), ...[lc, rc].map(atomOf)];
const atomOf = (value) => {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return Number.isInteger(value) ? value.toFixed(1) : value;
};

export const constantOf = (type, units) =>
  `[const ${type} value ${listOf(units.map((unit) => (unit.value ? [intervalList(unit), unit.value.map(atomOf)] : intervalList(unit))))}]`;

export const unitsIn = (text) =>
  parsed(text).map((unit) => {
    const [[start, end, lc, rc], value] = unit.length === 4 ? [unit] : unit;
    return { start: read(start), end: read(end), lc, rc, value };
  });

/** Intervals in order that often touch, with ends on multiples of `tick`. Some are single instants. */
export const intervals = (tick, maxLength = 6, minLength = 0) =>
  fc
    .array(fc.tuple(fc.constantFrom(0, 0, 0, 1), fc.nat(3), fc.boolean(), fc.boolean()), { minLength, maxLength })
    .map((steps) => {
      const all = [];
      for (const [gap, length, lc, rc] of steps) {
        const last = all.at(-1);
        const start = (last?.end ?? 0) + gap * tick;
        const free = !(last?.rc && last.end === start);
        if (length > 0) all.push({ start, end: start + length * tick, lc: lc && free, rc });
        else if (free) all.push({ start, end: start, lc: true, rc: true });
      }
      return all;
    });

/** Trips between the corners of a grid, which mostly go on from where they were, and sometimes stand. */
export const trips = (tick, maxLength, minLength) =>
  fc
    .tuple(intervals(tick, maxLength, minLength), fc.infiniteStream(fc.tuple(corner(6), corner(6), fc.nat(5))))
    .map(([times, draws]) => {
      let here;
      return times.map((time) => {
        const [a, b, choice] = draws.next().value;
        const from = here && choice > 0 ? here : a;
        here = choice === 1 || time.start === time.end ? from : b;
        return { ...time, value: [...from, ...here] };
      });
    });

export const unitAt = (units, t) =>
  units.find(({ start, end, lc, rc }) => (start < t || (lc && start === t)) && (t < end || (rc && end === t)));

export function positionIn({ start, end, value: [x0, y0, x1, y1] }, t) {
  const fraction = (t - start) / (end - start) || 0;
  return [x0 + (x1 - x0) * fraction, y0 + (y1 - y0) * fraction];
}

export function realIn({ start, value: [a, b, c, root] }, t) {
  const days = (t - start) / DAY;
  const value = a * days * days + b * days + c;
  return root ? Math.sqrt(Math.max(value, 0)) : value;
}

/** The multiples of `step` up to just past the end of all the timelines. */
export function samples(step, ...timelines) {
  const end = Math.max(0, ...timelines.flat().map((unit) => unit.end));
  return Array.from({ length: end / step + 2 }, (_, i) => i * step);
}

import { isList, type NestedList, RealAtom, StringAtom, UserError, writeList } from "../../core/index.ts";
import { instant } from "../datetime/index.ts";
import { ofDisjointUnits } from "./model/assembly.ts";
import { BOOL, INT, PERIOD, POINT, REAL } from "./model/kinds.ts";
import { Words } from "./model/strings.ts";
import { endOf, fromOf, isClosed, startOf, toOf } from "./model/time.ts";
import { type Kind, type Timeline, TimelineBuilder } from "./model/timeline.ts";

/** How the units of one kind are written. */
export interface UnitForm {
  readonly kind: Kind;
  /** Adds the unit, or gives false if the list is none. */
  read(list: NestedList, into: TimelineBuilder): boolean;
  write(numbers: Float64Array, at: number): NestedList;
}

const lastRead = { text: "", instant: undefined as number | undefined };

/** A unit mostly starts at the instant that was read last, which halves the parsing in a restore. */
function instantIn(list: NestedList): number | undefined {
  if (!(list instanceof StringAtom)) return instant.fromList(list);
  if (list.value !== lastRead.text) {
    lastRead.text = list.value;
    lastRead.instant = instant.fromList(list);
  }
  return lastRead.instant;
}

function readInterval(list: NestedList, into: TimelineBuilder, a = 0, b = 0, c = 0, d = 0): boolean {
  if (!isList(list) || list.length !== 4 || typeof list[2] !== "boolean" || typeof list[3] !== "boolean") return false;
  const start = instantIn(list[0]);
  const end = instantIn(list[1]);
  if (start === undefined || end === undefined) return false;
  const from = fromOf(start, list[2]);
  const to = toOf(end, list[3]);
  if (from > to) {
    throw new UserError(`the interval ${writeList(list)} is empty`, {
      hint: "it must start before it ends, or be one instant with both ends TRUE",
    });
  }
  into.add(from, to, a, b, c, d);
  return true;
}

function writeInterval(numbers: Float64Array, at: number): NestedList {
  const [from, to] = [numbers[at], numbers[at + 1]];
  return [instant.toList(startOf(from)), instant.toList(endOf(to)), isClosed(from), isClosed(to)];
}

export const PERIOD_FORM: UnitForm = { kind: PERIOD, read: readInterval, write: writeInterval };

function unitForm(
  kind: Kind,
  read: (interval: NestedList, value: NestedList, into: TimelineBuilder) => boolean,
  write: (numbers: Float64Array, at: number) => NestedList,
): UnitForm {
  return {
    kind,
    read: (list, into) => isList(list) && list.length === 2 && read(list[0], list[1], into),
    write: (numbers, at) => [writeInterval(numbers, at), write(numbers, at)],
  };
}

const realIn = (list: NestedList): number => (list instanceof RealAtom ? list.value : Number.NaN);
const reals = (numbers: Float64Array, at: number, count: number) =>
  Array.from({ length: count }, (_, i) => new RealAtom(numbers[at + i]));

export const POINT_FORM = unitForm(
  POINT,
  (interval, value, into) => {
    if (!isList(value) || value.length !== 4) return false;
    const [x0, y0, x1, y1] = [realIn(value[0]), realIn(value[1]), realIn(value[2]), realIn(value[3])];
    // Their plain sum could overflow.
    return Number.isFinite(x0 / 4 + y0 / 4 + x1 / 4 + y1 / 4) && readInterval(interval, into, x0, y0, x1, y1);
  },
  (numbers, at) => reals(numbers, at + 2, 4),
);

export const REAL_FORM = unitForm(
  REAL,
  (interval, value, into) =>
    isList(value) &&
    value.length === 4 &&
    value.every((item, i) => (i < 3 ? item instanceof RealAtom || item === "nan" : typeof item === "boolean")) &&
    readInterval(interval, into, realIn(value[0]), realIn(value[1]), realIn(value[2]), Number(value[3])),
  (numbers, at) => [...reals(numbers, at + 2, 3), numbers[at + 5] !== 0],
);

export const BOOL_FORM = unitForm(
  BOOL,
  (interval, value, into) => typeof value === "boolean" && readInterval(interval, into, Number(value)),
  (numbers, at) => numbers[at + 2] !== 0,
);

export const INT_FORM = unitForm(
  INT,
  (interval, value, into) => Number.isSafeInteger(value) && readInterval(interval, into, value as number),
  (numbers, at) => numbers[at + 2],
);

/** For units with just these strings. */
export const stringForm = (kind: Words): UnitForm =>
  unitForm(
    kind,
    (interval, value, into) =>
      value instanceof StringAtom && readInterval(interval, into, ...kind.constant(value.value)),
    (numbers, at) => new StringAtom(kind.valueAt(numbers, at)),
  );

export function readStrings(list: NestedList): Timeline | undefined {
  const words = isList(list)
    ? list.flatMap((unit) => (isList(unit) && unit[1] instanceof StringAtom ? unit[1].value : []))
    : [];
  return readTimeline(stringForm(new Words(words)), list);
}

export const writeStrings = (timeline: Timeline): NestedList[] =>
  writeTimeline(stringForm(timeline.kind as Words), timeline);

/** Reads units in any order. */
export function readTimeline(form: UnitForm, list: NestedList): Timeline | undefined {
  if (!isList(list)) return undefined;
  const builder = new TimelineBuilder(form.kind);
  for (const unit of list) if (!form.read(unit, builder)) return undefined;
  const written = builder.finish();
  const { numbers, start, last } = written;
  const { stride } = form.kind;
  let at = start;
  while (at < last && numbers[at + 1] < numbers[at + stride]) at += stride;
  if (at >= last) return written;
  return ofDisjointUnits(form.kind, written.units, (unit) => {
    throw new UserError(`the interval ${writeList(writeInterval(unit.numbers, unit.start))} overlaps another`);
  });
}

export const writeTimeline = (form: UnitForm, timeline: Timeline): NestedList[] =>
  timeline.units.map(({ numbers, start }) => form.write(numbers, start));

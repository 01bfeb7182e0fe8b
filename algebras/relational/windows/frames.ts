// A frame says which rows of its partition a function sees for each row.

import {
  type Argument,
  type Attribute,
  allocate,
  type NumberColumn,
  type Schema,
  UserError,
} from "../../../core/index.ts";
import { duration, instant } from "../../datetime/index.ts";
import { int, real } from "../../standard/index.ts";
import { type Measure, placesOf } from "./sections.ts";
import type { Ranges, Side, Stretch } from "./stretch.ts";

const UNITS = ["byrows", "byrange", "bygroups"] as const;
const EXCLUSIONS = ["nocurrent", "nogroup", "noties"] as const;

type Bound =
  | { readonly kind: "unbounded" | "current" }
  /** Negative for rows before the current one. */
  | { readonly kind: "offset"; offset(): number }
  /** The attribute holds, for each row, the value at which its frame begins or ends. */
  | { readonly kind: "reaching"; readonly attribute: Attribute };

export interface Frame {
  readonly unit: (typeof UNITS)[number];
  readonly starts: Bound;
  readonly ends: Bound;
  readonly exclusion?: (typeof EXCLUSIONS)[number] | undefined;
}

export const DEFAULT_FRAME: Frame = { unit: "byrange", starts: { kind: "unbounded" }, ends: { kind: "current" } };

export function wordAmong<W extends string>(argument: Argument, words: readonly W[]): W {
  const { plan } = argument;
  return (
    words.find((word) => plan.kind === "identifier" && plan.name === word) ??
    argument.fail(`expected ${words.join(" or ")}`)
  );
}

/** Such as `byrows(preceding(2), current, noties)`. */
export function frameIn(argument: Argument, schema: Schema, order: readonly Attribute[]): Frame {
  const [head, from, to, excluded, more] = argument.plan.kind === "list" ? argument.items() : [];
  if (!to || more) argument.fail("expected a frame such as byrows(preceding(2), current)");
  const unit = wordAmong(head, UNITS);

  function keyOfRange(bound: Argument): Attribute {
    if (order.length !== 1) bound.fail("a range with an offset needs exactly one attribute to order by");
    const [key] = order;
    if ([int, real, instant, duration].some((type) => type === key.dataType)) return key;
    return bound.fail(`a range with an offset needs an int, real, instant or duration, not ${key.dataType.name}`);
  }

  function boundIn(bound: Argument): Bound {
    if (bound.plan.kind !== "list") return { kind: wordAmong(bound, ["unbounded", "current"]) };
    const [name, amount, extra] = bound.items();
    if (!amount || extra) bound.fail("expected a bound such as preceding(2)");
    const word = wordAmong(
      name,
      unit === "byrange" ? ["preceding", "following", "reaching"] : ["preceding", "following"],
    );
    const key = unit === "byrange" ? keyOfRange(bound).dataType : undefined;
    if (word === "reaching") {
      const attribute = amount.attributeOf(schema);
      return attribute.dataType === key ? { kind: word, attribute } : amount.fail(`expected a ${key?.name} attribute`);
    }
    const isTime = key === instant || key === duration;
    const type = isTime ? duration : key && amount.is(real) ? real : int;
    if (!amount.is(type)) amount.fail(`expected an offset of type ${type.name}`);
    const value = amount.value(type);
    const offset = (): number => {
      const size = value();
      if (size === undefined) throw new UserError("the offset of a frame must not be undefined or NULL");
      if (!(size >= 0)) throw new UserError("the offset of a frame must not be negative or NaN");
      return word === "preceding" ? -size : size;
    };
    return { kind: "offset", offset };
  }

  return { unit, starts: boundIn(from), ends: boundIn(to), exclusion: excluded && wordAmong(excluded, EXCLUSIONS) };
}

export function measuresFor({ unit, starts, ends, exclusion }: Frame): Measure[] {
  const kinds = [starts.kind, ends.kind];
  if (unit === "byrange" && (kinds.includes("offset") || kinds.includes("reaching"))) return ["peers", "places"];
  const countsPeers = unit !== "byrows" && kinds.some((kind) => kind !== "unbounded");
  return countsPeers || (exclusion && exclusion !== "nocurrent") ? ["peers"] : [];
}

/** A frame is one range, or with rows excluded up to three, in their order. */
export type FrameFinder = (stretch: Stretch) => readonly Ranges[];

/** Evaluates the offsets. `sign` is -1 if the order descends. */
export function finderOf(frame: Frame, sign: number): FrameFinder {
  const [findStarts, findEnds] = (["starts", "ends"] as const).map((side) => sideFinder(frame, side, sign));
  return (stretch) => {
    const starts = findStarts(stretch);
    const whole = { starts, ends: atLeast(findEnds(stretch), starts) };
    if (!frame.exclusion) return [whole];
    const within = (own: Ranges) => ({ starts: clamped(own.starts, whole), ends: clamped(own.ends, whole) });
    const current = within({ starts: shifted(stretch, 0), ends: shifted(stretch, 1) });
    const gap =
      frame.exclusion === "nocurrent"
        ? current
        : within({ starts: stretch.peers("starts"), ends: stretch.peers("ends") });
    const [before, after] = [
      { starts, ends: gap.starts },
      { starts: gap.ends, ends: whole.ends },
    ];
    return frame.exclusion === "noties" ? [before, current, after] : [before, after];
  };
}

function sideFinder(frame: Frame, side: Side, sign: number): (stretch: Stretch) => Int32Array {
  const { unit, [side]: bound } = frame;
  if (bound.kind === "unbounded") return (stretch) => stretch.partitions[side];
  if (bound.kind === "reaching") {
    const { index } = bound.attribute;
    const targets = ({ rows }: Stretch) => placesOf(rows.column(index) as NumberColumn, sign);
    return (stretch) => stretch.search(`reaching ${index} ${side}`, "places", side, () => targets(stretch));
  }
  const offset = bound.kind === "offset" ? bound.offset() : 0;
  if (unit === "byrows") return (stretch) => shifted(stretch, offset + Number(side === "ends"));
  if (offset === 0) return (stretch) => stretch.peers(side);
  const measure = unit === "bygroups" ? "peers" : "places";
  const targets = (stretch: Stretch) => moved(stretch.measure(measure), offset, side === "ends" ? Infinity : -Infinity);
  return (stretch) => stretch.search(`${measure} ${offset} ${side}`, measure, side, () => targets(stretch));
}

/** `limitless` is for infinity less infinity, which PostgreSQL takes for no limit. */
function moved(values: Float64Array, offset: number, limitless: number): Float64Array {
  const targets = allocate.doubles(values.length);
  for (let row = 0; row < values.length; row++) targets[row] = values[row] + offset;
  if (!Number.isFinite(offset)) return targets.map((target, row) => (values[row] === -offset ? limitless : target));
  return targets;
}

/** The position so many rows on, within the partition. */
const shifted = (stretch: Stretch, offset: number): Int32Array =>
  stretch.once(`rows ${offset}`, () => {
    const { length } = stretch.section;
    const first = stretch.start + Math.max(-length, Math.min(offset, length));
    return consecutiveWithin(first, stretch.partitions);
  });

function consecutiveWithin(first: number, { starts, ends }: Ranges): Int32Array {
  const positions = allocate.ints(starts.length);
  for (let row = 0; row < positions.length; row++)
    positions[row] = Math.max(starts[row], Math.min(first + row, ends[row]));
  return positions;
}

function clamped(positions: Int32Array, { starts, ends }: Ranges): Int32Array {
  const result = allocate.ints(positions.length);
  for (let row = 0; row < result.length; row++)
    result[row] = Math.max(starts[row], Math.min(positions[row], ends[row]));
  return result;
}

function atLeast(ends: Int32Array, starts: Int32Array): Int32Array {
  let row = 0;
  while (row < ends.length && ends[row] >= starts[row]) row++;
  return row === ends.length ? ends : ends.map((end, at) => Math.max(end, starts[at]));
}

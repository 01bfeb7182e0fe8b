// What follows `over`: named windows, and frames.

import type { Node, WindowDef } from "libpg-query";
import { type Context, UserError } from "../../core/index.ts";
import { type Expression, isFixed, UNTYPED } from "../logical/expressions.ts";
import type { Bound, Frame } from "../logical/windows.ts";
import { cast, coerce, isNumber, isOpenParameter, isStringLiteral } from "./coercion.ts";
import { binaryOperation } from "./operators.ts";
import type { Ordering } from "./orderings.ts";
import { CALENDAR_INTERVAL, intervalIn } from "./time-literals.ts";

// The bits of PostgreSQL's `frameOptions`. That of a frame's end is the one after that of its start.
const IS_GIVEN = 0x1;
const UNITS = { byrange: 0x2, byrows: 0x4, bygroups: 0x8 };
const STARTS = { current: 0x200, preceding: 0x800, following: 0x2000 };
const EXCLUSIONS = { nocurrent: 0x8000, nogroup: 0x10000, noties: 0x20000 };

const setIn = <K extends string>(options: number, bits: Record<K, number>): K | undefined =>
  (Object.keys(bits) as K[]).find((name) => options & bits[name]);

/** The window with all that it takes from the named one that it refers to. */
export function resolveWindow(window: WindowDef, named: ReadonlyMap<string, WindowDef>, isUse: boolean): WindowDef {
  const name = (isUse && window.name) || window.refname;
  if (!name) return window;
  const base = named.get(name);
  if (!base) throw new UserError(`there is no window ${name}`);
  if (!window.refname) return base;
  if (window.partitionClause) throw new UserError(`partition by cannot be added to the window ${name}`);
  if (window.orderClause && base.orderClause) throw new UserError(`the window ${name} has an order by already`);
  if ((base.frameOptions ?? 0) & IS_GIVEN) {
    throw new UserError(`the window ${name} has a frame, so no other can build on it`, {
      hint: `to use it as it is, write over ${name} without parentheses`,
    });
  }
  const orderClause = window.orderClause ?? base.orderClause;
  return { ...window, partitionClause: base.partitionClause ?? [], ...(orderClause && { orderClause }) };
}

/** Undefined for the default frame. */
export function bindFrame(
  { frameOptions = 0, startOffset, endOffset }: WindowDef,
  order: readonly Ordering[],
  bind: (node: Node | undefined) => Expression,
  context: Context,
): Frame | undefined {
  if (!(frameOptions & IS_GIVEN)) return undefined;
  const unit = setIn(frameOptions, UNITS) ?? "byrange";
  if (unit === "bygroups" && order.length === 0) throw new UserError("a frame of groups needs an order by");
  const bounds = [startOffset, endOffset].map((node, side): Bound => {
    const kind = setIn(frameOptions >> side, STARTS) ?? "unbounded";
    if (kind === "unbounded" || kind === "current") return { kind };
    const offset = bind(node);
    if (!isFixed(offset)) throw new UserError("the offset of a frame must be the same for all rows");
    if (unit === "byrange") return boundOfRange(kind, offset, order, context);
    if (!isNumber(offset) && !isUndecided(offset))
      throw new UserError(`the offset of a frame of rows or groups must be a number, not ${offset.type}`);
    return { kind, value: cast(offset, "int", context) };
  });
  return { unit, bounds, exclusion: setIn(frameOptions, EXCLUSIONS) };
}

export const isUndecided = (value: Expression): boolean =>
  value.type === UNTYPED || isStringLiteral(value) || isOpenParameter(value);

function boundOfRange(
  kind: "preceding" | "following",
  offset: Expression,
  order: readonly Ordering[],
  context: Context,
): Bound {
  if (order.length !== 1) throw new UserError("a range with an offset needs exactly one expression to order by");
  const [{ value: key, descending }] = order;
  const isTime = key.type === "instant" || key.type === "duration";
  if (!isTime && key.type !== "int" && key.type !== "real")
    throw new UserError(`a range with an offset is not supported for ${key.type}`);
  const value = isUndecided(offset) ? coerce(offset, isTime ? "duration" : key.type, context) : offset;
  if (value.type === CALENDAR_INTERVAL && key.type === "instant") {
    if ((intervalIn(value)?.months ?? 0) < 0) throw new UserError("the offset of a frame must not be negative");
    return {
      kind: "reaching",
      value: binaryOperation((kind === "preceding") === descending ? "+" : "-", key, value, context),
    };
  }
  if (isTime ? value.type === "duration" : isNumber(value))
    return { kind, value: value.type === "longint" ? cast(value, "real", context) : value };
  throw new UserError(`a range over ${key.type} cannot have an offset of type ${value.type}`, {
    hint: isTime ? "write an interval, such as interval '7 days'" : undefined,
  });
}

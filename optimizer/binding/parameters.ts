// A parameter whose value does not show its type takes one from its place, as a string literal does.

import { Parameters, parameters } from "../../core/host.ts";
import { type Context, UserError } from "../../core/index.ts";
import {
  type Constant,
  constant,
  type Expression,
  nullOf,
  type Parameter,
  replace,
  stringOf,
  UNTYPED,
} from "../logical/expressions.ts";
import { draftOf, relyOn } from "../plan-draft.ts";
import { coerce, literalAs } from "./coercion.ts";
import { declare } from "./declared.ts";

export function bindParameter(position: number, context: Context): Expression {
  const [given, draft] = [context.use(parameters), draftOf(context)];
  const [type, plain] = [given.typeOf(position), given.plain(position)];
  const parameter: Parameter = { kind: "parameter", position, type: type ?? "string", isOpen: type === undefined };
  draft.types[position - 1] ??= type;
  if (draft.isForAnyValues || (parameter.isOpen && typeof plain === "object")) return parameter;
  return parameter.isOpen && plain === undefined ? nullOf(UNTYPED) : valueOfParameter(parameter, context);
}

/** A string is read as the literal would be. */
export function valueOfParameter({ position, type, declared }: Parameter, context: Context): Constant {
  const given = context.use(parameters);
  const plain = given.plain(position);
  if (typeof plain !== "string") return declare(constant(type, given.valueAs(position, type)), declared);
  const value = literalAs(declared, stringOf(plain)) ?? coerce(stringOf(plain), type, context);
  if (value.kind === "constant") return value;
  throw new UserError(`parameter ${position} is not a value of type ${type}`);
}

/** For what the planner has to know, such as a limit. The plan is kept while these values stay the same. */
export const withValues = (expression: Expression, context: Context): Expression =>
  replace(expression, (part) => {
    if (part.kind !== "parameter") return undefined;
    draftOf(context).types[part.position - 1] ??= part.type;
    relyOn(context, `$${part.position}`, (now) => now.use(parameters).plain(part.position));
    return valueOfParameter(part, context);
  });

/** The items of an array that a program has given, or of one in PostgreSQL's text such as `{1,2}`. */
export function itemsOfParameter(position: number, type: string, context: Context): Expression[] {
  const plain = context.use(parameters).plain(position);
  Object.assign(draftOf(context), { isKept: false }).types[position - 1] = `vector(${type})`;
  if (plain === undefined) return [nullOf(type)];
  if (typeof plain === "string") return itemsOfText(plain);
  if (!Array.isArray(plain)) throw new UserError(`parameter ${position} is not an array`);
  const items = new Parameters(context);
  items.give({ params: plain });
  return plain.map((item, i) => {
    const own = items.typeOf(i + 1) ?? (typeof item === "string" ? "string" : type);
    return constant(own, items.valueAs(i + 1, own));
  });
}

export function itemsOfText(text: string): Expression[] {
  const inner = /^\s*\{(.*)\}\s*$/s.exec(text)?.[1];
  const found = [...(inner ?? "").matchAll(/\s*(?:"((?:[^"\\]|\\.)*)"\s*|([^,"{}\s][^,"{}]*))(?:,(?!$)|$)/gsy)];
  if (inner === undefined || found.reduce((length, [item]) => length + item.length, 0) < inner.trimEnd().length)
    throw new UserError(`'${text}' is not an array of one dimension, such as '{1,2}'`);
  return found.map(([, quoted, bare]) =>
    bare?.trim().toLowerCase() === "null" ? nullOf(UNTYPED) : stringOf(bare?.trim() ?? quoted.replace(/\\(.)/gs, "$1")),
  );
}

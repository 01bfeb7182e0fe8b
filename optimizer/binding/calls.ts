// Calls of the algebras' operators, typed by the engine's own checker.

import { proximityOf } from "../../algebras/proximity/index.ts";
import {
  builtInSpelling,
  Cancelled,
  checkExpression,
  planToList,
  resultOfNoRows,
  spelledOut,
} from "../../core/host.ts";
import {
  type Context,
  describeType,
  type FunctionPlan,
  fieldsOf,
  isPure,
  type NestedList,
  type Plan,
  tupleWithin,
  UserError,
  unwrap,
} from "../../core/index.ts";
import { type Expression, isFixed, type StreamShape, storedType, UNTYPED } from "../logical/expressions.ts";
import { ARGUMENT_PREFIX, checkAggregate } from "../logical/partial-aggregates.ts";
import { constantPlan } from "../physical/expressions.ts";
import { planOnce } from "../plan-draft.ts";
import { coerce, comparesMoving, dataTypeOf, isStringLiteral, SHAPE_TYPES } from "./coercion.ts";
import { isStoredFunction } from "./own-functions.ts";
import { named } from "./scope.ts";

/** The operator or stored function with this name, in any letter case and by preference as it is `written`. */
export function callableNamed(name: string, { registry, objects }: Context, written = () => name): string | undefined {
  const stored = named(
    [...objects.names()].filter((known) => unwrap(objects.typeOf(known), "map")),
    String,
    name,
    written,
  );
  const [operator] = named([...registry.operatorNames()], String, name, written);
  const prefersOperator = stored.length === 0 || (operator && registry.isReserved(operator) && stored[0] !== written());
  return prefersOperator ? operator : stored[0];
}

/** The checked body of a function. The parameters have names that no object can have. */
function checkBody(types: readonly NestedList[], body: (parameters: string[]) => NestedList, context: Context): Plan {
  const names = types.map((_, i) => `#${i}`);
  const list = ["fun", ...names.map((name, i) => [name, types[i]]), body(names)];
  return (checkExpression(list, context) as FunctionPlan).body;
}

/** For an operator such as `_ op[list]`, the number of arguments before its list. */
function listPosition(name: string, { registry }: Context): number | undefined {
  return /^(_+)op\[list\]$/.exec(registry.syntaxOf(name)?.pattern.replace(/\s/g, "") ?? "")?.[1].length;
}

/** An index may be asked for the rows of any value, so what it serves is taken not to fail. */
const isIndexed = (name: string, { registry }: Context): boolean =>
  registry.algebras.some(({ indexes }) =>
    indexes?.some(({ searches }) => searches.some(({ serves }) => serves.includes(name))),
  );

/** The type of an object that is no value of a column, such as a relation or an index. */
export const ANY_OBJECT = "object";

function shapeOf(plan: Plan, context: Context): StreamShape | undefined {
  const { registry } = context;
  const element = registry.hasKind(plan.type, "REL") ? tupleWithin(plan.type) : unwrap(plan.type, "stream");
  if (!element) return undefined;
  const { attributes } = registry.schemaOf(element);
  // A reader takes its type from files, which may change at any time.
  if (plan.kind === "call" && fieldsOf(element) && plan.args.some(({ kind }) => kind === "constant")) planOnce(context);
  return {
    ofTuples: fieldsOf(element) !== undefined,
    attributes: attributes.map(({ name, dataType }) => ({ name, type: dataType.name })),
    rows: plan.kind === "call" && "run" in plan.binding ? plan.binding.estimatedRows : undefined,
  };
}

function exactCall(name: string, args: readonly Expression[], context: Context, own: boolean): Expression {
  const spelling = own ? name : builtInSpelling(name, context);
  const types = args.map(({ type }) =>
    type === ANY_OBJECT ? "int" : spelledOut(dataTypeOf(storedType(type), context).name),
  );
  const listFrom = own && isStoredFunction(name, context) ? undefined : listPosition(spelling, context);
  const body = (parameters: string[]) => {
    const operands = args.map((argument, i) => {
      if (argument.kind === "object" && argument.type === ANY_OBJECT) return argument.name;
      return argument.kind === "constant" ? planToList(constantPlan(argument), context) : parameters[i];
    });
    return [spelling, ...operands.slice(0, listFrom), ...(listFrom === undefined ? [] : [operands.slice(listFrom)])];
  };
  const plan = checkBody(types, body, context);
  // A comparison of two units gives a stream too, which is not what SQL's symbol means.
  const stream = /^\w/.test(name) ? shapeOf(plan, context) : undefined;
  const type = stream ? "rows" : context.registry.dataType(plan.type)?.name;
  if (!type) throw new UserError(`${name} gives ${describeType(plan.type)}, which cannot be the value of a column`);
  const strict = plan.kind === "call" && "scalar" in plan.binding && !plan.binding.whenUndefined;
  const proximity = proximityOf(plan, context);
  const foreign =
    plan.kind !== "call" || (context.registry.isPlugIn(plan.operator) && !proximity && !isIndexed(name, context));
  return {
    kind: "call",
    name,
    args,
    type,
    strict,
    volatile: !isPure(plan),
    foreign,
    listFrom,
    own,
    proximity,
    ...(stream && { stream }),
  };
}

/** The first result of the attempts that raises no UserError; else the error of the first. */
export function firstThatFits<T>(attempts: readonly (() => T)[]): T {
  const errors: unknown[] = [];
  for (const attempt of attempts) {
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
      errors.push(error);
    }
  }
  throw errors[0];
}

/** The types that an argument may be given, if its own does not fit. */
function alternativesFor(argument: Expression, others: readonly Expression[], context: Context): string[] {
  if (argument.type === UNTYPED) {
    return [...new Set(others.map(({ type }) => type)), "real", "string", "instant", "bool"];
  }
  if (isStringLiteral(argument)) return ["text", "instant", "int", "real", "duration"];
  if (comparesMoving(argument, context)) return ["mbool"];
  if (SHAPE_TYPES.includes(argument.type)) return ["geometry"];
  return { int: ["real"], longint: ["real", "int"], string: ["text"], text: ["string"] }[argument.type as "int"] ?? [];
}

/** Tries the arguments as they are, then with one of them converted, then with all that can take the same type. */
function withConversions<T>(
  args: readonly Expression[],
  call: (args: readonly Expression[]) => T,
  context: Context,
): T {
  const options = args.map((argument) => alternativesFor(argument, args, context));
  const converted = (type: string, only?: number) => () => {
    const fits = (i: number) => (only ?? i) === i && options[i].includes(type);
    const operands = args.map((argument, i) => (fits(i) ? coerce(argument, type, context) : argument));
    return call(operands);
  };
  return firstThatFits([
    () => call(args),
    ...options.flatMap((types, i) => types.map((type) => converted(type, i))),
    ...[...new Set(options.flat())].map((type) => converted(type)),
  ]);
}

/** Of the built-in operator, unless it is the user's `own` function or operator that is meant. */
export const operatorCall = (name: string, args: readonly Expression[], context: Context, own = false): Expression =>
  withConversions(args, (operands) => exactCall(name, operands, context, own), context);

export interface Fold {
  /** Those that become attributes, and those after them that the operator wants as values. */
  readonly args: readonly Expression[];
  readonly constants: readonly Expression[];
  readonly type: string;
  readonly empty: unknown;
  readonly anyOrder: boolean;
}

/** For an operator that is written like an aggregate, after a stream: the most things that its brackets hold. */
export function mostArguments(name: string, { registry }: Context): number {
  const [, list = ""] = /^_op\[([_,]+)\]$/.exec(registry.syntaxOf(name)?.pattern.replace(/\s/g, "") ?? "") ?? [];
  return registry.operators(name).some(({ pulls }) => pulls === "all") ? Math.ceil(list.length / 2) : 0;
}

export function aggregateCall(name: string, given: readonly Expression[], context: Context): Fold {
  const attempt = (columns: number) => (operands: readonly Expression[]) => {
    const [args, constants] = [operands.slice(0, columns), operands.slice(columns)];
    const types = args.map(({ type }) => dataTypeOf(storedType(type), context).name);
    const { type, aggregation } = checkAggregate(name, types, constants, context);
    if (!aggregation) throw new UserError(`${name} is neither a scalar operator nor an aggregate`);
    return { args, constants, type, aggregation };
  };
  const leastColumns = Math.max(given.findLastIndex((argument) => !isFixed(argument)) + 1, 1);
  const attempts = given
    .slice(leastColumns - 1)
    .map((_, fewer) => () => withConversions(given, attempt(given.length - fewer), context));
  function fitting() {
    try {
      return firstThatFits(attempts);
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
      const [, least, most] = /expected (\d+)(?: to (\d+))? arguments/.exec(error.message) ?? [];
      if (least) throw new UserError(`${name} takes ${+least - 1}${most ? ` to ${+most - 1}` : ""} arguments`);
      if (!error.message.includes(ARGUMENT_PREFIX)) throw error;
      const types = given.map(({ type }) => type).join(" and ");
      throw new UserError(`${name.replace(/^sql/, "")} does not apply to ${types}`);
    }
  }
  const { aggregation, ...fold } = fitting();
  return { ...fold, empty: resultOfNoRows(aggregation, context), anyOrder: aggregation.anyOrder === true };
}

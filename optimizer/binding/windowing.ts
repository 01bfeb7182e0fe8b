import type { FuncCall, Node, WindowDef } from "libpg-query";
import { type Context, UserError } from "../../core/index.ts";
import {
  type Column,
  type Expression,
  isFixed,
  keyOf,
  newColumn,
  split,
  storedType,
  usesAny,
  withoutRepeats,
} from "../logical/expressions.ts";
import { ONE_ROW, outerColumnsOf, outputsOf, type Relation } from "../logical/relations.ts";
import type { Frame, WindowFunction } from "../logical/windows.ts";
import { type AggregateUse, bindAggregate } from "./aggregate-calls.ts";
import { cast, dataTypeOf, isNumber, unify } from "./coercion.ts";
import { Computed } from "./computed.ts";
import { declare, declaredOf, sharedBy } from "./declared.ts";
import { bindFrame, isUndecided, resolveWindow } from "./frames.ts";
import { bindOrder, type Ordering } from "./orderings.ts";
import type { Scope } from "./scope.ts";
import { attach, type Subquery } from "./subqueries.ts";

/** The least and most arguments, and the type of the result, unless that is the type of the first. */
const FUNCTIONS = new Map<string, readonly [least: number, most: number, type?: string]>([
  ["row_number", [0, 0, "int"]],
  ["rank", [0, 0, "int"]],
  ["dense_rank", [0, 0, "int"]],
  ["percent_rank", [0, 0, "real"]],
  ["cume_dist", [0, 0, "real"]],
  ["ntile", [1, 1, "int"]],
  ["lag", [1, 3]],
  ["lead", [1, 3]],
  ["first_value", [1, 1]],
  ["last_value", [1, 1]],
  ["nth_value", [2, 2]],
]);

export const isWindowFunction = (name: string): boolean => FUNCTIONS.has(name);

/** Here, an argument may be any expression. The first `attributes` of them become columns in any case. */
interface Use extends WindowFunction {
  readonly attributes: number;
}

/** The functions that share a partition and an order. */
interface Sorting {
  readonly partition: readonly Expression[];
  readonly order: readonly Ordering[];
  readonly uses: Map<string, Use>;
}

/** An expression that is needed before the windows are computed. */
export interface Operand {
  readonly value: Expression;
  readonly location: number | undefined;
}

/** Collects the window functions of one select, and builds their windows. */
export class Windowing {
  /** Those in the operands. */
  readonly subqueries: Subquery[] = [];
  readonly operands: Operand[] = [];
  readonly #named = new Map<string, WindowDef>();
  readonly #sortings = new Map<string, Sorting>();
  readonly #columns = new Set<Column>();
  readonly #context: Context;

  constructor(definitions: readonly Node[], { text, context }: Scope) {
    this.#context = context;
    for (const node of definitions) {
      const definition: WindowDef = "WindowDef" in node ? node.WindowDef : {};
      const { name = "", location } = definition;
      if (this.#named.has(name)) text.fail(location, `the window ${name} is defined twice`);
      const resolved = text.at(location, () => resolveWindow(definition, this.#named, false));
      this.#named.set(name, resolved);
    }
  }

  computes(expression: Expression): boolean {
    return usesAny(expression, this.#columns);
  }

  /** `aggregate` is missing for a function that is none. */
  add(call: FuncCall, name: string, aggregate: AggregateUse | undefined, bind: (node: Node | undefined) => Expression) {
    const context = this.#context;
    if (call.agg_within_group)
      throw new UserError("within group in a window is not supported", {
        hint: "write quantile_cont(x, 0.5) over ...",
      });
    if (call.agg_order) throw new UserError("order by among the arguments of a window function is not supported");
    const window = resolveWindow(call.over ?? {}, this.#named, true);
    const partition = withoutRepeats((window.partitionClause ?? []).map(bind));
    const order = bindOrder(window.orderClause, bind);
    const frame = bindFrame(window, order, bind, context);
    const columnFor = (result: Column, use: Omit<Use, "column">) => this.#column(result, use, partition, order, call);
    if (aggregate) {
      return bindAggregate(aggregate, context, ({ operator, args, constants, distinct, ...result }) => {
        const column = declare(newColumn(result.name, result.type), result.declared);
        const attributes = args.length;
        return columnFor(column, {
          operator,
          isAggregate: true,
          distinct,
          args: [...args, ...constants],
          attributes,
          frame,
        });
      });
    }
    if (call.agg_star || call.agg_distinct || call.agg_filter)
      throw new UserError(`${name} is no aggregate, so it takes no *, distinct or filter`);
    const { args, column } = this.#positional(name, (call.args ?? []).map(bind));
    const attributes = Number(FUNCTIONS.get(name)?.[2] === undefined);
    const use = { operator: name, isAggregate: false, distinct: false, args, attributes };
    return columnFor(column, { ...use, frame: name.endsWith("_value") ? frame : undefined });
  }

  #positional(name: string, given: readonly Expression[]): { args: Expression[]; column: Column } {
    const context = this.#context;
    const [least, most, type] = FUNCTIONS.get(name) ?? [0, 0];
    if (given.length < least || given.length > most) {
      const count = least < most ? `${least} to ${most}` : most || "no";
      throw new UserError(`${name} takes ${count} argument${most === 1 ? "" : "s"}`);
    }
    const whole = (count: Expression) => {
      if (isUndecided(count) || (isNumber(count) && count.type !== "real")) return cast(count, "int", context);
      throw new UserError(`${name} needs a whole number, not ${count.type}`);
    };
    if (type) return { args: given.map(whole), column: newColumn(name, type) };
    const [value, ...defaults] = unify([given[0], ...given.slice(2)], name, context).map((each) =>
      cast(each, storedType(each.type), context),
    );
    dataTypeOf(value.type, context);
    const declared = defaults.length > 0 ? sharedBy([value, ...defaults]) : declaredOf(value);
    const args = [value, ...given.slice(1, 2).map(whole), ...defaults];
    return { args, column: declare(newColumn(name, value.type), declared) };
  }

  #column(
    column: Column,
    use: Omit<Use, "column">,
    partition: Expression[],
    order: Ordering[],
    { location }: FuncCall,
  ) {
    const { operator, distinct, args, frame } = use;
    const offsets = frame?.bounds.flatMap(({ value }) => value ?? []) ?? [];
    const keys = [...partition, ...order.map(({ value }) => value)];
    const operands = [...keys, ...args, ...offsets];
    if (operands.some((operand) => this.computes(operand)))
      throw new UserError("a window function is not allowed in a window function");
    for (const { type } of keys) dataTypeOf(storedType(type), this.#context);
    this.operands.push(...operands.map((value) => ({ value, location })));

    const directions = order.map(({ value, descending, nullsFirst }) => [keyOf(value), descending, nullsFirst].join());
    const sortingKey = `${partition.map(keyOf).sort()};${directions.join(";")};`;
    const sorting = this.#sortings.get(sortingKey) ?? { partition, order, uses: new Map<string, Use>() };
    this.#sortings.set(sortingKey, sorting);
    const shape = frame && [frame.unit, frame.exclusion, ...frame.bounds.map(({ kind }) => kind)];
    const key = [operator, distinct, shape, ...[...args, ...offsets].map(keyOf), column.declared?.name].join();
    const known = sorting.uses.get(key) ?? { ...use, column };
    sorting.uses.set(key, known);
    this.#columns.add(known.column);
    return known.column;
  }

  /** Those that are joined after the windows, because they use their results or multiply the rows, and the others. */
  splitSubqueries(subqueries: readonly Subquery[], having: readonly Expression[]): [Subquery[], Subquery[]] {
    const later = new Set(this.#columns);
    const parts = split(subqueries, (subquery) => {
      const { right, type, mark } = subquery;
      const joined = attach(ONE_ROW, [subquery]);
      const multiplies = type === "inner" && right.kind === "unnest";
      if (later.size === 0 || !(multiplies || outerColumnsOf(joined).some((column) => later.has(column)))) return false;
      for (const column of [...outputsOf(right), ...(mark ? [mark] : [])]) later.add(column);
      return true;
    });
    if ([...having, ...this.operands.map(({ value }) => value)].some((value) => usesAny(value, later)))
      throw new UserError("a window function and having cannot use an alias whose value is computed after them");
    return parts;
  }

  /** `overInput` gives an operand in terms of the input's columns. */
  addTo(input: Relation, overInput: (operand: Expression) => Expression): Relation {
    const computed = new Computed();
    const columnOf = (operand: Expression) => computed.columnFor(overInput(operand), outputsOf(input));
    const operandOf = (operand: Expression) => (isFixed(operand) ? operand : columnOf(operand));
    const frameOf = (frame: Frame): Frame => ({
      ...frame,
      bounds: frame.bounds.map((bound) =>
        bound.kind === "reaching" ? { ...bound, value: columnOf(bound.value) } : bound,
      ),
    });
    // An order then comes before those that it begins with, which need no sort of their own.
    const sortings = [...this.#sortings].sort(([a], [b]) => (a.slice(0, -1) < b.slice(0, -1) ? 1 : -1));
    const windows = sortings.map(([, { partition, order, uses }]) => ({
      partition: [...new Set(partition.filter((key) => !isFixed(key)).map(columnOf))].sort((a, b) => a.id - b.id),
      order: order.map(({ value, ...direction }) => ({ ...direction, column: columnOf(value) })),
      functions: [...uses.values()].map(({ attributes, args, frame, ...rest }) => ({
        ...rest,
        args: args.map((argument, i) => (i < attributes ? columnOf(argument) : operandOf(argument))),
        frame: frame && frameOf(frame),
      })),
    }));
    return windows.reduce<Relation>(
      (below, window) => ({ kind: "window", input: below, ...window }),
      computed.addTo(input),
    );
  }
}

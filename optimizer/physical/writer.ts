import { type Context, type NestedList, StringAtom } from "../../core/index.ts";
import type { Assumption } from "../catalog.ts";
import { type Column, type Expression, newColumn } from "../logical/expressions.ts";
import { balanced, ExpressionWriter } from "./expressions.ts";
import { type Flow, partitionedBy, piped } from "./flow.ts";
import { Names } from "./names.ts";

/** Writes the operators that work on one tuple at a time, and keeps the names of a plan apart. */
export class Writer {
  readonly names: Names;
  readonly #bindings: (readonly [parameter: string, value: NestedList])[] = [];

  /** For a column that ascends because a stored one does. */
  readonly storedOrders = new Map<Column, Assumption>();

  constructor(
    readonly context: Context,
    readonly assumptions: Assumption[],
  ) {
    this.names = new Names(context);
  }

  /** A function of one tuple from each flow. */
  function(
    types: readonly string[],
    flows: readonly Flow[],
    body: (write: ExpressionWriter) => NestedList,
  ): NestedList {
    const parameters = types.map(() => this.names.parameter("t"));
    const attribute = (column: Column): NestedList => {
      const side = flows.findIndex(({ columns }) => columns.includes(column));
      if (side < 0) throw new Error(`the column ${column.name} is not among the inputs`);
      return ["attr", parameters[side], this.names.of(column)];
    };
    return [
      "fun",
      ...parameters.map((name, i) => [name, types[i]]),
      body(new ExpressionWriter(this.context, attribute)),
    ];
  }

  predicate(types: readonly string[], flows: readonly Flow[], predicates: readonly Expression[]): NestedList {
    return this.function(types, flows, (write) =>
      predicates.length > 0 ? balanced("and", predicates.map(write.condition)) : true,
    );
  }

  filter(flow: Flow, predicates: readonly Expression[]): Flow {
    return predicates.length === 0 ? flow : piped(flow, "filter", this.predicate(["STREAMELEM"], [flow], predicates));
  }

  extend(flow: Flow, definitions: ReadonlyMap<Column, Expression>): Flow {
    if (definitions.size === 0) return flow;
    const functions = [...definitions].map(([column, value]) => [
      this.names.of(column),
      this.function(["TUPLE"], [flow], (write) => write.value(value)),
    ]);
    const withAliases = (columns: readonly Column[]) => [
      ...columns,
      ...[...definitions].flatMap(([alias, value]) => (columns.includes(value as Column) ? [alias] : [])),
    ];
    for (const [alias, value] of definitions) this.#inherit(alias, value);
    const extended = { ...piped(flow, "extend", functions), columns: [...flow.columns, ...definitions.keys()] };
    return partitionedBy(
      { ...extended, ascending: withAliases(flow.ascending) },
      withAliases(flow.job?.partition ?? []),
    );
  }

  /** The flow with each of the expressions as a column. */
  withColumns(flow: Flow, expressions: readonly Expression[]): [Flow, Column[]] {
    const columns = expressions.map((each) => (each.kind === "column" ? each : newColumn("Key", each.type)));
    const definitions = columns.flatMap((column, i) =>
      column === expressions[i] ? [] : [[column, expressions[i]] as const],
    );
    return [this.extend(flow, new Map(definitions)), columns];
  }

  project(flow: Flow, needed: ReadonlySet<Column>): Flow {
    const wanted = flow.columns.filter((column) => needed.has(column));
    const columns = wanted.length > 0 ? wanted : [flow.columns.find(({ type }) => type === "int") ?? flow.columns[0]];
    return columns.length === flow.columns.length
      ? flow
      : { ...piped(flow, "project", columns.map(this.names.of)), columns };
  }

  /** A stream with exactly the attributes `to`, in order, made from those of `list` that are named in `from`. */
  reshaped(list: NestedList, present: readonly string[], from: readonly string[], to: readonly string[]): NestedList {
    if (from.some((name) => this.names.isHidden(name))) {
      const suffix = this.names.parameter("x");
      const suffixed = (names: readonly string[]) => names.map((name) => `${name}_${suffix}`);
      return this.reshaped(["rename", list, suffix], suffixed(present), suffixed(from), to);
    }
    if (new Set(from).size < from.length) {
      const tuple = this.names.parameter("t");
      return [
        "projectextend",
        list,
        [],
        to.map((name, i) => [name, ["fun", [tuple, "TUPLE"], ["attr", tuple, from[i]]]]),
      ];
    }
    const projected = from.join() === present.join() ? list : ["project", list, from];
    const renamings = to.flatMap((name, i) => (name === from[i] ? [] : [[name, ["fun", from[i]]]]));
    return renamings.length === 0 ? projected : ["renameAttr", projected, renamings];
  }

  /** The flow with the columns `to` in place of its columns `from`. */
  renamed(flow: Flow, from: readonly Column[], to: readonly Column[]): Flow {
    const [present, sources, targets] = [flow.columns, from, to].map((columns) => columns.map(this.names.of));
    const carried = (columns: readonly Column[]) => to.filter((_, i) => columns.includes(from[i]));
    for (const [i, column] of to.entries()) this.#inherit(column, from[i]);
    const result = { ...flow, list: this.reshaped(flow.list, present, sources, targets), columns: to };
    return partitionedBy({ ...result, ascending: carried(flow.ascending) }, carried(flow.job?.partition ?? []));
  }

  relyingOnOrder(flow: Flow, column: Column): Flow {
    const assumption = this.storedOrders.get(column);
    if (assumption) this.assumptions.push(assumption);
    return flow;
  }

  #inherit(alias: Column, value: Expression): void {
    const assumption = value.kind === "column" && this.storedOrders.get(value);
    if (assumption) this.storedOrders.set(alias, assumption);
  }

  /** A name for a value that is computed once, before all that is written after it. */
  bind(stem: string, value: NestedList): string {
    const parameter = this.names.parameter(stem);
    this.#bindings.push([parameter, value]);
    return parameter;
  }

  /** The whole plan: its assumptions are checked first, then the bound values computed, and then the stream. */
  finish(stream: NestedList): NestedList {
    const bound = this.#bindings.reduceRight<NestedList>(
      (body, [name, value]) => ["within", value, ["fun", [name, "ANY"], body]],
      stream,
    );
    const distinct = new Map(this.assumptions.map((assumption) => [JSON.stringify(assumption), assumption]));
    const checked = [...distinct.values()].reduce<NestedList>((list, { object, attribute, property }) => {
      const claim = typeof property === "string" ? new StringAtom(property) : property.index;
      return ["sqlassuming", list, object, new StringAtom(attribute), claim];
    }, bound);
    return ["consume", checked];
  }
}

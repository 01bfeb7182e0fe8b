import { string } from "../../algebras/standard/index.ts";
import { type ParameterPlan, PlanBuilder, resolveCall } from "../../core/host.ts";
import {
  attributeNamesOf,
  type CallPlan,
  type Context,
  declaredBy,
  type FunctionPlan,
  type Plan,
  PlanProperties,
  type Type,
  tupleWithin,
} from "../../core/index.ts";
import type { Assumption } from "../catalog.ts";
import { type Column, type Expression, newColumn } from "../logical/expressions.ts";
import { ExpressionWriter } from "./expressions.ts";
import type { Flow } from "./flow.ts";
import { Names } from "./names.ts";

/** An operator's argument. A column stands for its attribute's name, a string for a bare name, and an array for a list. */
export type Operand = Plan | Flow | Column | string | number | boolean | readonly Operand[];

const tupleOf = ({ type }: Plan): Type => tupleWithin(type) as Type;

/** Builds the typed plan of one query, and knows what holds of its parts. */
export class Writer {
  readonly names: Names;
  readonly plans: PlanBuilder;
  /** An order that a stored attribute gives has the assumption for its basis. */
  readonly properties: PlanProperties<Assumption>;
  readonly #bindings: (readonly [parameter: ParameterPlan, value: Plan])[] = [];

  constructor(
    readonly context: Context,
    readonly assumptions: Assumption[],
  ) {
    this.names = new Names(context);
    this.plans = new PlanBuilder(context);
    this.properties = new PlanProperties(context);
  }

  readonly operand = (operand: Operand): Plan => {
    const { plans } = this;
    if (typeof operand === "string") return plans.identifier(operand);
    if (typeof operand !== "object")
      return { kind: "constant", type: typeof operand === "number" ? "int" : "bool", value: operand };
    if ("plan" in operand) return operand.plan;
    if (!("kind" in operand)) return plans.list(operand.map(this.operand));
    return operand.kind === "column" ? plans.identifier(this.names.of(operand)) : operand;
  };

  /** If the operator needs an order that rests on stored data, the plan will check that. */
  call(operator: string, ...operands: Operand[]): CallPlan {
    const call = this.plans.call(operator, ...operands.map(this.operand));
    const needs = call.operator.needs && declaredBy(call, this.context).needs;
    for (const [input, keys] of needs?.order.entries() ?? []) {
      const basis = keys.length > 0 && this.properties.orderBy(call.args[input], keys)?.basis;
      if (basis) this.assumptions.push(basis);
    }
    return call;
  }

  /** For a name that the query or an index gave, which may mean a plug-in's operator. */
  callNamed(operator: string, ...operands: Operand[]): CallPlan {
    return resolveCall(operator, operands.map(this.operand), this.context);
  }

  /** The flow with another plan, all of whose attributes are named after columns. */
  continued<F extends Flow>(flow: F, plan: Plan): F {
    return { ...flow, plan, columns: attributeNamesOf(plan).map(this.names.column) };
  }

  /** The flow after one more operator. */
  piped<F extends Flow>(flow: F, operator: string, ...operands: Operand[]): F {
    return this.continued(flow, this.call(operator, flow, ...operands));
  }

  /** The columns in each of which the flow ascends; in a job, on each server. */
  ascending({ plan }: Flow): Column[] {
    const orders = this.properties.orders(plan);
    return orders.flatMap(({ keys: [first] }) => (first.descending ? [] : this.names.column(first.attribute)));
  }

  /** A function of one tuple from each flow. */
  function(flows: readonly Flow[], body: (write: ExpressionWriter) => Plan): FunctionPlan {
    const { plans } = this;
    const tuples = flows.map(({ plan }) => plans.parameter("t", tupleOf(plan)));
    const attribute = (column: Column): Plan => {
      const side = flows.findIndex(({ columns }) => columns.includes(column));
      if (side < 0) throw new Error(`the column ${column.name} is not among the inputs`);
      return plans.attribute(tuples[side], this.names.of(column));
    };
    return plans.functionOf(tuples, body(new ExpressionWriter(this.context, attribute)));
  }

  predicate(flows: readonly Flow[], predicates: readonly Expression[]): FunctionPlan {
    return this.function(flows, (write) => write.all(predicates));
  }

  /** The predicate of a join on nothing but keys. */
  always(...inputs: Plan[]): FunctionPlan {
    return this.plans.function(inputs.map(tupleOf), () => this.operand(true));
  }

  filter(flow: Flow, predicates: readonly Expression[]): Flow {
    return predicates.length === 0 ? flow : this.piped(flow, "filter", this.predicate([flow], predicates));
  }

  extend(flow: Flow, definitions: ReadonlyMap<Column, Expression>): Flow {
    if (definitions.size === 0) return flow;
    const functions = [...definitions].map(([column, value]) => [
      column,
      this.function([flow], (write) => write.value(value)),
    ]);
    return this.piped(flow, "extend", functions);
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
    return columns.length === flow.columns.length ? flow : this.piped(flow, "project", columns);
  }

  /** A stream with exactly the attributes `to`, in order, made from those that are named in `from`. */
  reshaped(stream: Plan, from: readonly string[], to: readonly string[]): Plan {
    const { plans } = this;
    if (new Set(from).size < from.length) {
      const copyOf = (name: string) => plans.function([tupleOf(stream)], (tuple) => plans.attribute(tuple, name));
      return this.call(
        "projectextend",
        stream,
        [],
        to.map((name, i) => [name, copyOf(from[i])]),
      );
    }
    const projected = from.join() === attributeNamesOf(stream).join() ? stream : this.call("project", stream, from);
    const renamings = to.flatMap((name, i) =>
      name === from[i] ? [] : [[name, plans.functionOf([], plans.identifier(from[i]))]],
    );
    return renamings.length === 0 ? projected : this.call("renameAttr", projected, renamings);
  }

  /** The flow with the columns `to` in place of its columns `from`. */
  renamed(flow: Flow, from: readonly Column[], to: readonly Column[]): Flow {
    return this.continued(flow, this.reshaped(flow.plan, from.map(this.names.of), to.map(this.names.of)));
  }

  /** Stands for a value that is computed once, before all that is written after it. */
  bind(name: string, value: Plan): ParameterPlan {
    const parameter = this.plans.parameter(name, value.type);
    this.#bindings.push([parameter, value]);
    return parameter;
  }

  /** For the body of a function: what is bound while it is written is computed anew for each call. */
  withOwnBindings(write: () => Plan): Plan {
    const { length } = this.#bindings;
    return this.#underBindings(write(), length);
  }

  #underBindings(stream: Plan, from: number): Plan {
    return this.#bindings
      .splice(from)
      .reduceRight(
        (body, [parameter, value]) => this.call("within", value, this.plans.functionOf([parameter], body)),
        stream,
      );
  }

  /** The whole plan of a value that is used at once, so that its assumptions hold. */
  finishValue(value: Plan): Plan {
    return this.#underBindings(value, 0);
  }

  /** The whole plan: its assumptions are checked first, then the bound values computed, and then the stream. */
  finish(stream: Plan, sink = "consume"): Plan {
    const { plans } = this;
    const bound = this.#underBindings(stream, 0);
    const distinct = new Map(this.assumptions.map((assumption) => [JSON.stringify(assumption), assumption]));
    const checked = [...distinct.values()].reduce((plan, { object, attribute, property }) => {
      const claim = typeof property === "string" ? plans.constant(string, property) : plans.object(property.index);
      return this.call("sqlassuming", plan, plans.object(object), plans.constant(string, attribute), claim);
    }, bound);
    return this.call(sink, checked);
  }
}

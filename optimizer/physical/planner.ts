import { dataServers } from "../../algebras/hadoop/index.ts";
import { plannerSettings } from "../../algebras/sql/index.ts";
import { type Context, type Type, tupleWithin } from "../../core/index.ts";
import type { Estimator } from "../costs/estimates.ts";
import { type Column, copyColumn, integer, newColumn } from "../logical/expressions.ts";
import {
  type Filter,
  type Join,
  outputsOf,
  type Recursion,
  type Reference,
  type Relation,
  type Repeat,
  type Selection,
  type SharedTable,
  sharedTablesOf,
  type Union,
  type Working,
  type WorkingTable,
  workingTablesOf,
} from "../logical/relations.ts";
import { neededBelow } from "../rules/push-projections.ts";
import type { Planning } from "../rules/rule.ts";
import { type Distributed, Exchange, isDistributed } from "./exchange.ts";
import { balanced } from "./expressions.ts";
import { described, type Flow, type Step } from "./flow.ts";
import { planGrouping } from "./groupings.ts";
import { planIndexJoin } from "./index-joins.ts";
import { conditionOf, joinInPlace } from "./joins.ts";
import { planLimit } from "./limits.ts";
import { planNearest } from "./nearest.ts";
import { planParallelJoin } from "./parallel-joins.ts";
import { inBestOrder } from "./predicate-order.ts";
import { planIndexScan, planScan, planValues } from "./scans.ts";
import { planUnnest } from "./unnesting.ts";
import { planWindow } from "./windows.ts";
import { Writer } from "./writer.ts";

/** Chooses the operators for a logical plan, and for each whether it runs on the master or in a job. */
export class Planner {
  readonly context: Context;
  readonly estimator: Estimator;
  readonly writer: Writer;
  readonly exchange: Exchange;
  readonly broadcastBytes: number;
  readonly #tables = new Map<SharedTable | WorkingTable, () => Flow>();

  constructor({ context, estimator, assumptions }: Planning) {
    this.context = context;
    this.estimator = estimator;
    this.writer = new Writer(context, assumptions);
    this.exchange = new Exchange(this.writer, dataServers(context));
    this.broadcastBytes = context.use(plannerSettings).broadcastBytes;
  }

  /** The flow has at least these columns. The steps are those of the shared tables. */
  plan(relation: Relation, columns: readonly Column[]): { flow: Flow; steps: Step[] } {
    const steps = this.#share(relation);
    return { flow: this.#flow(relation, new Set(columns)), steps };
  }

  /** Computes the shared tables that can be computed here. One that reads a recursion's last round waits for that. */
  #share(relation: Relation): Step[] {
    const isDue = (table: SharedTable) =>
      !this.#tables.has(table) && workingTablesOf(table.relation).every((each) => this.#tables.has(each));
    return sharedTablesOf(relation).flatMap((table) => {
      if (!isDue(table)) return [];
      const flow = this.#only(table.relation, outputsOf(table.relation));
      this.#tables.set(table, this.exchange.stored(flow, "shared"));
      return described(flow, `compute ${table.name} once`).step;
    });
  }

  #only(relation: Relation, needed: ReadonlySet<Column>): Flow {
    return this.writer.project(this.#flow(relation, needed), needed);
  }

  /** It has at least the needed columns. Others cost nothing until rows are stored or sent. */
  #flow(relation: Relation, needed: ReadonlySet<Column>): Flow {
    const below = neededBelow(relation, needed);
    switch (relation.kind) {
      case "scan":
        return planScan(relation, this);
      case "values":
        return planValues(relation, this);
      case "recursion":
        return this.#recursion(relation);
      case "reference":
      case "working":
        return this.#reference(relation);
      case "filter":
        return this.#filter(relation, below);
      case "extend":
        return this.writer.extend(this.#flow(relation.input, below), relation.definitions);
      case "join":
        return this.#join(relation, below);
      case "grouping":
        return planGrouping(relation, this.#flow(relation.input, below), this);
      case "union":
        return this.#union(relation);
      case "window":
        return planWindow(relation, this.#flow(relation.input, below), below, this);
      case "limit":
        return (
          planNearest(relation, below, (input, columns) => this.#flow(input, columns), this) ??
          planLimit(relation, this.#flow(relation.input, below), below, this)
        );
      case "unnest":
        return planUnnest(relation, () => this.#flow(relation.input, below), this);
      case "repeat":
        return this.#repeat(relation, this.#flow(relation.input, below));
    }
  }

  /** With at least one column, which may be of no interest. */
  #renamed(flow: Flow, from: readonly Column[], to: readonly Column[]): Flow {
    return to.length > 0
      ? this.writer.renamed(flow, from, to)
      : this.writer.renamed(flow, [flow.columns[0]], [copyColumn(flow.columns[0])]);
  }

  #reference({ table, columns }: Reference | Working): Flow {
    const stored = (this.#tables.get(table) as () => Flow)();
    return described(
      this.#renamed(stored, [...columns.values()], [...columns.keys()]),
      `read ${table.name}`,
      stored.step.rows,
      [],
    );
  }

  #filter(relation: Filter, needed: ReadonlySet<Column>): Flow {
    const { input, predicates } = relation;
    const source =
      (input.kind === "scan" ? planIndexScan(input, predicates, this) : undefined) ?? this.#flow(input, needed);
    const filtered = this.writer.filter(source, inBestOrder(predicates, this.estimator.lookup(input)));
    return described(filtered, "filter", this.estimator.rows(relation));
  }

  #join(relation: Join, needed: ReadonlySet<Column>): Flow {
    const [left, right] = [relation.left, relation.right].map((input) => this.#flow(input, needed));
    const condition = conditionOf(relation);
    const [first, second] = [left, right].map((flow) => this.writer.project(flow, needed));
    if (left.job || right.job) return planParallelJoin(relation, { left: first, right: second, condition }, this);
    const byIndex = [
      planIndexJoin(relation, left, relation.right, this),
      planIndexJoin(relation, right, relation.left, this),
    ]
      .filter((option) => option !== undefined)
      .sort((a, b) => a.cost - b.cost);
    return byIndex[0]?.write() ?? joinInPlace(relation, { left: first, right: second, condition }, this);
  }

  #union(relation: Union): Flow {
    const { writer, exchange } = this;
    const isBare = relation.columns.length === 0;
    const columns = isBare ? [newColumn("Unit", "int")] : relation.columns;
    const flows = relation.branches.map((branch): Flow => {
      const [flow, from] = writer.withColumns(
        this.#flow(branch.relation, new Set(branch.columns)),
        isBare ? [integer(0)] : branch.columns,
      );
      return writer.renamed(flow, from, columns);
    });
    const concat = (a: Distributed, b: Distributed): Distributed => {
      const [first, second] = exchange.together(a, b, "neither");
      return writer.piped(first, "concat", second);
    };
    const rows = this.estimator.rows(relation);
    if (flows.every((flow): flow is Distributed => isDistributed(flow) && flow.job.aligned))
      return described(flows.reduce(concat), "union", rows, flows);
    const parts = flows.map((flow) => exchange.gathered(flow));
    const plan = balanced("concat", parts.map(writer.operand), writer.plans);
    return described({ ...parts[0], plan }, "union", rows, parts);
  }

  /** The rounds are collected on the master, though each may run as jobs. */
  #recursion(relation: Recursion): Flow {
    const { writer, exchange, estimator } = this;
    const { table, columns, branches, isDistinct } = relation;
    const rowsOf = (branch: Selection) =>
      exchange.gathered(writer.renamed(this.#flow(branch.relation, new Set(branch.columns)), branch.columns, columns));
    const first = rowsOf(branches[0]);
    const last = writer.plans.parameter("last", ["rel", tupleWithin(first.plan.type) as Type]);
    this.#tables.set(table, () => ({ ...first, plan: writer.call("feed", last) }));
    const inputs = [first.step];
    const body = writer.withOwnBindings(() => {
      inputs.push(...this.#share(branches[1].relation));
      const { plan, step } = rowsOf(branches[1]);
      inputs.push(step);
      return plan;
    });
    const plan = writer.call(isDistinct ? "recursedistinct" : "recurse", first, writer.plans.functionOf([last], body));
    return { plan, columns, step: { label: `recursion ${table.name}`, rows: estimator.rows(relation), inputs } };
  }

  #repeat({ times }: Repeat, input: Flow): Flow {
    const { writer } = this;
    const copies = writer.function([input], (write) => writer.call("intstream", 1, write.value(times)));
    return described(writer.piped(input, "extendstream", [[newColumn("Copy", "int"), copies]]), "repeat");
  }
}

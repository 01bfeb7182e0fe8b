// From bound queries to one typed plan.

import type { Heading } from "../core/host.ts";
import type { Context, Plan } from "../core/index.ts";
import { declaredOf } from "./binding/declared.ts";
import { headingOf } from "./binding/headings.ts";
import { type Bound, Budget, type Scope } from "./binding/scope.ts";
import { Catalog, Source } from "./catalog.ts";
import { Estimator } from "./costs/estimates.ts";
import { type Column, copyColumn, storedType } from "./logical/expressions.ts";
import { described, type Flow, type Step } from "./physical/flow.ts";
import { Names } from "./physical/names.ts";
import { Planner } from "./physical/planner.ts";
import { optimize } from "./rules/index.ts";
import type { Planning } from "./rules/rule.ts";
import type { QueryText } from "./syntax.ts";

export interface PlannedSql {
  readonly plan: Plan;
  /** Those of what is computed first, and then the result's. */
  readonly steps: readonly Step[];
  readonly rules: ReadonlySet<string>;
  /** For a change, its name. The plan then gives the number of changed rows, or what `returning` asks for. */
  readonly command?: string | undefined;
  readonly headings?: readonly Heading[];
}

export const scopeFor = (text: QueryText, context: Context): Scope => ({
  text,
  context,
  catalog: new Catalog(context),
  levels: [],
  withTables: new Map(),
  budget: new Budget(text.text.length),
});

export const columnsOfFields = ({ fields }: Pick<Bound, "fields">): Column[] => fields.map(({ column }) => column);

/** A query has one stage. A change may have several, each of which is optimized by itself. */
export class Stages {
  readonly planner: Planner;
  readonly #planning: Planning;
  readonly #steps: Step[] = [];
  #headings: Heading[] = [];

  constructor(context: Context) {
    this.#planning = { context, estimator: new Estimator(), applied: new Set(), assumptions: [] };
    this.planner = new Planner(this.#planning);
  }

  /** It has at least the fields' columns. */
  flow(bound: Bound): Flow {
    const columns = columnsOfFields(bound);
    const { flow, steps } = this.planner.plan(optimize({ relation: bound.relation, columns }, this.#planning), columns);
    this.#steps.push(...steps);
    return flow;
  }

  /** Computes the flow before all later stages, which may read its fields any number of times, where they are. */
  keep(flow: Flow, { fields }: Pick<Bound, "fields">, name: string): () => Bound {
    const { writer, exchange, context } = this.planner;
    const columns = [...new Set(columnsOfFields({ fields }))];
    const stored = exchange.stored(writer.project(flow, new Set(columns)), "kept");
    this.note(described(flow, `compute ${name} once`));
    const attributes = columns.map((column) => [writer.names.of(column), storedType(column.type)]);
    const schema = context.registry.schemaOf(["tuple", attributes]);
    const source = Source.ofFlow(name, schema, flow.step.rows, (wanted) =>
      writer.renamed(
        stored(),
        wanted.map(({ name }) => writer.names.column(name)),
        wanted,
      ),
    );
    return () => {
      const copies = columns.map((column) => ({ ...copyColumn(column), name: writer.names.of(column) }));
      return {
        relation: { kind: "scan", source, columns: copies },
        fields: fields.map((field) => ({ ...field, column: copies[columns.indexOf(field.column)] })),
      };
    };
  }

  /** For `explain`. */
  note({ step }: Flow): void {
    this.#steps.push(step);
  }

  /** A stream on the master, with an attribute for each field that is named after it. */
  stream(bound: Bound): Plan {
    const { writer, exchange, context } = this.planner;
    const [all, columns] = [this.flow(bound), columnsOfFields(bound)];
    const result = all.job ? exchange.gathered(writer.project(all, new Set(columns))) : all;
    this.note(result);
    this.#headings = bound.fields.map((field) => ({
      name: headingOf(field),
      declared: declaredOf(field.column)?.name,
    }));
    const headings = new Names(context);
    const to = bound.fields.map(({ name }) => headings.attribute(name));
    return writer.reshaped(result.plan, columns.map(writer.names.of), to);
  }

  /** `last` makes the result of the stream's relation, or of what another `sink` gives. */
  finish(stream: Plan, last = (relation: Plan): Plan => relation, sink?: "count"): PlannedSql {
    const plan = last(this.planner.writer.finish(stream, sink));
    return { plan, steps: this.#steps, rules: this.#planning.applied, headings: this.#headings };
  }
}

export function planBound(bound: Bound, { context }: Scope): PlannedSql {
  const stages = new Stages(context);
  return stages.finish(stages.stream(bound));
}

// What each row of a table must satisfy by itself: not null, the length of a string, and checks.

import { childrenOf, PlanBuilder, sessionEditor } from "../../core/host.ts";
import {
  type Batch,
  type Context,
  type DataType,
  dataToText,
  type FunctionPlan,
  type Plan,
  type Schema,
  Table,
  UserError,
  undefinedRows,
} from "../../core/index.ts";
import { asCondition } from "../binding/coercion.ts";
import { declare } from "../binding/declared.ts";
import { anyOf, type Column, type Expression, integer, isNull, newColumn, not, test } from "../logical/expressions.ts";
import { ExpressionWriter } from "../physical/expressions.ts";
import { Draft, drafts } from "../plan-draft.ts";
import { scopeFor } from "../planning.ts";
import { QueryText } from "../syntax.ts";
import { lengthOf } from "./assigning.ts";
import { declaredFor, mostCharacters, sqlNameOf, type TableDefinition } from "./definition.ts";
import { whileUnchanged } from "./naming.ts";
import { storedExpression } from "./stored-sql.ts";

const SHOWN_CHARACTERS = 64;

export function shown(types: readonly DataType[], values: readonly unknown[]): string {
  const texts = values.map((value, i) => (value === undefined ? "null" : dataToText(types[i], value)));
  return `(${texts.map((text) => (text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}...` : text)).join(", ")})`;
}

const appliesFunction = (plan: Plan): boolean => plan.kind === "apply" || childrenOf(plan).some(appliesFunction);

interface Rule {
  readonly message: string;
  readonly code: string;
  readonly isBroken: FunctionPlan;
}

export class RowRules {
  /** True for a tuple that breaks any of them. Undefined if there are none. */
  readonly isBroken: FunctionPlan | undefined;
  readonly #computed: Rule[] = [];
  readonly #plans: PlanBuilder;

  constructor(
    private readonly object: string,
    private readonly definition: TableDefinition,
    private readonly schema: Schema,
    private readonly context: Context,
  ) {
    const [scope, table] = [scopeFor(new QueryText(""), context), sqlNameOf(object, context)];
    const plans = new PlanBuilder(context);
    this.#plans = plans;
    const columns = schema.attributes.map(({ name, dataType }, i) =>
      declare(newColumn(name, dataType.name), declaredFor(definition.columns[i].type)),
    );
    const predicate = (condition: Expression) =>
      plans.function([schema.type], (tuple) =>
        new ExpressionWriter(context, ({ name }: Column) => plans.attribute(tuple, name)).all([condition]),
      );
    const all = columns.filter((_, i) => definition.columns[i].notNull).map((column): Expression => isNull(column));
    const add = (message: string, code: string, broken: Expression) => {
      all.push(broken);
      this.#computed.push({ message, code, isBroken: predicate(broken) });
    };
    for (const [i, { name, type }] of definition.columns.entries()) {
      const most = mostCharacters(type);
      if (most === undefined) continue;
      const isLonger = test(">", lengthOf(columns[i], scope), integer(most));
      add(`a value is too long for the column ${name} of ${table}, which holds ${most} characters`, "22001", isLonger);
    }
    for (const { name, sql, table: written, columns: used } of definition.checks) {
      const fields = used.map((each) => ({
        table: written,
        name: each.name,
        column: columns[schema.names.indexOf(each.attribute)],
      }));
      const holds = asCondition(storedExpression(sql, `the check ${name}`, scope, fields), "check", context);
      add(`a row of ${table} violates the check constraint ${name}`, "23514", not(holds));
    }
    this.isBroken = all.length > 0 ? predicate(anyOf(all)) : undefined;
  }

  /** Throws for the first rule that one of the tuples breaks. */
  verify(tuples: Batch): void {
    for (const [i, { name, notNull }] of this.definition.columns.entries()) {
      const row = notNull ? undefinedRows(tuples.vectors[i], tuples.length)[0] : undefined;
      if (row === undefined) continue;
      const message = `the column ${name} of ${sqlNameOf(this.object, this.context)} is declared not null`;
      this.#fail(message, "23502", tuples, row);
    }
    const plans = this.#plans;
    for (const { message, code, isBroken } of this.#computed) {
      const rows: Plan = {
        kind: "constant",
        type: ["rel", this.schema.type],
        value: Table.inMemory(this.schema, [tuples]),
      };
      const plan = plans.call("consume", plans.call("filter", plans.call("feed", rows), isBroken));
      const [broken] = (this.context.use(sessionEditor).evaluate(plan).value as Table).scan();
      if (broken) this.#fail(message, code, broken, 0);
    }
  }

  #fail(message: string, code: string, tuples: Batch, row: number): never {
    const types = this.schema.attributes.map(({ dataType }) => dataType);
    throw new UserError(message, { code, hint: `the row is ${shown(types, tuples.values(row))}` });
  }
}

const known = whileUnchanged<{ rules: RowRules; context: Context }>("the rules of tables");

/** Those that read the clock or a stored function are made for each command. */
export function rowRulesOf(object: string, definition: TableDefinition, schema: Schema, now: Context): RowRules {
  const kept = known(now).get(object);
  // What a binding has kept must see this command, and not the one that has ended.
  const context = Object.assign(kept?.context ?? {}, now);
  if (kept) return kept.rules;
  const draft = new Draft(false);
  now.use(drafts).current = draft;
  const rules = new RowRules(object, definition, schema, context);
  if (draft.isKept && !(rules.isBroken && appliesFunction(rules.isBroken))) known(now).set(object, { rules, context });
  return rules;
}

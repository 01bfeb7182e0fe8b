import type { AlterTableCmd, AlterTableStmt, ColumnDef, RangeVar, TruncateStmt } from "libpg-query";
import { changedBySql } from "../../algebras/sql/index.ts";
import type { Outcome } from "../../core/host.ts";
import { type Table, UserError } from "../../core/index.ts";
import { type Scope, sameName } from "../binding/scope.ts";
import { type Expression, newColumn } from "../logical/expressions.ts";
import { extend } from "../logical/relations.ts";
import { columnsOfFields } from "../planning.ts";
import { assigned, defaultOf } from "../tables/assigning.ts";
import { writtenName } from "../tables/naming.ts";
import { scanOf } from "../tables/scanning.ts";
import { rowBinder } from "../tables/stored-sql.ts";
import { findSlot, findTarget, slotOf, type Target, targetOf } from "../tables/target.ts";
import { kindIn } from "./drop.ts";
import { columnType, TableDraft } from "./table-draft.ts";
import { keepingViews } from "./views.ts";

/** Undefined, after a warning, if there is none and it `mayBeMissing`. */
export function alteredTarget(table: RangeVar, mayBeMissing: boolean | undefined, scope: Scope): Target | undefined {
  const target = mayBeMissing ? findTarget(table, scope) : targetOf(table, scope);
  if (!target) scope.context.console.warn(`there is no table ${writtenName(table, scope)}, so nothing is altered`);
  return target;
}

/** The actions of one statement, which write the rows anew at most once. */
class Alteration {
  readonly #draft: TableDraft;
  readonly #old;
  /** For each slot of the draft, from the old columns. */
  readonly #values: Expression[];
  #changesRows = false;

  constructor(
    target: Target,
    private readonly scope: Scope,
  ) {
    this.#draft = TableDraft.of(target, scope);
    const { relation, fields } = scanOf(target.source, scope);
    this.#old = { relation, fields: fields.map((field) => ({ ...field, table: target.name })) };
    this.#values = columnsOfFields(this.#old);
  }

  apply({ subtype = "AT_AddColumn", name = "", def, missing_ok }: AlterTableCmd): void {
    const [draft, { scope }] = [this.#draft, this];
    const column = def && "ColumnDef" in def ? def.ColumnDef : {};
    const position = () => slotOf(draft, name, scope);
    const skip = (why: string) => scope.context.console.warn(`${why}, so that is left out`);
    if (subtype === "AT_AddColumn") {
      const exists = missing_ok && findSlot(draft.slots, column.colname ?? "", scope) >= 0;
      if (exists) skip(`the column ${column.colname} exists already`);
      else this.#addColumn(column);
    } else if (subtype === "AT_DropColumn") {
      if (missing_ok && findSlot(draft.slots, name, scope) < 0) skip(`there is no column ${name}`);
      else this.#dropColumn(position());
    } else if (subtype === "AT_DropConstraint") {
      if (missing_ok && !draft.hasConstraint(name)) skip(`there is no constraint ${name}`);
      else this.#dropConstraint(name);
    } else if (subtype === "AT_AddConstraint" && def && "Constraint" in def) draft.addConstraint(def.Constraint);
    else if (subtype === "AT_ColumnDefault") draft.setDefault(position(), def);
    else if (subtype === "AT_SetNotNull") draft.change(position(), { notNull: true });
    else if (subtype === "AT_DropNotNull") this.#dropNotNull(position());
    else if (subtype === "AT_AlterColumnType") this.#changeType(position(), column);
    else
      scope.text.refuse(
        undefined,
        `alter table ... ${subtype
          .slice(3)
          .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
          .toLowerCase()}`,
      );
  }

  finish(): void {
    const draft = this.#draft;
    if (draft.slots.length === 0) this.scope.text.refuse(undefined, "a table without columns");
    if (this.#changesRows) this.#storeRows();
    else draft.define();
  }

  #storeRows(): void {
    const draft = this.#draft;
    const fields = draft.slots.map(({ attribute, dataType }) => ({
      name: attribute,
      column: newColumn(attribute, dataType),
    }));
    draft.store({
      relation: extend(
        this.#old.relation,
        fields.map(({ column }, i) => [column, this.#values[i]]),
      ),
      fields,
    });
  }

  #addColumn(column: ColumnDef): void {
    const draft = this.#draft;
    draft.addColumn(column);
    draft.addConstraintsOf(column);
    this.#values.push(defaultOf(draft.slots[draft.slots.length - 1], this.scope));
    this.#changesRows = true;
  }

  /** With the indexes and constraints that use it. */
  #dropColumn(position: number): void {
    const draft = this.#draft;
    const [{ name, attribute }] = draft.slots.splice(position, 1);
    if (attribute === draft.spread)
      throw new UserError(`${draft.name} is spread by ${name}, so that column must stay`, { code: "42P16" });
    const lacksIt = (parts: readonly { attribute: string }[]) => parts.every((part) => part.attribute !== attribute);
    draft.indexes = draft.indexes.filter(({ keys }) => lacksIt(keys));
    draft.checks = draft.checks.filter(({ columns }) => lacksIt(columns));
    this.#values.splice(position, 1);
    this.#changesRows = true;
  }

  #dropConstraint(name: string): void {
    const draft = this.#draft;
    if (!draft.hasConstraint(name)) throw new UserError(`${draft.name} has no constraint ${name}`, { code: "42704" });
    draft.indexes = draft.indexes.filter((index) => !(index.constraint && sameName(index.name, name)));
    draft.checks = draft.checks.filter((check) => !sameName(check.name, name));
  }

  #dropNotNull(position: number): void {
    const { slots, indexes } = this.#draft;
    const { name, attribute } = slots[position];
    if (
      indexes.some(
        ({ constraint, keys }) => constraint === "primary key" && keys.some((key) => key.attribute === attribute),
      )
    )
      throw new UserError(`the column ${name} is in the primary key`, { code: "42P16" });
    this.#draft.change(position, { notNull: undefined });
  }

  #changeType(position: number, { typeName = {}, raw_default: using, collClause, location }: ColumnDef): void {
    const [draft, { scope }] = [this.#draft, this];
    if (collClause) scope.text.refuse(collClause.location, "collate");
    draft.change(position, columnType(typeName, scope));
    const value = using ? rowBinder(scope, this.#old.fields, "using").bind(using) : this.#values[position];
    scope.text.at(location, () => {
      this.#values[position] = assigned(value, draft.slots[position], scope);
      defaultOf(draft.slots[position], scope);
    });
    this.#changesRows = true;
  }
}

export function alterTable({ relation = {}, cmds = [], objtype, missing_ok }: AlterTableStmt, scope: Scope): Outcome {
  if (objtype !== "OBJECT_TABLE")
    scope.text.refuse(relation.location, `alter ${kindIn(objtype)}, apart from rename to,`);
  const target = alteredTarget(relation, missing_ok, scope);
  const actions = cmds.map((node): AlterTableCmd => ("AlterTableCmd" in node ? node.AlterTableCmd : {}));
  if (target) {
    const alteration = new Alteration(target, scope);
    for (const action of actions) alteration.apply(action);
    keepingViews(
      actions.some(({ behavior }) => behavior === "DROP_CASCADE"),
      scope.context,
      () => alteration.finish(),
    );
  }
  return { command: "ALTER TABLE" };
}

export function truncate({ relations = [] }: TruncateStmt, scope: Scope): Outcome {
  const { context } = scope;
  for (const node of relations) {
    const table = "RangeVar" in node ? node.RangeVar : {};
    const object = scope.catalog.objectNamed(writtenName(table, scope));
    if (object !== undefined && !context.objects.hasValue(object)) TableDraft.withoutValue(object, scope).storeNoRows();
    const target = targetOf(table, scope);
    if (target.source.spread) TableDraft.of(target, scope).storeNoRows();
    else {
      (context.objects.valueOf(target.object) as Table).clear();
      context.use(changedBySql).add(target.object);
    }
  }
  return { command: "TRUNCATE TABLE" };
}

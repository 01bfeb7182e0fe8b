// A table's definition while a statement makes or alters it.

import type { ColumnDef, Constraint, Node, TypeName } from "libpg-query";
import { sessionEditor } from "../../core/host.ts";
import { isStream, type Type, UserError, unwrap } from "../../core/index.ts";
import { bindCast } from "../binding/casts.ts";
import { asCondition } from "../binding/coercion.ts";
import { type Bound, type Field, type Scope, sameName } from "../binding/scope.ts";
import { spreadTable } from "../changes/spreading.ts";
import { columnsOf, nullOf, UNTYPED } from "../logical/expressions.ts";
import { Names } from "../physical/names.ts";
import { Stages } from "../planning.ts";
import { locationOf, namesIn, unqualified } from "../syntax.ts";
import { assigned, columnForSlot, type Slot } from "../tables/assigning.ts";
import {
  type CheckDefinition,
  caseOfName,
  definitionOf,
  FORMAT_VERSION,
  type IndexDefinition,
  type Label,
  type TableDefinition,
} from "../tables/definition.ts";
import { descriptionOf } from "../tables/description.ts";
import { isTaken, labelFor, nameTaken } from "../tables/naming.ts";
import { expressionText, rowBinder } from "../tables/stored-sql.ts";
import { slotOf, type Target } from "../tables/target.ts";

const REFUSED: Record<string, string> = {
  CONSTR_FOREIGN: "a foreign key",
  CONSTR_IDENTITY: "an identity column",
  CONSTR_GENERATED: "a generated column",
  CONSTR_EXCLUSION: "an exclusion constraint",
  CONSTR_ATTR_DEFERRABLE: "a deferrable constraint",
  CONSTR_ATTR_DEFERRED: "a deferrable constraint",
  CONSTR_ATTR_NOT_ENFORCED: "a constraint that is not enforced",
};

function refusalOf(constraint: Constraint): string | undefined {
  if (constraint.deferrable) return "a deferrable constraint";
  if (constraint.nulls_not_distinct) return "nulls not distinct";
  if (constraint.including) return "include";
  if (constraint.indexname) return "using index";
  if (constraint.without_overlaps) return "without overlaps";
  if (constraint.options || constraint.indexspace) return "an option of an index";
  return (
    REFUSED[constraint.contype ?? ""] ?? (constraint.skip_validation ? "a constraint that is not valid" : undefined)
  );
}

/** A type with types in brackets, such as `vector(int)`, is the executable language's. */
export function columnType(typeName: TypeName, { text, context }: Scope): Pick<Slot, "type" | "dataType"> {
  return text.at(typeName.location, () => {
    const { name } = unqualified(typeName.names);
    const { typmods = [] } = typeName;
    if (/^(small|big)?serial[248]?$/.test(name))
      text.refuse(typeName.location, `the type ${name}`, "give the numbers yourself, as with row_number()");
    const inner = typmods.flatMap((node) => ("ColumnRef" in node ? namesIn(node.ColumnRef.fields) : []));
    const nested = inner.length > 0 && !typeName.arrayBounds && context.registry.dataType([name, ...inner]);
    if (nested) return { type: undefined, dataType: nested.name };
    const dataType = bindCast(nullOf(UNTYPED), typeName, context).type;
    const modifiers = typmods.flatMap((node) => ("A_Const" in node ? (node.A_Const.ival?.ival ?? 0) : []));
    return { type: { name, modifiers: inner.length > 0 ? [] : modifiers }, dataType };
  });
}

export class TableDraft {
  slots: Slot[] = [];
  checks: CheckDefinition[] = [];
  indexes: IndexDefinition[] = [];
  spread: string | undefined;

  constructor(
    readonly label: Label,
    private readonly scope: Scope,
  ) {}

  static of({ name, object, slots, definition, key }: Target, scope: Scope): TableDraft {
    const parts = { slots: [...slots], checks: [...definition.checks], indexes: [...definition.indexes], spread: key };
    return Object.assign(new TableDraft({ name, object }, scope), parts);
  }

  /** As `create` makes a relation, or as a dump brings back a table on the servers. */
  static withoutValue(object: string, scope: Scope): TableDraft {
    const { name, kind, columns, checks, indexes } = descriptionOf(object, scope.context);
    const { spread } = (definitionOf(object, scope.context) ?? {}) as Partial<TableDefinition>;
    if (kind !== "table" && !spread) throw new UserError(`${name} has no value yet, and no key to spread its rows by`);
    return Object.assign(new TableDraft({ name, object }, scope), { slots: [...columns], checks, indexes, spread });
  }

  get name(): string {
    return this.label.name;
  }

  get definition(): TableDefinition {
    const { label, checks, indexes, spread } = this;
    const columns = this.slots.map(({ dataType, ...column }) => column);
    return { version: FORMAT_VERSION, kind: "table", label, columns, checks, indexes, spread };
  }

  /** New columns for the slots, as an expression sees them. */
  fields(): Field[] {
    return this.slots.map((slot) => ({ table: this.name, name: slot.name, column: columnForSlot(slot) }));
  }

  change(position: number, parts: Partial<Slot>): void {
    this.slots[position] = { ...this.slots[position], ...parts };
  }

  /** The name, and an attribute for it, unless a column other than the one at `own` has that name. */
  naming(name: string, location: number | undefined, own = -1): Pick<Slot, "name" | "attribute"> {
    const others = this.slots.filter((_, i) => i !== own);
    if (others.some((slot) => sameName(slot.name, name)))
      this.scope.text.fail(location, `the column ${name} would occur twice in ${this.name}`, undefined, "42701");
    const names = new Names(this.scope.context);
    for (const { attribute } of others) names.attribute(attribute);
    return { name, attribute: names.attribute(name) };
  }

  /** Without its constraints, which may name later columns. */
  addColumn({ colname = "", typeName = {}, collClause, location }: ColumnDef): void {
    const { text } = this.scope;
    if (collClause) text.refuse(collClause.location, "collate");
    this.slots.push({
      ...this.naming(text.spelling(colname, location), location),
      ...caseOfName(colname),
      ...columnType(typeName, this.scope),
    });
  }

  addConstraintsOf({ colname = "", constraints = [], location }: ColumnDef): void {
    const position = slotOf(this, colname, this.scope, location);
    for (const [i, node] of constraints.entries())
      if ("Constraint" in node) this.addConstraint(node.Constraint, position, locationOf(constraints[i + 1]));
  }

  /** `position` is that of the column after which it stands. Its text ends before `limit`. */
  addConstraint(constraint: Constraint, position?: number, limit?: number): void {
    const { text } = this.scope;
    const { contype, conname, raw_expr, keys, location } = constraint;
    const refusal = refusalOf(constraint);
    if (refusal) text.refuse(location, refusal);
    const name = conname && text.spelling(conname, location);
    if (name && this.hasConstraint(name))
      text.fail(location, `the constraint ${name} exists already`, undefined, "42710");
    const positions =
      position === undefined ? namesIn(keys).map((key) => slotOf(this, key, this.scope, location)) : [position];
    if (contype === "CONSTR_DEFAULT") this.setDefault(positions[0], raw_expr, limit);
    else if (contype === "CONSTR_CHECK") this.#addCheck(name, raw_expr as Node, limit);
    else if (contype === "CONSTR_NOTNULL") this.change(positions[0], { notNull: true });
    else if (contype === "CONSTR_PRIMARY" || contype === "CONSTR_UNIQUE")
      text.at(location, () => this.#addKey(name, positions, contype === "CONSTR_PRIMARY"));
  }

  hasConstraint(name: string): boolean {
    return [...this.checks, ...this.indexes.filter(({ constraint }) => constraint)].some((each) =>
      sameName(each.name, name),
    );
  }

  setDefault(position: number, node: Node | undefined, limit?: number): void {
    const { scope } = this;
    const value = node && rowBinder(scope, [], "a default").bind(node);
    if (value) scope.text.at(locationOf(node), () => assigned(value, this.slots[position], scope));
    this.change(position, { default: node && expressionText(scope.text, "default", node, limit) });
  }

  /** Without a name, it gets one as in PostgreSQL. */
  addIndex(given: string | undefined, suffix: string, index: Omit<IndexDefinition, keyof Label>): void {
    const { context } = this.scope;
    const { object } = this.label;
    const stored = (context.use(sessionEditor).entry(object)?.definition as TableDefinition | undefined)?.indexes ?? [];
    const among = (labels: readonly Label[], name: string) => labels.some((each) => sameName(each.name, name));
    const isUsed = (name: string) =>
      among([this.label, ...this.indexes], name) || (isTaken(name, context) && !among(stored, name));
    if (given && isUsed(given)) throw nameTaken(given);
    const attributes = index.keys.map(({ attribute }) => attribute);
    if (new Set(attributes).size < attributes.length)
      throw new UserError("a column occurs twice in the key", { code: "42701" });
    const name = given ?? this.#freeName(suffix === "pkey" ? [] : attributes, suffix, isUsed);
    this.indexes.push({ ...labelFor(name, context, [this.label, ...this.indexes]), ...index });
  }

  /** Keeps the table's rows. */
  define(): void {
    this.scope.context.use(sessionEditor).write().define(this.label.object, this.definition);
  }

  /** Makes these the table's rows. They have a field for each slot. */
  store(rows: Bound): void {
    const { context } = this.scope;
    const [editor, stages] = [context.use(sessionEditor), new Stages(context)];
    const { object } = this.label;
    const tuple = context.registry.schemaOf([
      "tuple",
      this.slots.map(({ attribute, dataType }) => [attribute, dataType]),
    ]).type;
    const wasFiles = isStream(unwrap(editor.entry(object)?.type, "flist") ?? "");
    const type: Type = this.spread ? ["flist", [wasFiles ? "stream" : "rel", tuple]] : ["rel", tuple];
    const fields = rows.fields.map((field, i) => ({ ...field, name: this.slots[i].attribute }));
    const plan = this.spread
      ? stages.planner.writer.finishValue(spreadTable([rows], type, this.spread, stages))
      : stages.finish(stages.stream({ ...rows, fields })).plan;
    const made = editor.evaluate(plan);
    editor.write().put(object, { type: made.type, hasValue: true, definition: this.definition }, made.value);
  }

  storeNoRows(): void {
    const fields = this.fields();
    this.store({ relation: { kind: "values", columns: fields.map(({ column }) => column), rows: [] }, fields });
  }

  #addKey(name: string | undefined, positions: readonly number[], isPrimary: boolean): void {
    if (isPrimary && this.indexes.some(({ constraint }) => constraint === "primary key"))
      throw new UserError(`${this.name} cannot have two primary keys`, { code: "42P16" });
    const keys = positions.map((i) => ({ attribute: this.slots[i].attribute, descending: false }));
    const constraint = isPrimary ? "primary key" : "unique";
    this.addIndex(name, isPrimary ? "pkey" : "key", { method: "btree", keys, unique: true, constraint });
    if (isPrimary) for (const i of positions) this.change(i, { notNull: true });
  }

  #addCheck(name: string | undefined, node: Node, limit: number | undefined): void {
    const { scope } = this;
    const fields = this.fields();
    const used = columnsOf(asCondition(rowBinder(scope, fields, "a check").condition(node), "a check", scope.context));
    const columns = this.slots.flatMap(({ name, attribute }, i) =>
      used.includes(fields[i].column) ? { name, attribute } : [],
    );
    const attributes = columns.length === 1 ? [columns[0].attribute] : [];
    this.checks.push({
      name: name ?? this.#freeName(attributes, "check", (each) => this.hasConstraint(each)),
      sql: expressionText(scope.text, "check", node, limit),
      table: this.name,
      columns,
    });
  }

  #freeName(attributes: readonly string[], suffix: string, isUsed: (name: string) => boolean): string {
    const columns = attributes.map((attribute) => this.slots.find((slot) => slot.attribute === attribute)?.name);
    const stem = [this.name, ...columns, suffix].join("_");
    let name = stem;
    for (let number = 1; isUsed(name); number++) name = stem + number;
    return name;
  }
}

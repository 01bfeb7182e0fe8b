import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { Part } from "../language/command-forms.ts";
import { isOriginalName } from "../language/names.ts";
import { isList, type NestedList, writeList } from "../language/nested-list.ts";
import type { ObjectEntry } from "../storage/database-view.ts";
import { suggestion } from "../suggest.ts";
import { checkType } from "../types/checker.ts";
import type { Plan } from "../types/plan.ts";
import { planToList } from "../types/plan-list.ts";
import { constructorName, describeType, isFunction, sameType, type Type } from "../types/type.ts";
import type { Evaluator, Planned } from "./evaluator.ts";
import type { CatalogEntry } from "./inquiries.ts";
import type { Workspace } from "./workspace.ts";

/** Gives a failure of `action` the place of `part`, unless it has a closer one. */
export function at<T>({ span }: Part, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof UserError) error.span ??= span;
    throw error;
  }
}

export function storableType(type: Type, { registry }: Context): Type {
  const lasting = registry.dataType(type) ?? registry.typeConstructor(constructorName(type))?.persistence;
  if (lasting || isFunction(type) || registry.hasKind(type, "TUPLE")) return type;
  throw new UserError(`a value of type ${describeType(type)} cannot be stored`);
}

const symbolsIn = (list: NestedList): string[] =>
  isList(list) ? list.flatMap(symbolsIn) : typeof list === "string" ? [list] : [];

/** The commands that make, change and remove objects and named types. */
export class ObjectCommands {
  readonly #context: Context;

  constructor(
    private readonly workspace: Workspace,
    private readonly evaluator: Evaluator,
  ) {
    this.#context = evaluator.context;
  }

  let(target: Part, expression: Part, derived = false): void {
    const name = this.newName(target);
    const { type, value } = this.evaluator.checkedValue(() => this.#storable(expression));
    const derivation = derived ? { derivation: this.#derivation(expression) } : {};
    this.workspace.database.put(name, { type, hasValue: true, ...derivation }, value);
  }

  replace(target: Part, expression: Part): void {
    const { database } = this.workspace;
    if (database.entry(target.list as string)) database.remove(target.list as string);
    this.let(target, expression);
  }

  update(target: Part, expression: Part): void {
    const { name, entry } = this.existing(target);
    if (entry.derivation) {
      const hint = "delete it and derive it again";
      throw new UserError(`${name} is derived, so it cannot be updated`, { span: target.span, hint });
    }
    const plan = this.#storable(expression);
    if (!sameType(plan.type, entry.type)) {
      const message = `${name} has the type ${describeType(entry.type)}, but the value has ${describeType(plan.type)}`;
      throw new UserError(message, { span: expression.span, hint: `let_ ${name} = ... may change the type` });
    }
    const { value } = this.evaluator.value(plan);
    this.workspace.database.put(name, { ...entry, hasValue: true }, value);
  }

  create(target: Part, written: Part): void {
    const name = this.newName(target, true);
    const type = at(written, () => storableType(checkType(written.list, this.#context), this.#context));
    const named = typeof written.list === "string" && this.workspace.namedType(written.list) !== undefined;
    const typeName = named ? (written.list as string) : undefined;
    this.workspace.database.put(name, { type, typeName, hasValue: false }, undefined);
  }

  delete(target: Part): void {
    this.workspace.database.remove(this.existing(target).name);
  }

  rename(from: Part, to: Part): void {
    this.workspace.database.rename(this.existing(from).name, this.newName(to));
  }

  defineType(target: Part, written: Part): void {
    const name = this.newName(target);
    const type = at(written, () => checkType(written.list, this.#context));
    this.workspace.database.putType(name, type);
  }

  deleteType({ list, span }: Part): void {
    const { database } = this.workspace;
    const name = list as string;
    if (database.namedType(name) === undefined) {
      throw new UserError(`there is no named type ${name}`, { span, hint: suggestion(name, database.typeNames()) });
    }
    const user = this.objects().find(({ typeName }) => typeName === name);
    if (user) throw new UserError(`the object ${user.name} was created with the type ${name}`, { span });
    database.removeType(name);
  }

  objects(): (CatalogEntry & ObjectEntry)[] {
    const { database } = this.workspace;
    return [...database.objectNames()].sort().map((name) => ({ name, ...(database.entry(name) as ObjectEntry) }));
  }

  types(): CatalogEntry[] {
    const { database } = this.workspace;
    return [...database.typeNames()].sort().map((name) => ({ name, type: database.namedType(name) as Type }));
  }

  existing({ list, span }: Part): { name: string; entry: ObjectEntry } {
    const { database } = this.workspace;
    const name = list as string;
    const entry = database.entry(name);
    if (entry) return { name, entry };
    if (this.workspace.isSystemTable(name)) throw new UserError(`${name} is a read-only system table`, { span });
    throw new UserError(`there is no object ${name}`, { span, hint: suggestion(name, database.objectNames()) });
  }

  newName({ list, span }: Part, mayBeType = false): string {
    const { workspace } = this;
    const { registry } = this.#context;
    const name = list as string;
    if (workspace.database.entry(name)) {
      throw new UserError(`the object ${name} exists already`, { span, hint: `let_ ${name} = ... replaces it` });
    }
    const taken =
      (mayBeType && registry.dataType(name) ? undefined : registry.reservedAs(name)) ??
      (workspace.isSystemTable(name) && isOriginalName(name)
        ? "a system table"
        : workspace.namedType(name) && "a named type");
    if (taken) throw new UserError(`${name} is ${taken}, so the name is not free`, { span });
    if (!/^[A-Za-z]\w*$/.test(name)) throw new UserError(`${name} is not a name`, { span });
    return name;
  }

  #storable(expression: Part): Plan {
    const plan = this.evaluator.check(expression);
    at(expression, () => storableType(plan.type, this.#context));
    return plan;
  }

  #derivation({ list, plan }: Planned): NonNullable<ObjectEntry["derivation"]> {
    const expression = plan ? planToList(plan(), this.#context) : list;
    const uses = [...new Set(symbolsIn(expression))].filter((name) => this.workspace.database.entry(name));
    const turn = 1 + this.objects().reduce((last, { derivation }) => Math.max(last, derivation?.turn ?? 0), 0);
    return { expression: writeList(expression), uses, turn };
  }
}

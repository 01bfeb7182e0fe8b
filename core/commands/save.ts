import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { Part } from "../language/command-forms.ts";
import { TextAtom, writeList } from "../language/nested-list.ts";
import type { ObjectEntry } from "../storage/database-view.ts";
import { constructorName, type Type } from "../types/type.ts";
import { hasListForm } from "../types/values.ts";
import { DERIVED_OBJECTS, derivedObjects } from "./derived-objects.ts";
import { type CatalogEntry, objectHeading, typesList } from "./inquiries.ts";
import type { ObjectCommands } from "./object-commands.ts";
import { listPieces } from "./result.ts";
import { writeTextFile } from "./text-files.ts";
import type { Workspace } from "./workspace.ts";

/** After the value, where other readers of the format do not look. */
export const NO_VALUE = "novalue";
export const DEFINITION = "definition";

/** Writes object files and database dumps, a tuple at a time. */
export class Saver {
  constructor(
    private readonly workspace: Workspace,
    private readonly objects: ObjectCommands,
    private readonly context: Context,
  ) {}

  saveObject(target: Part, path: string): void {
    const name = target.list as string;
    const system = this.workspace.isSystemTable(name);
    const entry = system
      ? { type: this.workspace.typeOf(name) as Type, hasValue: true }
      : this.objects.existing(target).entry;
    if (!hasListForm(entry.type, this.context)) {
      throw new UserError(`a ${constructorName(entry.type)} has no list form, so ${name} cannot be saved`);
    }
    writeTextFile(path, this.#object({ name, ...entry, definition: undefined }));
  }

  saveDatabase(path: string): void {
    writeTextFile(path, this.#database());
  }

  *#database(): Generator<string> {
    const { workspace, context } = this;
    const stored = this.objects.objects().filter(({ derivation, definition }) => !derivation && !definition?.isRebuilt);
    yield `(DATABASE ${workspace.databaseName}\n${writeList(typesList(this.objects.types()))}\n(OBJECTS\n`;
    for (const [index, object] of stored.entries()) {
      context.console.progress(`saving ${object.name}`, index, stored.length);
      const lost = object.hasValue && !hasListForm(object.type, context);
      if (lost)
        context.console.warn(`${object.name} is saved without its value; made with derive, it would be rebuilt`);
      yield* this.#object({ ...object, hasValue: object.hasValue && !lost });
    }
    const derived = derivedObjects(workspace.database);
    for (const { name, uses } of derived) {
      const missing = uses.find((used) => !workspace.has(used));
      if (missing) context.console.warn(`${name} is derived from ${missing}, which is gone, so it cannot be restored`);
    }
    const type = workspace.typeOf(DERIVED_OBJECTS) as Type;
    if (derived.length > 0) yield* this.#object({ name: DERIVED_OBJECTS, type, hasValue: true });
    yield "))\n";
  }

  *#object(object: CatalogEntry & Pick<ObjectEntry, "hasValue" | "definition">): Generator<string> {
    yield `(${objectHeading(object).map(writeList).join(" ")} `;
    if (!object.hasValue) yield `() ${NO_VALUE}`;
    else yield* listPieces({ type: object.type, value: this.workspace.valueOf(object.name) }, this.context, "\n  ");
    if (object.definition) yield `\n  ${writeList([DEFINITION, new TextAtom(JSON.stringify(object.definition))])}`;
    yield ")\n";
  }
}

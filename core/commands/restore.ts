import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { Part } from "../language/command-forms.ts";
import { readList } from "../language/list-reader.ts";
import { isOriginalName } from "../language/names.ts";
import { sameType, type Type } from "../types/type.ts";
import { DERIVED_OBJECTS } from "./derived-objects.ts";
import { BadObject, DumpReader, isAboutContent, type LoadedObject } from "./dump-reader.ts";
import type { ObjectCommands } from "./object-commands.ts";
import { rowsOf } from "./result.ts";
import type { Workspace } from "./workspace.ts";

const PROBLEMS_SHOWN = 5;

/** One `restore` command. */
export class Restorer {
  readonly #problems: UserError[] = [];
  readonly #derivations: (readonly unknown[])[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly objects: ObjectCommands,
    private readonly context: Context,
  ) {}

  restoreObject(target: Part, path: string): void {
    const name = this.objects.newName(target);
    const loaded = DumpReader.read(path, this.context, (reader) => reader.objectFile());
    this.#put(name, loaded);
  }

  /** Replaces the contents by one commit, so a file that cannot be read leaves the old database as it was. */
  async restoreDatabase(written: string, path: string): Promise<void> {
    const { workspace } = this;
    const name = workspace.closedDatabase(written);
    workspace.home.requireUnused(name, "restored");
    const isNew = !workspace.home.databaseNames().includes(name);
    if (isNew) workspace.home.createDatabase(name);
    workspace.open(name);
    try {
      DumpReader.read(path, this.context, (reader) => this.#load(reader));
      await workspace.guardChanges();
      for (const [derived, expression] of this.#derivations) this.#rebuild(derived as string, expression as string);
      workspace.commit();
    } catch (error) {
      workspace.close();
      if (isNew) workspace.delete(name);
      throw error;
    }
    if (this.#problems.length === 0) return;
    workspace.close();
    const shown = this.#problems.slice(0, PROBLEMS_SHOWN).map(({ message }) => message);
    const more = this.#problems.length - shown.length;
    const lines = [
      `${name} was restored only in part, and is closed:`,
      ...shown,
      ...(more ? [`and ${more} more`] : []),
    ];
    throw new UserError(lines.join("\n  "), { hint: this.#problems[0].hint });
  }

  #load(reader: DumpReader): void {
    const { lists } = reader;
    const { database } = this.workspace;
    reader.enter("DATABASE");
    lists.read();
    for (const name of [...database.objectNames()]) database.remove(name);
    for (const name of [...database.typeNames()]) database.removeType(name);
    // The older layout has a descriptive level first, which does not count.
    let descriptive = false;
    let hasObjects = false;
    while (!lists.leave()) {
      const section = reader.enter("TYPES", "OBJECTS", "DESCRIPTIVE", "EXECUTABLE");
      if (section === "DESCRIPTIVE" || section === "EXECUTABLE") descriptive = section === "DESCRIPTIVE";
      hasObjects ||= section === "OBJECTS" && !descriptive;
      if (descriptive || section === "EXECUTABLE") lists.skipRest();
      else while (!lists.leave()) section === "TYPES" ? this.#loadType(reader) : this.#loadObject(reader);
    }
    if (!hasObjects) lists.fail("the dump has no (OBJECTS ...)");
  }

  #loadType(reader: DumpReader): void {
    reader.enter("TYPE");
    const [name, written] = [reader.name(), reader.lists.read()];
    reader.lists.skipRest();
    try {
      this.workspace.database.putType(name, reader.type(written));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.#problems.push(new UserError(`${reader.lists.place}: in the type ${name}: ${error.message}`));
    }
  }

  #loadObject(reader: DumpReader): void {
    const { workspace, context } = this;
    reader.enter("OBJECT");
    const name = reader.name();
    try {
      const loaded = reader.object(name);
      const { type } = loaded.entry;
      if (name === DERIVED_OBJECTS && sameType(type, workspace.typeOf(name) as Type)) {
        for (const row of rowsOf({ type, value: loaded.value }, context)?.read() ?? []) this.#derivations.push(row);
      } else if (workspace.database.entry(name) || (workspace.has(name) && isOriginalName(name))) {
        throw new BadObject(`${reader.lists.place}: there is an object ${name} already`);
      } else this.#put(name, loaded);
    } catch (error) {
      if (!(error instanceof BadObject)) throw error;
      this.#problems.push(error);
    }
  }

  #put(name: string, { entry, value }: LoadedObject): void {
    const taken = this.context.registry.reservedAs(name);
    if (taken && !this.context.registry.dataType(name))
      this.context.console.warn(`${name} is ${taken} here; to use the object, give it another name with changename`);
    this.workspace.database.put(name, entry, value);
  }

  #rebuild(name: string, expression: string): void {
    try {
      this.objects.let({ list: name, span: undefined }, { list: readList(expression ?? ""), span: undefined }, true);
    } catch (error) {
      if (!isAboutContent(error)) throw error;
      this.context.console.warn(`the derived object ${name} was left out: ${error.message}`);
    }
  }
}

import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import type { Type } from "../types/type.ts";

/** What the catalog knows of an object besides its value. */
export interface ObjectEntry {
  readonly type: Type;
  /** N, for an object made by `create X : N`. */
  readonly typeName?: string | undefined;
  /** False from `create` until the first `update`. */
  readonly hasValue: boolean;
  /** For a derived object: its expression as list text, the objects that it uses, and its turn on restore. */
  readonly derivation?: { readonly expression: string; readonly uses: readonly string[]; readonly turn: number };
}

interface State {
  readonly objects: Map<string, { readonly entry: ObjectEntry; readonly value: unknown }>;
  readonly types: Map<string, Type>;
}

const copyOf = ({ objects, types }: State): State => ({ objects: new Map(objects), types: new Map(types) });

/** The databases in one folder. Names are in upper case. */
export class Home {
  readonly #databases = new Map<string, State>();

  constructor(readonly path: string) {}

  databaseNames(): string[] {
    return [...this.#databases.keys()];
  }

  createDatabase(name: string): void {
    if (this.#databases.has(name)) throw new UserError(`the database ${name} exists already`);
    this.#databases.set(name, { objects: new Map(), types: new Map() });
  }

  /** Does nothing if there is no such database. */
  deleteDatabase(name: string): void {
    this.#databases.delete(name);
  }

  /** The database must exist. */
  openDatabase(name: string, _context: Context): Database {
    return new Database(name, this.#databases.get(name) as State, (state) => this.#databases.set(name, state));
  }

  close(): void {}
}

/** An open database. Changes are seen at once, and last only if `keepChanges` and then `commit` follow. */
export class Database {
  #committed: State;
  #kept: State;
  #current: State;

  constructor(
    readonly name: string,
    state: State,
    private readonly save: (state: State) => void,
  ) {
    this.#committed = state;
    this.#kept = state;
    this.#current = copyOf(state);
  }

  objectNames(): string[] {
    return [...this.#current.objects.keys()];
  }

  entry(name: string): ObjectEntry | undefined {
    return this.#current.objects.get(name)?.entry;
  }

  /** The same instance throughout a command. A function's value is a nested list. */
  value(name: string): unknown {
    return this.#current.objects.get(name)?.value;
  }

  /** Creates or replaces. Later changes to `value` through another object do not show in this one. */
  put(name: string, entry: ObjectEntry, value: unknown): void {
    this.#current.objects.set(name, { entry, value });
  }

  /** Works without reading the value, which may be damaged or of an unknown type. */
  remove(name: string): void {
    this.#current.objects.delete(name);
  }

  rename(name: string, newName: string): void {
    this.put(newName, this.entry(name) as ObjectEntry, this.value(name));
    this.remove(name);
  }

  typeNames(): string[] {
    return [...this.#current.types.keys()];
  }

  namedType(name: string): Type | undefined {
    return this.#current.types.get(name);
  }

  putType(name: string, type: Type): void {
    this.#current.types.set(name, type);
  }

  removeType(name: string): void {
    this.#current.types.delete(name);
  }

  /** Ends a command: its changes, those of update operators too, join the transaction. */
  keepChanges(): void {
    this.#kept = copyOf(this.#current);
  }

  /** Ends a command as if it had not run. */
  dropChanges(): void {
    this.#current = copyOf(this.#kept);
  }

  /** Makes all kept changes durable at once. Costs nothing if there are none. */
  commit(): void {
    this.#committed = this.#kept;
    this.save(this.#committed);
  }

  /** Returns to the last commit. */
  abort(): void {
    this.#kept = this.#committed;
    this.dropChanges();
  }

  close(): void {}
}

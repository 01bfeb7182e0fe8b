import "reflect-metadata/lite";
import { container, type DependencyContainer, instanceCachingFactory } from "tsyringe";
import type { Algebra } from "../algebra/algebra.ts";
import type { Console, Context, Service } from "../algebra/context.ts";
import { Registry } from "../algebra/registry.ts";
import type { Stream } from "../columns/batch.ts";
import { UserError } from "../errors.ts";
import { tooDeep } from "../language/limits.ts";
import { type NestedList, writeList } from "../language/nested-list.ts";
import type { Warning } from "../language/operand-stack.ts";
import { parseCommand } from "../language/parser.ts";
import { defaultMemory } from "../storage/default-memory.ts";
import { Home } from "../storage/home.ts";
import { MemoryBudget } from "../storage/memory.ts";
import { Store } from "../storage/store.ts";
import { checkType } from "../types/checker.ts";
import type { Schema } from "../types/schema.ts";
import { type Type, tupleWithin } from "../types/type.ts";
import { looksLikeType } from "../types/type-expression.ts";
import { derivedObjectsTable } from "./derived-objects.ts";
import { Evaluator } from "./evaluator.ts";
import { history } from "./history.ts";
import { Interpreter } from "./interpreter.ts";
import { at, ObjectCommands } from "./object-commands.ts";
import type { ResultSink } from "./result.ts";
import { type SessionListener, Workspace } from "./workspace.ts";

export interface SessionOptions {
  readonly home: string;
  readonly algebras: readonly Algebra[];
  readonly plugIns?: readonly Algebra[] | undefined;
  readonly console: Console;
  /** In bytes. Default: `defaultMemory()`. */
  readonly memory?: number | undefined;
  readonly encoding?: string | undefined;
  /** Default true. */
  readonly rewrites?: boolean | undefined;
  readonly translate?: CommandTranslator | undefined;
  checkCancelled?(): void;
}

/**
 * Sees the text of each command before the parser does, and gives undefined for one that is not in its language.
 * The spans of its UserErrors refer to that text.
 */
export type CommandTranslator = (text: string, context: Context) => Promise<Translation> | undefined;

/** A command to run instead, as text or in list form; or the answer itself. */
export type Translation = { readonly command: string | readonly NestedList[] } | { readonly answer: string };

export interface RunOptions extends ResultSink {
  /** Default: the console's. */
  warn?(warning: Warning): void;
  readonly showListForm?: boolean;
}

const ALGEBRA = "algebra";
const PLUG_IN = "plug-in algebra";
const REGISTRY = "registry";

/** One user's state: the algebras, the open database, the running transaction. Runs one command at a time. */
export class Session {
  readonly context: Context;
  readonly #container: DependencyContainer = container.createChildContainer();
  readonly #workspace: Workspace;
  readonly #interpreter: Interpreter;
  readonly #translate: CommandTranslator | undefined;

  constructor(options: SessionOptions) {
    const registry = this.#registryOf(options);
    const systemTables = registry.algebras.flatMap((algebra) => algebra.systemTables ?? []);
    const derived = derivedObjectsTable(() => this.#workspace.database);
    this.#workspace = new Workspace(new Home(options.home), [...systemTables, derived], () => this.context);
    const memory = new MemoryBudget(options.memory ?? defaultMemory());
    this.context = {
      registry,
      objects: this.#workspace,
      memory,
      store: new Store(memory),
      console: options.console,
      encoding: options.encoding ?? "utf-8",
      checkCancelled: options.checkCancelled ?? (() => {}),
      use: (service) => {
        if (!this.#container.isRegistered(service.token)) this.provide(service, service.create);
        return this.#container.resolve(service.token);
      },
    };
    this.#interpreter = new Interpreter(this.#workspace, new Evaluator(this.context, options.rewrites ?? true));
    this.#translate = options.translate;
  }

  /** Undefined if none is open. */
  get databaseName(): string | undefined {
    return this.#workspace.isOpen ? this.#workspace.databaseName : undefined;
  }

  databaseNames(): string[] {
    return this.#workspace.home.databaseNames();
  }

  get inTransaction(): boolean {
    return this.#workspace.inTransaction;
  }

  /** Changes whenever an object of the open database is made, replaced or removed. */
  get revision(): number {
    return this.#workspace.database.revision;
  }

  /** Whether the open database has objects that `objects.names()` leaves out, as when their algebra is not loaded. */
  get hasUnusableObjects(): boolean {
    const database = this.#workspace.isOpen ? this.#workspace.database : undefined;
    return database?.objectNames().some((name) => database.problem(name)) ?? false;
  }

  /** Makes `context.use(service)` give what `create` gives when first asked. */
  provide<T>(service: Service<T>, create: (context: Context) => T): void {
    this.#container.register(service.token, { useFactory: instanceCachingFactory(() => create(this.context)) });
  }

  listen(listener: SessionListener): void {
    this.#workspace.listeners.push(listener);
  }

  /** Runs one command, given without its semicolon. The spans of errors and warnings refer to `text`. */
  async run(text: string, options: RunOptions = {}): Promise<void> {
    const end = this.context.use(history).begin(text);
    let succeeded = false;
    try {
      const translation = await this.#translate?.(text, this.context);
      if (!translation) this.#execute(text, options);
      else if ("answer" in translation) options.result?.({ kind: "text", text: translation.answer });
      else this.#executeTranslated(translation.command, options);
      succeeded = true;
    } catch (error) {
      // Stored functions that use each other can nest deeper than any one of them.
      throw error instanceof RangeError && /call stack/.test(error.message) ? tooDeep() : error;
    } finally {
      end(succeeded);
    }
  }

  /** Like `let`, for tuples that come from outside the language. Gives their number. */
  createRelation(name: string, written: NestedList, rows: (schema: Schema) => Stream): number {
    const { context } = this;
    const workspace = this.#workspace;
    return workspace.atomically(() => {
      new ObjectCommands(workspace, new Evaluator(context, false)).newName({ list: name, span: undefined });
      const type = checkType(written, context);
      const schema = context.registry.schemaOf(tupleWithin(type) as Type);
      const table = context.store.table(schema, rows(schema));
      workspace.database.put(name, { type, hasValue: true }, table);
      return table.rowCount;
    });
  }

  /** A transaction that is still running is aborted. */
  async close(): Promise<void> {
    const workspace = this.#workspace;
    if (workspace.inTransaction) this.context.console.warn("the transaction was not committed, so it is aborted");
    try {
      if (workspace.isOpen) workspace.close();
    } finally {
      for (const listener of workspace.listeners) await listener.sessionClosing?.();
      this.context.store.close();
      await this.#container.dispose();
    }
  }

  #registryOf({ algebras, plugIns = [] }: SessionOptions): Registry {
    for (const useValue of algebras) this.#container.register(ALGEBRA, { useValue });
    for (const useValue of plugIns) this.#container.register(PLUG_IN, { useValue });
    const all = (token: string) =>
      this.#container.isRegistered(token) ? this.#container.resolveAll<Algebra>(token) : [];
    this.#container.registerInstance(REGISTRY, new Registry(all(ALGEBRA), all(PLUG_IN)));
    return this.#container.resolve(REGISTRY);
  }

  #execute(command: string | readonly NestedList[], options: RunOptions): void {
    const { registry, console } = this.context;
    const list =
      typeof command === "string"
        ? parseCommand(command, registry, {
            isTaken: (name) => this.#workspace.has(name),
            operatorNames: () => registry.operatorNames(),
            checkConstantType: ({ list, start, end }) => {
              if (!looksLikeType(list, this.context))
                at({ list, span: { start, end } }, () => checkType(list, this.context));
            },
            warn: options.warn ?? (({ message }) => console.warn(message)),
          })
        : command;
    if (options.showListForm) console.print(writeList(list));
    this.#interpreter.run({ list, span: undefined }, options);
  }

  /** Places in a translation mean nothing to the user. */
  #executeTranslated(command: string | readonly NestedList[], options: RunOptions): void {
    try {
      this.#execute(command, { ...options, warn: () => {} });
    } catch (error) {
      if (error instanceof UserError) error.span = undefined;
      throw error;
    }
  }
}

import type { Context, Service } from "../algebra/context.ts";
import type { Stream } from "../columns/batch.ts";
import { UserError } from "../errors.ts";
import { recognize } from "../language/command-forms.ts";
import { tooDeep } from "../language/limits.ts";
import { type NestedList, writeList } from "../language/nested-list.ts";
import type { Warning } from "../language/operand-stack.ts";
import { parseCommand } from "../language/parser.ts";
import type { Engine } from "../scopes/engine.ts";
import type { Query, Surroundings } from "../scopes/query.ts";
import type { Database } from "../storage/database.ts";
import { checkType } from "../types/checker.ts";
import type { Plan } from "../types/plan.ts";
import { planToList } from "../types/plan-list.ts";
import type { Schema } from "../types/schema.ts";
import { type Type, tupleWithin } from "../types/type.ts";
import { looksLikeType } from "../types/type-expression.ts";
import { type ChangeGuard, Editor, sessionEditor } from "./editor.ts";
import { Evaluator, type Planned } from "./evaluator.ts";
import { History, history } from "./history.ts";
import { Interpreter } from "./interpreter.ts";
import { at, ObjectCommands } from "./object-commands.ts";
import { type ParameterOptions, type Parameters, parameters } from "./parameters.ts";
import type { Completion, Outcome, Result, ResultSink, Shape } from "./result.ts";
import { describeCommand } from "./simple-commands.ts";
import { type SessionListener, Workspace } from "./workspace.ts";

export interface SessionOptions extends Partial<Omit<Surroundings, "objects">> {
  /** Default true. */
  readonly rewrites?: boolean | undefined;
  readonly translate?: CommandTranslator | undefined;
  readonly guard?: ChangeGuard | undefined;
  /** For the client of a server, who always begins in a database: others can be made and opened without closing that. */
  readonly isServed?: boolean;
}

/**
 * Sees the text of each command before the parser does, and gives undefined for one that is not in its language.
 * The spans of its UserErrors refer to that text.
 */
export type CommandTranslator = (text: string, context: Context) => Promise<Translation> | undefined;

/** A command to run instead, as its words and then the typed plan of its expression; or what came of running it. */
export type Translation =
  ({ readonly words: readonly string[]; readonly plan: () => Plan } & Pick<Planned, "headings">) | Outcome;

export interface RunOptions extends ResultSink, ParameterOptions {
  /** Default: the console's. */
  warn?(warning: Warning): void;
  readonly showListForm?: boolean;
}

/** One user of an engine, with an open database and a transaction. Its commands run one after the other. */
export class Session {
  readonly context: Context;
  readonly #workspace: Workspace;
  readonly #translate: CommandTranslator | undefined;
  #lastCommand: Promise<unknown> = Promise.resolve();

  constructor(
    engine: Engine,
    { rewrites = true, translate, guard, isServed = false, ...surroundings }: SessionOptions,
  ) {
    this.#workspace = new Workspace(engine, surroundings);
    this.#workspace.rewrites = rewrites;
    this.context = this.#workspace.scope.context;
    this.#translate = translate;
    this.#workspace.guard = guard;
    this.#workspace.isServed = isServed;
    if (isServed) this.provide(history, () => new History(true));
    this.provide(sessionEditor, () => new Editor(this.#workspace));
  }

  /** Undefined if none is open. */
  get database(): Database | undefined {
    return this.#workspace.isOpen ? this.#workspace.database.shared : undefined;
  }

  get databaseName(): string | undefined {
    return this.database?.name;
  }

  databaseNames(): string[] {
    return this.#workspace.home.databaseNames();
  }

  get inTransaction(): boolean {
    return this.#workspace.inTransaction;
  }

  /** This and the next three are for a server, between commands. */
  set inTransaction(running: boolean) {
    this.#workspace.inTransaction = running && this.#workspace.isOpen;
  }

  rollBack(): void {
    if (this.#workspace.isOpen) this.#workspace.rollBack();
  }

  /** Sets the transaction's savepoint of that number, or returns to it. -1 is the start. */
  savepoint(action: "setSavepoint" | "returnTo", number: number): void {
    if (this.#workspace.isOpen) this.#workspace.database[action](number);
  }

  moveTo(database: string | undefined): void {
    if (this.#workspace.isOpen) this.#workspace.close();
    if (database !== undefined) this.#workspace.open(database);
  }

  /** Before it works for another user. */
  forgetHistory(): void {
    Object.assign(this.context.use(history), { commands: [], count: 0, failures: 0 });
  }

  get rewrites(): boolean {
    return this.#workspace.rewrites;
  }

  /** Whether the open database has objects that `objects.names()` leaves out, as when their algebra is not loaded. */
  get hasUnusableObjects(): boolean {
    const database = this.#workspace.isOpen ? this.#workspace.database : undefined;
    return database?.objectNames().some((name) => database.problem(name)) ?? false;
  }

  /** Makes `context.use(service)` give what `create` gives when first asked. */
  provide<T>(service: Service<T>, create: (context: Context) => T): void {
    this.#workspace.scope.provide(service, create);
  }

  listen(listener: SessionListener): void {
    this.#workspace.listeners.push(listener);
  }

  /** Runs one command, given without its semicolon. The spans of errors and warnings refer to `text`. */
  run(text: string, options: RunOptions = {}): Promise<Completion> {
    return this.#inOrder(() => this.#run(text, options));
  }

  /** What a command would give, if anything, and the types of its parameters. Those need no values. */
  describe(text: string, options: ParameterOptions) {
    const describe = async (query: Query) => {
      const given = query.context.use(parameters);
      given.give(options);
      [given.values, given.onlyDescribes] = [options.params, true];
      const translation = await this.#translate?.(text, query.context);
      if (translation && "command" in translation) return { shape: translation.result, parameterTypes: given.inferred };
      const list = translation ? [...translation.words, []] : this.#parse(text, given, () => {});
      const { kind, parts } = recognize({ list, span: undefined });
      const planned = parts.map((part) => ({ ...part, plan: translation?.plan, headings: translation?.headings }));
      const shape: Shape | Result | undefined = await describeCommand(kind, planned, query, this.#workspace);
      return { shape, parameterTypes: given.inferred };
    };
    return this.#inOrder(() => this.#workspace.atomically(describe));
  }

  /** For plans that come from outside the language: they can run only with the context of a query. */
  inQuery<T>(work: (context: Context) => T): Promise<T> {
    return this.#inOrder(() => this.#workspace.atomically(({ context }) => work(context)));
  }

  /** Like `let`, for tuples that come from outside the language. Gives their number. */
  createRelation(name: string, written: NestedList, rows: (schema: Schema) => Stream): Promise<number> {
    const workspace = this.#workspace;
    const create = (query: Query): number => {
      const { context } = query;
      workspace.willWrite();
      new ObjectCommands(workspace, new Evaluator(query, workspace)).newName({ list: name, span: undefined });
      const type = checkType(written, context);
      const schema = context.registry.schemaOf(tupleWithin(type) as Type);
      const table = context.store.table(schema, rows(schema));
      workspace.database.put(name, { type, hasValue: true }, table);
      return table.rowCount;
    };
    return this.#inOrder(() => workspace.atomically(create));
  }

  /** A transaction that is still running is aborted. */
  close(): Promise<void> {
    const workspace = this.#workspace;
    return this.#inOrder(() => {
      if (workspace.inTransaction) this.context.console.warn("the transaction was not committed, so it is aborted");
      try {
        if (workspace.isOpen) workspace.close();
      } finally {
        workspace.scope.end();
        for (const listener of workspace.listeners) listener.sessionClosed?.();
      }
    });
  }

  #inOrder<T>(action: () => T | Promise<T>): Promise<T> {
    const outcome = this.#lastCommand.then(action);
    this.#lastCommand = outcome.catch(() => {});
    return outcome;
  }

  async #run(text: string, options: RunOptions): Promise<Completion> {
    const end = this.context.use(history).begin(text);
    let [succeeded, isTranslated, attempts] = [false, false, 0];
    const read = async ({ context }: Query): Promise<Planned | Outcome> => {
      const given = context.use(parameters);
      given.give(options);
      const translation = await this.#translate?.(text, context);
      if (translation && "command" in translation) return translation;
      isTranslated = translation !== undefined;
      // A command that had to wait for its turn is read again, and has had its say.
      const isFirst = ++attempts === 1;
      const { warn = ({ message }) => context.console.warn(message) } = options;
      const shows = isFirst && options.showListForm;
      const list = translation
        ? [...translation.words, shows ? planToList(translation.plan(), context) : []]
        : this.#parse(text, given, isFirst ? warn : () => {});
      if (shows) context.console.print(writeList(list));
      if (!translation) return { list, span: undefined };
      const plan = () => {
        // If it is translated anew, the places in errors are those of the text.
        isTranslated = false;
        const made = translation.plan();
        isTranslated = true;
        return made;
      };
      return { list, span: undefined, plan, headings: translation.headings };
    };
    try {
      const completion = await new Interpreter(this.#workspace).run(read, options);
      succeeded = true;
      return completion;
    } catch (error) {
      // Places in a translation mean nothing to the user.
      if (isTranslated && error instanceof UserError) error.span = undefined;
      // Stored functions that use each other can nest deeper than any one of them.
      throw error instanceof RangeError && /call stack/.test(error.message) ? tooDeep() : error;
    } finally {
      end(succeeded);
    }
  }

  #parse(command: string, given: Parameters, warn: (warning: Warning) => void): NestedList {
    const { context } = this;
    return parseCommand(command, context.registry, {
      isTaken: (name) => this.#workspace.has(name),
      isNamedType: (name) => this.#workspace.namedType(name) !== undefined,
      operatorNames: () => context.registry.operatorNames(),
      checkConstantType: ({ list, start, end }) => {
        if (!looksLikeType(list, context)) at({ list, span: { start, end } }, () => checkType(list, context));
      },
      givenValue: (position, type) => given.constant(position, type === undefined ? type : checkType(type, context)),
      warn,
    });
  }
}

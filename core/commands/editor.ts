import { type Context, service } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { runningQuery } from "../scopes/query.ts";
import type { DatabaseView, ObjectChange, ObjectEntry } from "../storage/database-view.ts";
import type { Plan } from "../types/plan.ts";
import { Evaluator } from "./evaluator.ts";
import type { TypedValue } from "./result.ts";
import type { Workspace } from "./workspace.ts";

/** Sees what a command has changed before that counts. It may change more, or throw, which undoes the command. */
export type ChangeGuard = (changes: readonly ObjectChange[], context: Context) => Promise<void> | undefined;

/** What the commands of another language may do to the session that runs them. */
export class Editor {
  constructor(private readonly workspace: Workspace) {}

  /** For reading. Undefined if none is open. */
  get view(): Pick<DatabaseView, "objectNames" | "problem"> | undefined {
    return this.workspace.isOpen ? this.workspace.database : undefined;
  }

  requireOpen(): void {
    this.workspace.requireOpen();
  }

  /** Also of an object that cannot be used. */
  entry(name: string): ObjectEntry | undefined {
    return this.workspace.isOpen ? this.workspace.database.entry(name) : undefined;
  }

  /** Takes the writer's turn. Call it before anything has an effect, since the command may have to begin again. */
  write(): Pick<DatabaseView, "put" | "define" | "remove" | "rename"> {
    this.workspace.willWrite();
    return this.workspace.database;
  }

  /** As `update NAME := ...` does. */
  assign(name: string, value: unknown): void {
    const entry = this.entry(name) as ObjectEntry;
    if (entry.derivation) throw new UserError(`${name} is derived, so it cannot be updated`);
    this.write().put(name, { ...entry, hasValue: true }, value);
  }

  /** Rewrites and runs the plan. Places in its errors would mean nothing to the user. */
  evaluate(plan: Plan): TypedValue {
    const { workspace } = this;
    workspace.requireOpen();
    try {
      return new Evaluator(workspace.scope.context.use(runningQuery), workspace).value(plan);
    } catch (error) {
      if (error instanceof UserError) error.span = undefined;
      throw error;
    }
  }

  get rewrites(): boolean {
    return this.workspace.rewrites;
  }

  get inTransaction(): boolean {
    return this.workspace.inTransaction;
  }

  /** Once it is false, the end of the command commits. */
  set inTransaction(running: boolean) {
    this.workspace.requireOpen();
    this.workspace.inTransaction = running;
  }

  abort(): void {
    this.workspace.abort();
  }
}

export const sessionEditor = service<Editor>("editor", () => {
  throw new Error("only a user's session has an editor");
});

import { type Console, type Context, type Objects, service } from "../algebra/context.ts";
import { messageOf } from "../errors.ts";
import type { Profile } from "../execution/profile.ts";
import type { PipelineRecord } from "../pipelines/record.ts";
import type { CancelFlag } from "../threads/cancel-flag.ts";
import { watchGarbage } from "../threads/garbage-watch.ts";
import { Scope } from "./scope.ts";

/** What a query is given by whoever starts it. */
export interface Surroundings {
  readonly objects: Objects;
  readonly console: Console;
  readonly encoding: string;
  readonly cancel: CancelFlag;
}

/** The query that this thread is working on: the last to have started or looked at its flag. */
let atWork: Query | undefined;

/** `context.checkCancelled()` for code that has no context, such as a long function on plain values. */
export function checkCancelled(): void {
  atWork?.cancel.check();
}

/** One command, or one task. At its end, its memory is released and the files that nothing keeps are removed. */
export class Query extends Scope {
  readonly context: Context;
  readonly cancel: CancelFlag;
  /** If set, the operators are measured. */
  profile: Profile | undefined;
  /** If set, each run of a pipeline is noted. */
  pipelines: PipelineRecord[] | undefined;

  constructor(session: Scope & { readonly context: Context }, { objects, console, encoding, cancel }: Surroundings) {
    super("query", session, session.memory.budget);
    const { registry, store } = session.context;
    this.cancel = cancel;
    this.context = {
      registry,
      objects,
      memory: this.memory,
      store,
      console,
      encoding,
      checkCancelled: () => {
        atWork = this;
        cancel.check();
        watchGarbage();
      },
      use: (wanted) => ((wanted as unknown) === runningQuery ? (this as never) : this.use(wanted)),
    };
    this.atEnd(() => store.reclaim());
    atWork = this;
  }

  /** The outcome is settled by now, and may be committed, so a failure to tidy up is only a warning. */
  override end(): void {
    if (atWork === this) atWork = undefined;
    try {
      super.end();
    } catch (error) {
      this.context.console.warn(`cannot tidy up after the command: ${messageOf(error)}`);
    }
  }
}

/** Leads from a context to its query. */
export const runningQuery = service<Query>("query", () => {
  throw new Error("no query is running");
});

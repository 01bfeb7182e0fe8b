import { Cancelled, UserError } from "../errors.ts";
import { type CommandKind, type Part, recognize, titleOf } from "../language/command-forms.ts";
import type { NestedList } from "../language/nested-list.ts";
import { spanOfItem } from "../language/positions.ts";
import type { Query } from "../scopes/query.ts";
import { Table } from "../storage/table.ts";
import { describeType } from "../types/type.ts";
import { Evaluator, type Planned } from "./evaluator.ts";
import { type Completion, type Outcome, type Result, type ResultSink, resultToList } from "./result.ts";
import { isSimple, runSimple } from "./simple-commands.ts";
import type { Workspace } from "./workspace.ts";

const NO_RESULT: NestedList = [];
const FAILED: NestedList = ["ERRORS"];

/** Runs commands in list form. Each command within another is checked when reached, and is a transaction of its own. */
export class Interpreter {
  constructor(private readonly workspace: Workspace) {}

  /** `read` gives the command, or carries it out at once. It sees the same snapshot as the command. */
  async run(read: (query: Query) => Part | Promise<Planned | Outcome>, sink: ResultSink): Promise<Completion> {
    const { workspace } = this;
    const finish = async ({ result, command, rows }: Outcome): Promise<Completion> => {
      await workspace.guardChanges();
      if (result) await sink.result?.(result);
      else if (rows !== undefined) sink.changed?.(rows);
      return { command, rows };
    };
    const done = await workspace.atomically(async (query) => {
      const command: Planned | Outcome = await read(query);
      if ("command" in command) return finish(command);
      const { kind, parts } = recognize(command);
      if (command.plan) Object.assign(parts[parts.length - 1], { plan: command.plan, headings: command.headings });
      query.context.checkCancelled();
      if (!isSimple(kind)) return { kind, parts };
      const result = (await runSimple(kind, parts, query, workspace)) ?? undefined;
      const rows = result?.kind === "value" && result.value instanceof Table ? result.value.rowCount : undefined;
      return finish({ result, command: titleOf(kind), rows });
    });
    if ("command" in done) return done;
    await this.#runCompound(done.kind, done.parts, sink);
    return { command: titleOf(done.kind) };
  }

  async #runCompound(kind: CommandKind, [first, second, third]: readonly Part[], sink: ResultSink): Promise<void> {
    if (kind === "if" || kind === "ifElse") {
      const chosen = (await this.#holds(first)) ? second : third;
      if (chosen) await this.run(() => chosen, sink);
    } else if (kind === "while") {
      await this.#runAll(this.#whileHolds(first, second), sink, true);
    } else if (kind === "repeat") {
      for (let round = first.list as number; round > 0; round--) {
        await this.run(() => second, round === 1 ? sink : { ...sink, result: sink.innerResult });
      }
    } else {
      const commands = first.list as readonly NestedList[];
      const located = commands.map((list, index) => ({ list, span: spanOfItem(commands, index) }));
      await this.#runAll(located, sink, kind === "strictSequence");
    }
  }

  async *#whileHolds(condition: Part, body: Part): AsyncGenerator<Part> {
    while (await this.#holds(condition)) yield body;
  }

  #holds(condition: Part): Promise<boolean> {
    const { workspace } = this;
    return workspace.atomically((query) => {
      workspace.requireOpen();
      const evaluator = new Evaluator(query, workspace);
      const plan = evaluator.check(condition);
      const { span } = condition;
      if (query.context.registry.dataType(plan.type)?.layout !== "bool") {
        throw new UserError(`expected a condition of type bool, but found ${describeType(plan.type)}`, { span });
      }
      const { value } = evaluator.value(plan);
      if (value === undefined) throw new UserError("the condition is undefined", { span });
      return value as boolean;
    });
  }

  /** Unless `strict`, only the last command's failure is that of the whole. */
  async #runAll(commands: Iterable<Part> | AsyncIterable<Part>, sink: ResultSink, strict: boolean): Promise<void> {
    const results: NestedList[] = [];
    let failure: UserError | undefined;
    for await (const command of commands) {
      if (failure) sink.innerFailure?.(failure);
      failure = undefined;
      let list = NO_RESULT;
      const result = (inner: Result): unknown => {
        if (sink.sequences) list = resultToList(inner, this.workspace.scope.context);
        return inner.kind === "sequence" ? undefined : sink.innerResult?.(inner);
      };
      try {
        await this.run(() => command, { ...sink, result });
      } catch (error) {
        if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
        error.span ??= command.span;
        if (strict) throw error;
        failure = error;
      }
      if (sink.sequences) results.push(failure ? FAILED : list);
    }
    if (failure) throw failure;
    if (sink.sequences) await sink.result?.({ kind: "sequence", list: ["resultsequence", results] });
  }
}

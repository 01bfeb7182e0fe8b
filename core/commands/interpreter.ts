import { Cancelled, UserError } from "../errors.ts";
import { type Part, recognize } from "../language/command-forms.ts";
import type { NestedList } from "../language/nested-list.ts";
import { spanOfItem } from "../language/positions.ts";
import { describeType } from "../types/type.ts";
import type { Evaluator } from "./evaluator.ts";
import { type Result, type ResultSink, resultToList } from "./result.ts";
import { NEEDS_NO_DATABASE, simpleCommands } from "./simple-commands.ts";
import type { Workspace } from "./workspace.ts";

const NO_RESULT: NestedList = [];
const FAILED: NestedList = ["ERRORS"];

/** Runs commands in list form. Each command within another is checked when reached, and is a transaction of its own. */
export class Interpreter {
  readonly #actions: ReturnType<typeof simpleCommands>;

  constructor(
    private readonly workspace: Workspace,
    private readonly evaluator: Evaluator,
  ) {
    this.#actions = simpleCommands(workspace, evaluator);
  }

  run(command: Part, sink: ResultSink): void {
    const { kind, parts } = recognize(command);
    const [first, second, third] = parts;
    this.evaluator.context.checkCancelled();
    if (kind === "if" || kind === "ifElse") {
      const chosen = this.#holds(first) ? second : third;
      if (chosen) this.run(chosen, sink);
    } else if (kind === "while") {
      this.#runAll(this.#whileHolds(first, second), sink, true);
    } else if (kind === "repeat") {
      for (let round = first.list as number; round > 0; round--) {
        this.run(second, round === 1 ? sink : { ...sink, result: sink.innerResult });
      }
    } else if (kind === "sequence" || kind === "strictSequence") {
      const commands = first.list as readonly NestedList[];
      const located = commands.map((list, index) => ({ list, span: spanOfItem(commands, index) }));
      this.#runAll(located, sink, kind === "strictSequence");
    } else {
      this.workspace.atomically(() => {
        if (!NEEDS_NO_DATABASE.has(kind)) this.workspace.requireOpen();
        const result = this.#actions[kind](...parts);
        if (result) sink.result?.(result);
      });
    }
  }

  *#whileHolds(condition: Part, body: Part): Generator<Part> {
    while (this.#holds(condition)) yield body;
  }

  #holds(condition: Part): boolean {
    const { workspace, evaluator } = this;
    return workspace.atomically(() => {
      workspace.requireOpen();
      const plan = evaluator.check(condition);
      const { span } = condition;
      if (evaluator.context.registry.dataType(plan.type)?.layout !== "bool") {
        throw new UserError(`expected a condition of type bool, but found ${describeType(plan.type)}`, { span });
      }
      const { value } = evaluator.value(plan);
      if (value === undefined) throw new UserError("the condition is undefined", { span });
      return value as boolean;
    });
  }

  /** Unless `strict`, only the last command's failure is that of the whole. */
  #runAll(commands: Iterable<Part>, sink: ResultSink, strict: boolean): void {
    const results: NestedList[] = [];
    let failure: UserError | undefined;
    for (const command of commands) {
      if (failure) sink.innerFailure?.(failure);
      failure = undefined;
      let list = NO_RESULT;
      const result = (inner: Result): void => {
        if (sink.sequences) list = resultToList(inner, this.evaluator.context);
        if (inner.kind !== "sequence") sink.innerResult?.(inner);
      };
      try {
        this.run(command, { ...sink, result });
      } catch (error) {
        if (!(error instanceof UserError) || error instanceof Cancelled) throw error;
        error.span ??= command.span;
        if (strict) throw error;
        failure = error;
      }
      if (sink.sequences) results.push(failure ? FAILED : list);
    }
    if (failure) throw failure;
    if (sink.sequences) sink.result?.({ kind: "sequence", list: ["resultsequence", results] });
  }
}

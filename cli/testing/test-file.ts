// SECONDO's .test files: a script whose # lines say what its commands must give.

import { cutScript, parseCommand, type ScriptCommand, ScriptCutter, toPlainError } from "../../core/host.ts";
import { type NestedList, readList, UserError } from "../../core/index.ts";
import { difference, EXACT, parseTolerance } from "./compare.ts";
import { findFile, type TestedSession } from "./tested-session.ts";
import { judge, skipped, type Verdict, verdict } from "./verdict.ts";

const DIRECTIVE = /^#(setup|testcase|yields|tolerance_real|teardown|stop|description|coverage)\S*\s*(.*)$/;

type Step = { readonly line: number } & (
  | { readonly command: string }
  | { readonly word: string; readonly rest: string }
);

function stepsOf(text: string): Step[] {
  const cutter = new ScriptCutter();
  const steps: Step[] = [];
  const add = (command: ScriptCommand | undefined) =>
    command && steps.push({ line: command.lines[0], command: command.text.replaceAll(" \n", " ") });
  const lines = text.split("\n").map((line) => line.trimEnd());
  for (let at = 0; at < lines.length; at++) {
    const line = at + 1;
    let joined = lines[at];
    add(cutter.add(joined));
    while (joined.startsWith("#") && joined.endsWith("\\") && at + 1 < lines.length) {
      joined = `${joined.slice(0, -1)} ${lines[++at]}`;
      // Keeps the cutter's count of lines.
      cutter.add("#");
    }
    const [, word, rest] = DIRECTIVE.exec(joined) ?? [];
    if (word) steps.push({ line, word, rest });
  }
  add(cutter.take());
  return steps;
}

export async function* runTestFile(path: string, session: TestedSession): AsyncGenerator<Verdict> {
  const steps = stepsOf(session.readText(path));
  const start = steps.findIndex((step) => !("word" in step) || !["description", "tolerance_real"].includes(step.word));
  const first = steps[start];
  if (!first || !("word" in first) || !["setup", "stop"].includes(first.word)) {
    yield verdict(`${path}:${first?.line ?? 1}`, "a test file begins with #setup NAME");
    return;
  }
  const loaded = session.context.registry.algebras.map(({ name }) => name);
  const [, ...needed] = first.rest.split(/\s+/);
  const missing = needed.filter((name) => !loaded.includes(name));
  if (first.word === "stop") yield skipped(path, first.rest || "#stop");
  else if (missing.length > 0) yield skipped(path, `it needs ${missing.join(", ")}`);
  else yield* new TestRun(path, session).run(steps.toSpliced(start, 1));
}

class TestRun {
  #phase: "setup" | "cases" | "teardown" = "setup";
  #caseName = "setup";
  #expected: "success" | "error" | { readonly list: NestedList } | undefined;
  #tolerance = EXACT;
  readonly #covered: string[] = [];
  readonly #commands: string[] = [];

  constructor(
    private readonly path: string,
    private readonly session: TestedSession,
  ) {}

  async *run(steps: readonly Step[]): AsyncGenerator<Verdict> {
    const { console } = this.session.context;
    for (const step of steps) {
      if ("command" in step && /^\s*q(uit)?\s*$/i.test(step.command)) break;
      const name = `${this.path}:${step.line}: ${this.#caseName}`;
      if ("word" in step) {
        const outcome = await judge(name, () => this.#obey(step.word, step.rest));
        if (outcome.status === "failed") yield outcome;
        continue;
      }
      const isChecked = this.#phase === "cases" && this.#expected !== undefined;
      const outcome = await judge(name, () => this.#try(step.command));
      if (isChecked) yield outcome;
      else if (outcome.status === "failed" && this.#phase === "setup") return yield outcome;
      else if (outcome.status === "failed" && this.#phase === "cases") console.warn(`${name}: ${outcome.reason}`);
    }
    for (const algebra of this.#covered) this.#warnOfUnused(algebra);
  }

  /** Says what is wrong with the directive, if anything. */
  async #obey(word: string, rest: string): Promise<string | undefined> {
    if (word === "setup" || word === "stop") return `#${word} belongs at the start of the file`;
    if (word === "testcase") [this.#phase, this.#caseName] = ["cases", rest];
    else if (word === "teardown") this.#phase = "teardown";
    else if (word === "tolerance_real") this.#tolerance = parseTolerance(rest);
    else if (word === "description") this.session.context.console.print(rest);
    else if (word === "coverage") this.#covered.push(rest);
    else {
      this.#expected = undefined;
      this.#expected = rest === "success" || rest === "error" ? rest : { list: await this.#listFor(rest) };
    }
    return undefined;
  }

  async #listFor(expectation: string): Promise<NestedList> {
    const name = expectation.slice(1).trim();
    if (expectation.startsWith("@")) return this.session.readResult(findFile(name, this.path));
    if (expectation.startsWith("*")) return this.session.run(`query ${name}`);
    if (expectation.startsWith("(")) return readList(expectation);
    throw new UserError(`#yields takes success, error, (type value), @FILE or *NAME, not "${expectation}"`);
  }

  async #try(written: string): Promise<string | undefined> {
    const expected = this.#phase === "cases" ? this.#expected : undefined;
    if (typeof this.#expected === "object") this.#expected = undefined;
    const command = written.trimStart().startsWith("@") ? this.#commandIn(written.trim().slice(1).trim()) : written;
    this.#commands.push(command);
    let result: NestedList;
    try {
      result = await this.session.run(command);
    } catch (error) {
      if (expected === "error" && toPlainError(error).kind === "user") return undefined;
      throw error;
    }
    if (expected === "error") return "expected an error, but the command succeeded";
    return typeof expected === "object" ? difference(expected.list, result, this.#tolerance) : undefined;
  }

  #commandIn(file: string): string {
    const { commands } = cutScript(`${this.session.readText(findFile(file, this.path))}\n\n`);
    if (commands.length === 1) return commands[0].text;
    throw new UserError(`${file} must hold one command, but has ${commands.length}`);
  }

  #warnOfUnused(name: string): void {
    const { registry, console } = this.session.context;
    const operators = registry.algebras.find((algebra) => algebra.name === name)?.operators;
    if (!operators) console.warn(`${this.path}: #coverage: no algebra ${name} has operators`);
    const used = new Set(this.#commands.flatMap((command) => this.#symbolsIn(command)));
    const unused = (operators ?? []).filter(
      (each) => ![each.name, ...(each.aliases ?? [])].some((alias) => used.has(alias)),
    );
    const names = [...new Set(unused.map((each) => each.name))].join(", ");
    if (names) console.warn(`${this.path}: no command calls these operators of ${name}: ${names}`);
  }

  #symbolsIn(command: string): unknown[] {
    try {
      return ([parseCommand(command, this.session.context.registry)] as unknown[]).flat(Infinity);
    } catch {
      // What does not parse calls nothing.
      return [];
    }
  }
}

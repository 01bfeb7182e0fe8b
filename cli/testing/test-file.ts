// SECONDO's .test files: a script whose # lines say what its commands must give.

import { cutScript, parseCommand, type ScriptCommand, ScriptCutter, toPlainError } from "../../core/host.ts";
import { type NestedList, readList, UserError, writeList } from "../../core/index.ts";
import { fillAnswers } from "./answers.ts";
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

/** The steps before the first case, those of the case that holds the line, and the teardown. */
function onlyCase(steps: readonly Step[], line: number): Step[] {
  const isHead = (step: Step, word: string) => "word" in step && step.word === word;
  const heads = steps.filter((step) => isHead(step, "testcase") || isHead(step, "teardown"));
  const headOf = (at: number) => heads.findLast((head) => head.line <= at);
  const chosen = headOf(line);
  if (!chosen || !isHead(chosen, "testcase")) throw new UserError(`line ${line} is in no #testcase`);
  return steps.filter((step) => {
    const head = headOf(step.line);
    return !head || head === chosen || isHead(head, "teardown") || isHead(step, "tolerance_real");
  });
}

export interface TestFileOptions {
  /** Runs only the case that holds this line. */
  readonly line: number | undefined;
  /** Writes the answer into each line `#yields ?`. */
  readonly fill: boolean;
}

export async function* runTestFile(
  path: string,
  session: TestedSession,
  { line, fill }: TestFileOptions,
): AsyncGenerator<Verdict> {
  const all = stepsOf(session.readText(path));
  const steps = line === undefined ? all : onlyCase(all, line);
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
  else {
    const answers = fill ? new Map<number, string>() : undefined;
    yield* new TestRun(path, session, answers).run(steps.toSpliced(start, 1));
    if (answers?.size) fillAnswers(path, answers, session);
  }
}

type Expectation =
  | { readonly kind: "success" }
  | { readonly kind: "error"; readonly words: string }
  | { readonly kind: "list"; readonly list: NestedList }
  | { readonly kind: "open"; readonly line: number };

class TestRun {
  #phase: "setup" | "cases" | "teardown" = "setup";
  #caseName = "setup";
  #expected: Expectation | undefined;
  #tolerance = EXACT;
  readonly #covered: string[] = [];
  readonly #commands: string[] = [];

  constructor(
    private readonly path: string,
    private readonly session: TestedSession,
    /** If given, takes the answer for each `#yields ?`, by its line. */
    private readonly answers: Map<number, string> | undefined,
  ) {}

  async *run(steps: readonly Step[]): AsyncGenerator<Verdict> {
    const { console } = this.session.context;
    for (const step of steps) {
      if ("command" in step && /^\s*q(uit)?\s*$/i.test(step.command)) break;
      const name = `${this.path}:${step.line}: ${this.#caseName}`;
      if ("word" in step) {
        const outcome = await judge(name, () => this.#obey(step.word, step.rest, step.line));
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
  async #obey(word: string, rest: string, line: number): Promise<string | undefined> {
    if (word === "setup" || word === "stop") return `#${word} belongs at the start of the file`;
    if (word === "testcase") [this.#phase, this.#caseName] = ["cases", rest];
    else if (word === "teardown") this.#phase = "teardown";
    else if (word === "tolerance_real") this.#tolerance = parseTolerance(rest);
    else if (word === "description") this.session.context.console.print(rest);
    else if (word === "coverage") this.#covered.push(rest);
    else {
      this.#expected = undefined;
      this.#expected = await this.#expectation(rest, line);
    }
    return undefined;
  }

  async #expectation(text: string, line: number): Promise<Expectation> {
    if (text === "success") return { kind: "success" };
    if (text === "?") return { kind: "open", line };
    if (/^error(\s|$)/.test(text)) return { kind: "error", words: text.slice("error".length).trim() };
    return { kind: "list", list: await this.#listFor(text) };
  }

  async #listFor(expectation: string): Promise<NestedList> {
    const name = expectation.slice(1).trim();
    if (expectation.startsWith("@")) return this.session.readResult(findFile(name, this.path));
    if (expectation.startsWith("*")) return this.session.run(`query ${name}`);
    if (expectation.startsWith("(")) return readList(expectation);
    throw new UserError(`#yields takes success, error, (type value), @FILE, *NAME or ?, not "${expectation}"`);
  }

  async #try(written: string): Promise<string | undefined> {
    const expected = this.#phase === "cases" ? this.#expected : undefined;
    if (this.#expected?.kind === "list" || this.#expected?.kind === "open") this.#expected = undefined;
    const command = written.trimStart().startsWith("@") ? this.#commandIn(written.trim().slice(1).trim()) : written;
    this.#commands.push(command);
    let result: NestedList;
    try {
      result = await this.session.run(command);
    } catch (error) {
      const { kind, message } = toPlainError(error);
      if (kind === "user" && expected?.kind === "open")
        return this.#record(expected.line, `error ${message.split("\n", 1)[0]}`);
      if (kind !== "user" || expected?.kind !== "error") throw error;
      return message.includes(expected.words)
        ? undefined
        : `expected an error with "${expected.words}"\nbut got  ${message}`;
    }
    if (expected?.kind === "error") return "expected an error, but the command succeeded";
    if (expected?.kind === "open") return this.#record(expected.line, writeList(result));
    return expected?.kind === "list" ? difference(expected.list, result, this.#tolerance) : undefined;
  }

  #record(line: number, answer: string): string | undefined {
    if (/[\r\n]/.test(answer)) return "an answer with a line break does not fit a #yields line; use #yields @FILE";
    this.answers?.set(line, answer);
    return this.answers ? undefined : `no answer is given; --fill would write ${answer}`;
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

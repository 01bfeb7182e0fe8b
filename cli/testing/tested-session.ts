import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expandPath, readTextFile, resultToList, ScriptRunner, type Session } from "../../core/host.ts";
import { type Context, isList, type NestedList, readList } from "../../core/index.ts";

/** A session whose commands give their results as lists. */
export class TestedSession {
  readonly context: Context;
  readonly #runner: ScriptRunner;
  #result: NestedList = [];

  constructor(readonly session: Session) {
    this.context = session.context;
    this.#runner = new ScriptRunner(session, {
      started: () => ({
        sequences: true,
        result: (result) => {
          this.#result = resultToList(result, this.context);
        },
      }),
      ended() {},
      warned() {},
    });
  }

  /** Gives `(type value)`, or the empty list for a command without a result. */
  async run(text: string): Promise<NestedList> {
    this.#result = [];
    const failure = await this.#runner.runCommand({ command: { text, lines: [] }, depth: 0 });
    if (failure) throw failure.error;
    return this.#result;
  }

  hasDatabase(name: string): boolean {
    return this.session.databaseNames().includes(name.toUpperCase());
  }

  async closeDatabase(): Promise<void> {
    if (this.session.inTransaction) await this.run("abort transaction");
    if (this.session.databaseName) await this.run("close database");
  }

  readText(path: string): string {
    return readTextFile(path, this.context.encoding);
  }

  /** A file that holds `(type value)` or a saved object. */
  readResult(path: string): NestedList {
    const list = readList(this.readText(path));
    return isList(list) && list[0] === "OBJECT" ? list.slice(3, 5) : list;
  }
}

/** A file that a test names: in the working directory, where SECONDO looks, or else beside the test. */
export function findFile(name: string, test: string): string {
  const path = expandPath(name);
  const beside = resolve(dirname(test), path);
  return !existsSync(path) && existsSync(beside) ? beside : path;
}

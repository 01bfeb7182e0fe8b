import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createEngine, createSession } from "../../api/wiring.ts";
import { CancelFlag, cutScript, resultToList, valueToPlain } from "../../core/host.ts";
import { writeList } from "../../core/index.ts";

/**
 * A session in the calling thread, with the database TEST open in a temporary home.
 * `algebras` are plug-ins; `memory` is in bytes; with `database: null` none is opened; a given `home` is kept.
 * With `beside`, another result of this function, it is a further session of that one's engine.
 */
export async function openSession(given = {}) {
  const { algebras, memory, cluster, beside, home: givenHome = beside?.home, database = "test", ...rest } = given;
  const { checkCancelled, builtIn, threads: count, ...options } = rest;
  const home = givenHome ?? mkdtempSync(join(tmpdir(), "terzo-test-"));
  const [printed, warnings] = [[], []];
  const console = { print: (line) => printed.push(line), warn: (message) => warnings.push(message), progress() {} };
  const cancel = Object.assign(new CancelFlag(), checkCancelled && { check: checkCancelled });
  const threads = count && { count, entry: new URL("../../dist/helper.js", import.meta.url) };
  const engine = beside?.engine ?? createEngine({ home, builtIn, plugIns: algebras, memory, threads, cluster });
  const session = createSession(engine, { console, cancel, translate: undefined, ...options });
  const { context } = session;

  /** `list` is `(type value)` as text, `type` and `value` its halves, `plain` JavaScript values. */
  function describe(result) {
    const list = resultToList(result, context);
    const plain = result.kind === "value" ? valueToPlain(result, context) : (result.text ?? result.rows);
    return { list: writeList(list), type: writeList(list[0]), value: writeList(list[1]), plain };
  }

  /** Runs one command. Rejects with its error. */
  async function command(text, parameters) {
    let outcome;
    await session.run(text, { ...parameters, sequences: true, result: (result) => (outcome = describe(result)) });
    return outcome;
  }

  if (database && !session.databaseNames().includes(database.toUpperCase()))
    await command(`create database ${database}`);
  if (database) await command(`open database ${database}`);
  return {
    engine,
    session,
    cancel,
    context,
    home,
    printed,
    warnings,
    command,
    query: (expression) => command(`query ${expression}`),
    /** A number, a string, an array of objects for a relation, and so on. */
    plain: async (expression) => (await command(`query ${expression}`)).plain,
    /** Runs a script, and gives the outcome of its last command. */
    async run(script) {
      let outcome;
      for (const { text } of cutScript(`${script}\n`).commands) outcome = await command(text);
      return outcome;
    },
    async close() {
      await session.close();
      if (!beside) engine.end();
      if (!givenHome) rmSync(home, { recursive: true, force: true });
    },
  };
}

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { livePieces } from "../../algebras/hadoop/index.ts";
import { builtInAlgebras } from "../../api/built-in-algebras.ts";
import { attachCluster } from "../../cluster/master/attach.ts";
import { cutScript, resultToList, Session, valueToPlain } from "../../core/host.ts";
import { writeList } from "../../core/index.ts";

/**
 * A session in the calling thread, with the database TEST open in a temporary home.
 * `algebras` are plug-ins; `memory` is in bytes; with `database: null` none is opened; a given `home` is kept.
 */
export async function openSession({ algebras, home: givenHome, database = "test", ...options } = {}) {
  const home = givenHome ?? mkdtempSync(join(tmpdir(), "terzo-test-"));
  const [printed, warnings] = [[], []];
  const console = { print: (line) => printed.push(line), warn: (message) => warnings.push(message), progress() {} };
  const session = new Session({ home, algebras: builtInAlgebras, plugIns: algebras, console, ...options });
  attachCluster(session, home, livePieces);
  const { context } = session;

  /** `list` is `(type value)` as text, `type` and `value` its halves, `plain` JavaScript values. */
  function describe(result) {
    const list = resultToList(result, context);
    const plain = result.kind === "value" ? valueToPlain(result, context) : (result.text ?? result.rows);
    return { list: writeList(list), type: writeList(list[0]), value: writeList(list[1]), plain };
  }

  /** Runs one command. Rejects with its error. */
  async function command(text) {
    let outcome;
    await session.run(text, { sequences: true, result: (result) => (outcome = describe(result)) });
    return outcome;
  }

  if (database && !session.databaseNames().includes(database.toUpperCase()))
    await command(`create database ${database}`);
  if (database) await command(`open database ${database}`);
  return {
    session,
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
      if (!givenHome) rmSync(home, { recursive: true, force: true });
    },
  };
}

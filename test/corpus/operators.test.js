import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cutScript, parseCommand } from "../../core/host.ts";
import { openSession } from "../support/session.js";
import { CORPUS, FILES } from "./corpus.js";

/** The head of each list within the list. */
const headsIn = (list) => (Array.isArray(list) ? [list[0], ...list.flatMap(headsIn)] : []);

test("every operator is called in a file of test/corpus", async () => {
  const db = await openSession({ database: null });
  onTestFinished(() => db.close());
  const { registry } = db.context;
  // A # line that ends in \ continues.
  const scripts = FILES.map((file) => readFileSync(join(CORPUS, file), "utf8").replaceAll("\\\n", ""));
  const commands = scripts.flatMap((script) => cutScript(script).commands);
  const called = new Set(
    commands.flatMap(({ text }) => {
      try {
        return headsIn(parseCommand(text, registry));
      } catch {
        // SQL, or a case of a syntax error.
        return [];
      }
    }),
  );
  const operators = registry.algebras.flatMap((algebra) => algebra.operators ?? []);
  const missing = operators.filter(({ name, aliases = [] }) => ![name, ...aliases].some((each) => called.has(each)));
  expect(missing.map(({ name }) => name)).toEqual([]);
});

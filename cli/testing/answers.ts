import { readFileSync, writeFileSync } from "node:fs";

import { onFile } from "../../core/host.ts";
import { UserError } from "../../core/index.ts";
import type { TestedSession } from "./tested-session.ts";

/** Puts each answer in the place of the `?` in its line of a test file, and keeps all else. */
export function fillAnswers(path: string, answers: ReadonlyMap<number, string>, { context }: TestedSession): void {
  if (new TextDecoder(context.encoding).encoding !== "utf-8")
    throw new UserError(`--fill writes only UTF-8, but ${path} is read as ${context.encoding}`);
  const lines = onFile("read", path, () => readFileSync(path, "utf8")).split("\n");
  for (const [line, answer] of answers) lines[line - 1] = lines[line - 1].replace("?", () => answer);
  onFile("write", path, () => writeFileSync(path, lines.join("\n")));
  context.console.print(`${path}: filled in ${answers.size}`);
}

// SECONDO's .examples files: a database, then one record of `Key : value` lines per example.

import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { ListReader, literalType, toPlainError } from "../../core/host.ts";
import { isList, type NestedList, TextAtom, UserError, writeList } from "../../core/index.ts";
import { difference, parseTolerance, ROUNDING } from "./compare.ts";
import { findFile, type TestedSession } from "./tested-session.ts";
import { judge, skipped, type Verdict } from "./verdict.ts";

const HEAD = ["Sequential?", "Database", "Restore"];
const RECORD = ["Operator", "Number", "Signature", "Example", "Result", "Remark?", "Tolerance?"];

/** SECONDO's name for the platform. */
const PLATFORM = process.platform === "darwin" ? "mac_osx" : process.platform === "win32" ? "win32" : "linux64";

type Fields = Readonly<Record<string, string>>;

interface Example {
  readonly line: number;
  readonly operator: string;
  readonly alias: string | undefined;
  readonly fields: Fields;
}

function parse(path: string, text: string): { head: Fields; examples: Example[] } {
  const lines = text.split("\n").flatMap((content, at) => (content.trim() ? [{ content, line: at + 1 }] : []));
  let at = 0;
  const refuse = (line: number, problem: string): never => {
    throw new UserError(`${path}:${line}: ${problem}`);
  };
  const read = (keys: readonly string[]): Fields => {
    const fields: Record<string, string> = {};
    for (const wanted of keys) {
      const key = wanted.replace("?", "");
      const [, found, value] = /^\s*(\w+)\s*:(.*)$/s.exec(lines[at]?.content ?? "") ?? [];
      if (found === key) [fields[key], at] = [value.trim(), at + 1];
      else if (key === wanted) refuse((lines[at] ?? lines.at(-1))?.line ?? 1, `expected a line "${key} : ..."`);
    }
    return fields;
  };
  const head = read(HEAD);
  for (const key of ["Sequential", "Restore"]) {
    if (!/^(yes|no)$/i.test(head[key] ?? "no")) refuse(lines[0].line, `${key} is Yes or No, not "${head[key]}"`);
  }
  const examples: Example[] = [];
  while (at < lines.length) {
    const { line } = lines[at];
    const fields = read(RECORD);
    const [operator, alias] = fields.Operator.split(/\s+alias\s+/);
    const twin = examples.find((other) => other.operator === operator && other.fields.Number === fields.Number);
    if (twin) refuse(line, `example ${fields.Number} of ${operator} is in line ${twin.line} already`);
    examples.push({ line, operator, alias, fields });
  }
  return { head, examples };
}

const isYes = (value: string | undefined): boolean => value?.toLowerCase() === "yes";

export async function* runExamplesFile(path: string, session: TestedSession): AsyncGenerator<Verdict> {
  const { head, examples } = parse(path, session.readText(path));
  if (!isYes(head.Sequential))
    examples.sort((a, b) => Buffer.compare(Buffer.from(a.operator), Buffer.from(b.operator)));
  await openDatabase(head.Database, isYes(head.Restore), path, session);

  for (const example of examples) {
    const { Number: number, Example: command, Result: result, Tolerance: tolerance } = example.fields;
    const name = `${path}:${example.line}: example ${number} of ${example.operator}`;
    const [word] = result.split(/\s/, 1);
    if (word === "bug" || word === "unpredictable") await judge(name, () => session.run(command).then(() => undefined));
    if (["bug", "unpredictable", "crashes"].includes(word)) yield skipped(name, word);
    else {
      yield judge(name, async () => {
        const found = await session.run(command);
        const expected = expectation(new ListReader(result).read(), example, path, session);
        return difference(expected, found, tolerance ? parseTolerance(tolerance) : ROUNDING);
      });
    }
  }
}

async function openDatabase(name: string, restore: boolean, path: string, session: TestedSession): Promise<void> {
  try {
    if (!restore && session.hasDatabase(name)) return void (await session.run(`open database ${name}`));
  } catch (error) {
    if (toPlainError(error).kind !== "user") throw error;
  }
  await session.run(`restore database ${name} from ${writeList(new TextAtom(resolve(findFile(name, path))))}`);
}

function expectation(result: NestedList, example: Example, path: string, session: TestedSession): NestedList {
  if (result === "file" || result === "file_platform") {
    const algebra = basename(path, ".examples");
    const stem = `result${example.fields.Number}_${example.alias ?? example.operator}_${algebra}`;
    const suffix = result === "file" ? "" : `_${PLATFORM}`;
    const files = [stem, `${stem}Algebra`].map((name) => findFile(name + suffix, path));
    return session.readResult(files.find(existsSync) ?? files[0]);
  }
  if (isList(result) && result[0] === "platform") {
    const choice = result.find((item) => isList(item) && item[0] === PLATFORM && item.length === 2);
    if (!isList(choice)) throw new UserError(`there is no result for the platform ${PLATFORM}`);
    return expectation(choice[1], example, path, session);
  }
  const type = literalType(result);
  if (type === undefined && !isList(result)) throw new UserError(`${writeList(result)} is not a result`);
  return type === undefined ? result : [type, result];
}

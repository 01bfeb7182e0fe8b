import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { describeType, readList, tupleWithin } from "../../../core/index.ts";
import { openSession } from "../../support/session.js";

/** A session and a folder for files, both gone when the test file ends. */
export async function sessionWithFiles(options) {
  const session = await openSession(options);
  const folder = mkdtempSync(join(tmpdir(), "terzo-files-"));
  afterAll(async () => {
    await session.close();
    rmSync(folder, { recursive: true });
  });
  let count = 0;
  const pathOf = (name = `file${count++}`) => join(folder, name);
  return {
    ...session,
    folder,
    pathOf,
    file(content, name) {
      const path = pathOf(name);
      writeFileSync(path, content);
      return path;
    },
    contentOf: (path) => readFileSync(path, "utf8"),
    /** What a stream holds: `type` as in `A: int, B: real`, `rows` in list form, and the warnings that it gave. */
    async read(stream) {
      session.warnings.length = 0;
      const { type, value, plain } = await session.query(`${stream} consume`);
      const attributes = describeType(tupleWithin(readList(type))).slice("tuple([".length, -"])".length);
      return { type: attributes, rows: value, plain, warnings: session.warnings.join("\n") };
    },
  };
}

export const relation = (attributes, rows = "()") => `[const rel(tuple([${attributes}])) value ${rows}]`;

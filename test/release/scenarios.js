// What is run on the home of the first release: by that release to record the answers, and by the tests to compare them.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { brotliCompressSync, brotliDecompressSync } from "node:zlib";
import { pack, unpack } from "msgpackr";

export const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));
const ARCHIVE = join(FIXTURES, "home.msgpack.br");
const LONGEST_SHOWN = 2000;

/** Keeps the folder's files and empty folders, which git would drop, in one small file. */
export function archive(folder, isKept) {
  const paths = readdirSync(folder, { recursive: true }).filter(isKept).sort();
  const contentOf = (path) => (statSync(path).isDirectory() ? null : readFileSync(path));
  writeFileSync(ARCHIVE, brotliCompressSync(pack(paths.map((path) => [path, contentOf(join(folder, path))]))));
}

/** Puts `home` and the dumps, as the release wrote them, into the folder. */
export function unpackHome(folder) {
  for (const [path, content] of unpack(brotliDecompressSync(readFileSync(ARCHIVE)))) {
    if (content) writeFileSync(join(folder, path), content);
    else mkdirSync(join(folder, path));
  }
}

/** Runs scripts and the program in the folder, with the built checkout `terzo` installed there. */
export function install(terzo, folder) {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(terzo, join(folder, "node_modules", "terzo"));
  for (const file of ["plug-in.mjs", "program.mjs"]) cpSync(join(FIXTURES, file), join(folder, file));
  const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder, maxBuffer: Infinity });

  /** Each command's first line and its result. Messages may be reworded, so of an error only the fact is kept. */
  async function script(name, ...flags) {
    const path = join(FIXTURES, "scripts", `${name}.sec`);
    const options = ["--home", "home", "--algebra", "./plug-in.mjs", "--report", "report", "--format", "nested"];
    await node(join(terzo, "dist", "terzo.js"), "run", path, "--keep-going", ...options, ...flags).catch((error) => {
      if (error.code !== 1) throw error;
    });
    const lines = readFileSync(path, "utf8").split("\n");
    const records = readFileSync(join(folder, "report"), "utf8").trimEnd().split("\n").map(JSON.parse);
    return records.map((record) => `${lines[record.line - 1]}\n    ${answerOf(record)}\n`).join("");
  }

  return { script, program: async () => (await node("program.mjs")).stdout };
}

function answerOf({ ok, internal, error, result = "done" }) {
  if (process.env.TERZO_DEBUG && !ok) console.error(error);
  if (!ok) return internal ? `internal error: ${error}` : "error";
  if (result.length <= LONGEST_SHOWN) return result;
  return `${result.length} characters with the SHA-256 ${createHash("sha256").update(result).digest("hex")}`;
}

/** Each starts from a fresh copy of the home, and gives the text of the file `answers/NAME.txt`. */
export const SCENARIOS = {
  read: ({ script }, ...flags) => script("read", ...flags),
  servers: ({ script }, ...flags) => script("servers", "--servers", "2", ...flags),
  "plug-in": ({ script }, ...flags) => script("plug-in", ...flags),
  update: async ({ script }, ...flags) => (await script("update", ...flags)) + (await script("read", ...flags)),
  restore: ({ script }, ...flags) => script("restore", ...flags),
  program: ({ program }) => program(),
};

export const build = ({ script }) => script("build", "--servers", "2");

export const answersPath = (name) => join(FIXTURES, "answers", `${name}.txt`);

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isList, type NestedList, readList, type Type, tupleWithin, writeList } from "../core/index.ts";
import type { Answer, Value } from "./answers.ts";
import { median, type Timing, type Timings } from "./suite.ts";

export const TERZO = fileURLToPath(new URL("../dist/terzo.js", import.meta.url));
const PEAK_MEMORY = new URL("peak-memory.js", import.meta.url).href;

/** A line of `--report`. */
interface CommandRecord {
  readonly ok: boolean;
  readonly ms: number;
  readonly result?: string;
  readonly error?: string;
}

function plain(list: NestedList): Value {
  if (isList(list)) return writeList(list);
  return typeof list === "object" ? list.value : list === "undefined" ? null : list;
}

/** The rows of a result `(type value)`; any other value is one row. */
function answerOf(result: string): Answer {
  const [type, value] = readList(result) as [Type, NestedList];
  return tupleWithin(type) ? (value as NestedList[][]).map((row) => row.map(plain)) : [[plain(value)]];
}

/** A database that is used through the built command line, as a user would. */
export class Terzo {
  /** Of the largest process of the last run. */
  peakMegabytes = Number.NaN;

  constructor(
    readonly folder: string,
    private readonly flags: readonly string[] = [],
  ) {}

  static create(folder: string, flags: readonly string[] = []): Terzo {
    const terzo = new Terzo(folder, flags);
    mkdirSync(folder, { recursive: true });
    terzo.#script(["create database bench;"]);
    return terzo;
  }

  /** The same database, run with further flags. */
  with(...flags: string[]): Terzo {
    return new Terzo(this.folder, [...this.flags, ...flags]);
  }

  /** Runs the commands, each ended by a semicolon, in one process. Gives their times; all must succeed. */
  run(commands: readonly string[]): number[] {
    return this.#records(commands).map(({ ok, ms, error }, index) => {
      if (!ok) throw new Error(`${commands[index].slice(0, 60)}...: ${error}`);
      return ms;
    });
  }

  /** The median of the warm runs of each command, and its answer. The commands take turns in one process. */
  time(commands: Readonly<Record<string, string>>, runs: number): Timings {
    const names = Object.keys(commands);
    const records = this.#records(Array.from({ length: runs + 1 }, () => Object.values(commands)).flat());
    const timingOf = (index: number): Timing => {
      const own = records.filter((_, at) => at % names.length === index);
      const { result } = own[runs];
      return {
        ms: median(own.slice(1).map(({ ms }) => ms)),
        firstMs: own[0].ms,
        answer: result === undefined ? undefined : answerOf(result),
        problem: own.find(({ ok }) => !ok)?.error,
      };
    };
    return Object.fromEntries(names.map((name, index) => [name, timingOf(index)]));
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  #records(commands: readonly string[]): CommandRecord[] {
    return this.#script(["open database bench;", ...commands]).slice(1);
  }

  #script(commands: readonly string[]): CommandRecord[] {
    const [script, report, memory, home] = ["script.sec", "report.jsonl", "memory", "home"].map((name) =>
      join(this.folder, name),
    );
    writeFileSync(script, `${commands.join("\n")}\n`);
    for (const file of [report, memory]) writeFileSync(file, "");
    const options = ["--home", home, "--report", report, "--keep-going", "--format", "nested", ...this.flags];
    const { stderr, status, signal } = spawnSync(
      process.execPath,
      ["--import", PEAK_MEMORY, TERZO, "run", script, ...options],
      { stdio: ["ignore", "ignore", "pipe"], env: { ...process.env, PEAK_MEMORY_FILE: memory }, maxBuffer: Infinity },
    );
    const lines = (file: string) => readFileSync(file, "utf8").split("\n").filter(Boolean);
    const records = lines(report).map((line) => JSON.parse(line) as CommandRecord);
    if (records.length !== commands.length) {
      throw new Error(
        `terzo ended (${signal ?? status}) after ${records.length} of ${commands.length} commands: ${stderr}`,
      );
    }
    this.peakMegabytes = (Math.max(...lines(memory).map(Number)) * 1024) / 1e6;
    return records;
  }
}

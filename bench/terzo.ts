import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isList, type NestedList, readList, type Type, tupleWithin, writeList } from "../core/index.ts";
import type { Answer, Value } from "./answers.ts";
import { ALL_CORES, nodeOn } from "./cores.ts";
import { type Timing, type Timings, timingOf } from "./suite.ts";
import { type Pipeline, type Task, type Trace, traceOfPipelines, traceOfTasks } from "./trace.ts";

/** The built command line of a checkout. */
export const programIn = (checkout = fileURLToPath(new URL("..", import.meta.url))): string =>
  resolve(checkout, "dist/terzo.js");

export const TERZO = programIn();
const TASKS = 'query SEC2TASKS feed filter[.State = "done"] project[Job, Stage, Server, Ms] consume;';
const PEAK_MEMORY = new URL("peak-memory.js", import.meta.url).href;

/** A line of `--report`. */
interface CommandRecord {
  readonly ok: boolean;
  readonly ms: number;
  readonly result?: string;
  readonly error?: string;
  readonly pipelines?: readonly Pipeline[];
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

/** Of the run that took the median time. */
function typicalTrace(runs: readonly CommandRecord[]): Trace | undefined {
  const typical = runs.toSorted((a, b) => a.ms - b.ms)[(runs.length - 1) >> 1];
  return typical?.pipelines && traceOfPipelines(typical.ms, typical.pipelines);
}

/** Of a command that stands between two listings of the tasks. */
function traceBetween([before, command, after]: readonly CommandRecord[]): Trace | undefined {
  if (!before.result || !after.result) return undefined;
  const [earlier, all] = [before.result, after.result].map((result) => answerOf(result) as readonly Task[]);
  const lastJob = Math.max(0, ...earlier.map(([job]) => job));
  const own = all.filter(([job]) => job > lastJob);
  return traceOfTasks(command.ms, own);
}

interface Launch {
  readonly program?: string;
  readonly cores?: number;
}

/** A database that is used through the built command line, as a user would. */
export class Terzo {
  /** Of the largest process of the last run. */
  peakMegabytes = Number.NaN;
  /** To disk, by all processes of the last run. */
  writtenMegabytes = Number.NaN;

  constructor(
    readonly folder: string,
    private readonly flags: readonly string[] = [],
    private readonly launch: Launch = {},
  ) {}

  static create(folder: string, flags: readonly string[] = [], launch: Launch = {}): Terzo {
    const terzo = new Terzo(folder, flags, launch);
    mkdirSync(folder, { recursive: true });
    terzo.#script(["create database bench;"]);
    return terzo;
  }

  /** The same database, run with further flags. */
  with(...flags: string[]): Terzo {
    return new Terzo(this.folder, [...this.flags, ...flags], this.launch);
  }

  /** The same database, with all its processes confined to so many cores. */
  on(cores: number): Terzo {
    return new Terzo(this.folder, this.flags, { ...this.launch, cores });
  }

  /** Runs the commands, each ended by a semicolon, in one process. Gives their times; all must succeed. */
  run(commands: readonly string[]): number[] {
    return this.#records(commands).map(({ ok, ms, error }, index) => {
      if (!ok) throw new Error(`${commands[index].slice(0, 60)}...: ${error}`);
      return ms;
    });
  }

  /** The median of the warm runs of each command, its answer and its trace. The commands take turns in one process. */
  time(commands: Readonly<Record<string, string>>, runs: number): Timings {
    const [names, round] = [Object.keys(commands), Object.values(commands)];
    const hasServers = this.flags.includes("--servers");
    const earlier = Array.from({ length: runs }, () => round).flat();
    const script = [...earlier, ...(hasServers ? [TASKS, ...round.flatMap((command) => [command, TASKS])] : round)];
    const records = this.#records(script);
    const timed = records.filter((_, at) => script[at] !== TASKS);
    const timingAt = (index: number): Timing => {
      const own = timed.filter((_, at) => at % names.length === index);
      const { result } = own[runs];
      return {
        ...timingOf(own.map(({ ms }) => ms)),
        answer: result === undefined ? undefined : answerOf(result),
        trace: hasServers ? traceBetween(records.slice(earlier.length + 2 * index)) : typicalTrace(own.slice(1)),
        problem: own.find(({ ok }) => !ok)?.error,
      };
    };
    return Object.fromEntries(names.map((name, index) => [name, timingAt(index)]));
  }

  /** The peak resident megabytes of a process that runs the command. It has no report, which would hold the result. */
  peakOf(command: string): number {
    const { status, stderr } = this.#launch(["open database bench;", command], []);
    if (status !== 0) throw new Error(`${command.slice(0, 60)}...: ${stderr}`);
    return this.peakMegabytes;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  #records(commands: readonly string[]): CommandRecord[] {
    return this.#script(["open database bench;", ...commands]).slice(1);
  }

  #script(commands: readonly string[]): CommandRecord[] {
    const report = join(this.folder, "report.jsonl");
    writeFileSync(report, "");
    const { stderr, status, signal } = this.#launch(commands, ["--report", report, "--keep-going"]);
    const records = linesOf(report).map((line) => JSON.parse(line) as CommandRecord);
    if (records.length !== commands.length) {
      throw new Error(
        `terzo ended (${signal ?? status}) after ${records.length} of ${commands.length} commands: ${stderr}`,
      );
    }
    return records;
  }

  #launch(commands: readonly string[], flags: readonly string[]) {
    const [script, memory, home] = ["script.sec", "memory", "home"].map((name) => join(this.folder, name));
    writeFileSync(script, `${commands.join("\n")}\n`);
    writeFileSync(memory, "");
    const options = ["--home", home, ...flags, "--format", "nested", ...this.flags];
    const { program = TERZO, cores = ALL_CORES } = this.launch;
    const ended = spawnSync(...nodeOn(cores, ["--import", PEAK_MEMORY, program, "run", script, ...options]), {
      stdio: ["ignore", "ignore", "pipe"],
      env: { ...process.env, PEAK_MEMORY_FILE: memory, TERZO_TRACE: "1" },
      maxBuffer: Infinity,
    });
    if (ended.error) throw ended.error;
    const processes = linesOf(memory).map((line) => line.split(" ").map((kilobytes) => Number(kilobytes) * 1024e-6));
    this.peakMegabytes = Math.max(...processes.map(([peak]) => peak));
    this.writtenMegabytes = processes.reduce((sum, [, written]) => sum + written, 0);
    return ended;
  }
}

const linesOf = (file: string): string[] => readFileSync(file, "utf8").split("\n").filter(Boolean);

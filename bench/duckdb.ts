import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import {
  type DuckDBConnection,
  DuckDBDecimalValue,
  DuckDBInstance,
  DuckDBTimestampValue,
  type DuckDBValue,
} from "@duckdb/node-api";
import type { Answer, Value } from "./answers.ts";
import { ALL_CORES, nodeOn } from "./cores.ts";
import { inRounds, millisecondsOf, type Timings } from "./suite.ts";

function plain(value: DuckDBValue): Value {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  // As Terzo writes an instant: without the parts at its end that are zero.
  if (value instanceof DuckDBTimestampValue)
    return String(value)
      .replace(" ", "-")
      .replace(/(-00:00)?:00$/, "");
  return value !== null && typeof value === "object" ? value.toString() : value;
}

export class DuckDb {
  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(file = ":memory:", threads = 1): Promise<DuckDb> {
    const instance = await DuckDBInstance.create(file, {
      threads: String(threads),
      autoinstall_known_extensions: "false",
    });
    return new DuckDb(instance, await instance.connect());
  }

  async run(sql: string): Promise<Answer> {
    return (await this.connection.runAndReadAll(sql)).getRows().map((row) => row.map(plain));
  }

  /** The median of the warm runs of each query, and its answer. */
  async time(queries: Readonly<Record<string, string>>, runs: number): Promise<Timings> {
    const answers: Answer[] = [];
    const measurements = Object.values(queries).map(
      (sql, i) => () => millisecondsOf(async () => (answers[i] = await this.run(sql))),
    );
    const times = await inRounds(runs, measurements);
    return Object.fromEntries(Object.keys(queries).map((name, i) => [name, { ...times[i], answer: answers[i] }]));
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}

export interface DuckDbWork {
  /** Without one, the database lies in memory. */
  readonly file?: string;
  readonly threads: number;
  /** Statements that are run first, untimed. */
  readonly preparation?: readonly string[];
  readonly queries?: Readonly<Record<string, string>>;
  readonly runs?: number;
}

/** In a new process, as Terzo runs, so that first runs are first runs and the cores can be chosen. */
export function inDuckDbProcess(work: DuckDbWork, cores = ALL_CORES): Timings {
  const command = nodeOn(cores, ["--import", "jiti/register", "duckdb-process.ts"]);
  const cwd = fileURLToPath(new URL(".", import.meta.url));
  const input = JSON.stringify(work);
  return JSON.parse(execFileSync(...command, { cwd, input, encoding: "utf8", maxBuffer: Infinity }));
}

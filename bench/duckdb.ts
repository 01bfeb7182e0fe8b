import { type DuckDBConnection, DuckDBDecimalValue, DuckDBInstance, type DuckDBValue } from "@duckdb/node-api";
import type { Answer, Value } from "./answers.ts";
import { inRounds, millisecondsOf, type Timings } from "./suite.ts";

function plain(value: DuckDBValue): Value {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  return value !== null && typeof value === "object" ? value.toString() : value;
}

/** DuckDB on one thread, unless it is set to more. */
export class DuckDb {
  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(file = ":memory:"): Promise<DuckDb> {
    const instance = await DuckDBInstance.create(file, { threads: "1", autoinstall_known_extensions: "false" });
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
    return Object.fromEntries(Object.keys(queries).map((name, i) => [name, { ms: times[i], answer: answers[i] }]));
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}

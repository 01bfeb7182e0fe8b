import { type DuckDBConnection, DuckDBDecimalValue, DuckDBInstance, type DuckDBValue } from "@duckdb/node-api";
import type { Answer, Value } from "./answers.ts";
import { millisecondsOf, type Timings, warmMedian } from "./suite.ts";

function plain(value: DuckDBValue): Value {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  return value !== null && typeof value === "object" ? value.toString() : value;
}

/** DuckDB on one thread. */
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
    const timings: Record<string, Timings[string]> = {};
    for (const [name, sql] of Object.entries(queries)) {
      let answer: Answer | undefined;
      const ms = await warmMedian(runs, () => millisecondsOf(async () => (answer = await this.run(sql))));
      timings[name] = { ms, answer };
    }
    return timings;
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}

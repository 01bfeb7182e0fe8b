import { join } from "node:path";
import { DuckDBInstance, type DuckDBPreparedStatement } from "@duckdb/node-api";
import type { open } from "../../index.ts";
import type { Answer } from "../answers.ts";
import { inRounds, millisecondsOf, type Suite, versus } from "../suite.ts";

const STATEMENTS = 10_000;
const MANY_ROWS = 1_000_000;
const ANSWER = "select count(*) as n, sum(id) as ids, sum(amount) as amounts, max(name) as last from t";

type Statement = readonly [sql: string, params?: (number | string)[]];

interface Work {
  readonly filled: boolean;
  readonly statements: readonly Statement[];
  readonly atMost?: number;
}

/** The keys come in no order. */
const each = (count: number, statement: (id: number) => Statement): Statement[] =>
  Array.from({ length: count }, (_, i) => statement((i * 7919) % 1_000_003));

const FILL = `insert into t select (n * 7919) % 1000003, 'row', n % 100 from generate_series(1, ${MANY_ROWS}) as g(n)`;

const WORK: Record<string, Work> = {
  "10,000 single-row inserts": {
    filled: false,
    statements: each(STATEMENTS, (id) => [`insert into t values (${id}, 'name ${id}', ${id % 100}.5)`]),
    atMost: 2,
  },
  "the same with parameters": {
    filled: false,
    statements: each(STATEMENTS, (id) => ["insert into t values ($1, $2, $3)", [id, `name ${id}`, (id % 100) + 0.5]]),
    atMost: 2,
  },
  "1,000 updates by key, in a million rows": {
    filled: true,
    statements: each(STATEMENTS / 10, (id) => ["update t set amount = amount + 1 where id = $1", [id]]),
  },
  "1,000 upserts, in a million rows": {
    filled: true,
    statements: each(STATEMENTS / 10, (id) => [
      "insert into t values ($1, 'new', 1) on conflict (id) do update set amount = t.amount + excluded.amount",
      [id],
    ]),
  },
  "one insert of a million rows": { filled: false, statements: [[FILL]] },
  "one update of a tenth of those": { filled: true, statements: [["update t set amount = 0 where id % 10 = 0"]] },
};

interface Engine {
  run(...statement: Statement): Promise<unknown>;
  answer(): Promise<Answer>;
  close(): unknown;
}

async function terzoIn(home: string): Promise<Engine> {
  const built: { open: typeof open } = await import(new URL("../../dist/index.mjs", import.meta.url).href);
  const connection = await built.open({ home, database: "bench", warn() {} });
  return {
    run: (sql, params) => connection.run(sql, params && { params }),
    answer: async () => (await connection.run<Record<string, number | string>[]>(ANSWER)).map(Object.values),
    close: () => connection.close(),
  };
}

/** A statement with parameters is prepared once, as Terzo keeps its plan. */
async function duckDbIn(folder: string): Promise<Engine> {
  const instance = await DuckDBInstance.create(join(folder, "bench.duckdb"));
  const connection = await instance.connect();
  const plain = (value: unknown) => (typeof value === "string" ? value : Number(value));
  const prepared = new Map<string, DuckDBPreparedStatement>();
  return {
    async run(sql, params) {
      if (!params) return connection.run(sql);
      const statement = prepared.get(sql) ?? (await connection.prepare(sql));
      prepared.set(sql, statement);
      statement.bind(params);
      return statement.run();
    },
    answer: async () => (await connection.runAndReadAll(ANSWER)).getRows().map((row) => row.map(plain)),
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

async function timed(engine: Engine, { filled, statements }: Work): Promise<number> {
  await engine.run("drop table if exists t");
  await engine.run("create table t (id integer primary key, name varchar, amount double precision)");
  if (filled) await engine.run(FILL);
  return millisecondsOf(async () => {
    await engine.run("begin");
    for (const statement of statements) await engine.run(...statement);
    await engine.run("commit");
  });
}

export const changes: Suite = {
  name: "changes",
  help: "inserts and updates of a table with a primary key, from a program, against DuckDB",
  async run(bench) {
    const engines = [await terzoIn(bench.folder()), await duckDbIn(bench.folder())];
    try {
      const rows = [];
      for (const [name, work] of Object.entries(WORK)) {
        const measurements = engines.map((engine) => () => timed(engine, work));
        const times = await inRounds(Math.ceil(bench.options.runs / 2), measurements);
        const answers = await Promise.all(engines.map((engine) => engine.answer()));
        const [ours, theirs] = times.map((timing, i) => ({ ...timing, answer: answers[i] }));
        rows.push(versus(name, ours, theirs, work.atMost ? { atMost: work.atMost } : {}));
      }
      return [
        { title: "Changes, each in one transaction with its commit", subject: "Terzo", baseline: "DuckDB", rows },
      ];
    } finally {
      for (const engine of engines) await engine.close();
    }
  },
};

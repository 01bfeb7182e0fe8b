// Runs the same SQL in Terzo and in DuckDB, and compares the rows.
import { DuckDBInstance } from "@duckdb/node-api";
import { expect } from "vitest";
import { isList, readList } from "../../core/index.ts";
import { translateSql } from "../../optimizer/command.ts";
import { openSession } from "../support/session.js";

export const openSqlSession = (options) => openSession({ translate: translateSql, ...options });

function plainValue(value) {
  if (typeof value === "bigint") return Number(value);
  if (!(value instanceof Date)) return value;
  return value
    .toISOString()
    .replace(/(T00:00)?(:00)?(\.000)?Z$/, "")
    .replace("T", "-");
}

export async function openDuckDb() {
  const instance = await DuckDBInstance.create(":memory:", { threads: "1" });
  const connection = await instance.connect();
  return {
    rows: async (sql) => (await connection.runAndReadAll(sql)).getRowsJS().map((row) => row.map(plainValue)),
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

/** The rows of a result in the form `(type value)`, with null for undefined. */
export function rowsIn(result) {
  const atom = (list) => (list === "undefined" ? null : isList(list) || typeof list !== "object" ? list : list.value);
  return readList(result)[1].map((row) => row.map(atom));
}

const isClose = (a, b) =>
  typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b));
const rounded = (value) => (typeof value === "number" ? Number(value.toFixed(5)) + 0 : value);

function inAnyOrder(rows) {
  const keyed = rows.map((row) => [JSON.stringify(row.map(rounded)), row]);
  return keyed.sort(([a], [b]) => (a < b ? -1 : Number(a > b))).map(([, row]) => row);
}

/** Reals may differ in their last digits. */
export function expectSameRows(actual, expected, { ordered, message }) {
  const [ours, theirs] = ordered ? [actual, expected] : [actual, expected].map(inAnyOrder);
  const snapped = ours.map((row, i) => row.map((value, j) => (isClose(value, theirs[i]?.[j]) ? theirs[i][j] : value)));
  expect(snapped, message).toEqual(theirs);
}

/** The parts of what `explain` prints. */
export function explanation(text) {
  const [, plan, table, rules] = /^(query .*);\n# estimated rows {2}step\n(.*)\n# rules: (.*)$/s.exec(text);
  const lines = table.split("\n").map((line) => /^# +([\d,]+) +(.*)$/.exec(line));
  return {
    plan,
    steps: lines.map(([, , label]) => label),
    rows: Number(lines[0][1].replaceAll(",", "")),
    rules: rules.split(", "),
  };
}

/**
 * `tables` are `{ name: [rows, { Attribute: expression in n }] }`, with n counting from 1. The expressions are SQL
 * that both systems read alike.
 */
export async function createTables(tables, run, duckdb) {
  for (const [name, [rows, attributes]] of Object.entries(tables)) {
    const list = Object.entries(attributes).map(([attribute, value]) => `${value} as ${attribute}`);
    await run(`let_ numbers = intstream(1, ${rows}) namedtransformstream[N] consume`);
    await run(`let ${name} = select ${list} from numbers`);
    await duckdb.rows(`create table ${name} as select ${list} from range(1, ${rows + 1}) numbers(n)`);
  }
}

/** Explains the query and runs both it and its printed plan, which must give DuckDB's rows. */
export async function explainAndCompare(sql, run, duckdb) {
  const printed = readList(await run(`explain ${sql}`))[1];
  const explained = explanation(printed.value);
  const expected = await duckdb.rows(sql);
  const ordered = /order by [^()]*$/.test(sql);
  for (const command of [sql, explained.plan]) expectSameRows(rowsIn(await run(command)), expected, { ordered });
  return explained;
}

// Runs the same SQL in Terzo and in PostgreSQL. To judge a new kind of statement, give both the statement with
// `both`, and then ask for the tables with `disagreement`.
import pg from "pg";
import { afterAll, beforeAll, expect } from "vitest";
import { startPostgres } from "../../bench/postgres.ts";
import { readList, UserError } from "../../core/index.ts";
import { expectSameRows, openSqlSession, rowsIn } from "../optimizer/oracle.js";
import { Master } from "../support/cluster.js";

const DAY = 86_400_000;
const { builtins, getTypeParser } = pg.types;

// Both sides' values become numbers, strings and booleans. Whole numbers that no real holds are strings of digits.
const whole = (digits) => (Number.isSafeInteger(Number(digits)) ? Number(digits) : `${digits}`);

function instantOf(text) {
  const [, date, time = "00:00:00", fraction = "", era] =
    /^(\S+)(?: ([\d:]+)(\.\d+)?)?(?:\+00)?( BC)?$/.exec(text) ?? [];
  const clock = fraction ? time + fraction.padEnd(4, "0") : time.replace(/:00$/, "");
  return date ? `${era ? "-" : ""}${date}${clock === "00:00" ? "" : `-${clock}`}` : text;
}

function lengthOf(text) {
  const {
    years,
    months,
    days = 0,
    hours = 0,
    minutes = 0,
    seconds = 0,
    milliseconds = 0,
  } = getTypeParser(builtins.INTERVAL)(text);
  return years || months ? text : `${days * DAY + ((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds} ms`;
}

const FROM_POSTGRES = {
  [builtins.INT8]: whole,
  [builtins.NUMERIC]: (text) => (/^-?\d{1,19}$/.test(text) ? whole(text) : Number(text)),
  [builtins.DATE]: instantOf,
  [builtins.TIMESTAMP]: instantOf,
  [builtins.TIMESTAMPTZ]: instantOf,
  [builtins.INTERVAL]: lengthOf,
  [builtins.BPCHAR]: (text) => text.trimEnd(),
};

const FROM_TERZO = {
  real: (value) => ({ inf: Infinity, "-inf": -Infinity, nan: Number.NaN })[value] ?? value,
  longint: (value) => (Array.isArray(value) ? whole((BigInt(value[0]) << 32n) + BigInt(value[1] >>> 0)) : value),
  duration: ([days, milliseconds]) => `${days * DAY + milliseconds} ms`,
};

function terzoRows(result) {
  const types = readList(result)[0][1][1].map(([, type]) => type);
  return rowsIn(result).map((row) =>
    row.map((value, i) => (value === null ? null : (FROM_TERZO[types[i]]?.(value) ?? value))),
  );
}

/** Says in PostgreSQL what Terzo's defaults are. */
const inPostgres = (sql) => sql.replace(/ desc\b(?! nulls)/g, " desc nulls last").replaceAll(" / 4", " / 4.0");

const withoutSignedZeros = (rows) => rows.map((row) => row.map((value) => (value === 0 ? 0 : value)));

/** Terzo in this process, as a function from a command to its result. */
export function terzoInProcess(options) {
  let session;
  beforeAll(async () => {
    session = await openSqlSession(options);
  });
  afterAll(() => session?.close());
  return async (command, params) => (await session.command(command, { params }))?.list;
}

/** The same for a master with two data servers. */
export function terzoOnServers() {
  let master;
  beforeAll(async () => {
    master = await Master.start({ servers: 2 });
  });
  afterAll(() => master?.remove());
  return async (command) => {
    const { ok, result, error } = await master.attempt(command);
    if (ok) return result;
    throw new UserError(error);
  };
}

/** Starts a server for the tests of this file; with `{ postgis: true }`, one that has PostGIS. */
export function useJudge(options) {
  let server;
  beforeAll(async () => {
    const types = { getTypeParser: (oid) => FROM_POSTGRES[oid] ?? getTypeParser(oid) };
    server = await startPostgres({ ...options, types });
    await server.client.query(`
      create domain double as float8;
      create aggregate min (boolean) (sfunc = booland_statefunc, stype = boolean);
      create aggregate max (boolean) (sfunc = boolor_statefunc, stype = boolean)`);
  });
  afterAll(() => server?.stop());

  const postgres = async (sql, values) =>
    (await server.client.query({ text: inPostgres(sql), values, rowMode: "array" })).rows;
  const judge = {
    postgres,
    /** With the whole answer of the client library. */
    query: (sql) => server.client.query(sql),
    /** How many queries had rows in both, an error in both, or were refused by one. */
    counts: { same: 0, failed: 0, refused: 0, skipped: 0 },

    async both(terzo, statement, theirs = statement) {
      await Promise.all([terzo(statement), postgres(theirs)]);
    },

    /**
     * Undefined if both give the same rows or both an error. Terzo may refuse what matches `mayRefuse`. Where only
     * PostgreSQL has an error, it must be one that matches `maySkip`.
     */
    async disagreement(terzo, sql, { ordered = false, mayRefuse, maySkip, exact = false, params } = {}) {
      const [ours, theirs] = await Promise.allSettled([terzo(sql, params), postgres(sql, params)]);
      const count = (outcome) => void judge.counts[outcome]++;
      if (ours.reason && !(ours.reason instanceof UserError)) return `${sql}\n  Terzo: ${ours.reason.stack}`;
      if (ours.reason && theirs.reason) return count("failed");
      if (ours.reason && mayRefuse?.test(ours.reason.message)) return count("refused");
      if (theirs.reason && maySkip?.test(theirs.reason.message)) return count("skipped");
      const [found, wanted] = [ours.value && terzoRows(ours.value), theirs.value].map(
        (rows) => rows && withoutSignedZeros(rows),
      );
      try {
        if (exact) expect(found).toEqual(wanted);
        else expectSameRows(found, wanted, { ordered });
        return count("same");
      } catch {
        const show = (rows, { reason }) => reason?.message ?? `${rows.length} rows ${JSON.stringify(rows.slice(0, 6))}`;
        return `${sql}\n  Terzo: ${show(found, ours)}\n  PostgreSQL: ${show(wanted, theirs)}`;
      }
    },

    /** Reports all disagreements at once. At least `share` of the queries must have rows in both. */
    async expectAgreement(terzo, queries, { share = 0.5, ...options } = {}) {
      const [before, found] = [judge.counts.same, []];
      for (const query of queries) {
        const { sql = query, ordered, params } = query;
        found.push(await judge.disagreement(terzo, sql, { ordered, params, ...options }));
      }
      const report = found.filter(Boolean);
      if (report.length > 0)
        expect.fail(`${report.length} of ${queries.length} differ:\n${report.slice(0, 40).join("\n")}`);
      expect(judge.counts.same - before).toBeGreaterThanOrEqual(share * queries.length);
    },
  };
  return judge;
}

/** POSTGRES_SEED moves all seeds, to look further than CI does. */
export const seeds = (count) => Array.from({ length: count }, (_, i) => Number(process.env.POSTGRES_SEED ?? 0) + i);

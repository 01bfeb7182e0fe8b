// Each writes files that the other must read back, and both must read a file alike.
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { terzoInProcess, terzoOnServers, useJudge } from "./judge.js";

const judge = useJudge();
const folder = mkdtempSync(join(tmpdir(), "terzo-copy-"));
beforeAll(() => chmodSync(folder, 0o777));
afterAll(() => rmSync(folder, { recursive: true }));

const COLUMNS = "id int, s text, x float8, f boolean, d date, t timestamp, z timestamptz, m numeric(6, 2), i interval";
const STRINGS = String.raw`'', null, ' a ', 'a,b;c|d', 'say "hi"', E'two\nlines\r\n', E'tab\t\\N\\', 'NA', '\.', 'é😀', '-999', '1.10'`;
const ROWS = `select n, s, nullif(n, 3) * 2.5::float8, nullif(n, 4) > 5, date '2024-02-20' + nullif(n, 5),
    timestamp '2024-02-20' + n * interval '6 hours', timestamptz '2024-02-20 10:00:00.5+02' + nullif(n, 6) * interval '1 day', n * 2.5, n * interval '95 minutes'
  from (values ${STRINGS.match(/E?'[^']*'|null/g).map((value, i) => `(${i}, ${value})`)}) v (n, s)`;

const OPTIONS = [
  "",
  "(format csv)",
  "csv header",
  "(format csv, delimiter ';', null 'NA', header false)",
  "(format csv, null '-999')",
  "(format text, delimiter '|', null '')",
];

const FILES = [
  ["(format csv)", '1,\n2,""\n3,a"b,c"d\n4,"a\r\nb"\n'],
  ["(format csv)", "1,a\r\n 2 , b \r\n\\.\r\n"],
  ["(format csv, force_null (s))", '1,\n2,""'],
  ["(format csv, force_not_null (s))", '1,\n2,""\n'],
  ["(format csv, header match)", "id,s\n1,a\n"],
  ["(format csv, encoding 'LATIN1')", Buffer.from("1,né\n", "latin1")],
  ["(format csv) where id > 1", "1,a\n2,b\n"],
  ["", "1\t\\303\\251\\x41\\q\\\t.\n\\N\t\\\\N\n"],
  ["(format csv)", ""],
];
const WRONG_FILES = [
  ["(format csv)", "1,a\n2\n"],
  ["(format csv)", "1,a,\n"],
  ["(format csv)", "1,a\n1.5,b\n"],
  ["(format csv)", '1,"a\n'],
  ["(format csv, header match)", "s,id\n1,a\n"],
  ["(format csv, delimiter ',,')", "1,a\n"],
  ["(force_null (s))", "1\ta\n"],
];

let files = 0;
const newPath = () => join(folder, `file${files++}`);

function compare(terzo, spread, options = OPTIONS) {
  const both = (sql) => judge.both(terzo, sql);
  const agree = (table) => judge.expectAgreement(terzo, [`select * from ${table}`], { share: 1 });
  async function create(name, columns) {
    await both(`drop table if exists ${name}`);
    await judge.both(terzo, `create table ${name} (${columns}) ${spread}`, `create table ${name} (${columns})`);
  }
  beforeAll(async () => {
    await create("source", COLUMNS);
    await both(`insert into source ${ROWS}`);
  });

  test.each(options)("there and back with the options %s", async (given) => {
    const [ours, theirs] = [newPath(), newPath()];
    const write = (path) => `copy (select * from source order by id) to '${path}' ${given}`;
    await judge.both(terzo, write(ours), write(theirs));
    const body = (path) =>
      readFileSync(path, "utf8")
        .replace(/^id,.*/i, "")
        .replaceAll('"\\."', "\\.");
    expect(body(ours)).toBe(body(theirs));
    await create("back", COLUMNS);
    await judge.both(terzo, `copy back from '${theirs}' ${given}`, `copy back from '${ours}' ${given}`);
    await agree("back");
  });

  test("files that are read alike, or by neither", async () => {
    await create("pairs", "id int, n int default 7, s text");
    for (const entry of spread ? [FILES[0], WRONG_FILES[2]] : [...FILES, ...WRONG_FILES]) {
      const path = newPath();
      writeFileSync(path, entry[1]);
      const sql = `copy pairs (id, s) from '${path}' ${entry[0]}`;
      const outcomes = await Promise.allSettled([terzo(sql), judge.postgres(sql)]);
      const wanted = FILES.includes(entry) ? "fulfilled" : "rejected";
      expect(outcomes, sql).toMatchObject([{ status: wanted }, { status: wanted }]);
      await agree("pairs");
    }
  });

  test("an empty line is a NULL in a table of one column", async () => {
    const path = newPath();
    writeFileSync(path, "1\n\n3\n");
    await create("single", "id int");
    await both(`copy single from '${path}' csv`);
    await agree("single");
  });
}

describe("relations", () => compare(terzoInProcess(), ""));
describe("flists", () => compare(terzoOnServers(), "with (spread = 'id')", ["csv header"]));

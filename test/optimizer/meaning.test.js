import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { UserError } from "../../core/index.ts";
import { expectSameRows, explanation, openSqlSession, rowsIn } from "./oracle.js";
import { ERRORS, GUARDED, QUERIES, TABLES, VALUES } from "./postgres-answers.js";

let session;
const rows = async (sql) => rowsIn((await session.command(sql)).list);

beforeAll(async () => {
  session = await openSqlSession();
  for (const [name, sql] of Object.entries(TABLES)) await session.command(`let ${name} = ${sql}`);
});
afterAll(() => session.close());

async function expectRefusal(sql, message) {
  const error = await session.command(sql).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
}

describe("as in PostgreSQL", () => {
  test.each(VALUES)("%s is %s", async (value, text) => expect(await rows(`select (${value})::text`)).toEqual([[text]]));
  test.each(QUERIES)("%s", async (sql, expected) => expectSameRows(await rows(sql), expected, {}));
  test.each(ERRORS)("%s is an error", expectRefusal);
});

test.each(GUARDED)("the guard comes first in %s", async (sql, expected) =>
  expectSameRows(await rows(sql), expected, {}),
);

test("a predicate that may fail still thins out the input of a join, in a plan that can be pasted", async () => {
  const { plan, rules } = explanation(
    (await session.command("explain select val from raw join kinds on kind = k where val::int > 20")).plain,
  );
  expect(rules).toContain("filter-before-failing");
  expect(await rows(plan)).toEqual([["30"]]);
});

test("a stored function waits for its guard too", async () => {
  await session.command('let parsed = fun(s: string) sqlcast(s, "int")');
  expect(await rows("select count(*) from raw join kinds on kind = k where parsed(val) > 5")).toEqual([[2]]);
});

test.each([
  ["select interval '1 microsecond'", "a fraction of a millisecond"],
  ["select timestamp '2020-01-01 10:00:00.0001'", "a fraction of a millisecond"],
  ["select * from fixes where t > '2020-01-01 10:00+02'", "has a time zone"],
  ["select timestamptz '2020-01-01 10:00 CST'", "the time zone CST is not supported"],
  ["select timestamp 'infinity'", "the special date 'infinity' is not supported"],
  ["select x::interval from (values ('1 month')) v (x)", "has months or years"],
  ["select regexp_instr('a1', '(1)', 1, 1, 0, '', 1)", "regexp_instr for a group is not supported"],
  ["select to_char(12, 'RN')", "RN in a template for a number is not supported"],
  ["select to_date('21', 'CC')", "CC in a template for reading is not supported"],
  ["select 'a' ~ '(?e)a'", "the flag e of a regular expression is not supported"],
  ["select extract(fortnight from now())", "the date part fortnight is not supported"],
  ["select abs(variadic 1)", "variadic is not supported"],
  ["select timestamp '2020-01-01 8:00 pm-08'", "is not a value of type instant"],
  ["select 1e400", "out of the range of a real"],
])("%s is refused by name", expectRefusal);

test("longints and durations divide to a real, or with // to a whole number", async () => {
  const sql =
    "select id / 4, id // 4, interval '3 h' / interval '2 h', interval '3 h' // interval '2 h', sqrt(id + 2) from wide where id = 14";
  expect(await rows(sql)).toEqual([[3.5, 3, 1.5, 1, 4]]);
});

describe("moving values", () => {
  beforeAll(() =>
    session.run(`let vans = intstream(0, 3) namedtransformstream[N]
      projectextend[; T: theInstant(2024, 5, 1, 8, 0, .N * 10), P: makepoint(.N * .N * 100, 0)]
      sortby[T] groupby[; Trip: group feed approximate[T, P]] consume;`),
  );

  test.each([
    ["sometimes(speed(trip) > 20)", true],
    ["always(20.0 < speed(trip))", false],
    ["always(speed(trip) between 5 and 60 and not speed(trip) = 20)", true],
    ["sometimes(speed(trip) not between 5 and 60)", false],
    ["always(speed(trip) <= speed(trip))", true],
    ["sometimes(trip = makepoint(50, 0))", true],
    ["always(trip = trip)", true],
    ["trip = trip", true],
    ["sometimes(trip = translate(trip, interval '0', 0, 1))", false],
    ["gety(val(initial(translate(trip, interval '1 hour', 1, 2.5))))", 2.5],
    ["getx(translate(makepoint(1, 1), 2, 3))", 3],
  ])("%s is %s", async (value, expected) => expect(await rows(`select ${value} from vans`)).toEqual([[expected]]));

  test("are no condition by themselves", () =>
    expectRefusal("select 1 from vans where speed(trip) > 5", "needs a bool, but found mbool"));
});

import { afterAll, beforeAll, expect, test } from "vitest";
import { openSession } from "../../support/session.js";

let session;
beforeAll(async () => {
  session = await openSession();
});
afterAll(() => session.close());

test.each([
  ["ints", "."],
  ["wide ints", ". * 4294967296"],
  ["reals", ". / 7"],
  ["strings", "num2string(.)"],
  ["objects", "int2longint(.)"],
])("a filter of %s has them all, and few others", async (_, value) => {
  await session.command(`let known = intstream(1, 20000) use[${value}] createbloom[20000, 0.02]`);
  const passing = (from, to) =>
    session.plain(`intstream(${from}, ${to}) use[${value}] filter[known maycontain .] count`);
  expect(await passing(1, 20_000)).toBe(20_000);
  expect(await passing(20_001, 70_000)).toBeLessThan(50_000 * 0.025);
  await session.command("delete known");
});

test("the union of the filters of parts is the filter of the whole, also after storing and in list form", async () => {
  await session.run(`
    let parts = intstream(0, 3) ts[F: intstream((. * 50) + 1, (. + 1) * 50) createbloom[200]] consume;
    close database;
    open database test;`);
  const whole = await session.query("intstream(1, 200) transformstream createbloom[Elem, 200]");
  expect(await session.plain(`(parts feed unitebloom[F]) = [const bloom value ${whole.value}]`)).toBe(true);
});

test("undefined is never in a filter", async () => {
  const filter = "([const rel(tuple([A: int])) value ((undefined) (5))] feed createbloom[A, 100])";
  expect(await session.plain(`${filter} maycontain [const int value undefined]`)).toBe(false);
  expect(await session.plain(`${filter} maycontain 0`)).toBe(false);
  expect(await session.plain(`${filter} maycontain 5.0`)).toBe(true);
});

test.each([
  ["intstream(1, 2) createbloom[10, 1.0]", /between 0 and 1/],
  ["intstream(1, 2) createbloom[1000000000000]", /128 MiB/],
  ["(intstream(1, 2) createbloom[10]) union (intstream(1, 2) createbloom[1000])", /one size and type/],
  ['(intstream(1, 2) createbloom[10]) maycontain "1"', /number values/],
  [`[const bloom value (2 "number" 7 'AAAAAA==')]`, /format 2/],
  [`[const bloom value (1 "number" 7 'AA')]`, /bloom/],
])("%s is refused", async (query, message) => {
  await expect(session.query(query)).rejects.toThrow(message);
});

import { afterAll, beforeAll, expect, test } from "vitest";
import { builtInAlgebras } from "../../../api/built-in-algebras.ts";
import { Registry } from "../../../core/host.ts";
import { algebra, int, scalar } from "../../../index.ts";
import { openSession } from "../../support/session.js";

let session;
beforeAll(async () => {
  session = await openSession();
  await session.command(`let towns = [const rel(tuple([Name: string, Size: int])) value (("Ulm" 3))]`);
});
afterAll(() => session.close());

test.each([
  ["twons feed count", /there is no object twons/, "twons", /did you mean towns/],
  ["towns feed sum[Sise]", /sum: there is no attribute Sise/, "Sise", /did you mean Size/],
  ["towns feed filter[.Nmae = 1] count", /there is no attribute Nmae/, "Nmae", /did you mean Name/],
  ["sqroot(4.0)", /there is no operator, function or type sqroot/, "sqroot", /did you mean sqrt/],
  ["towns filter[.Size > 1] count", /expected a tuple, but found rel/, ".Size", /feed/],
  ["towns feed filter[.Size] count", /expected bool, but found int/, ".Size", undefined],
  [`1 + "a"`, /\+ does not apply to int x string/, "+", /int x int -> int/],
  ["towns feed extend[Size: 1] count", /Size would occur twice/, "extend", /appends/],
  ["[const rle(tuple([A: int])) value ()]", /there is no type rle/, "rle", /did you mean rel/],
  ["[const rel(tuple([A: itn])) value ()]", /there is no type itn/, "itn", /did you mean int/],
])("%s is refused with cause and place", async (expression, message, place, hint) => {
  const error = await session.query(expression).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(`query ${expression}`.slice(error.span.start, error.span.end)).toContain(place);
  if (hint) expect(error.hint).toMatch(hint);
});

test("a stored function cannot reach itself", async () => {
  await session.run("let f = fun(n: int) n;\nupdate f := fun(n: int) f(n) + 1;");
  await expect(session.query("f(1)")).rejects.toThrow(/refers to itself/);
});

const named = (name, more) =>
  scalar({ name, help: "", example: ["1", "1"], args: [int], result: int, run: (n) => n, ...more });

test.each([
  [{ operators: [named("count", { syntax: "op(_)" })] }, /algebra Mine: operator count has the pattern op\(_\)/],
  [{ operators: [named("real")] }, /algebra Mine: operator real is named like a type/],
  [{ types: [int] }, /algebra Mine: the name of type int is taken by StandardAlgebra/],
  [{ requires: ["MissingAlgebra"] }, /algebra Mine: needs MissingAlgebra/],
])("a clashing algebra is refused by name", (parts, message) => {
  expect(() => new Registry(builtInAlgebras, [algebra({ name: "Mine", ...parts })])).toThrow(message);
});

test("an object that hides a parameter is warned of", async () => {
  await session.run("let double = fun(amount: int) amount * 2;\nlet amount = 2;");
  expect(await session.plain("double(10)")).toBe(4);
  expect(session.warnings.join()).toMatch(/the object amount hides the function parameter/);
});

import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkExpression, parseExpression, rewrite } from "../../../core/host.ts";
import { runs } from "../../support/effort.js";
import { openSession } from "../../support/session.js";

const SET_UP = `let r = intstream(1, 36000) ts[Id: ., A: (. * 37) mod 11, B: ifthenelse((. mod 5) = 0, [const int value undefined], . mod 4),
  S: "s" + num2string(. mod 6)] consume;
let small = intstream(0, 7) ts[K: . mod 5, V: .] consume;
let byKey = small createbtree[K];
let limit = 4;
let odd = fun(n: int) (n mod 2) = 1;`;

let rewriting;
let literal;
beforeAll(async () => {
  [rewriting, literal] = [await openSession(), await openSession({ rewrites: false })];
  for (const session of [rewriting, literal]) await session.run(SET_UP);
});
afterAll(() => Promise.all([rewriting.close(), literal.close()]));

function rulesFor(expression) {
  const { context } = rewriting;
  return rewrite(checkExpression(parseExpression(expression, context.registry), context), context).rules;
}

test.each([
  ["fold-constants", "r feed filter[.A > (limit + 1)] count", "r feed filter[.A > (randint(3) + 1)] count"],
  ["inline-functions", "r feed filter[odd(.A)] count", "r feed filter[odd(seqnext())] count"],
  ["fuse-filters", "r feed filter[.A > 2] filter[.B = 1] count", "r feed filter[.A > 2] filter[seqnext() = 1] count"],
  [
    "filter-before-extend",
    "r feed extend[C: .A * 2] filter[.B = 1] sum[C]",
    "r feed extend[C: .A * 2] filter[.C = 2] count",
  ],
  [
    "fuse-projections",
    "r feed extend[C: .A * 2] project[B, C] sum[C]",
    "r feed extend[C: seqnext()] project[B, C] count",
  ],
  [
    "extend-in-grouping",
    "r feed extend[C: .A * 2] hashgroupby[S; T: (group feed filter[.C > 3] sum[C]) / group count, L: group feed min[B]] sort consume",
    "r feed extend[C: .A * 2] hashgroupby[C; N: group count] consume",
  ],
  [
    "hash-equalities",
    "r feed small feed symmjoin[(.B = ..K) and (.A > ..V)] sum[V]",
    "r feed small feed symmjoin[(.B = ..K) or (.A > ..V)] sum[V]",
  ],
  [
    "batch-index-lookups",
    "r feed head[500] loopjoin[byKey small exactmatch[.B]] sum[V]",
    "r feed loopjoin[byKey small exactmatch[seqnext()]] sum[V]",
  ],
  [
    "unsorted-rtree-loading",
    "small feed addid extend[P: makepoint(.K, .V)] sortby[P] bulkloadrtree[P] windowintersectsS[makepoint(0, 5)] consume",
    "small feed addid extend[P: makepoint(.K, .V)] sortby[P] head[3] bulkloadrtree[P] windowintersectsS[makepoint(0, 5)] count",
  ],
  ["skip-blocks", "r feed {x} filter[17000 < .Id_x] sum[A_x]", "r feed filter[.Id > .A] count"],
  [
    "hash-aggregation",
    "r feed sortby[S desc, B] groupby[B, S; N: group count] consume",
    "r feed sortby[S, Id] groupby[S; N: group feed extract[Id]] consume",
  ],
])("%s applies where it is safe, and only there", async (rule, applies, doesNot) => {
  expect(rulesFor(applies)).toContain(rule);
  expect(rulesFor(doesNot)).not.toContain(rule);
  expect((await rewriting.query(applies)).list).toBe((await literal.query(applies)).list);
});

test("long chains are rewritten without growing out of bounds", async () => {
  const chain = (length, step, joint = " ") => Array.from({ length }, (_, i) => step(i)).join(joint);
  const doublings = chain(40, () => "replaceAttr[V: .V + .V]");
  expect(await rewriting.plain(`small feed groupby[; M: group feed ${doublings} max[V]] extract[M]`)).toBe(7 * 2 ** 40);
  expect(await rewriting.plain(`small feed ${chain(150, (i) => `filter[.V # ${i + 5}]`)} count`)).toBe(5);
  expect(await rewriting.plain(`small feed filter[${chain(150, (i) => `(.V = ${i + 5})`, " or ")}] count`)).toBe(3);
});

test("skipping blocks loses no undefined value and no NaN", async () => {
  const values =
    "ifthenelse(. = 19000, [const real value undefined], ifthenelse(. = 37000, 1e999 - 1e999, int2real(.)))";
  await rewriting.command(`let odd_ones = intstream(1, 60000) ts[X: ${values}] consume`);
  expect(await rewriting.plain("odd_ones feed filter[.X < 3.0] count")).toBe(3);
  expect(await rewriting.plain("odd_ones feed filter[.X > 59998.0] count")).toBe(3);
  expect(await rewriting.plain("odd_ones feedblocks[X, 1.0, 2.0] count")).toBeLessThan(60000);
});

const number = fc.oneof(
  fc.constantFrom(".A", ".B", ".Id", "limit", "(limit * 2)", "(.A + .B)"),
  fc.nat(12).map(String),
);
const condition = fc.oneof(
  fc.tuple(number, fc.constantFrom("<", "<=", "=", "#", ">", ">="), number).map((parts) => parts.join(" ")),
  fc.constantFrom(`.S = "s1"`, `(.S > "s3") or odd(.A)`, "not(odd(.B))", ".Id between[9000, 9500]", ".Id > 17000"),
);
// Each step keeps the attributes Id, A, B and S, and a fixed order.
const step = fc.oneof(
  condition.map((test) => `filter[${test}]`),
  fc
    .tuple(number, condition)
    .map(([value, test]) => `extend[C: ${value}] filter[${test}] project[Id, A, S, C] renameAttr[B: C]`),
  number.map((value) => `projectextend[Id, B, S; A: ${value}]`),
  fc.nat(24000).map((count) => `head[${count}]`),
  fc.nat(50).map((count) => `sortby[B desc, Id] head[${count}]`),
  fc.constant("small feed symmjoin[(.B = ..K) and (..V > 2)] sortby[Id, V] remove[K, V] krdup[Id]"),
);
const ending = fc.constantFrom(
  "count",
  "sum[B]",
  "head[20] consume",
  "sortby[B desc] groupby[B; N: group count, T: group feed filter[.A > 3] sum[Id]] consume",
  "project[S, A] sort groupby[S; L: group feed max[A]] consume",
);

test("plans give the same result with rewrites on and off", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 4 }), ending, async (steps, end) => {
      const expression = `r feed ${steps.join(" ")} ${end}`;
      expect((await rewriting.query(expression)).list).toBe((await literal.query(expression)).list);
    }),
    { seed: 3, numRuns: runs(300) },
  );
});

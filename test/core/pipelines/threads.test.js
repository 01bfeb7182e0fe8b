// Real processes, in which every pipeline is cut into small morsels and helpers take part.

import { once } from "node:events";
import fc from "fast-check";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { effort } from "../../support/effort.js";
import { workFolder } from "../../support/terzo.js";

// Child processes inherit it.
beforeEach(() => void vi.stubEnv("TERZO_TEST_MORSEL_ROWS", "7"));

const PLUG_IN = `
import { threadId } from "node:worker_threads";
import { algebra, bool, int, scalar, UserError } from "terzo";

let factor = 1;
const spin = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); };
const onInts = (name, run, more = {}) =>
  scalar({ name, help: name, example: [name + "(1)", "1"], args: [int], result: int, run, ...more });
// The query's own thread is the first that the process starts.
const isHelper = threadId > 1;

export default algebra({
  name: "ThreadsAlgebra",
  operators: [
    onInts("thread", () => (spin(0.2), threadId)),
    onInts("volatileThread", () => (spin(0.2), threadId), { volatile: true }),
    onInts("refuseFrom500", (n) => { spin(n < 500 ? 0.1 : 0); if (n >= 500) throw new UserError("refused " + n); return n; }),
    onInts("breakOnHelper", (n) => { spin(0.2); if (isHelper) throw new TypeError("broken"); return n; }),
    onInts("exitOnHelper", (n) => { spin(0.2); if (isHelper) process.exit(1); return n; }),
    onInts("slowly", (n) => (spin(50), n)),
    onInts("scaled", (n) => (spin(0.1), n * factor)),
    scalar({ name: "setFactor", help: "f", example: ["setFactor(1)", "TRUE"], args: [int], result: bool, effects: true,
      run: (n) => ((factor = n), true) }),
  ],
});`;

const NUMBERS = "let numbers = intstream(1, 1000) namedtransformstream[N] consume;";

/** Gives each command's line of the report. */
async function outcomes(commands, ...flags) {
  const folder = workFolder({ "plug-in.mjs": PLUG_IN });
  await folder.run(commands.join("\n"), "--keep-going", "--report", "report.jsonl", "--format", "nested", ...flags);
  const lines = folder.read("report.jsonl").trim().split("\n");
  return lines.slice(2).map((line) => JSON.parse(line));
}

const withPlugIn = async (commands) =>
  (await outcomes([NUMBERS, ...commands], "--threads", "3", "--algebra", "plug-in.mjs"))
    .slice(1)
    .map(({ result, error, internal }) => (internal ? `internal: ${error}` : (result ?? error)));

describe("a plug-in", () => {
  test("has its scalars split, unless they are volatile or its state has been changed", async () => {
    const threadsOf = (name) => `query numbers feed projectextend[; T: ${name}(.N)] sort rdup count;`;
    const scaled = "query numbers feed extend[S: scaled(.N)] sum[S];";
    const [split, volatile, before, , after] = await withPlugIn([
      threadsOf("thread"),
      threadsOf("volatileThread"),
      scaled,
      "query setFactor(3);",
      scaled,
    ]);
    expect(split).toMatch(/^\(int [23]\)$/);
    expect([volatile, before, after]).toEqual(["(int 1)", "(int 500500)", "(int 1501500)"]);
  });

  test("that fails ends the query with the error of the first row, and the next query runs", async () => {
    const failing = (name, ending) => `query numbers feed extend[R: ${name}(.N)] ${ending};`;
    const sum = "query numbers feed sum[N];";
    expect(
      await withPlugIn([
        ...["consume", "sum[R]", "sortby[R] consume"].map((ending) => failing("refuseFrom500", ending)),
        failing("breakOnHelper", "consume"),
        sum,
        failing("exitOnHelper", "consume"),
        sum,
      ]),
    ).toEqual([
      ...new Array(3).fill("refused 500"),
      "operator breakOnHelper of ThreadsAlgebra failed: broken",
      "(int 500500)",
      "a thread of the query has ended unexpectedly",
      "(int 500500)",
    ]);
  });

  test("is stopped on all threads by Ctrl-C", async () => {
    const folder = workFolder({ "plug-in.mjs": PLUG_IN });
    const script = `create database d;
      open database d;
      ${NUMBERS}
      query numbers feed extend[T: thread(.N)] max[N];
      query numbers feed extend[S: slowly(.N)] sum[S];`;
    const { child, done } = folder.start("run", "-e", script, "--threads", "3", "--algebra", "plug-in.mjs");
    await once(child.stdout, "data");
    await new Promise((resolve) => setTimeout(resolve, 300));
    child.kill("SIGINT");
    const { status, stdout, stderr } = await done;
    expect(stderr).toMatch(/cancelled/);
    expect(stdout).not.toContain("500500");
    expect(status).not.toBe(0);
  });
});

test("explain shows the exchanges, and explain analyze the threads and exact row counts", async () => {
  const query =
    "query numbers feed filter[thread(.N) > 0] extend[K: .N mod 9] hashgroupby[K; C: group count] sortby[C] consume";
  const folder = workFolder({ "plug-in.mjs": PLUG_IN });
  const { stdout } = await folder.run(
    `${NUMBERS}\nexplain analyze ${query};`,
    "--threads",
    "3",
    "--algebra",
    "plug-in.mjs",
  );
  expect(stdout).toMatch(/^pipeline: numbers feed > filter > .*hashgroupby => hash exchange on K$/m);
  expect(stdout).toMatch(/^ *1000 +1 +[\d.]+ +[\d.]+ +filter/m);
  expect(stdout).toMatch(/^ *[23] +\d+ +[\d.]+ +[\d.]+ +feed > filter > .*aggregate/m);
});

test("warnings are counted once over all threads", async () => {
  const { stderr } = await workFolder().run(
    `let fixes = intstream(0, 599) namedtransformstream[N]
       extend[Car: .N div 6, T: theInstant(2024, 1, 1, 0, ifthenelse((.N mod 6) = 4, 0, .N mod 6)), P: makepoint(.N, 0)] consume;
     query fixes feed groupby[Car; Trip: group feed approximate[T, P]] consume count;`,
    "--threads",
    "3",
  );
  expect(stderr.match(/warning.*/g)).toEqual([expect.stringMatching(/: 100$/)]);
});

const table = (name, rows, x) =>
  `let ${name} = intstream(1, ${rows}) namedtransformstream[N${x}] extend[
     K${x}: (.N${x} * 7919) mod 53, Run${x}: .N${x} div 11, Wide${x}: (.N${x} mod 97) * 40000000003,
     U${x}: ifthenelse((.N${x} mod 5) = 0, [const int value undefined], .N${x} mod 17), R${x}: (.N${x} mod 31) / 4,
     S${x}: "s" + num2string((.N${x} * 31) mod 101), P${x}: makepoint(.N${x} mod 19, .N${x} mod 7)] consume;`;

const KEYS = ["K", "Run", "Wide", "U", "R", "S", "N"];
const key = fc.constantFrom(...KEYS);
const side = (name, x) =>
  fc
    .tuple(
      fc.constantFrom(
        "",
        `filter[(.N${x} mod 3) > 0]`,
        `filter[.N${x} > 250]`,
        `filter[.N${x} < 0]`,
        `filter[.S${x} contains "1"]`,
      ),
    )
    .map(([filter]) => `${name} feed ${filter}`);
const join = fc.oneof(
  fc
    .tuple(
      fc.constantFrom("innerjoin", "leftouterjoin", "rightouterjoin", "fullouterjoin", "semijoin", "antijoin"),
      key,
      key,
      fc.boolean(),
    )
    .map(([name, a, b, tested]) => {
      const keys = [...new Set([a, b])];
      const [left, right] = ["a", "b"].map((x) => keys.map((each) => each + x).join(", "));
      return `${name}[${left}; ${right}; ${tested ? ".Na > ..Nb" : "TRUE"}]`;
    }),
  fc.tuple(fc.constantFrom("hashjoin", "sortmergejoin", "itHashJoin"), key).map(([name, k]) => `${name}[${k}a, ${k}b]`),
  fc.constantFrom(
    "mergejoin[Runa, Runb]",
    "sortby[Nb desc] sortby[Runb] mergejoin[Runa, Runb]",
    "spatialjoin[Pa, Pb]",
    "symmjoin[(.Na + 3) = ..Nb]",
    "head[9] product",
  ),
);
const input = fc.oneof(
  side("a", "a"),
  fc.tuple(side("a", "a"), side("b", "b"), join).map((parts) => parts.join(" ")),
  side("a", "a").map((rows) => `${rows} loopsel[fun(t: TUPLE) a feed filter[.Na = attr(t, Ka)]]`),
  side("a", "a").map((rows) => `${rows} filter[.Ra > (b feed avg[Rb])]`),
);
const FOLDS = "C: group count, S: group feed sum[Na], M: group feed max[Sa], F: group feed extract[Na]";
const ending = fc.tuple(key, key).chain(([a, b]) => {
  const keys = [...new Set([`${a}a`, `${b}a`])].join(", ");
  return fc.constantFrom(
    "consume",
    "sum[Ra]",
    "min[Pa]",
    `sortby[${keys} desc] consume`,
    `sortby[${keys}] head[13] consume`,
    `krduph[${keys}] consume`,
    `groupby[${keys}; ${FOLDS}] consume`,
    `hashgroupby[${keys}; ${FOLDS}] consume`,
    `hashgroupby[${keys}; C: group count, M: group feed min[Sa]] filter[.C > 1] consume`,
    `addcounter[Row, 1] filter[(.Row mod 7) = 0] consume`,
  );
});

test("rows and their order are the same for any number of threads", async () => {
  const queries = fc.sample(fc.tuple(input, ending), { seed: 14, numRuns: effort(60, 600) });
  const commands = [
    table("a", 400, "a"),
    table("b", 300, "b"),
    "query a feed filter[(.Na mod 13) = 0] a deletedirect count;",
    ...queries.map((parts) => `query ${parts.join(" ")};`),
  ];
  const answers = async (threads) =>
    (await outcomes(commands, "--threads", `${threads}`)).map(({ result, error }, at) => [commands[at], result, error]);
  const alone = await answers(1);
  expect(alone.filter(([, , error]) => error)).toEqual([]);
  for (const threads of effort([3], [2, 5])) {
    (await answers(threads)).forEach((answer, at) => {
      expect(answer).toEqual(alone[at]);
    });
  }
});

test("groupings with many keys agree with one thread at the real size of morsels", async () => {
  vi.stubEnv("TERZO_TEST_MORSEL_ROWS", "");
  const commands = [
    `let many = intstream(1, 400000) namedtransformstream[N]
       extend[K: (.N * 7919) mod 150001] extend[S: "key" + num2string(.K), Day: .K * 86400000] consume;`,
    ...["K", "S", "Day", "S, Day"].flatMap((keys) => [
      `query many feed hashgroupby[${keys}; T: group feed sum[N]] addcounter[Row, 1] extend[W: .Row * (.T mod 97)] sum[W];`,
      `query many feed krduph[${keys}] count;`,
    ]),
  ];
  const answers = async (threads) => (await outcomes(commands, "--threads", threads)).map(({ result }) => result);
  const alone = await answers("1");
  expect(alone[2]).toBe("(int 150001)");
  expect(await answers("2")).toEqual(alone);
});

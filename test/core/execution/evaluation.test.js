import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { aggregate, algebra, Batch, operator, scalar } from "../../../engine.ts";
import { int, real, string } from "../../../index.ts";
import { openSession } from "../../support/session.js";

const seen = [];
const heading = (name) => ({ name, help: "For a test.", example: ["1", "1"] });
const probes = algebra({
  name: "ProbeAlgebra",
  operators: [
    scalar({ ...heading("noted"), args: [[int, string]], result: int, run: (value) => seen.push(value) }),
    scalar({ ...heading("tick"), effects: true, args: [int], result: int, run: (value) => seen.push(value) }),
    scalar({ ...heading("fussy"), args: [int], result: int, run: (n) => (n === 5 ? JSON.parse("{") : n) }),
    scalar({ ...heading("half"), args: [int], result: int, run: (n) => n / 2 }),
    aggregate({
      ...heading("product_of"),
      of: int,
      result: real,
      start: () => 1,
      step: (p, n) => p * n,
      finish: (p) => p,
    }),
    operator({
      ...heading("present_attributes"),
      syntax: "_ op",
      signature: "stream(tuple) -> stream(tuple)",
      pulls: "onDemand",
      reads: "named",
      bind(call) {
        const input = call.args[0].tuples();
        return {
          type: input.type,
          *run() {
            for (const batch of input.open()) {
              seen.push(input.schema.names.filter((_, i) => !batch.vectors[i].isAbsent).join());
              yield new Batch(batch.length, batch.vectors);
            }
          },
        };
      },
    }),
  ],
});

let session;
beforeAll(async () => {
  session = await openSession({ algebras: [probes] });
});
afterAll(() => session.close());

async function calls(expression) {
  seen.length = 0;
  await session.query(expression);
  return [...seen];
}

describe("a row that is excluded raises no error", () => {
  test.each([
    ["intstream(1, 9) filter[(. # 5) and (fussy(.) > 0)] count", 8],
    ["intstream(1, 9) filter[(. = 5) or (fussy(.) > 0)] count", 9],
    ["intstream(1, 9) use[ifthenelse(. = 5, 0, fussy(.))] sumattr", 40],
    ["intstream(1, 9) filter[. # 5] filter[fussy(.) > 0] count", 8],
    ["intstream(3, 9) transformstream extend[F: fussy(.Elem)] head[2] sum[F]", 7],
    ["intstream(3, 9) transformstream extend_last[F: fussy(.Elem) :: 0] head[2] sum[F]", 4],
    ["intstream(3, 9) transformstream extend_next[F: fussy(.Elem) :: 0] head[2] sum[F]", 7],
    ["intstream(3, 9) transformstream pfilter[fussy(.Elem) > 0] head[2] count", 2],
    ["intstream(3, 9) transformstream reduce[fussy(.Elem) > 0, 1] head[2] count", 2],
    ["intstream(3, 9) transformstream groupby[Elem; F: fussy(group feed max[Elem])] head[2] sum[F]", 7],
    ["intstream(1, 9) filter[(. > 9) and (fussy(5) > 0)] count", 0],
  ])("%s", async (expression, result) => expect(await session.plain(expression)).toBe(result));
});

test.each([
  ["intstream(3, 9) transformstream pfilter[fussy(.Elem) > 0] count", /fussy/],
  ["intstream(3, 9) transformstream extend_last[F: fussy(.Elem) :: 0] head[3] count", /fussy/],
  ["intstream(1, 3) transformstream addcounter[N, 9007199254740990] consume", /int overflow/],
])("a row that is read does: %s", (expression, error) => expect(session.query(expression)).rejects.toThrow(error));

describe("calls with effects", () => {
  test("do not run ahead of their consumer", async () => {
    expect(await calls("intstream(1, 99999) transformstream extend[T: tick(.Elem)] head[3] count")).toEqual([1, 2, 3]);
  });

  test.each([
    ["slidingwindow[2, 1; N: group count]", 3],
    ["groupby[Elem; N: group feed tail[1] count]", 3],
    ["toFields[Elem]", 1],
  ])("are not read ahead by %s", async (step, count) => {
    expect(await calls(`intstream(1, 99) transformstream extend[T: tick(.Elem)] ${step} head[2] count`)).toHaveLength(
      count,
    );
  });

  test("are neither pruned nor folded", async () => {
    expect(await calls("intstream(1, 3) transformstream extend[T: tick(7)] count")).toEqual([7, 7, 7]);
  });

  test("keep their order across operators", async () => {
    const query =
      "intstream(1, 2) transformstream extend[A: tick(.Elem), B: tick(.Elem * 10)] filter[tick(0) > 0] count";
    expect(await calls(query)).toEqual([1, 10, 0, 2, 20, 0]);
  });
});

describe("pure calls", () => {
  test("are skipped where nothing reads their result", async () => {
    expect(await calls("intstream(1, 3) transformstream extend[T: noted(.Elem)] count")).toEqual([]);
  });

  test("run little ahead of a consumer that stops", async () => {
    expect((await calls("intstream(1, 99999) filter[noted(.) > 0] head[2] count")).length).toBeLessThan(10);
  });

  test("run once per distinct string", async () => {
    const query = `intstream(1, 999) ts[S: ifthenelse(. < 500, "a", "b")] filter[noted(.S) > 0] count`;
    expect(await calls(query)).toEqual(["a", "b"]);
  });

  test("run once if they depend on no parameter", async () => {
    expect(await calls("intstream(1, 50000) filter[. > (intstream(4, 4) use[noted(.)] sumattr)] count")).toEqual([4]);
  });
});

test("attributes that nothing reads do not flow", async () => {
  const source = "intstream(1, 3) ts[A: ., B: ., C: ., D: .] present_attributes";
  expect(await calls(`${source} {x} filter[.B_x > 1] sum[D_x]`)).toEqual(["B,D"]);
  expect(await calls(`${source} groupby[A; S: group feed max[C]] count`)).toEqual(["A,C"]);
  expect(await calls(`${source} rdup count`)).toEqual(["A,B,C,D"]);
});

test("a text that looks like code stays a text", async () => {
  const text = "*/ }); throw 1; ` /*";
  expect(await session.plain(`intstream(1, 1) use["${text}" + ""] extract[]`)).toBe(text);
});

test("a function's stream keeps its arguments while the function is called again", async () => {
  await session.command("let upto = fun(n: int) intstream(1, 20000) use[. * n]");
  expect(await session.plain("upto(1 + 0) upto(1 + 1) mergesec count")).toBe(10000);
});

describe("a plug-in's operator", () => {
  test("is named when it throws", async () => {
    await expect(session.query("intstream(1, 9) use[fussy(.)] sumattr")).rejects.toThrow(
      /operator fussy of ProbeAlgebra/,
    );
  });

  test("is named when its result has the wrong type", async () => {
    await expect(session.query("intstream(2, 3) use[half(.)] sumattr")).rejects.toThrow(
      /half of ProbeAlgebra.*1\.5.*int/,
    );
  });

  test("aggregates a stream and its groups", async () => {
    expect(await session.plain("intstream(1, 5) transformstream product_of[Elem]")).toBe(120);
    const groups = "intstream(1, 5) ts[N: ., K: . mod 2] hashgroupby[K; P: group feed product_of[N]] sort consume";
    expect((await session.query(groups)).value).toBe("((0 8.0) (1 15.0))");
  });
});

test("a search over a whole column finds what one per string finds", async () => {
  const words = 'intstream(1, 20000) use["é" + num2string(. * 7) + "x"]';
  const strings = Array.from({ length: 20000 }, (_, i) => `é${(i + 1) * 7}x`);
  for (const needle of ["77", "xé", "é1", "9x", ""]) {
    const expected = strings.filter((word) => word.includes(needle)).length;
    expect(await session.plain(`${words} filter[. contains "${needle}"] count`)).toBe(expected);
    expect(await session.plain(`${words} filter[not(sqllike(., "%${needle}%"))] count`)).toBe(20000 - expected);
  }
});

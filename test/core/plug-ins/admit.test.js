import { expect, test } from "vitest";
import { longint } from "../../../algebras/standard/index.ts";
import { operator } from "../../../engine.ts";
import { aggregate, int, overloaded, real, signature, streamOperator, string, UserError } from "../../../index.ts";
import { heading, pair, sessionWith, twice } from "../../support/plug-ins.js";

const one = (definition) => ({ operators: [definition] });
const fold = (fields) =>
  aggregate({ ...heading("fold"), of: int, result: int, start: () => 0, step: (a) => a, finish: (a) => a, ...fields });
const pass = (fields) => streamOperator({ ...heading("pass"), run: (rows) => rows, ...fields });

test.each([
  [{ name: undefined }, "algebra without a name: name is missing"],
  [{ name: "StandardAlgebra" }, "two algebras have this name"],
  [{ requires: ["WeatherAlgebra"] }, "algebra Mine: needs WeatherAlgebra, which is not loaded"],
  [{ requires: "StandardAlgebra" }, "algebra Mine: requires must be an array of strings"],
  [{ operator: [] }, "algebra Mine: there is no field operator; did you mean operators?"],
  [{ operators: [undefined] }, "algebra Mine: operators must be an array of definitions"],
  [one({ ...heading("bare"), run() {} }), "algebra Mine: operator bare: it must be made with scalar"],
  [one(twice({ name: undefined })), "operator without a name: name is missing"],
  [one(twice({ name: "two words" })), "algebra Mine: operator two words: name must be a letter"],
  [one(twice({ name: "let" })), "algebra Mine: operator let is named like a keyword"],
  [one(twice({ name: "point" })), "algebra Mine: operator point is named like a type"],
  [one(twice({ help: undefined })), "algebra Mine: operator twice: help is missing"],
  [one(twice({ example: "twice(1)" })), "algebra Mine: operator twice: example must be two strings"],
  [one(twice({ volatle: true })), "operator twice: there is no field volatle; did you mean volatile?"],
  [
    one(twice({ args: ["int"] })),
    "operator twice: args must be an array of types, such as [int, real], but is [ 'int' ]",
  ],
  [one(twice({ args: [undefined] })), "operator twice: args must be an array of types"],
  [one(twice({ result: undefined })), "operator twice: result is missing"],
  [one(twice({ run: undefined })), "operator twice: run is missing"],
  [one(twice({ run: async () => 1 })), "operator twice: run must be a function that is not async"],
  [one(twice({ syntax: "op _ op" })), 'algebra Mine: operator twice: "op _ op" is not a syntax pattern'],
  [one(twice({ syntax: "_ op _" })), "operator twice: _ op _ has 2 operands, but args has 1"],
  [one(twice({ name: "count", syntax: "op(_)" })), "algebra Mine: operator count has the pattern op(_), but"],
  [one(twice({ name: "abs" })), "algebra Mine: operator abs: StandardAlgebra defines it for int already"],
  [{ operators: [twice(), twice()] }, "operator twice: Mine defines it for int already"],
  [one(twice({ result: pair() })), "operator twice: it uses the type pair, which no loaded algebra lists"],
  [one(twice({ implicit: ["TUPEL"] })), "operator twice: implicit names TUPEL"],
  [one(overloaded({ ...heading("o"), overloads: [signature([int], int)] })), "operator o: run is missing"],
  [one(fold({ of: undefined })), "algebra Mine: operator fold: of is missing"],
  [one(fold({ start: 0 })), "operator fold: start must be a function"],
  [one(fold({ storedAs: int })), "operator fold: with storedAs it needs merge"],
  [one(fold({ merge: Math.max, storedAs: { sum: "int" } })), "operator fold: storedAs must be a type, or an object"],
  [one(fold({ merge: Math.max, storedAs: pair() })), "operator fold: it uses the type pair, which no loaded"],
  [one(pass({ attributes: real })), "operator pass: attributes must be an array of types"],
  [one(pass({ adds: { Sum: "real" } })), "operator pass: adds must be an object of types"],
  [one(operator({ ...heading("raw"), signature: "int -> int" })), "algebra Mine: operator raw: bind is missing"],
  [{ types: [{ name: "pair" }] }, "algebra Mine: type pair: it must be made with dataType"],
  [{ types: [pair({ name: "point" })] }, "algebra Mine: the name of type point is taken by SpatialAlgebra"],
  [{ types: [pair({ hash: undefined })] }, "algebra Mine: type pair: hash is missing"],
  [{ types: [pair({ layout: "float" })] }, "type pair: layout must be one of"],
  [{ types: [pair({ example: "(1 2" })] }, "type pair: its example cannot be read"],
  [{ types: [pair({ example: "7" })] }, "type pair: its example cannot be read: 7 is not a value of type pair"],
  [{ types: [pair({ toStored: String })] }, "type pair: it needs both toStored and fromStored"],
  [{ types: [pair({ packing: { pack: () => [] } })] }, "type pair: unpack is missing"],
  [{ rules: [{ name: "r", on: "+", apply() {} }] }, "algebra Mine: rule r: on must be an array of strings"],
])("a wrong definition is refused: $1", async (parts, message) => {
  const error = await sessionWith(parts).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
});

test("an aggregate may have fields of its own that resemble storedAs, and its own sum of longints", async () => {
  const sum = fold({ name: "sum", of: longint, step: (count) => count + 1, stored: [] });
  const db = await sessionWith(one(sum));
  expect(await db.plain("intstream(5, 6) ts[N: int2longint(.)] sum[N]")).toBe(2);
});

test("a built-in name takes further overloads, in its own syntax", async () => {
  const db = await sessionWith(
    one(twice({ name: "*", args: [string, int], result: string, run: (s, n) => s.repeat(n) })),
  );
  expect(await db.plain('"ab" * (1 * 2)')).toBe("abab");
});

import { onTestFinished } from "vitest";
import { builtInAlgebras } from "../../api/built-in-algebras.ts";
import { admitPlugIns } from "../../core/host.ts";
import { algebra, dataType, int, numbersIn, scalar } from "../../index.ts";
import { openSession } from "./session.js";

export const heading = (name) => ({ name, help: "For a test.", example: ["1", "1"] });

/** Correct definitions, but for the fields that are given. */
export const twice = (fields) =>
  scalar({ ...heading("twice"), args: [int], result: int, run: (n) => 2 * n, ...fields });

export const pair = (fields) =>
  dataType({
    name: "pair",
    help: "Two ints.",
    example: "(1 2)",
    samples: ["(1 3)", "(0 5)"],
    fromList(list) {
      const [a, b] = numbersIn(list, 2) ?? [];
      return a === undefined ? undefined : { a, b };
    },
    toList: ({ a, b }) => [a, b],
    compare: (x, y) => x.a - y.a || x.b - y.b,
    hash: ({ a, b }) => Math.abs(a + b),
    ...fields,
  });

/** A session for the running test, with the algebra Mine made of these parts and admitted as --algebra does it. */
export async function sessionWith(parts, options) {
  const algebras = [algebra({ name: "Mine", ...parts })];
  admitPlugIns(algebras, builtInAlgebras);
  const db = await openSession({ algebras, ...options });
  onTestFinished(() => db.close());
  return db;
}

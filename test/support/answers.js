// Tables of expressions as tests. All tables of a test file share one session.

import { afterAll, beforeAll, expect, test } from "vitest";
import { UserError } from "../../core/index.ts";
import { openSession } from "./session.js";

let db;
beforeAll(async () => {
  db = await openSession();
});
afterAll(() => db.close());

/** Each row is an expression, its `(type value)`, and a title if the expression is too long for one. */
export function answers(rows) {
  for (const [expression, expected, title = expression] of rows) {
    test(title, async () => expect((await db.query(expression)).list).toBe(expected));
  }
}

/** The row for a stream of values. */
export const elements = (stream, type, ...values) => [
  `${stream} consume`,
  `((rel (tuple ((Elem ${type})))) (${values.map((value) => `(${value})`).join(" ")}))`,
];

/** Each row is an expression and a pattern for its error message. */
export function refusals(rows) {
  for (const [expression, message] of rows) {
    test(`${expression} is refused`, async () => {
      const error = await db.query(expression).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UserError);
      expect(error.message).toMatch(message);
    });
  }
}

/** The lines that a query prints on the console. */
export async function printedBy(expression) {
  await db.query(expression);
  return db.printed.splice(0);
}

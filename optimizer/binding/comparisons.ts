// Comparisons, and the constructs that are made of several.

import { type Context, UserError } from "../../core/index.ts";
import {
  allOf,
  anyOf,
  type Comparison,
  choice,
  constant,
  type Expression,
  form,
  integer,
  isVolatile,
  lenientCall,
  MIRRORED,
  NEGATED,
  not,
  nullOf,
  sizeOf,
  split,
  test,
} from "../logical/expressions.ts";
import { simplify } from "../logical/simplify.ts";
import { firstThatFits, operatorCall } from "./calls.ts";
import { comparable, isMoving, unify } from "./coercion.ts";
import { declare, declaredOf, sharedBy } from "./declared.ts";
import { compareDecimals } from "./literals.ts";

const MAX_REPEATED_SIZE = 16;

/** The rules see more in plain comparisons. But those repeat an operand, which doubles it at each level of nesting. */
const mayRepeat = (operand: Expression): boolean => !isVolatile(operand) && sizeOf(operand) <= MAX_REPEATED_SIZE;

export const comparisonNamed = (symbol: string): Comparison | undefined =>
  symbol === "<>" ? "#" : symbol !== "#" && Object.hasOwn(MIRRORED, symbol) ? (symbol as Comparison) : undefined;

export function compare(name: Comparison | "same", left: Expression, right: Expression, context: Context): Expression {
  const order = compareDecimals(left, right);
  if (order !== undefined) return test(name, integer(order), integer(0));
  return test(name, ...comparable([left, right], context));
}

/** As written with a symbol, which an algebra may give a meaning: `speed(Trip) > 5` is a moving bool. */
export function comparison(name: Comparison, left: Expression, right: Expression, context: Context): Expression {
  const plain = () => compare(name, left, right, context);
  const ofAlgebra = () => {
    const call = operatorCall(name, [left, right], context);
    // The order that every type has puts undefined first, where SQL wants NULL.
    return call.type === "bool" && call.kind === "call" && !call.strict ? plain() : call;
  };
  if (left.type === right.type && (name === "=" || name === "#")) return plain();
  const moves = [left, right].some(({ type }) => isMoving(type, context));
  return firstThatFits(moves ? [ofAlgebra, plain] : [plain, ofAlgebra]);
}

/** `and`, `or` or `not` of moving bools. */
export const movingLogic = (name: string, operands: readonly Expression[], context: Context): Expression =>
  name === "not"
    ? operatorCall(name, operands, context)
    : operands.reduce((joined, operand) => operatorCall(name, [joined, operand], context));

export function between(operands: readonly Expression[], isSymmetric: boolean, context: Context): Expression {
  const [subject, low, high] = operands;
  const moves = operands.some(({ type }) => isMoving(type, context));
  if (!moves && !(isSymmetric ? operands : [subject]).every(mayRepeat)) {
    return lenientCall("sqlbetween", "bool", [...comparable(operands, context), constant("bool", isSymmetric)]);
  }
  const joined = (name: "and" | "or", parts: Expression[]) =>
    moves ? movingLogic(name, parts, context) : form(name, "bool", parts);
  const within = (a: Expression, b: Expression) =>
    joined("and", [comparison(">=", subject, a, context), comparison("<=", subject, b, context)]);
  return isSymmetric ? joined("or", [within(low, high), within(high, low)]) : within(low, high);
}

export function nullif(value: Expression, unwanted: Expression, context: Context): Expression {
  if (mayRepeat(value)) return choice(compare("=", value, unwanted, context), nullOf(value.type), value);
  const operands = comparable([value, unwanted], context);
  return declare(lenientCall("sqlnullif", operands[0].type, operands), declaredOf(operands[0]));
}

/** The fields of all rows, one row after the other, with each position given one type. */
function alignedFields(rows: readonly (readonly Expression[])[], context: Context): Expression[] {
  const positions = rows[0].map((_, i) =>
    comparable(
      rows.map((row) => row[i]),
      context,
    ),
  );
  return rows.flatMap((_, row) => positions.map((fields) => fields[row]));
}

function checkWidths(left: readonly Expression[], right: readonly Expression[]): void {
  if (left.length !== right.length) throw new UserError(`cannot compare ${left.length} values with ${right.length}`);
  if (left.length === 0) throw new UserError("cannot compare rows without values");
}

/** Rows are ordered like words in a dictionary. */
export function compareRows(
  how: Comparison,
  left: readonly Expression[],
  right: readonly Expression[],
  context: Context,
): Expression {
  checkWidths(left, right);
  const at = (i: number, name: Comparison) => compare(name, left[i], right[i], context);
  if (how === "=" || how === "#") return (how === "=" ? allOf : anyOf)(left.map((_, i) => at(i, how)));
  if (![...left.slice(0, -1), ...right.slice(0, -1)].every(mayRepeat)) {
    return test(how, lenientCall("sqlroworder", "int", alignedFields([left, right], context)), integer(0));
  }
  const from = (i: number): Expression =>
    i === left.length - 1 ? at(i, how) : anyOf([at(i, how[0] as Comparison), allOf([at(i, "="), from(i + 1)])]);
  return from(0);
}

export function rowMembership(
  row: readonly Expression[],
  rows: readonly (readonly Expression[])[],
  context: Context,
): Expression {
  for (const other of rows) checkWidths(row, other);
  if (rows.length === 1 || row.every(mayRepeat))
    return anyOf(rows.map((other) => compareRows("=", row, other, context)));
  return lenientCall("sqlamong", "bool", [integer(row.length), ...alignedFields([row, ...rows], context)]);
}

export function membership(given: Expression, list: readonly Expression[], context: Context): Expression {
  const [subject, ...members] = comparable([given, ...list], context);
  const [constants, others] = split(
    members.map((member) => simplify(member, context)),
    ({ kind }) => kind === "constant" || kind === "parameter",
  );
  if (others.length > 0 && !mayRepeat(subject))
    return rowMembership(
      [subject],
      members.map((member) => [member]),
      context,
    );
  const listed = constants.length > 0 ? [form("in", "bool", [subject, ...constants])] : [];
  return anyOf([...listed, ...others.map((other) => test("=", subject, other))]);
}

/** Whether the comparison holds with any of the items, or with all. */
export function quantified(
  how: Comparison,
  isAll: boolean,
  subject: Expression,
  items: readonly Expression[],
  context: Context,
): Expression {
  if (isAll) return not(quantified(NEGATED[how], false, subject, items, context));
  return how === "="
    ? membership(subject, items, context)
    : anyOf(items.map((item) => compare(how, subject, item, context)));
}

/** `results` has one more than there are `tests`, the default. With a subject, the tests are values that it may equal. */
export function caseOf(
  subject: Expression | undefined,
  tests: readonly Expression[],
  given: readonly Expression[],
  context: Context,
): Expression {
  const results = unify(given, "case", context);
  const paired = (firsts: readonly Expression[]) =>
    results.flatMap((result, i) => (i < firsts.length ? [firsts[i], result] : [result]));
  if (subject && !mayRepeat(subject)) {
    const [value, ...labels] = comparable([subject, ...tests], context);
    return declare(lenientCall("sqlcase", results[0].type, [value, ...paired(labels)]), sharedBy(results));
  }
  return form(
    "case",
    results[0].type,
    paired(subject ? tests.map((label) => compare("=", subject, label, context)) : tests),
  );
}

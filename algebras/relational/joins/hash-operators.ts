import {
  type Argument,
  type Binding,
  type Call,
  hashJoin,
  isPure,
  type Join,
  type Operator,
  operator,
  reversed,
  type Schema,
  type Search,
  type Singles,
  streamType,
} from "../../../core/index.ts";
import { bool, int } from "../../standard/index.ts";
import { ignoreTuning } from "../sorting/operators.ts";
import { EXAMPLE_INPUTS, inputsOf, keyPair, pairSchema } from "./inputs.ts";

/** What sets one operator apart; `left` and `right` are the singles of its first and second input. */
interface Kind extends Pick<Join, "undefinedMatches" | "anyOrder"> {
  readonly left?: Singles;
  readonly right?: Singles;
  /** No pairs, only the singles. */
  readonly singlesOnly?: boolean;
}

interface Parts {
  readonly leftKeys?: readonly Argument[];
  readonly rightKeys?: readonly Argument[];
  readonly predicate?: Argument;
  readonly markName?: Argument;
  readonly search?: Search;
  /** Says when the query runs whether the table is made of the first input. Default: of the second. */
  readonly buildsLeft?: () => boolean;
}

function bindHashJoin(call: Call, kind: Kind, parts: Parts): Binding {
  const { leftKeys = [], rightKeys = [], predicate, markName, search, buildsLeft } = parts;
  const [left, right] = inputsOf(call);
  if (leftKeys.length !== rightKeys.length) call.fail("expected equally many join attributes for both streams");
  const keys = leftKeys.map((key, at) => keyPair(left, key, right, rightKeys[at]));
  const test = predicate?.function([left.element, right.element], bool);
  const alwaysTrue = test?.plan.body.kind === "constant" && test.plan.body.value === true;
  const join: Join = {
    ...kind,
    probe: { schema: left.schema, keys: keys.map(([key]) => key.index), singles: kind.left ?? "none" },
    build: { schema: right.schema, keys: keys.map(([, key]) => key.index), singles: kind.right ?? "none" },
    pairs: !kind.singlesOnly,
    predicate: !test || (alwaysTrue && !search) ? undefined : call.portable(test),
    search: search && call.portable(search),
    pure: call.args.every(({ plan }) => isPure(plan)),
  };
  let schema: Schema = kind.left ? left.schema : right.schema;
  if (markName) schema = call.schema([...schema.attributes, { name: markName.name(), dataType: bool }]);
  if (join.pairs) schema = pairSchema(call, left, right);
  return {
    type: streamType(schema.type),
    run: () =>
      buildsLeft?.()
        ? hashJoin(call.context, reversed(join), right.open, left.open)
        : hashJoin(call.context, join, left.open, right.open),
  };
}

const COMMON = { pulls: "onDemand", reads: "named" } as const;
const WITH_PREDICATE = { ...COMMON, implicit: ["TUPLE", "TUPLE2"] };
const STREAMS = "stream(Tuple1) x stream(Tuple2)";
const PREDICATE = "(Tuple1 x Tuple2 -> bool)";
const PAIRS = "stream(Tuple1 + Tuple2)";

/** What follows from the kind for a join whose keys, if any, are the arguments 2 and 3. */
function declarationsOf({ left, right, singlesOnly }: Kind, isKeyed: boolean): Pick<Operator, "splits" | "keeps"> {
  // Whether a tuple of the second input is single shows only when all of the first has passed.
  const byRow = right ? undefined : 0;
  // An undefined value on one side leaves IN open for every key of the other.
  const byKey = isKeyed && left !== "inMarked" ? [[2], [3]] : undefined;
  const from = singlesOnly ? [left ? 0 : 1] : [...(right ? [] : [0]), ...(left ? [] : [1])];
  return { splits: { byRow, byKey }, keeps: { from } };
}

const example = (call: string, rows: string): Operator["example"] => [`${EXAMPLE_INPUTS} ${call} sort consume`, rows];

/** SECONDO's joins on one attribute, whose further arguments are bucket counts and the like. */
function equijoin(name: string, aliases: string[], kind: Kind, tuning: [number, number], help: string): Operator {
  return operator({
    ...COMMON,
    ...declarationsOf(kind, true),
    name,
    aliases,
    syntax: "_ _ op[_, _, _]",
    signature: `${STREAMS} x A x B ${tuning[0] > 0 ? "x int" : "[x int]"} -> ${PAIRS}`,
    help,
    example: example(`${name}[A, B, 17]`, "((2 2))"),
    bind(call) {
      const [, , a, b, ...rest] = call.arity(4 + tuning[0], 4 + tuning[1]);
      ignoreTuning(rest);
      return bindHashJoin(call, kind, { leftKeys: [a], rightKeys: [b] });
    },
  });
}

const itHashJoin = operator({
  ...COMMON,
  name: "itHashJoin",
  syntax: "_ _ op[_, _]",
  signature: `${STREAMS} x A x B [x (int | bool)] -> ${PAIRS}`,
  help: "Equijoin in which undefined keys match; its table holds the first stream, or for TRUE the second.",
  example: example("itHashJoin[A, B]", "((2 2))"),
  splits: ({ args: [, , , , option] }) => ({
    byRow: option?.kind === "constant" && option.value === true ? 0 : 1,
    byKey: [[2], [3]],
  }),
  keeps: { from: [0, 1] },
  bind(call) {
    const [, , a, b, option] = call.arity(4, 5);
    const buildsRight = option && !option.is(int) ? option.value(bool) : undefined;
    const buildsLeft = () => buildsRight?.() !== true;
    return bindHashJoin(call, { undefinedMatches: true }, { leftKeys: [a], rightKeys: [b], buildsLeft });
  },
});

function predicateJoin(name: string, kind: Kind, help: string, rows: string): Operator {
  return operator({
    ...WITH_PREDICATE,
    ...declarationsOf(kind, false),
    name,
    syntax: "_ _ op[fun]",
    signature: `${STREAMS} x ${PREDICATE} -> ${PAIRS}`,
    help,
    example: example(`${name}[(.A + 2) = ..B]`, rows),
    bind: (call) => bindHashJoin(call, kind, { predicate: call.arity(3)[2] }),
  });
}

/** What a join of this kind declares, and the end of its signature. */
export function partnerJoinHeading(kind: Kind, isKeyed = false) {
  const marks = kind.left === "marked" || kind.left === "inMarked";
  const singles = marks ? "stream(Tuple1 + [Name: bool])" : kind.left ? "stream(Tuple1)" : "stream(Tuple2)";
  const ending = `${PREDICATE}${marks ? " x Name" : ""} -> ${kind.singlesOnly ? singles : PAIRS}`;
  return { ...WITH_PREDICATE, ...declarationsOf(kind, isKeyed), marks, ending };
}

/** A join in any order, whose candidates come from an index of the caller's. */
export const bindSearchJoin = (call: Call, kind: Kind, parts: Pick<Parts, "search" | "predicate" | "markName">) =>
  bindHashJoin(call, { ...kind, anyOrder: true }, parts);

/** A join on two lists of attributes and a predicate. */
function keyedJoin(name: string, kind: Kind, help: string, rows: string): Operator {
  const { marks, ending, ...declarations } = partnerJoinHeading(kind, true);
  return operator({
    ...declarations,
    name,
    syntax: marks ? "_ _ op[list; list; fun; _]" : "_ _ op[list; list; fun]",
    signature: `${STREAMS} x (A, ...) x (B, ...) x ${ending}`,
    help,
    example: example(`${name}[A; B; TRUE${marks ? "; M" : ""}]`, rows),
    bind(call) {
      const [, , a, b, predicate, markName] = call.arity(marks ? 6 : 5);
      if (kind.left === "inMarked" && a.items().length === 0) a.fail("expected at least the attribute to look for");
      return bindHashJoin(call, kind, { leftKeys: a.items(), rightKeys: b.items(), predicate, markName });
    },
  });
}

const SYMMETRIC: Kind = { undefinedMatches: true, anyOrder: true };
const FULL: Kind = { left: "unmatched", right: "unmatched" };
const FULL_ROWS = "((undefined 3) (1 undefined) (2 2))";
const onlyLeft = (left: Singles): Kind => ({ left, singlesOnly: true });
const onlyRight = (right: Singles): Kind => ({ right, singlesOnly: true });

export const PARTNER_JOINS = {
  innerjoin: {},
  leftouterjoin: { left: "unmatched" },
  rightouterjoin: { right: "unmatched" },
  fullouterjoin: FULL,
  semijoin: onlyLeft("matched"),
  antijoin: onlyLeft("unmatched"),
  rightsemijoin: onlyRight("matched"),
  rightantijoin: onlyRight("unmatched"),
  markjoin: onlyLeft("marked"),
} satisfies Record<string, Kind>;

const partnerJoin = (name: keyof typeof PARTNER_JOINS, help: string, rows: string) =>
  keyedJoin(name, PARTNER_JOINS[name], help, rows);

export const hashJoinOperators = [
  equijoin("hashjoin", [], {}, [0, 1], "Equijoin whose table holds the second stream; undefined keys match nothing."),
  itHashJoin,
  equijoin(
    "hybridhashjoin",
    ["gracehashjoin", "hybridhashjoinParam", "gracehashjoinParam"],
    SYMMETRIC,
    [1, Infinity],
    "Equijoin in any order, in which undefined keys match.",
  ),
  predicateJoin("symmjoin", SYMMETRIC, "The pairs that satisfy the predicate, in any order.", "((1 3))"),
  predicateJoin(
    "symmouterjoin",
    { ...SYMMETRIC, ...FULL },
    "Like symmjoin, and each tuple without a partner, padded with undefined values.",
    "((undefined 2) (1 3) (2 undefined))",
  ),
  keyedJoin(
    "symmhashjoin",
    SYMMETRIC,
    "The pairs with equal keys that satisfy the predicate, in any order; undefined keys match.",
    "((2 2))",
  ),
  keyedJoin(
    "symmhashouterjoin",
    { ...SYMMETRIC, ...FULL },
    "Like symmhashjoin, and each tuple without a partner, padded with undefined values.",
    FULL_ROWS,
  ),
  partnerJoin("innerjoin", "The partners: pairs with equal, defined keys that satisfy the predicate.", "((2 2))"),
  partnerJoin(
    "leftouterjoin",
    "Like innerjoin, and each tuple of the first stream without a partner, padded with undefined values.",
    "((1 undefined) (2 2))",
  ),
  partnerJoin(
    "rightouterjoin",
    "Like innerjoin, and each tuple of the second stream without a partner, padded with undefined values.",
    "((undefined 3) (2 2))",
  ),
  partnerJoin(
    "fullouterjoin",
    "Like innerjoin, and each tuple without a partner, padded with undefined values.",
    FULL_ROWS,
  ),
  partnerJoin("semijoin", "The tuples of the first stream that have a partner.", "((2))"),
  partnerJoin("antijoin", "The tuples of the first stream that have no partner.", "((1))"),
  partnerJoin("rightsemijoin", "The tuples of the second stream that have a partner.", "((2))"),
  partnerJoin("rightantijoin", "The tuples of the second stream that have no partner.", "((3))"),
  partnerJoin(
    "markjoin",
    "Appends to each tuple of the first stream whether it has a partner.",
    "((1 FALSE) (2 TRUE))",
  ),
  keyedJoin(
    "injoin",
    onlyLeft("inMarked"),
    "Like markjoin, but as SQL's IN on the last key: undefined where an undefined value leaves the answer open.",
    "((1 FALSE) (2 TRUE))",
  ),
];

import { type Argument, type Call, type DataType, operator, UserError } from "../../core/index.ts";
import { bool, comparisons, int } from "../standard/index.ts";

/** The one type that all these arguments must have. */
export function sharedType(args: readonly Argument[]): DataType {
  const type = args[0].dataType();
  for (const argument of args) argument.value(type);
  return type;
}

const NAMES: Record<string, string> = { "=": "eq", "#": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge" };

const threeValuedComparisons = comparisons.map(({ name, help, holds, ints, reals, strings }) =>
  operator({
    name: `sql${NAMES[name]}`,
    signature: "T x T -> bool",
    help: `${help} Undefined if one of them is.`,
    example: [`sql${NAMES[name]}(1, 1 div 0)`, "undefined"],
    bind(call) {
      const type = sharedType(call.arity(2));
      const byOrder = (a: unknown, b: unknown) => holds(type.compare(a, b));
      const tests = { int: ints, real: reals, string: strings, bool: byOrder, object: byOrder };
      return { type: bool.name, scalar: tests[type.layout] };
    },
  }),
);

/** `decisive` is the value of one operand that settles the result. */
const connective = (name: string, decisive: boolean) =>
  operator({
    name: `sql${name}`,
    signature: "bool x bool -> bool",
    help: `Three-valued ${name}: ${decisive ? "TRUE" : "FALSE"} if one operand is, else undefined if one is.`,
    example: [`sql${name}(${decisive ? "FALSE" : "TRUE"}, [const bool value undefined])`, "undefined"],
    bind(call) {
      for (const argument of call.arity(2)) argument.value(bool);
      return {
        type: bool.name,
        inline([a, b], tools) {
          const [first, second] = [tools.temporary(), tools.temporary()];
          const settled = `(${first} = ${a}) === ${decisive} || (${second} = ${b}) === ${decisive}`;
          return `${settled} ? ${decisive} : ${first} === undefined ? undefined : ${second}`;
        },
      };
    },
  });

const coalesce = operator({
  name: "sqlcoalesce",
  signature: "T x ... x T -> T",
  help: "The first argument that is defined; those after it are not evaluated.",
  example: ["sqlcoalesce(1 div 0, 7)", "7"],
  bind: (call) => ({
    type: sharedType(call.arity(1, Infinity)).name,
    inline: (operands) => operands.map((operand) => `(${operand})`).join(" ?? "),
  }),
});

/** Up to this many numbers are compared one by one, which beats hashing. */
const FEW_NUMBERS = 8;

function bindMembership(call: Call) {
  const type = sharedType(call.arity(2, Infinity));
  const listed = call.args.slice(1).map((argument) => argument.constant(type));
  const members: unknown[] = listed.filter((value) => value !== undefined);
  const set = new Set<unknown>(members);
  const has = (value: unknown): boolean =>
    type.layout === "object" ? members.some((member) => type.compare(member, value) === 0) : set.has(value);
  return {
    members,
    has,
    few: type.layout === "int" && members.length <= FEW_NUMBERS,
    complete: members.length === listed.length,
  };
}

const membership = operator({
  name: "sqlin",
  signature: "T x T x ... x T -> bool",
  help: "Whether the first argument is among the constants after it; undefined if undefined values leave that open.",
  example: ["sqlin(2, 1, 2, 3)", "TRUE"],
  bind(call) {
    const { members, has, few, complete } = bindMembership(call);
    return {
      type: bool.name,
      inline([operand], tools) {
        const value = tools.temporary();
        const matches = few ? members.map((member) => `+(${value} === ${tools.bind(member)})`) : [];
        const found = few ? `(${[0, ...matches].join(" | ")}) === 1` : `${tools.bind(has)}(${value})`;
        return `(${value} = ${operand}) === undefined ? undefined : ${found}${complete ? "" : " || undefined"}`;
      },
    };
  },
});

const onlyValue = operator({
  name: "sqlsingle",
  signature: "T x int -> T",
  help: "The value of a subquery that gave that many rows; more than one is an error.",
  example: ["sqlsingle(7, 1)", "7"],
  bind(call) {
    const [value, rows] = call.arity(2);
    rows.value(int);
    const check = (result: unknown, count = 0): unknown => {
      if (count <= 1) return result;
      throw new UserError(`a subquery that is used as a value gave ${count} rows`);
    };
    return { type: value.dataType().name, scalar: check, whenUndefined: check };
  },
});

function holdsOrFails(test: () => unknown): boolean {
  try {
    return test() === true;
  } catch {
    return true;
  }
}

const mayHold = operator({
  name: "sqlmayhold",
  signature: "bool -> bool",
  help: "Whether the condition is TRUE or raises an error. It thins out rows early, for the real test that follows later.",
  example: ['sqlmayhold(sqlcast("x", "int") > 1)', "TRUE"],
  bind(call) {
    call.arity(1)[0].value(bool);
    return { type: bool.name, inline: ([test], tools) => `${tools.bind(holdsOrFails)}(() => (${test}))` };
  },
});

export const logicOperators = [
  ...threeValuedComparisons,
  connective("and", false),
  connective("or", true),
  coalesce,
  membership,
  onlyValue,
  mayHold,
];

import {
  type Argument,
  compareValues,
  type DataType,
  describeType,
  isStream,
  operator,
  overloaded,
  scalar,
  signature,
  UserError,
} from "../../core/index.ts";
import { noResult } from "./outcomes.ts";
import { bool, int, real, string } from "./types.ts";

const connective = (name: string, symbol: "&&" | "||", help: string, value: string) =>
  operator({
    name,
    syntax: "_ op _",
    signature: "bool x bool -> bool",
    help: `${help} Undefined counts as FALSE, and the second is evaluated only if it matters.`,
    example: [`TRUE ${name} FALSE`, value],
    bind(call) {
      if (call.args.length !== 2 || !call.args.every((argument) => argument.is(bool))) return undefined;
      return {
        type: bool.name,
        inline: ([a, b]) => `((${a}) === true ${symbol} (${b}) === true)`,
        conjunction: symbol === "&&",
      };
    },
  });

/** The ways to evaluate alternatives, which must all have one type. */
function branches(alternatives: readonly Argument[]): (() => unknown)[] {
  const { type } = alternatives[0];
  return alternatives.map((branch) => {
    const evaluate = branch.any();
    return branch.is(type) ? evaluate : branch.reject(`${describeType(type)}, like the first alternative`);
  });
}

const ifthenelse = operator({
  name: "ifthenelse",
  signature: "bool x T x T -> T",
  help: "The second argument if the first is TRUE, the third if it is FALSE; the other one is not evaluated.",
  example: ['ifthenelse(1 < 2, "less", "more")', '"less"'],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const [test, first, second] = call.arity(3);
    const condition = test.value(bool);
    const [whenTrue, whenFalse] = branches([first, second]);
    const { type } = first;
    if (first.hasKind("DATA")) {
      return {
        type,
        inline([chosen, a, b], tools) {
          const flag = tools.temporary();
          return `((${flag} = ${chosen}) === undefined ? ${tools.bind(noResult)}() : ${flag} ? (${a}) : (${b}))`;
        },
      };
    }
    return {
      type,
      run() {
        const chosen = condition();
        if (chosen !== undefined) return chosen ? whenTrue() : whenFalse();
        if (isStream(type)) return [];
        throw new UserError(`the condition is undefined, and there is no undefined ${describeType(type)}`, {
          span: test.plan.span,
        });
      },
    };
  },
});

const switchOperator = operator({
  name: "switch",
  syntax: "_ op[_, _]",
  signature: "T x (T x U)+ x U -> U",
  help: "In x switch[case, result; ...; default], the result of the first case that equals x.",
  example: ['2 switch[1, "a"; 2, "b"; "other"]', '"b"'],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const [subject, ...rest] = call.arity(4, Infinity);
    if (rest.length % 2 === 0) call.fail("expected pairs of case and result, and then a default");
    const type = subject.dataType();
    const isCase = (_: unknown, i: number) => i % 2 === 0 && i < rest.length - 1;
    const value = subject.any();
    const cases = rest.filter(isCase).map((label) => label.value(type));
    const results = branches(rest.filter((item, i) => !isCase(item, i)));
    const equal = (a: unknown, b: unknown) => compareValues(type, a, b) === 0;
    if (!rest[1].hasKind("DATA")) {
      return {
        type: rest[1].type,
        run() {
          const x = value();
          // Where no case matches, the position -1 is that of the default.
          return results.at(cases.findIndex((label) => equal(x, label())))?.();
        },
      };
    }
    return {
      type: rest[1].type,
      inline([x, ...operands], tools) {
        const [held, matches] = [tools.temporary(), tools.bind(equal)];
        const tests = cases.map((_, i) => `${matches}(${held}, ${operands[2 * i]}) ? (${operands[2 * i + 1]}) : `);
        return `(${held} = ${x}, ${tests.join("")}(${operands.at(-1)}))`;
      },
    };
  },
});

const baseTypes: readonly DataType[] = [int, real, bool, string];

export const logicOperators = [
  connective("and", "&&", "Whether both are TRUE.", "FALSE"),
  connective("or", "||", "Whether at least one is TRUE.", "TRUE"),
  scalar({
    name: "sand",
    syntax: "_ op _",
    help: "Strict and: evaluates both, and is undefined if one is.",
    example: ["TRUE sand FALSE", "FALSE"],
    args: [bool, bool],
    result: bool,
    run: (a, b) => a && b,
  }),
  scalar({
    name: "sor",
    syntax: "_ op _",
    help: "Strict or: evaluates both, and is undefined if one is.",
    example: ["TRUE sor FALSE", "TRUE"],
    args: [bool, bool],
    result: bool,
    run: (a, b) => a || b,
  }),
  scalar({
    name: "not",
    help: "The negation.",
    example: ["not(TRUE)", "FALSE"],
    args: [bool],
    result: bool,
    run: (a) => !a,
  }),
  scalar({ name: "true", help: "TRUE.", example: ["true()", "TRUE"], args: [], result: bool, run: () => true }),
  scalar({ name: "false", help: "FALSE.", example: ["false()", "FALSE"], args: [], result: bool, run: () => false }),
  ifthenelse,
  switchOperator,
  operator({
    name: "isdefined",
    signature: "T -> bool",
    help: "Whether the value is defined.",
    example: ["isdefined(1 div 0)", "FALSE"],
    bind(call) {
      call.arity(1)[0].dataType();
      return { type: bool.name, scalar: () => true, whenUndefined: () => false };
    },
  }),
  scalar({
    name: "isempty",
    help: "Whether the value is undefined.",
    example: ["isempty(0)", "FALSE"],
    args: [baseTypes],
    result: bool,
    run: () => false,
    whenUndefined: () => true,
  }),
  overloaded({
    name: "intersection",
    help: "The value if the two are equal, else undefined.",
    example: ["intersection(3, 3)", "3"],
    overloads: baseTypes.map((type) =>
      signature([type, type], type, (a, b) => (type.compare(a, b) === 0 ? a : undefined)),
    ),
  }),
  overloaded({
    name: "minus",
    syntax: "_ op _",
    help: "Undefined if the two are equal, else the first.",
    example: ["3 minus 4", "3"],
    overloads: baseTypes.map((type) =>
      signature([type, type], type, (a, b) => (type.compare(a, b) === 0 ? undefined : a)),
    ),
  }),
];

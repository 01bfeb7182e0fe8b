import {
  type Argument,
  type Binding,
  type Call,
  type CompiledFunction,
  isStream,
  type Operator,
  operator,
  type Type,
  type TypeOperator,
} from "../../core/index.ts";

/** A stream could be read only once, while a parameter may be used many times. */
function operand(argument: Argument): () => unknown {
  return isStream(argument.type)
    ? argument.reject("a value", "consume turns a stream into a relation")
    : argument.any();
}

function bindWithin(call: Call, count: number): Binding {
  const args = call.arity(count + 1);
  const operands = args.slice(0, count);
  const values = operands.map(operand);
  const fn = args[count].function(operands.map(({ type }) => type));
  return { type: fn.result, run: () => fn.call(...values.map((value) => value())) };
}

const within = operator({
  name: "within",
  syntax: "_ op[fun]",
  implicit: ["ANY"],
  signature: "A x (A -> B) -> B",
  help: "Evaluates the first argument once, and the function with it as its parameter.",
  example: ["(2 + 3) within[. * .]", "25"],
  pulls: "onDemand",
  bind: (call) => bindWithin(call, 1),
});

const within2 = operator({
  name: "within2",
  syntax: "_ _ op[fun]",
  implicit: ["ANY", "ANY2"],
  signature: "A x B x (A x B -> C) -> C",
  help: "Like within, for two arguments.",
  example: ["7 2 within2[(. + ..) * (. - ..)]", "45"],
  pulls: "onDemand",
  bind: (call) => bindWithin(call, 2),
});

const LENGTHS = [1, 2, 3, 4, 5, 6];

/** The first `count` items, where the last one known stands in for those that are not. */
const padded = <T>(known: readonly T[], count: number): T[] =>
  Array.from({ length: count }, (_, i) => known[Math.min(i, known.length - 1)]);

export const sequenceTypeOperators = LENGTHS.map(
  (position): TypeOperator => ({
    name: `ARGEF${position}`,
    help: `the type of argument ${position}, or of the last one so far; for a function, that of its result`,
    resolve(preceding) {
      const type = padded(preceding, position).at(-1);
      return typeof type === "object" && type[0] === "map" ? type.at(-1) : type;
    },
  }),
);

function functionSequence(count: number): Operator {
  const positions = LENGTHS.slice(0, count);
  return operator({
    name: `funseq${count}`,
    syntax: `_ op[${positions.map(() => "fun").join(", ")}]`,
    implicit: positions.map((position) => `ARGEF${position}`),
    signature: `A x ${positions.map(() => "function").join(" x ")} -> the result of the last`,
    help: "Calls the functions in turn; each sees the operand as $1 and the earlier results as $2, $3 and so on.",
    example: [`1 funseq${count}[${positions.map((position) => `$${position} * 2`).join(", ")}]`, `${2 ** count}`],
    pulls: "onDemand",
    bind(call) {
      const [first, ...rest] = call.arity(count + 1);
      const start = operand(first);
      const types: Type[] = [first.type];
      const steps = rest.map((argument): CompiledFunction => {
        const fn = argument.function(padded(types, count));
        if (types.length < count && isStream(fn.result)) argument.fail("only the last function may give a stream");
        types.push(fn.result);
        return fn;
      });
      return {
        type: types[count],
        run() {
          const values = [start()];
          for (const step of steps) values.push(step.call(...padded(values, count)));
          return values[count];
        },
      };
    },
  });
}

export const bindingOperators = [within, within2, ...LENGTHS.map(functionSequence)];

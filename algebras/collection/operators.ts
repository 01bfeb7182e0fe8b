import {
  type Argument,
  type Binding,
  compareValues,
  type DataType,
  firstNot,
  type Operator,
  operator,
  streamOfValues,
  streamType,
  unwrap,
  valuesOf,
} from "../../core/index.ts";
import { bool, int } from "../standard/index.ts";
import { type Collection, type Elements, set, vector } from "./types.ts";

/** Undefined unless the argument is one of these collections. */
function elementOf(argument: Argument | undefined, among = [vector, set]): DataType | undefined {
  return among.some(({ name }) => unwrap(argument?.type, name)) ? argument?.dataType().parameterType : undefined;
}

function builders({ name, of }: Collection, created: string, collected: string): Operator[] {
  const create = operator({
    name: `create_${name}`,
    signature: `T x ... -> ${name}(T)`,
    help: `The ${name} of the arguments, which are of one attribute type.`,
    example: [`create_${name}(3, 1, 3)`, created],
    bind(call) {
      const element = call.arity(1, Infinity)[0].dataType();
      for (const argument of call.args) if (!argument.is(element)) argument.reject(element.name);
      return { type: [name, element.name], scalar: (...values: unknown[]) => of(element, values) };
    },
  });
  const collect = operator({
    name: `collect_${name}`,
    syntax: "_ op",
    signature: `stream(T) -> ${name}(T)`,
    help: `The ${name} of a stream's values, undefined ones included.`,
    example: [`intstream(1, 3) use[. mod 2] collect_${name}`, collected],
    pulls: "all",
    bind(call) {
      const { dataType, open } = call.arity(1)[0].values();
      return { type: [name, dataType.name], run: () => of(dataType, Array.from(valuesOf(open()))) };
    },
  });
  return [create, collect];
}

const size = operator({
  name: "size",
  signature: "(vector(T) | set(T)) -> int",
  help: "The number of elements.",
  example: ["size(create_set(3, 1, 3))", "2"],
  bind({ args }) {
    if (args.length !== 1 || !elementOf(args[0])) return undefined;
    return { type: int.name, scalar: (values: Elements) => values.length };
  },
});

const get = operator({
  name: "get",
  signature: "vector(T) x int -> T",
  help: "The element at a position, counted from 0; undefined if there is none.",
  example: ["get(create_vector(3, 1), 1)", "1"],
  bind(call) {
    const element = elementOf(call.args[0], [vector]);
    if (!element) return undefined;
    call.arity(2)[1].value(int);
    return { type: element.name, scalar: (values: Elements, position: number) => values[position] };
  },
});

const components = operator({
  name: "components",
  signature: "(vector(T) | set(T)) -> stream(T)",
  help: "The elements in their order.",
  example: ["components(create_set(3, 1, 3)) count", "2"],
  bind(call) {
    const element = elementOf(call.args[0]);
    if (!element) return undefined;
    const value = call.arity(1)[0].any();
    const elements = ([values]: unknown[]) => (values ?? []) as Elements;
    return {
      type: streamType(element.name),
      elements,
      run: () => streamOfValues(element, elements([value()]), call.pace),
    };
  },
});

function membership(whole: Argument | undefined, part: Argument | undefined) {
  const element = elementOf(whole);
  if (!element || !part) return undefined;
  part.value(element);
  if (!elementOf(whole, [set]))
    return (values: Elements, value: unknown) => values.some((each) => compareValues(element, each, value) === 0);
  return (values: Elements, value: unknown) => {
    const at = firstNot((i) => compareValues(element, values[i], value) < 0, 0, values.length);
    return compareValues(element, values[at], value) === 0;
  };
}

const contains = operator({
  name: "contains",
  signature: "(vector(T) | set(T)) x T -> bool",
  help: "Whether an element equals the value.",
  example: ["create_vector(3, 1) contains 1", "TRUE"],
  bind({ args }): Binding | undefined {
    const has = args.length === 2 && membership(args[0], args[1]);
    return has ? { type: bool.name, scalar: has } : undefined;
  },
});

const isIn = operator({
  name: "in",
  syntax: "_ op _",
  signature: "T x (vector(T) | set(T)) -> bool",
  help: "Whether the value equals an element.",
  example: ["2 in create_set(3, 1)", "FALSE"],
  bind(call) {
    const [part, whole] = call.arity(2);
    const has = membership(whole, part) ?? whole.reject("a vector or set");
    return { type: bool.name, scalar: (value: unknown, values: Elements) => has(values, value) };
  },
});

export const collectionOperators = [
  ...builders(vector, "(3 1 3)", "(1 0 1)"),
  ...builders(set, "(1 3)", "(0 1)"),
  size,
  get,
  components,
  contains,
  isIn,
];

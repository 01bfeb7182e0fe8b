import { type Argument, type Call, describeType, operator, type Type, UserError, unwrap } from "../../core/index.ts";
import { int } from "../standard/index.ts";
import { array, type Cells, codecOf, elementProblem } from "./type.ts";

export const isArray = (argument: Argument | undefined): boolean => unwrap(argument?.type, array.name) !== undefined;

export function arrayArgument(argument: Argument, { context }: Call) {
  const element = unwrap(argument.type, array.name) ?? argument.reject("an array");
  return { element, cells: argument.any() as () => Cells, ...codecOf(element, context) };
}

/** For an array that is to hold values of this type, which `source` gives. */
function resultOf(element: Type, source: Argument, { context }: Call) {
  const problem = elementProblem(element, context);
  if (problem) source.fail(problem);
  return { type: [array.name, element], ...codecOf(element, context) };
}

function checked(position: number | undefined, { length }: Cells): number {
  if (position !== undefined && position >= 0 && position < length) return position;
  throw new UserError(`the array has the positions 0 to ${length - 1}, but not ${position}`);
}

const ofType = (argument: Argument, type: Type) =>
  argument.is(type) ? argument.any() : argument.reject(describeType(type));

const makearray = operator({
  name: "makearray",
  signature: "T x ... -> array(T)",
  help: "The array of the arguments, which are of one type.",
  example: ["makearray(3, 1)", "(3 1)"],
  bind(call) {
    const [first] = call.arity(1, Infinity);
    first.any();
    const { type, toCell } = resultOf(first.type, first, call);
    const values = call.args.map((argument) => ofType(argument, first.type));
    return { type, run: () => values.map((value) => toCell(value())) };
  },
});

const size = operator({
  name: "size",
  signature: "array(T) -> int",
  help: "The number of elements.",
  example: ["size(makearray(3, 1))", "2"],
  bind(call) {
    if (!isArray(call.args[0])) return undefined;
    const { cells } = arrayArgument(call.arity(1)[0], call);
    return { type: int.name, run: () => cells().length };
  },
});

const get = operator({
  name: "get",
  signature: "array(T) x int -> T",
  help: "The element at a position, counted from 0. A relation or index is a copy, which may be changed.",
  example: ["get(makearray(3, 1), 1)", "1"],
  bind(call) {
    if (!isArray(call.args[0])) return undefined;
    const [source, at] = call.arity(2);
    const { element, cells, fromCell } = arrayArgument(source, call);
    const position = at.value(int);
    const mayBeUndefined = call.context.registry.dataType(element) !== undefined;
    return {
      type: element,
      run() {
        const [all, wanted] = [cells(), position()];
        return wanted === undefined && mayBeUndefined ? undefined : fromCell(all[checked(wanted, all)]);
      },
    };
  },
});

const put = operator({
  name: "put",
  signature: "array(T) x T x int -> array(T)",
  help: "A copy of the array with another element at a position.",
  example: ["put(makearray(3, 1), 7, 0)", "(7 1)"],
  bind(call) {
    const [source, replacement, at] = call.arity(3);
    const { element, cells, toCell } = arrayArgument(source, call);
    const [value, position] = [ofType(replacement, element), at.value(int)];
    return {
      type: source.type,
      run() {
        const [all, cell] = [cells(), toCell(value())];
        return all.with(checked(position(), all), cell);
      },
    };
  },
});

const loop = operator({
  name: "loop",
  syntax: "_ op[fun]",
  implicit: ["ELEMENT"],
  signature: "array(T) x (T -> R) -> array(R)",
  help: "The array of the function's results for the elements, in their order.",
  example: ["makearray(3, 1) loop[. * 2]", "(6 2)"],
  bind(call) {
    const [source, mapping] = call.arity(2);
    const { element, cells, fromCell } = arrayArgument(source, call);
    const fn = mapping.function([element]);
    const { type, toCell } = resultOf(fn.result, mapping, call);
    const mapped = (cell: unknown) => {
      call.context.checkCancelled();
      return toCell(fn.call(fromCell(cell)));
    };
    return { type, run: () => cells().map(mapped) };
  },
});

const tie = operator({
  name: "tie",
  syntax: "_ op[fun]",
  implicit: ["ELEMENT", "ELEMENT"],
  signature: "array(T) x (T x T -> T) -> T",
  help: "Folds the elements from the left, starting with the first.",
  example: ["makearray(9, 3, 1) tie[. - ..]", "5"],
  bind(call) {
    const [source, step] = call.arity(2);
    const { element, cells, fromCell } = arrayArgument(source, call);
    const fn = step.function([element, element], element);
    return {
      type: element,
      run() {
        const [first, ...rest] = cells();
        return rest.reduce((result, cell) => {
          call.context.checkCancelled();
          return fn.call(result, fromCell(cell));
        }, fromCell(first));
      },
    };
  },
});

export const arrayOperators = [makearray, size, get, put, loop, tie];

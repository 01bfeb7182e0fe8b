import { constants } from "node:buffer";
import {
  type Accumulator,
  aggregating,
  bytesOfStates,
  columnOf,
  detached,
  operator,
  UserError,
  type Vector,
} from "../../../core/index.ts";
import { string, text } from "../../standard/index.ts";
import { attributeAmong } from "./attribute-fold.ts";

/** A state is the text so far, and the separator that its first row had, which only merging puts to use. */
function joining(fixedSeparator: () => string | undefined): Accumulator {
  const [texts, separators]: (string | undefined)[][] = [[], []];
  const fixed = fixedSeparator();
  let length = 0;
  const reach = (groupCount: number): void => {
    while (texts.length < groupCount) for (const list of [texts, separators]) list.push(undefined);
  };
  function add(values: Vector, groups: Int32Array, groupCount: number, between?: Vector): void {
    reach(groupCount);
    for (let row = 0; row < groups.length; row++) {
      const value = values.get(row) as string | undefined;
      if (value === undefined) continue;
      const group = groups[row];
      const separator = (between ? (between.get(row) as string | undefined) : fixed) ?? "";
      const before = texts[group];
      if (before === undefined) separators[group] = detached(separator);
      else if (before.length + separator.length + value.length > constants.MAX_STRING_LENGTH)
        throw new UserError(`the result of string_agg would have more than ${constants.MAX_STRING_LENGTH} characters`);
      texts[group] = before === undefined ? detached(value) : before + detached(separator + value);
      length += value.length + separator.length + PIECE_BYTES;
    }
  }
  const column = (list: unknown[], groupCount: number) => {
    reach(groupCount);
    return columnOf(text, list.slice(0, groupCount));
  };
  return {
    add,
    merge: ([values, between], groups, groupCount) => add(values, groups, groupCount, between),
    heldBytes: () => length + bytesOfStates(separators),
    stored: (groupCount) => [column(texts, groupCount), column(separators, groupCount)],
    finish: (groupCount) => column(texts, groupCount),
  };
}

/** V8 keeps a concatenation as a tree of its pieces. */
const PIECE_BYTES = 48;

export const stringAgg = operator({
  name: "string_agg",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x (string | text) attribute [x string | text | such an attribute] -> text",
  help: "The defined values one after the other, with a separator before all but the first. Default: a comma.",
  example: ['intstream(1, 3) ts[S: num2string(.)] string_agg[S, "-"]', "'1-2-3'"],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, name, separator] = call.arity(2, 3);
    const stream = source.tuples();
    const attribute = (argument: typeof name) => attributeAmong(argument, stream.schema, [string, text]);
    const isAttribute = separator?.plan.kind === "identifier";
    const fixed = separator && !isAttribute ? separator.value(separator.is(text) ? text : string) : () => ",";
    return aggregating(call, stream, text, {
      input: attribute(name),
      moreInputs: isAttribute ? [attribute(separator)] : [],
      start: () => joining(fixed),
      storedAs: [text, text],
    });
  },
});

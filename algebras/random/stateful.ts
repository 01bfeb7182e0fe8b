import { type Context, type DataType, type Operator, operator } from "../../core/index.ts";
import { bool } from "../standard/index.ts";

interface Stateful extends Pick<Operator, "name" | "help" | "example"> {
  readonly args: readonly DataType[];
}

function stateful(heading: Stateful & Partial<Operator>, result: DataType, bind: (context: Context) => Run): Operator {
  const { args, ...rest } = heading;
  return operator({
    ...rest,
    reach: "session",
    signature: `${args.map(({ name }) => name).join(" x ")} -> ${result.name}`.trim(),
    bind(call) {
      for (const [i, argument] of call.arity(args.length).entries()) argument.value(args[i]);
      return { type: result.name, scalar: bind(call.context), ...(heading.effects && { whenUndefined: () => false }) };
    },
  });
}

type Run = (...values: number[]) => unknown;

/** A prefix operator on numbers whose result depends on the session's state. */
export const drawing = (heading: Stateful, result: DataType, bind: (context: Context) => Run): Operator =>
  stateful({ ...heading, volatile: true }, result, bind);

/** A prefix operator on numbers that changes the session's state and says whether it did. */
export const setting = (heading: Stateful, bind: (context: Context) => Run): Operator =>
  stateful({ ...heading, volatile: true, effects: true }, bool, bind);

import { streamOfValues } from "../columns/streams.ts";
import { streamType } from "../types/type.ts";
import type { Call } from "./call.ts";
import type { DataType } from "./data-type.ts";
import type { Binding, Operator, OperatorHeading } from "./operator.ts";
import { type Accepted, choices, type Signature, type StreamOf } from "./signature.ts";

/** An operator that is a plain function on plain values. */
export function scalar<const A extends readonly Accepted[], R extends DataType | StreamOf<unknown>>(
  definition: OperatorHeading & Signature<A, R>,
): Operator {
  return overloaded({ ...definition, overloads: [definition as unknown as Signature] });
}

/** A scalar operator with several signatures; the first that fits is taken. */
export function overloaded(definition: OperatorHeading & { readonly overloads: readonly Signature[] }): Operator {
  const { overloads } = definition;
  return {
    ...definition,
    madeBy: "overloaded",
    get signature() {
      return overloads.map(describeSignature);
    },
    bind(call) {
      const fitting = overloads.find(
        ({ args }) =>
          args.length === call.args.length &&
          args.every((accepted, i) => choices(accepted).some((type) => type.name === call.args[i].type)),
      );
      return fitting && bindSignature(fitting, call);
    },
  };
}

export function describeAccepted(accepted: Accepted): string {
  const names = choices(accepted).map(({ name }) => name);
  return names.length > 1 ? `(${names.join(" | ")})` : names[0];
}

function describeSignature({ args, result }: Signature): string {
  const left = args.map(describeAccepted).join(" x ");
  return `${left} -> ${"element" in result ? `stream(${result.element.name})` : result.name}`.trim();
}

function bindSignature({ result, run, whenUndefined }: Signature, call: Call): Binding {
  if (!("element" in result)) return { type: result.name, scalar: run, whenUndefined };
  const operands = call.args.map((argument) => argument.any());
  const elements = (values: unknown[]) =>
    ((values.includes(undefined) ? whenUndefined?.(...values) : run(...values)) as Iterable<unknown> | undefined) ?? [];
  return {
    type: streamType(result.element.name),
    elements,
    run: () => streamOfValues(result.element, elements(operands.map((operand) => operand())), call.pace),
  };
}

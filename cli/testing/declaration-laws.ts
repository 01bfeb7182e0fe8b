// What the engine relies on when it splits, reorders or drops a call: that its operator does as it declares.

import { childrenOf, evaluate } from "../../core/host.ts";
import {
  type Batch,
  type CallPlan,
  type Context,
  compact,
  compareValues,
  declaredBy,
  freeParameters,
  isPure,
  isStream,
  type Operator,
  type OrderKey,
  type Plan,
  rowToList,
  type Stream,
  type Type,
  unwrap,
  writeList,
} from "../../core/index.ts";

/** The calls of the operator that turn a stream into a stream, and can be run by themselves. */
export function callsOf(operator: Operator, plan: Plan): CallPlan[] {
  const below = childrenOf(plan).flatMap((child) => callsOf(operator, child));
  if (plan.kind !== "call" || plan.operator !== operator || !isPure(plan) || freeParameters(plan).size > 0)
    return below;
  return isStream(plan.type) && plan.args.length > 0 && isStream(plan.args[0].type) ? [plan, ...below] : below;
}

export function hasLaws(call: CallPlan, context: Context): boolean {
  const { splits, keeps, makes } = declaredBy(call, context);
  return (
    splits.byRow !== undefined || Boolean(splits.byKey || splits.merges === "again" || makes.order || keeps?.everyTuple)
  );
}

/** Says how the call, with the rows that its inputs have, contradicts the declarations. */
export function brokenDeclaration(call: CallPlan, context: Context): string | undefined {
  const { splits, keeps, makes } = declaredBy(call, context);
  const schemaOf = ({ type }: Plan) => context.registry.schemaOf(unwrap(type, "stream") as Type);
  /** A batch per row. */
  const rowsOf = (plan: Plan): Batch[] =>
    Array.from(evaluate(plan, context) as Stream, compact).flatMap((batch) =>
      Array.from({ length: batch.length }, (_, row) => batch.slice(row, row + 1)),
    );
  const runWith = (inputs: Record<number, Batch[]>): Batch[] => {
    const args = call.args.map(
      (plan, i): Plan => (inputs[i] ? { kind: "constant", type: plan.type, value: inputs[i] } : plan),
    );
    return rowsOf({ ...call, args });
  };
  const whole = rowsOf(call);
  const differs = (name: string, rows: readonly Batch[]): string | undefined => {
    const [found, expected] = [rows, whole].map((each) => {
      const lines = each.map((row) => writeList(rowToList(schemaOf(call), row, 0)));
      return (keeps?.order && name === "byRow" ? lines : lines.sort()).join(" ");
    });
    return found === expected ? undefined : `split as ${name} says, it gives (${found}) instead of (${expected})`;
  };
  const rowByRow = (input: number) => rowsOf(call.args[input]).flatMap((row) => runWith({ [input]: [row] }));

  function keyByKey(keys: readonly (readonly string[])[]): Batch[] {
    const parts = new Map<string, Batch[][]>();
    for (const [input, names] of keys.entries()) {
      const schema = schemaOf(call.args[input]);
      for (const row of rowsOf(call.args[input])) {
        const values = rowToList(schema, row, 0) as readonly never[];
        const key = writeList(names.map((name) => values[schema.names.indexOf(name)]));
        if (!parts.has(key))
          parts.set(
            key,
            keys.map(() => []),
          );
        parts.get(key)?.[input].push(row);
      }
    }
    return [...parts.values()].flatMap((inputs) => runWith(inputs));
  }

  function compare(a: Batch, b: Batch, order: readonly OrderKey[]): number {
    const signs = order.map(({ attribute, descending }) => {
      const key = schemaOf(call).find(attribute);
      return key
        ? compareValues(key.dataType, a.vectors[key.index].get(0), b.vectors[key.index].get(0)) * (descending ? -1 : 1)
        : 0;
    });
    return signs.find((sign) => sign !== 0) ?? 0;
  }

  const { order = [] } = makes;
  if (whole.some((row, i) => i > 0 && compare(whole[i - 1], row, order) > 0))
    return "its result is not in the order that it makes";
  if (keeps?.everyTuple && whole.length !== rowsOf(call.args[0]).length) return "it does not keep every tuple";
  return (
    (splits.byRow === undefined ? undefined : differs("byRow", rowByRow(splits.byRow))) ??
    (splits.byKey && differs("byKey", keyByKey(splits.byKey))) ??
    (splits.merges === "again" ? differs("merges", runWith({ 0: rowByRow(0) })) : undefined)
  );
}

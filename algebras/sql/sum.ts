import { type Accumulator, type Aggregation, aggregating, NumberColumn, operator } from "../../core/index.ts";

/** The sums, but undefined for a group that had no defined value. */
function undefinedIfEmpty(sums: Accumulator): Accumulator {
  let seen = new Uint8Array(0);
  let seenCount = 0;
  const reach = (groupCount: number): void => {
    if (seen.length >= groupCount) return;
    const larger = new Uint8Array(2 * groupCount);
    larger.set(seen);
    seen = larger;
  };
  return {
    add(values, groups, groupCount) {
      sums.add(values, groups, groupCount);
      if (seenCount === groupCount) return;
      reach(groupCount);
      seenCount += markSeen(seen, groups, (values.source as NumberColumn).valid, values.rows);
    },
    finish(groupCount) {
      const { layout, data } = sums.finish(groupCount) as NumberColumn;
      reach(groupCount);
      return new NumberColumn(layout, data, seenCount === groupCount ? undefined : seen.subarray(0, groupCount));
    },
  };
}

/** Gives the number of groups that were not marked before. */
function markSeen(seen: Uint8Array, groups: Int32Array, valid?: Uint8Array, rows?: Int32Array): number {
  let added = 0;
  for (let i = 0; i < groups.length; i++) {
    if (valid !== undefined && valid[rows ? rows[i] : i] === 0) continue;
    added += 1 - seen[groups[i]];
    seen[groups[i]] = 1;
  }
  return added;
}

export const sqlSum = operator({
  name: "sqlsum",
  syntax: "_ op[_]",
  signature: "stream(tuple) x (int | real) attribute -> its type",
  help: "Like sum, but undefined if there is no defined value.",
  example: ["intstream(1, 0) transformstream sqlsum[Elem]", "undefined"],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, name] = call.arity(2);
    const stream = source.tuples();
    const input = name.attributeOf(stream.schema);
    const { aggregation } = call.plans.call("sum", source.plan, name.plan).binding as { aggregation: Aggregation };
    return aggregating(input.dataType, stream.open, { input, start: () => undefinedIfEmpty(aggregation.start()) });
  },
});

import { asFilteredScan } from "../costs/index-choice.ts";
import { isVolatile, test, usesAny } from "../logical/expressions.ts";
import { mayFail } from "../logical/failure.ts";
import { equatedColumns } from "../logical/predicates.ts";
import { join, outputsOf } from "../logical/relations.ts";
import type { Rule } from "./rule.ts";

/** Testing scattered rows costs this many times as much per row as testing a whole block. */
const SCATTERING = 8;

/** A merge join skips the rows of a stored order that have no partner. If that is nearly all, it should come first. */
export const filterAfterMergeJoin: Rule = {
  name: "filter-after-merge-join",
  apply(relation, { estimator }) {
    if (relation.kind !== "join" || (relation.type !== "inner" && relation.type !== "semi")) return undefined;
    if (relation.predicates.some(mayFail)) return undefined;
    for (const [side, other] of [
      ["right", relation.left],
      ["left", relation.right],
    ] as const) {
      const { scan, predicates = [] } = asFilteredScan(relation[side]) ?? {};
      if (!scan || predicates.length === 0 || predicates.some(isVolatile)) continue;
      const { source, columns } = scan;
      const indexed = new Set(columns.filter(({ name }) => source.indexes.some(({ attribute }) => attribute === name)));
      const staysInOrder = (name: string) =>
        source.is("ascending", name) && (!source.spread || source.spread.servers === 1 || source.spread.key === name);
      const pair = relation.predicates
        .map(equatedColumns)
        .find((each) => each?.some((column) => outputsOf(scan).has(column) && staysInOrder(column.name)));
      if (!pair || predicates.some((predicate) => usesAny(predicate, indexed))) continue;
      const candidates = Math.max(
        estimator.rows(other),
        estimator.rows(join("inner", other, scan, [test("=", ...pair)])),
      );
      if (candidates * SCATTERING >= source.rows) continue;
      return {
        ...relation,
        [side]: scan,
        predicates: [...relation.predicates, ...predicates],
        rows: estimator.rows(relation),
      };
    }
    return undefined;
  },
};

import { type RewriteRule, type Type, tupleWithin } from "../../../core/index.ts";
import { aggregatesIn } from "../grouping/group-functions.ts";
import { functionsIn, RowView } from "./row-view.ts";
import { asSorting, itemsOf, nameIn, orderList } from "./steps.ts";

/** `sortby groupby` becomes `hashgroupby sortby`, which sorts the groups instead of the tuples. */
export const hashAggregation: RewriteRule = {
  name: "hash-aggregation",
  on: ["groupby"],
  apply({ args: [sorted, keyList, functions] }, plans) {
    const sorting = asSorting(sorted, plans);
    if (!sorting) return undefined;
    const { input, order } = sorting;
    const tuple = tupleWithin(sorted.type) as Type;
    const schema = plans.context.registry.schemaOf(tuple);
    const keys = itemsOf(keyList).map(nameIn);
    const leading = order.slice(0, keys.length);
    const sortedByKeys = keys.length > 0 && keys.every((key) => leading.some(({ attribute }) => attribute === key));
    // Objects may be equal within a tolerance, which no hash can follow.
    if (!sortedByKeys || keys.some((key) => schema.find(key)?.dataType.layout === "object")) return undefined;

    const aggregates = aggregatesIn(functionsIn(functions), RowView.of(tuple, plans));
    const tiesAreOrdered = order.length > keys.length;
    if (!aggregates || (tiesAreOrdered && aggregates.some(({ aggregation }) => !aggregation.anyOrder))) {
      return undefined;
    }
    return plans.call("sortby", plans.call("hashgroupby", input, keyList, functions), orderList(leading, plans));
  },
};

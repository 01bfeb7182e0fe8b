import { isCall, type RewriteRule, type Type, tupleWithin } from "../../../core/index.ts";
import { aggregatesIn } from "../grouping/group-functions.ts";
import { functionsIn, itemsOf, nameIn, RowView } from "./row-view.ts";

/** `sortby groupby` becomes `hashgroupby sortby`, which sorts the groups instead of the tuples. */
export const hashAggregation: RewriteRule = {
  name: "hash-aggregation",
  on: ["groupby"],
  apply({ args: [sorted, keyList, functions] }, plans) {
    if (!isCall(sorted, "sort", "sortby")) return undefined;
    const tuple = tupleWithin(sorted.type) as Type;
    const schema = plans.context.registry.schemaOf(tuple);
    const keys = itemsOf(keyList).map(nameIn);
    const order = sorted.name === "sort" ? schema.names.map((name) => plans.identifier(name)) : itemsOf(sorted.args[1]);
    const leading = order.slice(0, keys.length);
    const sortedByKeys = keys.length > 0 && keys.every((key) => leading.some((item) => nameIn(item) === key));
    // Objects may be equal within a tolerance, which no hash can follow.
    if (!sortedByKeys || keys.some((key) => schema.find(key)?.dataType.layout === "object")) return undefined;

    const aggregates = aggregatesIn(functionsIn(functions), RowView.of(tuple, plans));
    const tiesAreOrdered = order.length > keys.length;
    if (!aggregates || (tiesAreOrdered && aggregates.some(({ aggregation }) => !aggregation.anyOrder))) {
      return undefined;
    }
    return plans.call("sortby", plans.call("hashgroupby", sorted.args[0], keyList, functions), plans.list(leading));
  },
};

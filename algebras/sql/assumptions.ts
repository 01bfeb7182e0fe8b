// A plan may be kept, and run after its objects have changed. So it states what it takes from their statistics.

import { type Context, operator, type Table, type Type, tupleWithin, UserError, unwrap } from "../../core/index.ts";
import { attributeIndexedBy, dataServers, distributionOf } from "../hadoop/index.ts";
import { type HasOrigin, isCurrent } from "../relational/index.ts";
import { string } from "../standard/index.ts";

/** An flist ascends if each server's part does, and is partitioned if the hash modulo N names a tuple's server. */
const PROPERTIES = ["ascending", "unique", "partitioned", "on one server", "on every server"] as const;

export type Property = (typeof PROPERTIES)[number];

/** Whether the statistics of a relation or flist prove this of it, or of the attribute. */
export function isKnownToBe(
  property: Property,
  type: Type,
  value: unknown,
  attribute: string,
  context: Context,
): boolean {
  const index = context.registry.schemaOf(tupleWithin(type) as Type).find(attribute)?.index ?? -1;
  const isOrdered = (statistics: ReturnType<Table["statistics"]> | undefined): boolean => {
    const { ascending = false, strictly = false } = statistics?.attributes[index] ?? {};
    return ascending && (property === "ascending" || strictly);
  };
  if (!unwrap(type, "flist"))
    return (property === "ascending" || property === "unique") && isOrdered((value as Table).statistics());
  const { statistics, partitioning, tuplesByServer, hasOnePiecePerServer } = distributionOf(value, context);
  const isEverywhere = tuplesByServer.length === dataServers(context) && tuplesByServer.every((count) => count > 0);
  if (property === "on every server") return isEverywhere;
  if (property === "on one server") return tuplesByServer.length === 1 && dataServers(context) <= 1;
  const isPartitioned = partitioning?.attribute === attribute && partitioning.modulus === dataServers(context);
  if (property === "partitioned") return isPartitioned;
  const isApart = property === "ascending" || isPartitioned || tuplesByServer.length === 1;
  return hasOnePiecePerServer && isApart && isOrdered(statistics);
}

export const assuming = operator({
  name: "sqlassuming",
  syntax: "_ op[_, _, _]",
  signature: [
    "stream(T) x (rel | flist) x string x string -> stream(T)",
    "stream(T) x (rel | flist) x string x index -> stream(T)",
  ],
  help: "Passes the stream on if the object or its attribute is known to have the property, or the index to be current.",
  example: ['intstream(1, 3) sqlassuming[intstream(1, 9) consume, "Elem", "unique"] count', "3"],
  pulls: "onDemand",
  reads: "named",
  // Only the query's own thread can look into an flist.
  splits: ({ args }) => (unwrap(args[1].type, "flist") ? {} : { byRow: 0 }),
  keeps: { everyTuple: true, order: true },
  bind(call) {
    const [source, object, name, claim] = call.arity(4);
    const input = source.stream();
    const [value, attribute] = [object.any(), name.constant(string) ?? ""];
    const property = claim.is(string) ? (claim.constant(string) as Property) : undefined;
    if (claim.is(string) && !PROPERTIES.includes(property as Property))
      claim.fail(`expected one of ${PROPERTIES.join(", ")}`);
    const isSpread = unwrap(object.type, "flist") !== undefined;
    if (!(isSpread && tupleWithin(object.type))) object.table();
    if (!property && isSpread && !unwrap(claim.type, "flist")) claim.reject("a property or an flist of indexes");
    if (!property && !tupleWithin(claim.type)) claim.reject("a property or an index");
    const index = claim.any();
    return {
      type: input.type,
      run() {
        const holds = property
          ? isKnownToBe(property, object.type, value(), attribute, call.context)
          : isSpread
            ? attributeIndexedBy(index(), value()) === attribute
            : isCurrent(index() as HasOrigin, value() as Table, attribute);
        if (holds) return input.open();
        throw new UserError(
          `this plan needs ${attribute || "an flist"} to be ${property ?? "indexed as it is now"}, which is no longer known`,
          {
            hint: "let explain write a new one",
          },
        );
      },
    };
  },
});

import {
  type Argument,
  type Call,
  collectTable,
  fieldsOf,
  type Operator,
  operator,
  type ScanRange,
  type Schema,
  scanTable,
  streamType,
  tupleWithin,
} from "../../../core/index.ts";
import { TOWNS, TOWNS_LIST } from "./examples.ts";

const feed = operator({
  name: "feed",
  syntax: "_ op",
  signature: "rel(T) | trel(T) -> stream(T)",
  help: "The tuples of a relation.",
  example: [`${TOWNS} feed count`, "3"],
  reads: "named",
  keeps: { everyTuple: true, order: true, nothingElse: true },
  touches: { reads: [0] },
  bind(call) {
    const { schema, get } = call.arity(1)[0].table();
    return { type: streamType(schema.type), run: () => scanTable(call.context, get()) };
  },
});

const feedproject = operator({
  name: "feedproject",
  syntax: "_ op[list]",
  signature: "rel(tuple) x (Attribute, ...) -> stream(tuple)",
  help: "The listed attributes of a relation's tuples, which keep their tuple ids.",
  example: [`${TOWNS} feedproject[Pop] consume`, "((30) (10) (20))"],
  reads: "named",
  keeps: { everyTuple: true, order: true, nothingElse: true },
  touches: { reads: [0] },
  bind(call) {
    const [relation, names] = call.arity(2);
    const { schema, get } = relation.table();
    const attributes = names.items().map((name) => name.attributeOf(schema));
    const positions = attributes.map(({ index }) => index);
    return {
      type: streamType(call.schema(attributes).type),
      run: () => scanTable(call.context, get(), { attributes: positions }),
    };
  },
});

/** The bounds that `feedblocks` is given. */
export function rangesIn(call: Call, limits: readonly Argument[], schema: Schema): () => ScanRange[] {
  if (limits.length % 3 !== 0) call.fail("expected an attribute and two bounds, once or more");
  const ranges = Array.from({ length: limits.length / 3 }, (_, i) => {
    const [name, ...bounds] = limits.slice(3 * i, 3 * i + 3);
    const { index, dataType } = name.attributeOf(schema);
    if (
      ![dataType, ...bounds.map((bound) => bound.dataType())].every(
        ({ layout }) => layout === "int" || layout === "real",
      )
    ) {
      name.fail("the attribute and its bounds must be numbers, instants or durations");
    }
    const [least, most] = bounds.map((bound) => bound.any() as () => number | undefined);
    return () => ({ attribute: index, least: least() ?? -Infinity, most: most() ?? Infinity });
  });
  return () => ranges.map((range) => range());
}

const feedblocks = operator({
  name: "feedblocks",
  syntax: "_ op[_, _, _]",
  signature: "rel(tuple) x (number attribute x least x most)+ -> stream(tuple)",
  help: "Like feed, but may leave out tuples whose value is outside the bounds. An undefined bound is none.",
  example: [`${TOWNS} feedblocks[Pop, 15, 25] filter[.Pop between[15, 25]] count`, "1"],
  reads: "named",
  keeps: { order: true },
  touches: { reads: [0] },
  bind(call) {
    const [relation, ...limits] = call.arity(4, Infinity);
    const { schema, get } = relation.table();
    const ranges = rangesIn(call, limits, schema);
    return {
      type: streamType(schema.type),
      run: () => scanTable(call.context, get(), { ranges: ranges() }),
    };
  },
});

const consuming = (name: string, result: string, help: string): Operator =>
  operator({
    name,
    syntax: "_ op",
    signature: `stream(tuple(T)) -> ${result}(tuple(T))`,
    help,
    example: [`${TOWNS} feed ${name}`, TOWNS_LIST],
    pulls: "all",
    // The tuples get new ids, so the old ones are not read.
    reads: ({ type }) => fieldsOf(tupleWithin(type))?.map(([attribute]) => attribute) ?? [],
    keeps: { order: true },
    bind(call) {
      const { schema, open } = call.arity(1)[0].tuples();
      const options = { lasting: result === "rel" };
      return { type: [result, schema.type], run: () => collectTable(call.context, schema, open(), options) };
    },
  });

export const scanningOperators = [
  feed,
  feedproject,
  feedblocks,
  consuming("consume", "rel", "Collects a stream of tuples into a relation."),
  consuming("tconsume", "trel", "Collects a stream of tuples into a relation that lives for one query."),
];

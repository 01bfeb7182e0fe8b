import type { Binding, StreamInput } from "../../../core/index.ts";
import {
  type Argument,
  type Call,
  isOrdered,
  operator,
  type RewriteRule,
  type Schema,
  type SortKey,
  sortStream,
  topK,
} from "../../../core/index.ts";
import { bool, int } from "../../standard/index.ts";
import { asSorting, orderList } from "../rules/steps.ts";

/** A list such as `A, B desc`. */
function sortKeys(list: Argument, schema: Schema): SortKey[] {
  const items = list.items();
  if (items.length === 0) list.fail("expected at least one attribute");
  return items.map((item) => {
    const [attribute, direction, extra] = item.plan.kind === "list" ? item.items() : [item];
    if (!attribute || extra) item.reject("an attribute, which asc or desc may follow");
    const word = direction?.name() ?? "asc";
    if (word !== "asc" && word !== "desc") direction.reject("asc or desc");
    return { index: attribute.attributeOf(schema).index, descending: word === "desc" };
  });
}

function sorted(call: Call, input: StreamInput, keys: () => readonly SortKey[]): Binding {
  return { type: input.type, run: () => sortStream(call.context, input.schema, input.open(), keys()) };
}

function bindSort(call: Call, source: Argument, list?: Argument): Binding {
  const input = source.tuples();
  const keys = list ? sortKeys(list, input.schema) : input.schema.attributes;
  return sorted(call, input, () => keys);
}

function bindTopK(call: Call, keysOf: (list: Argument, schema: Schema) => readonly SortKey[]): Binding {
  const [source, n, list] = call.arity(3);
  const input = source.tuples();
  const count = n.value(int);
  const keys = keysOf(list, input.schema);
  return { type: input.type, run: () => topK(call.context, input.schema, input.open(), keys, count() ?? 0) };
}

const plainKeys =
  (descending: boolean) =>
  (list: Argument, schema: Schema): SortKey[] => {
    for (const item of list.items()) item.name();
    return sortKeys(list, schema).map(({ index }) => ({ index, descending }));
  };

/** Checks SECONDO's tuning arguments, which change nothing here. */
export function ignoreTuning(tuning: readonly Argument[]): void {
  for (const argument of tuning) argument.value(int);
}

const ROWS = "[const rel(tuple([A: int, B: int])) value ((2 1) (1 2) (2 3))] feed";

export const sortingOperators = [
  operator({
    name: "sort",
    aliases: ["sort_old", "sorth"],
    syntax: "_ op",
    signature: "stream(Tuple) -> stream(Tuple)",
    help: "Sorts ascending by all attributes, from left to right.",
    example: [`${ROWS} sort consume`, "((1 2) (2 1) (2 3))"],
    pulls: "all",
    splits: { merges: "again" },
    keeps: { everyTuple: true, nothingElse: true },
    makes: { order: "all" },
    bind: (call) => bindSort(call, call.arity(1)[0]),
  }),
  operator({
    name: "sortby",
    aliases: ["sortby_old", "sortbyh"],
    syntax: "_ op[list]",
    signature: "stream(Tuple) x (A [asc | desc], ...) -> stream(Tuple)",
    help: "Sorts by the listed attributes; undefined is the least value.",
    example: [`${ROWS} sortby[A desc, B] consume`, "((2 1) (2 3) (1 2))"],
    pulls: "all",
    reads: "named",
    splits: { merges: "again" },
    keeps: { everyTuple: true, nothingElse: true },
    makes: { order: [1] },
    bind: (call) => bindSort(call, call.arity(2)[0], call.args[1]),
  }),
  operator({
    name: "sortParam",
    syntax: "_ op[_, _, _]",
    signature: "stream(Tuple) x int x ... -> stream(Tuple)",
    help: "Like sort; the tuning arguments are ignored.",
    example: [`${ROWS} sortParam[1024, 8, 4096] consume`, "((1 2) (2 1) (2 3))"],
    pulls: "all",
    splits: { merges: "again" },
    keeps: { everyTuple: true, nothingElse: true },
    makes: { order: "all" },
    bind(call) {
      const [source, ...tuning] = call.arity(1, Infinity);
      ignoreTuning(tuning);
      return bindSort(call, source);
    },
  }),
  operator({
    name: "sortbyParam",
    syntax: "_ op[list; _, _, _]",
    signature: "stream(Tuple) x (A [asc | desc], ...) x int x ... -> stream(Tuple)",
    help: "Like sortby; the tuning arguments are ignored.",
    example: [`${ROWS} sortbyParam[B desc; 1024, 8, 4096] consume`, "((2 3) (1 2) (2 1))"],
    pulls: "all",
    reads: "named",
    splits: { merges: "again" },
    keeps: { everyTuple: true, nothingElse: true },
    makes: { order: [1] },
    bind(call) {
      const [source, list, ...tuning] = call.arity(2, Infinity);
      ignoreTuning(tuning);
      return bindSort(call, source, list);
    },
  }),
  operator({
    name: "sortattr",
    syntax: "_ op[_]",
    signature: "stream(DATA) x bool -> stream(DATA)",
    help: "Sorts values: ascending for TRUE, descending for FALSE.",
    example: ["intstream(1, 3) sortattr[FALSE] consume", "((3) (2) (1))"],
    pulls: "all",
    splits: { merges: "again" },
    bind(call) {
      const [source, direction] = call.arity(2);
      const ascending = direction.value(bool);
      return sorted(call, source.values(), () => [{ index: 0, descending: ascending() === false }]);
    },
  }),
  operator({
    name: "ksmallest",
    syntax: "_ op[_; list]",
    signature: "stream(Tuple) x int x (A, ...) -> stream(Tuple)",
    help: "The k least tuples by the listed attributes, ascending.",
    example: [`${ROWS} ksmallest[2; B] consume`, "((2 1) (1 2))"],
    pulls: "all",
    reads: "named",
    splits: { merges: "again" },
    keeps: {},
    makes: { order: [2] },
    bind: (call) => bindTopK(call, plainKeys(false)),
  }),
  operator({
    name: "kbiggest",
    syntax: "_ op[_; list]",
    signature: "stream(Tuple) x int x (A, ...) -> stream(Tuple)",
    help: "The k greatest tuples by the listed attributes, descending.",
    example: [`${ROWS} kbiggest[2; B] consume`, "((2 3) (1 2))"],
    pulls: "all",
    reads: "named",
    splits: { merges: "again" },
    keeps: {},
    bind: (call) => bindTopK(call, plainKeys(true)),
  }),
  operator({
    name: "topk",
    syntax: "_ op[_; list]",
    signature: "stream(Tuple) x int x (A [asc | desc], ...) -> stream(Tuple)",
    help: "The first k tuples in the order of sortby, found without sorting the others.",
    example: [`${ROWS} topk[2; A desc, B] consume`, "((2 1) (2 3))"],
    pulls: "all",
    reads: "named",
    splits: { merges: "again" },
    keeps: {},
    makes: { order: [2] },
    bind: (call) => bindTopK(call, sortKeys),
  }),
  operator({
    name: "isOrdered",
    syntax: "_ op",
    signature: "stream(T) -> bool",
    help: "Whether the values or tuples never descend.",
    example: [`${ROWS} isOrdered`, "FALSE"],
    bind(call) {
      const input = call.arity(1)[0].stream();
      return { type: bool.name, run: () => isOrdered(input.open(), input.schema.attributes) };
    },
  }),
  operator({
    name: "isOrderedBy",
    syntax: "_ op[list]",
    signature: "stream(Tuple) x (A [asc | desc], ...) -> bool",
    help: "Whether the tuples are in the order of sortby.",
    example: [`${ROWS} isOrderedBy[B]`, "TRUE"],
    reads: "named",
    bind(call) {
      const [source, list] = call.arity(2);
      const input = source.tuples();
      const keys = sortKeys(list, input.schema);
      return { type: bool.name, run: () => isOrdered(input.open(), keys) };
    },
  }),
];

export const sortingRules: RewriteRule[] = [
  {
    name: "top-k",
    on: ["head"],
    apply({ args: [input, count] }, plans) {
      const sorting = asSorting(input, plans);
      return sorting && plans.call("topk", sorting.input, count, orderList(sorting.order, plans));
    },
  },
];

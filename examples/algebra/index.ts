import { aggregate, algebra, dataType, hashNumber, numbersIn, RealAtom, real, scalar, streamOperator } from "terzo";

interface Span {
  readonly low: number;
  readonly high: number;
}

// With a list form, an order and a hash, a type can be stored, sorted, grouped, indexed and sent between servers.
const span = dataType<Span>({
  name: "span",
  help: "The real numbers from a lower bound to an upper one.",
  example: "(1.0 2.5)",
  samples: ["(1.0 1.0)", "(-3.0 0.5)"],
  fromList(list) {
    const bounds = numbersIn(list, 2);
    return bounds && bounds[0] <= bounds[1] ? { low: bounds[0], high: bounds[1] } : undefined;
  },
  toList: ({ low, high }) => [new RealAtom(low), new RealAtom(high)],
  compare: (a, b) => a.low - b.low || a.high - b.high,
  hash: ({ low, high }) => hashNumber(high, hashNumber(low)),
});

// A scalar operator is a plain function. It sees only defined values, and gives undefined where it has no result.
const spanOf = scalar({
  name: "spanOf",
  args: [real, real],
  result: span,
  run: (low, high) => (low <= high && Number.isFinite(high - low) ? { low, high } : undefined),
  help: "The span between two numbers.",
  example: ["spanOf(1.0, 2.5)", "(1.0 2.5)"],
});

// An aggregate folds an attribute, of a whole stream or of each group: stream extent[Attribute].
// With merge and storedAs, threads and data servers each fold their own rows.
const extent = aggregate({
  name: "extent",
  of: real,
  result: span,
  start: () => ({ low: Infinity, high: -Infinity }),
  step: ({ low, high }, x) => ({ low: Math.min(low, x), high: Math.max(high, x) }),
  merge: (a, b) => ({ low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) }),
  finish: (state) => (Number.isFinite(state.high - state.low) ? state : undefined),
  storedAs: { low: real, high: real },
  anyOrder: true,
  help: "The least span that holds all values of an attribute.",
  example: ["realstream(1.0, 3.0, 0.5) transformstream extent[Elem]", "(1.0 3.0)"],
});

// A stream operator is a generator over rows: stream jumps[Attribute, limit].
const jumps = streamOperator({
  name: "jumps",
  attributes: [real],
  args: [real],
  adds: { Jump: real },
  *run(rows, limit) {
    let previous: number | undefined;
    for (const row of rows) {
      const [value] = row.values;
      if (value === undefined) continue;
      if (previous !== undefined && Math.abs(value - previous) > limit) yield row.with({ Jump: value - previous });
      previous = value;
    }
  },
  help: "The tuples whose attribute differs from the one before by more than a limit, with that difference.",
  example: ["[const rel(tuple([X: real])) value ((1.0) (1.5) (9.0))] feed jumps[X, 2.0] consume", "((9.0 7.5))"],
});

export default algebra({
  name: "SpanAlgebra",
  requires: ["StandardAlgebra"],
  types: [span],
  operators: [spanOf, extent, jumps],
});

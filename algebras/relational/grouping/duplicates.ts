import {
  type Argument,
  type Attribute,
  type Batch,
  type Binding,
  type Call,
  type CallPlan,
  compareValues,
  distinctRows,
  fieldsOf,
  operator,
  type Stream,
  type StreamInput,
  Tuple,
  tupleWithin,
} from "../../../core/index.ts";
import { int, real } from "../../standard/index.ts";
import { nameIn } from "../rules/steps.ts";
import { keepRows } from "../selecting/filters.ts";
import { RunFinder } from "./runs.ts";

const REAL_TOLERANCE = 1e-8;

export function nearlyEqual(a: Tuple, b: Tuple, keys: readonly Attribute[]): boolean {
  return keys.every(({ dataType, index }) => {
    const [x, y] = [a.get(index), b.get(index)];
    return (
      (dataType === real && Math.abs((x as number) - (y as number)) < REAL_TOLERANCE) ||
      compareValues(dataType, x, y) === 0
    );
  });
}

export function* firstOfRuns(stream: Stream, keys: readonly Attribute[], tolerant: boolean): Stream {
  const finder = new RunFinder(keys);
  let lastPassed: Tuple | undefined;
  const differs = (batch: Batch, row: number): boolean => {
    const tuple = new Tuple(batch, row);
    if (lastPassed && nearlyEqual(tuple, lastPassed, keys)) return false;
    lastPassed = tuple;
    return true;
  };
  for (const batch of stream) {
    const starts = finder.startsIn(batch);
    yield keepRows(batch, tolerant ? starts.filter((row) => differs(batch, row)) : starts.slice());
  }
}

function collapsingRuns(input: StreamInput, keys: readonly Attribute[]): Binding {
  const tolerant = input.ofTuples && keys.some(({ dataType }) => dataType === real);
  return { type: input.type, run: () => firstOfRuns(input.open(), keys, tolerant) };
}

/** Reads the listed attributes, or all if none is listed, but tuple ids only if they are wanted. */
function readsKeys({ args: [source, ...rest] }: CallPlan, needed: ReadonlySet<string>): string[] {
  const listed = rest.filter(({ kind }) => kind === "identifier").map(nameIn);
  const all = (fieldsOf(tupleWithin(source.type)) ?? []).map(([name]) => name);
  return [...needed, ...(listed.length > 0 ? listed : all)];
}

/** Reals that are nearly equal make one run, and no hash brings those together. */
const splitOfRuns = ({ type }: CallPlan, keys: "all" | number[]) =>
  fieldsOf(tupleWithin(type))?.some(([, each]) => each === real.name) ? undefined : { byKey: [keys] };

const rdup = operator({
  name: "rdup",
  syntax: "_ op",
  signature: "stream(T) -> stream(T)",
  help: "Drops an element that equals the last one passed, so sorted input loses all duplicates.",
  example: ["intstream(1, 6) use[. div 3] rdup count", "3"],
  pulls: "onDemand",
  reads: readsKeys,
  splits: (call) => splitOfRuns(call, "all"),
  needs: { order: ["all"] },
  keeps: { order: true },
  bind(call) {
    const input = call.arity(1)[0].stream();
    return collapsingRuns(input, input.schema.attributes);
  },
});

const krdup = operator({
  name: "krdup",
  syntax: "_ op[list]",
  signature: "stream(tuple) x attributes -> stream(tuple)",
  help: "The first tuple of each run that agrees on the listed attributes.",
  example: ["intstream(1, 4) ts[N: ., K: . div 3] krdup[K] consume", "((1 0) (3 1))"],
  pulls: "onDemand",
  reads: "named",
  splits: (call) => splitOfRuns(call, [1]),
  needs: { order: [[1]] },
  keeps: { order: true },
  bind(call) {
    const [source, names] = call.arity(2);
    const input = source.tuples();
    if (names.items().length === 0) names.fail("expected at least one attribute");
    return collapsingRuns(
      input,
      names.items().map((name) => name.attributeOf(input.schema)),
    );
  },
});

/** `options` are attribute names, and then a bucket count, which has no effect. */
function hashingKeys(call: Call, source: Argument, options: readonly Argument[]): Binding {
  const { type, schema, open } = source.tuples();
  const names = options.at(-1)?.is(int) ? options.slice(0, -1) : options;
  const keys = names.length > 0 ? names.map((name) => name.attributeOf(schema)) : schema.attributes;
  return { type, run: () => distinctRows(open(), { context: call.context, schema, keys }) };
}

const rduph = operator({
  name: "rduph",
  syntax: "_ op[_]",
  signature: "stream(tuple) [x int] -> stream(tuple)",
  help: "The first occurrence of each tuple, for input in any order.",
  example: ["intstream(1, 9) ts[R: . mod 2] rduph[] consume", "((1) (0))"],
  pulls: "onDemand",
  reads: readsKeys,
  splits: { byKey: ["all"], merges: "again" },
  keeps: {},
  bind(call) {
    const [source, buckets] = call.arity(1, 2);
    buckets?.value(int);
    return hashingKeys(call, source, []);
  },
});

const krduph = operator({
  name: "krduph",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x attribute x ... [x int] -> stream(tuple)",
  help: "The first tuple for each value of the listed attributes, for input in any order.",
  example: ["intstream(1, 9) ts[N: ., R: . mod 2] krduph[R] consume", "((1 1) (2 0))"],
  pulls: "onDemand",
  reads: readsKeys,
  splits: ({ args }) => ({
    byKey: [args[1]?.kind === "identifier" ? [...args.keys()].slice(1) : "all"],
    merges: "again",
  }),
  keeps: {},
  bind(call) {
    const [source, ...options] = call.arity(1, Infinity);
    return hashingKeys(call, source, options);
  },
});

export const duplicateOperators = [rdup, krdup, rduph, krduph];

import {
  ABSENT_VECTOR,
  type Argument,
  type AttributeSpec,
  BATCH_BYTES,
  BATCH_ROWS,
  Batch,
  type Binding,
  type Call,
  freeParameters,
  inStretches,
  isPure,
  operator,
  type Schema,
  type SortKey,
  type Stream,
  type StreamInput,
  sortedPartitions,
  streamType,
} from "../../../core/index.ts";
import { overFrames } from "./folding.ts";
import { DEFAULT_FRAME, type Frame, type FrameFinder, finderOf, frameIn, measuresFor, wordAmong } from "./frames.ts";
import { type Evaluation, positionalOf, positionalOperators } from "./positions.ts";
import { type Measure, Section, type Sectioning, sectionsOf } from "./sections.ts";
import { Stretch } from "./stretch.ts";

interface WindowFunction extends AttributeSpec {
  readonly frame: Frame;
  readonly measures: readonly Measure[];
  readonly readsOnlyPeers: boolean;
  /** Each of its results may be as large as many rows. */
  readonly mayGrow: boolean;
  /** Missing if nothing reads the result. */
  readonly start: ((frames: FrameFinder) => Evaluation) | undefined;
}

function functionsIn(call: Call, list: Argument, input: StreamInput, order: Sectioning["order"]): WindowFunction[] {
  return list.labelled().map(({ name, value, extra }) => {
    const { fn, dataType } = value.dataFunction([["rel", input.element]]);
    const frame = extra ? frameIn(extra, input.schema, order) : DEFAULT_FRAME;
    const { body, parameters } = fn.plan;
    const [group, ...args] = body.kind === "call" ? body.args : [];
    const isOnGroup = group?.kind === "parameter" && group.parameter === parameters[0];
    const positional = body.kind === "call" && isOnGroup ? positionalOf(call, body, input.schema) : undefined;
    if (positional && args.some((argument) => freeParameters(argument).has(parameters[0])))
      value.fail("the arguments of a window function cannot use its group");
    const uses = positional ? positional.uses : "frame";
    const start = positional?.start ?? overFrames(call, input, { fn, dataType }, frame);
    const isNeeded = call.needs(name) || !isPure(fn.plan);
    return {
      name,
      dataType,
      frame,
      measures: !isNeeded || !uses ? [] : uses === "frame" ? measuresFor(frame) : [uses],
      readsOnlyPeers: positional?.readsOnlyPeers ?? false,
      mayGrow: isNeeded && !positional && (dataType.layout === "string" || dataType.layout === "object"),
      start: isNeeded ? start : undefined,
    };
  });
}

const FIRST_GROWING_ROWS = 64;

/** Gives a way to read any rows of a section, with the functions' results after their `width` attributes. */
function readerOf(functions: readonly WindowFunction[], width: number, sign: number) {
  const evaluations = functions.map(({ start, frame }) => {
    const finder = finderOf(frame, sign);
    return start?.(finder);
  });
  let most = functions.some(({ mayGrow }) => mayGrow) ? FIRST_GROWING_ROWS : Infinity;
  return function* (section: Section, from: number, to: number): Stream {
    const reached = new Map<string, number>();
    for (let start = from; start < to; ) {
      const length = Math.min(Math.min(section.bounds[section.blockAt(start) + 1], to) - start, most);
      const stretch = new Stretch(section, start, length, reached);
      const results = evaluations.map((evaluate) => evaluate?.(stretch) ?? ABSENT_VECTOR);
      if (most < Infinity) {
        const bytes = new Batch(length, results).byteLength;
        most = Math.min(Math.ceil((length * BATCH_BYTES) / bytes), 2 * most, 2 * BATCH_ROWS);
      }
      yield new Batch(length, [...stretch.rows.vectors.slice(0, width), ...results]);
      start += length;
    }
  };
}

/** Such as `A, B desc, [C, asc, nullslast]`. */
function orderIn(list: Argument, schema: Schema): SortKey[] {
  return list.items().map((item) => {
    const [attribute, direction, nulls, extra] = item.plan.kind === "list" ? item.items() : [item];
    if (!attribute || extra) item.fail("expected an attribute, which asc or desc may follow");
    const descending = direction !== undefined && wordAmong(direction, ["asc", "desc"]) === "desc";
    const undefinedIsGreatest =
      nulls && (wordAmong(nulls, ["nullsfirst", "nullslast"]) === "nullsfirst") === descending;
    return { index: attribute.attributeOf(schema).index, descending, undefinedIsGreatest };
  });
}

function bindWindow(call: Call, sorts: boolean): Binding {
  const [source, partitionNames, orderNames, list] = call.arity(4);
  const { context } = call;
  const input = source.tuples();
  const { schema } = input;
  const partition = partitionNames.items().map((name) => name.attributeOf(schema));
  const keys = orderIn(orderNames, schema);
  const [order, sign] = [keys.map(({ index }) => schema.attributes[index]), keys[0]?.descending ? -1 : 1];
  const functions = functionsIn(call, list, input, order);
  const measures = new Set(functions.flatMap((each) => each.measures));
  const sectioning = { context, schema, partition, order, sign, measures };
  const startReading = () => readerOf(functions, schema.attributes.length, sign);

  const onStretches = call.portable((blocks: readonly Batch[], bounds: readonly number[]) => {
    const [read, section] = [startReading(), new Section(bounds, (block) => blocks[block])];
    return (start: number, end: number) => read(section, start, end);
  });
  // Where bounds are given row by row, a frame depends on those before it.
  const isInOrder = functions.some(({ frame }) => frame.starts.kind === "reaching" || frame.ends.kind === "reaching");
  function* collect(rows: Stream) {
    const read = startReading();
    for (const { section, held } of sectionsOf(rows, sectioning))
      yield held.length > 0 && !isInOrder ? { blocks: held } : read(section, 0, section.length);
  }
  function* oneByOne(rows: Stream): Stream {
    const read = startReading();
    for (const { section } of sectionsOf(rows, sectioning)) yield* read(section, 0, section.length);
  }
  const onPartitions = call.portable((rows: Stream) =>
    partition.length > 0 ? oneByOne(rows) : inStretches(context, rows, collect, onStretches),
  );
  const onRange = call.portable(function* (rows: Stream, before: number, total: number): Stream {
    for (const { section } of sectionsOf(rows, sectioning))
      yield* startReading()(new Section(section.bounds, section.block, [-before, total - before]), 0, section.length);
  });
  const work = {
    schema,
    partition: partition.map(({ index }) => index),
    order: keys,
    onPartitions,
    onRange: functions.every(({ readsOnlyPeers }) => readsOnlyPeers) ? onRange : undefined,
  };
  const run = () => (sorts ? sortedPartitions(context, input.open(), work) : onPartitions(input.open()));
  return { type: streamType(call.schema([...schema.attributes, ...functions]).type), run };
}

const WINDOW = {
  syntax: "_ op[list; list; funlist]",
  implicit: ["GROUP"],
  signature: "stream(tuple) x attributes x (A [asc | desc], ...) x (Name: rel -> T [:: frame], ...) -> stream(tuple)",
  reads: "named",
  splits: { byKey: [[1]] },
} as const;

const window = operator({
  ...WINDOW,
  name: "window",
  help:
    "Appends to each tuple functions of its frame: some tuples of its partition, which is the run of tuples that agree " +
    "on the first attributes. Each partition must be sorted by the second ones. A frame is byrows, byrange or " +
    "bygroups(from, to [, nocurrent | nogroup | noties]) with the bounds unbounded, preceding(n), current and " +
    "following(n). Default: byrange(unbounded, current).",
  example: [
    "intstream(1, 3) ts[N: .] window[; N; Sum: group feed sum[N] :: byrows(preceding(1), current)] consume",
    "((1 1) (2 3) (3 5))",
  ],
  pulls: "onDemand",
  needs: { order: [[1]] },
  keeps: { everyTuple: true, order: true },
  bind: (call) => bindWindow(call, false),
});

const hashwindow = operator({
  ...WINDOW,
  name: "hashwindow",
  help:
    "Like window, on input in any order. It sorts each partition, with undefined as the least value unless the order " +
    "says [A, asc, nullslast] or [A, desc, nullsfirst]. The order of the partitions is unspecified.",
  example: ["intstream(1, 3) ts[N: .] hashwindow[; N desc; Place: group rank] consume", "((3 1) (2 2) (1 3))"],
  pulls: "all",
  keeps: { everyTuple: true },
  bind: (call) => bindWindow(call, true),
});

export const windowOperators = [window, hashwindow, ...positionalOperators];

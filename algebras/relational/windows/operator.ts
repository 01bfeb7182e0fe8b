import {
  ABSENT_VECTOR,
  type Argument,
  type AttributeSpec,
  BATCH_BYTES,
  BATCH_ROWS,
  Batch,
  type Call,
  freeParameters,
  inStretches,
  isPure,
  operator,
  type Stream,
  type StreamInput,
  streamType,
} from "../../../core/index.ts";
import { sortKeys } from "../sorting/operators.ts";
import { overFrames } from "./folding.ts";
import { DEFAULT_FRAME, type Frame, type FrameFinder, finderOf, frameIn, measuresFor } from "./frames.ts";
import { type Evaluation, positionalOf, positionalOperators } from "./positions.ts";
import { type Measure, Section, type Sectioning, sectionsOf } from "./sections.ts";
import { Stretch } from "./stretch.ts";

interface WindowFunction extends AttributeSpec {
  readonly frame: Frame;
  readonly measures: readonly Measure[];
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

const window = operator({
  name: "window",
  syntax: "_ op[list; list; funlist]",
  implicit: ["GROUP"],
  signature: "stream(tuple) x attributes x (A [asc | desc], ...) x (Name: rel -> T [:: frame], ...) -> stream(tuple)",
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
  reads: "named",
  splits: { byKey: [[1]] },
  needs: { order: [[1]] },
  keeps: { everyTuple: true, order: true },
  bind(call) {
    const [source, partitionNames, orderNames, list] = call.arity(4);
    const { context } = call;
    const input = source.tuples();
    const { attributes } = input.schema;
    const partition = partitionNames.items().map((name) => name.attributeOf(input.schema));
    const keys = orderNames.items().length > 0 ? sortKeys(orderNames, input.schema) : [];
    const [order, sign] = [keys.map(({ index }) => attributes[index]), keys[0]?.descending ? -1 : 1];
    const functions = functionsIn(call, list, input, order);
    const measures = new Set(functions.flatMap((each) => each.measures));
    const sectioning = { context, schema: input.schema, partition, order, sign, measures };
    const startReading = () => readerOf(functions, attributes.length, sign);

    const onePartition = call.portable((blocks: readonly Batch[], bounds: readonly number[]) => {
      const [read, section] = [startReading(), new Section(bounds, (block) => blocks[block])];
      return (start: number, end: number) => read(section, start, end);
    });
    // Where bounds are given row by row, a frame depends on those before it.
    const isInOrder = functions.some(({ frame }) => frame.starts.kind === "reaching" || frame.ends.kind === "reaching");
    const maySplit = partition.length === 0 && !isInOrder;
    function* parts(rows: Stream) {
      const read = startReading();
      for (const { section, held } of sectionsOf(rows, sectioning))
        yield maySplit && held.length > 0 ? { blocks: held } : read(section, 0, section.length);
    }
    function* alone(): Stream {
      const read = startReading();
      for (const { section } of sectionsOf(input.open(), sectioning)) yield* read(section, 0, section.length);
    }
    return {
      type: streamType(call.schema([...attributes, ...functions]).type),
      run: () => (maySplit ? inStretches(context, input.open(), parts, onePartition) : alone()),
    };
  },
});

export const windowOperators = [window, ...positionalOperators];

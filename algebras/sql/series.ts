import {
  allocate,
  BATCH_ROWS,
  Batch,
  type Binding,
  type Call,
  columnOf,
  type DataType,
  NumberColumn,
  operator,
  partReader,
  rowRange,
  type Stream,
  streamOfValues,
  streamType,
  UserError,
} from "../../core/index.ts";
import { duration, instant } from "../datetime/index.ts";
import { int, real } from "../standard/index.ts";
import { addMonths } from "./dates.ts";

/** The value at position i is `(first + i * step) / scale`. */
interface Progression {
  readonly first: number;
  readonly step: number;
  readonly scale: number;
  readonly count: number;
}

const MAX_PLACES = 12;
const MAX_PARTS = 1024;

/** Reals are counted in units of their last decimal place, so that three steps of 0.1 reach 0.3. */
function progression(given: readonly number[]): Progression {
  if (given[2] === 0) throw new UserError("the step of a series cannot be zero");
  if (!given.every(Number.isFinite)) throw new UserError("a series needs finite bounds and a finite step");
  let scale = 1;
  const isWhole = (value: number) => Math.round(value * scale) / scale === value;
  for (let places = 0; places < MAX_PLACES && !given.every(isWhole); places++) scale *= 10;
  const [first, last, step] = given.map((value) => (isWhole(value) ? Math.round(value * scale) : value * scale));
  return { first, step, scale, count: Math.max(0, Math.floor((last - first) / step) + 1) };
}

function* stretchOf({ first, step, scale }: Progression, layout: "int" | "real", from: number, rows: number): Stream {
  for (let at = from; at < from + rows; at += BATCH_ROWS) {
    const [start, length] = [first + at * step, Math.min(from + rows - at, BATCH_ROWS)];
    const isRange = layout === "int" && step === 1 && Math.abs(start) + length < 2 ** 31;
    const data = isRange ? rowRange(start, start + length) : allocate.doubles(length);
    if (!isRange) for (let row = 0; row < length; row++) data[row] = (start + row * step) / scale;
    yield Batch.ofColumns(length, [new NumberColumn(layout, data)]);
  }
}

const readSeries = partReader(
  "sql.series",
  ({ series, layout }: { series: Progression; layout: "int" | "real" }) =>
    ({ from, rows }: { from: number; rows: number }) =>
      stretchOf(series, layout, from, rows),
);

/** Each step starts from the one before, so a series that has passed 29 February stays on the 29th. */
function* byCalendar([first, last, length, months]: readonly number[]): Generator<number> {
  const next = (moment: number) => (addMonths(moment, months) ?? Number.NaN) + length;
  const direction = Math.sign(next(first) - first) || Math.sign(months);
  for (let moment = first; (last - moment) * direction >= 0; moment = next(moment)) {
    if ((next(moment) - moment) * direction <= 0) throw new UserError("the step of a series must keep its direction");
    yield moment;
  }
}

function* elements(values: readonly unknown[]): Generator<number> {
  if (values.includes(undefined)) return;
  if (values.length > 3) return yield* byCalendar(values as number[]);
  const { first, step, scale, count } = progression(values as number[]);
  for (let at = 0; at < count; at++) yield (first + at * step) / scale;
}

function bindSeries(call: Call, dataType: DataType<number>, types: readonly DataType<number>[]): Binding {
  const operands = call.args.map((argument, i) => argument.value(types[i]));
  const layout = dataType.layout as "int" | "real";
  const isFixed = call.args.every(({ plan }) => plan.kind === "constant" && plan.value !== undefined);
  const [first, last, step] = isFixed ? call.args.map(({ plan }) => (plan as { value: number }).value) : [];
  return {
    type: streamType(dataType.name),
    elements,
    estimatedRows: step && operands.length === 3 ? (last - first) / step + 1 : undefined,
    run() {
      const values = operands.map((operand) => operand());
      if (values.length > 3 || values.includes(undefined)) return streamOfValues(dataType, elements(values), call.pace);
      const series = progression(values as number[]);
      if (series.count <= BATCH_ROWS) return stretchOf(series, layout, 0, series.count);
      const size = Math.ceil(series.count / MAX_PARTS / BATCH_ROWS) * BATCH_ROWS;
      const parts = Array.from({ length: Math.ceil(series.count / size) }, (_, part) => ({
        from: part * size,
        rows: Math.min(size, series.count - part * size),
      }));
      return readSeries(call.context, { series, layout }, parts);
    },
  };
}

const series = operator({
  name: "sqlseries",
  signature: [
    "int x int x int -> stream(int)",
    "real x real x real -> stream(real)",
    "instant x instant x duration [x int] -> stream(instant)",
  ],
  help: "The values from the first to the second in steps of the third. The int adds that many months to each step.",
  example: ["sqlseries(10, 1, -4) transformstream consume", "((10) (6) (2))"],
  bind(call) {
    const [first] = call.arity(3, call.args[0]?.is(instant) ? 4 : 3);
    if (first.is(instant)) return bindSeries(call, instant, [instant, instant, duration, int]);
    const type = first.is(real) ? real : int;
    return bindSeries(call, type, [type, type, type]);
  },
});

const orNull = operator({
  name: "sqlornull",
  syntax: "_ op",
  signature: "stream(tuple) -> stream(tuple)",
  help: "The tuples, or one whose attributes are all undefined if there is none.",
  example: ["intstream(1, 0) transformstream sqlornull consume", "((undefined))"],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const input = call.arity(1)[0].tuples();
    const nothing = () => input.schema.attributes.map(({ dataType }) => columnOf(dataType, [undefined]));
    return {
      type: input.type,
      *run() {
        let isEmpty = true;
        for (const batch of input.open()) {
          isEmpty &&= batch.length === 0;
          yield batch;
        }
        if (isEmpty) yield Batch.ofColumns(1, nothing());
      },
    };
  },
});

export const seriesOperators = [series, orNull];

import {
  type Argument,
  countedWarnings,
  type DataType,
  operator,
  overloaded,
  type Stream,
  scalar,
  signature,
  tuplesOf,
} from "../../../core/index.ts";
import { DAY, duration, END_OF_TIME, instant } from "../../datetime/index.ts";
import { type Point, point } from "../../spatial/index.ts";
import { bool, real } from "../../standard/index.ts";
import { concatenated, interpolated, ofAnyUnits, ofDisjointUnits, type Sample } from "../model/assembly.ts";
import { POINT, REAL } from "../model/kinds.ts";
import { fromOf, toOf } from "../model/time.ts";
import { type Timeline, TimelineBuilder } from "../model/timeline.ts";
import { type Family, families, mpoint, mreal, upoint } from "../types.ts";
import { FIRST_DAY, LEG, MAY_1, MAY_2, TRIP } from "./samples.ts";

const familyOf = (type: DataType, role: "unit" | "moving", argument: Argument): Family =>
  families.find((family) => family[role] === type) ??
  argument.fail(`expected ${families.map((family) => family[role].name).join(", ")}, but found ${type.name}`);

function definedIn(stream: Stream, attribute = 0): Timeline[] {
  const timelines: Timeline[] = [];
  for (const { length, vectors } of stream) {
    for (let row = 0; row < length; row++) {
      const timeline = vectors[attribute].get(row) as Timeline | undefined;
      if (timeline) timelines.push(timeline);
    }
  }
  return timelines;
}

function* samplesOf<V>(stream: Stream, time: number, value: number): Generator<Sample<V>> {
  for (const tuple of tuplesOf(stream)) yield [tuple.get(time), tuple.get(value)] as Sample<V>;
}

const SKIPPED_SAMPLES = "approximate skipped samples that are out of time order or repeat an instant";

const approximate = operator({
  name: "approximate",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x instant attribute x (point | real) attribute [x duration] -> mpoint | mreal",
  help: "Joins samples, which come in time order, by linear units; those further apart than the duration are not joined.",
  example: [
    '[const rel(tuple([T: instant, V: real])) value (("2024-05-01" 1.0) ("2024-05-02" 3.0))] feed approximate[T, V]',
    `((${FIRST_DAY} (0.0 2.0 1.0 FALSE)))`,
  ],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, timeName, valueName, gap] = call.arity(3, 4);
    const input = source.tuples();
    const time = timeName.attributeOf(input.schema);
    const value = valueName.attributeOf(input.schema);
    if (time.dataType !== instant) timeName.fail(`expected an instant, but ${time.name} is ${time.dataType.name}`);
    if (value.dataType !== point && value.dataType !== real) {
      valueName.fail(`expected a point or real, but ${value.name} is ${value.dataType.name}`);
    }
    const longestGap = gap ? gap.value(duration) : () => Infinity;
    const samples = <V>() => samplesOf<V>(input.open(), time.index, value.index);
    const skipped = () => call.context.use(countedWarnings).add(SKIPPED_SAMPLES);
    return {
      type: value.dataType === point ? mpoint.name : mreal.name,
      run() {
        const longest = longestGap();
        if (longest === undefined) return undefined;
        if (value.dataType === point)
          return interpolated(POINT, samples<Point>(), longest, skipped, (p, q) => [p.x, p.y, q.x, q.y]);
        return interpolated(REAL, samples<number>(), longest, skipped, (v, w, ms) => [0, (w - v) / (ms / DAY), v]);
      },
    };
  },
});

function shifted(trip: Timeline, later: number, dx: number, dy: number): Timeline | undefined {
  if (!Number.isFinite(dx + dy + later)) return undefined;
  if (!trip.isEmpty && Math.max(-(trip.from + later), trip.to + later) > END_OF_TIME) return undefined;
  const moved = new TimelineBuilder(POINT);
  const { numbers: n, start, end } = trip;
  for (let at = start; at < end; at += POINT.stride) {
    moved.add(n[at] + later, n[at + 1] + later, n[at + 2] + dx, n[at + 3] + dy, n[at + 4] + dx, n[at + 5] + dy);
  }
  return moved.finish();
}

const translate = operator({
  name: "translate",
  signature: "mpoint x [duration, real, real] -> mpoint",
  help: "Shifts a moving point in time, x and y.",
  example: [`final(${TRIP} translate[create_duration(1, 0), 1.0, -8.0])`, '("2024-05-04" (7.0 0.0))'],
  bind(call) {
    const [moved, list] = call.arity(2);
    const trip = moved.value(mpoint);
    const items = list.items();
    if (items.length !== 3) list.fail(`expected a duration and two reals, but found ${items.length} amounts`);
    const amounts = items.map((item, i) => item.value(i === 0 ? duration : real));
    return {
      type: mpoint.name,
      run() {
        const value = trip();
        const [later, dx, dy] = amounts.map((amount) => amount() ?? Number.NaN);
        return value && shifted(value, later, dx, dy);
      },
    };
  },
});

export const constructionOperators = [
  operator({
    name: "the_mvalue",
    syntax: "_ op",
    signature: "stream(uX) -> mX",
    help: "The moving value of units in any order, merged. A unit that overlaps an earlier one is dropped.",
    example: [`units(${TRIP}) the_mvalue`, `(${LEG})`],
    pulls: "all",
    bind(call) {
      const [source] = call.arity(1);
      const input = source.values();
      const { kind, moving } = familyOf(input.dataType, "unit", source);
      return { type: moving.name, run: () => ofAnyUnits(kind, definedIn(input.open())) };
    },
  }),
  operator({
    name: "makemvalue",
    syntax: "_ op[_]",
    signature: "stream(tuple) x uX attribute -> mX",
    help: "The moving value of the units in an attribute; undefined if they overlap.",
    example: [`units(${TRIP}) transformstream makemvalue[Elem]`, `(${LEG})`],
    pulls: "all",
    reads: "named",
    bind(call) {
      const [source, name] = call.arity(2);
      const input = source.tuples();
      const { dataType, index } = name.attributeOf(input.schema);
      const { kind, moving } = familyOf(dataType, "unit", name);
      return { type: moving.name, run: () => ofDisjointUnits(kind, definedIn(input.open(), index), () => undefined) };
    },
  }),
  operator({
    name: "concatS",
    syntax: "_ op",
    signature: "stream(mX) -> mX",
    help: "Appends moving values in stream order; undefined if one starts before the last is over.",
    example: [`${TRIP} feed concatS`, `(${LEG})`],
    pulls: "all",
    bind(call) {
      const [source] = call.arity(1);
      const input = source.values();
      const { kind, moving } = familyOf(input.dataType, "moving", source);
      return { type: moving.name, run: () => concatenated(kind, definedIn(input.open())) };
    },
  }),
  approximate,
  scalar({
    name: "the_unit",
    help: "The motion from one point to another between two instants; undefined if that interval is empty.",
    example: [
      `the_unit(makepoint(0, 0), makepoint(3, 4), ${MAY_1}, ${MAY_2}, TRUE, FALSE)`,
      `(${FIRST_DAY} (0.0 0.0 3.0 4.0))`,
    ],
    args: [point, point, instant, instant, bool, bool],
    result: upoint,
    run(p, q, start, end, withStart, withEnd) {
      const unit = new TimelineBuilder(POINT)
        .add(fromOf(start, withStart), toOf(end, withEnd), p.x, p.y, q.x, q.y)
        .finish();
      return unit.isEmpty ? undefined : unit;
    },
  }),
  overloaded({
    name: "the_ivalue",
    help: "A value at an instant.",
    example: [`the_ivalue(${MAY_1}, 7)`, '("2024-05-01" 7)'],
    overloads: families.map(({ plain, intime }) =>
      signature([instant, plain], intime, (time, value) => ({ instant: time, value })),
    ),
  }),
  translate,
];

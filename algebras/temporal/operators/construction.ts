import { type Argument, type DataType, operator, overloaded, type Stream, signature } from "../../../core/index.ts";
import { duration, END_OF_TIME, instant } from "../../datetime/index.ts";
import { real } from "../../standard/index.ts";
import { concatenated, ofAnyUnits, ofDisjointUnits } from "../model/assembly.ts";
import { POINT } from "../model/kinds.ts";
import { type Timeline, TimelineBuilder } from "../model/timeline.ts";
import { type Family, families, mpoint } from "../types.ts";
import { approximate } from "./approximate.ts";
import { LEG, MAY_1, TRIP } from "./samples.ts";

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

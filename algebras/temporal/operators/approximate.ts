import { countedWarnings, operator, type Stream, tuplesOf } from "../../../core/index.ts";
import { DAY, duration, instant } from "../../datetime/index.ts";
import type { Point } from "../../spatial/index.ts";
import { bool } from "../../standard/index.ts";
import { interpolated, type Sample } from "../model/assembly.ts";
import { POINT, REAL } from "../model/kinds.ts";
import { kindFor, Words } from "../model/strings.ts";
import type { Kind } from "../model/timeline.ts";
import { families } from "../types.ts";
import { FIRST_DAY } from "./samples.ts";

const SKIPPED_SAMPLES = "approximate skipped samples that are out of time order or repeat an instant";

function* samplesOf(
  stream: Stream,
  time: number,
  value: number,
  split: number | undefined,
): Generator<Sample<unknown>> {
  for (const tuple of tuplesOf(stream)) {
    yield [tuple.get(time) as number | undefined, tuple.get(value), split !== undefined && tuple.get(split) === true];
  }
}

function linkFor(kind: Kind): (from: never, to: never, milliseconds: number) => readonly number[] {
  if (kind === POINT) return (p: Point, q: Point) => [p.x, p.y, q.x, q.y];
  if (kind === REAL) return (v: number, w: number, milliseconds) => [0, (w - v) / (milliseconds / DAY), v];
  return (value) => kind.constant(value);
}

export const approximate = operator({
  name: "approximate",
  syntax: "_ op[_, _]",
  signature: "stream(tuple) x instant attribute x X attribute [x duration] [x bool attribute] [x bool] -> mX",
  help:
    "Joins samples, which come in time order: points and reals by linear units, others by keeping each value. " +
    "No unit is longer than the duration, or leads into a sample whose bool attribute is TRUE.",
  example: [
    '[const rel(tuple([T: instant, V: real])) value (("2024-05-01" 1.0) ("2024-05-02" 3.0))] feed approximate[T, V]',
    `((${FIRST_DAY} (0.0 2.0 1.0 FALSE)))`,
  ],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, timeName, valueName, ...options] = call.arity(3, 6);
    const input = source.tuples();
    const time = timeName.attributeOf(input.schema);
    const value = valueName.attributeOf(input.schema);
    if (time.dataType !== instant) timeName.fail(`expected an instant, but ${time.name} is ${time.dataType.name}`);
    const family =
      families.find(({ plain }) => plain === value.dataType) ??
      valueName.fail(`expected a point, real, int, bool or string, but ${value.name} is ${value.dataType.name}`);

    const [gap, splitName, flag] = [
      options.find((each) => each.is(duration)),
      options.find(({ plan }) => plan.kind === "identifier"),
      options.find((each) => each.is(bool)),
    ];
    options
      .find((each) => ![gap, splitName, flag].includes(each))
      ?.reject("a duration, a bool attribute or a bool, each at most once");
    const split = splitName?.attributeOf(input.schema);
    if (split && split.dataType !== bool)
      splitName?.fail(`expected a bool, but ${split.name} is ${split.dataType.name}`);
    const longestGap = gap ? gap.value(duration) : () => Infinity;
    const skipped = () => call.context.use(countedWarnings).add(SKIPPED_SAMPLES);
    return {
      type: family.moving.name,
      run() {
        const longest = longestGap();
        if (longest === undefined) return undefined;
        const flowing = samplesOf(input.open(), time.index, value.index, split?.index);
        const samples = family.kind instanceof Words ? [...flowing] : flowing;
        const kind = kindFor(family.kind, () => [...samples].flatMap(([, sample]) => sample ?? []));
        return interpolated(kind, samples, longest, skipped, linkFor(kind) as never);
      },
    };
  },
});

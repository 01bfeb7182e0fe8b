import { type DataType, operator, overloaded, scalar, signature, streamOf, valuesOf } from "../../core/index.ts";
import {
  intersection,
  type Line,
  line,
  lineOfSegments,
  minus,
  type Point,
  type Points,
  pointSet,
  points,
  type Region,
  region,
  union,
} from "../spatial/index.ts";
import { bool } from "../standard/index.ts";
import { cyclesOf, enclosedBy } from "./enclosed.ts";
import { halfSegments } from "./listing.ts";
import { polylines } from "./polylines.ts";

type Extent = Line | Region;
const BY_DIMENSION = [line, region] as readonly DataType<Extent>[];
const SQUARE = "rectangle2(0, 2, 0, 2) rect2region";

/** `dimension` picks the result's from those of the arguments. */
function setOverloads(
  dimension: (first: number, second: number) => number,
  run: (a: Extent, b: Extent, firstIsLine: boolean) => unknown,
) {
  return BY_DIMENSION.flatMap((first, i) =>
    BY_DIMENSION.map((second, j) =>
      signature([first, second], BY_DIMENSION[dimension(i, j)], (a, b) => run(a, b, i === 0) as Extent | undefined),
    ),
  );
}

function touchingPoints(a: Line, b: Line): Points {
  const found: Point[] = [];
  for (let at = 0; at < a.segments.ends.length; at += 4) {
    const meetings = b.segments.meetingsOf(a.segments, at);
    // Two segments that share a stretch meet at both its ends.
    const counts = new Map<number, number>();
    for (const { other } of meetings) counts.set(other, (counts.get(other) ?? 0) + 1);
    for (const meeting of meetings) if (counts.get(meeting.other) === 1) found.push(meeting);
  }
  return pointSet(found);
}

const collectLine = operator({
  name: "collect_line",
  signature: "stream(line) x bool -> line",
  help: "The union of a stream's lines. With TRUE undefined ones are skipped; with FALSE they make it undefined.",
  example: ["size(segments([const line value ((0 0 3 4) (3 4 3 5))]) collect_line[TRUE])", "6.0"],
  pulls: "all",
  bind(call) {
    const [source, flag] = call.arity(2);
    const input = source.values();
    if (input.dataType !== line) return undefined;
    const skipsUndefined = flag.value(bool);
    return {
      type: line.name,
      run() {
        const skips = skipsUndefined();
        const ends: number[] = [];
        let isDefined = skips !== undefined;
        for (const each of valuesOf<Line>(input.open())) {
          if (each) for (const coordinate of each.body) ends.push(coordinate);
          else if (!skips) isDefined = false;
        }
        return isDefined ? lineOfSegments(ends) : undefined;
      },
    };
  },
});

export const lineOperators = [
  scalar({
    name: "findCycles",
    help: "The border of each area that a line encloses.",
    example: ["findCycles([const line value ((0 0 4 0) (4 0 0 3) (0 3 0 0) (0 0 4 3))]) count", "2"],
    args: [line],
    result: streamOf(line),
    run: cyclesOf,
  }),
  overloaded({
    name: "union_new",
    help: "Like union, written before its arguments.",
    example: [`area(union_new(${SQUARE}, rectangle2(1, 3, 1, 3) rect2region))`, "7.0"],
    overloads: setOverloads(Math.max, union),
  }),
  overloaded({
    name: "intersection_new",
    help: "Like intersection, but undefined if the first is a line and either is empty.",
    example: [`intersection_new([const line value ((1 1 9 1))], ${SQUARE})`, "((1.0 1.0 2.0 1.0))"],
    overloads: setOverloads(Math.min, (a, b, firstIsLine) =>
      firstIsLine && (a.isEmpty || b.isEmpty) ? undefined : intersection(a, b),
    ),
  }),
  overloaded({
    name: "minus_new",
    help: "Like minus, written before its arguments.",
    example: [`minus_new([const line value ((1 1 9 1))], ${SQUARE})`, "((2.0 1.0 9.0 1.0))"],
    overloads: setOverloads((first) => first, minus),
  }),
  scalar({
    name: "crossings1",
    help: "The points at which a segment of one line just meets a segment of the other, also along a shared stretch.",
    example: ["crossings1([const line value ((0 0 2 0) (2 0 2 2))], [const line value ((1 0 2 0))])", "((2.0 0.0))"],
    args: [line, line],
    result: points,
    run: touchingPoints,
  }),
  overloaded({
    name: "polylines",
    syntax: "_ op[_]",
    help: "Splits a line into open chains, which end at the given vertices, and with FALSE also wherever it branches.",
    example: ["[const line value ((0 0 1 0) (1 0 2 0) (1 0 1 1))] polylines[FALSE] count", "3"],
    overloads: [
      signature([line, bool], streamOf(line), polylines),
      signature([line, bool, points], streamOf(line), polylines),
    ],
  }),
  collectLine,
  scalar({
    name: "line2region",
    syntax: "_ op",
    help: "The region that a line's cycles bound. Nested ones are in turn holes and faces; other segments are dropped.",
    example: ["area([const line value ((0 0 4 0) (4 0 0 3) (0 3 0 0) (4 0 9 9))] line2region)", "6.0"],
    args: [line],
    result: region,
    run: enclosedBy,
  }),
  halfSegments,
];

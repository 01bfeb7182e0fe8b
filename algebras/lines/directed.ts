import { operator, overloaded, scalar, signature, streamOf, valuesOf } from "../../core/index.ts";
import {
  addPath,
  equalities,
  type Line,
  line,
  lineOfSegments,
  type Point,
  type Points,
  point,
  points,
  SLine,
  samePlace,
  sline,
} from "../spatial/index.ts";
import { bool, real } from "../standard/index.ts";

const HOOK = "[const sline value (((0 0 4 0) (4 0 4 3)) TRUE)]";

const between = (from: Point, to: Point): SLine => SLine.through([from.x, from.y, to.x, to.y]);

/** The last piece comes first. */
function piecesAt(whole: SLine, { elements }: Points): SLine[] {
  const cuts = [0, whole.length, ...elements.flatMap((place) => whole.positionOf(place) ?? [])].sort((a, b) => b - a);
  return cuts.slice(1).flatMap((cut, i) => {
    const piece = whole.between(cut, cuts[i]);
    return piece.isEmpty ? [] : piece;
  });
}

function chainThrough(places: readonly Point[]): SLine | undefined {
  const path = places.flatMap(({ x, y }) => [x, y]);
  return SLine.ofSegments(addPath([], path), SLine.through(path).startsSmaller);
}

const collectSline = operator({
  name: "collect_sline",
  syntax: "_ op[_]",
  signature: "stream(point | line | sline) x bool -> sline",
  help: "The directed line through a stream's points, or of its lines. With TRUE undefined ones are skipped.",
  example: ["elements([const points value ((0 0) (3 4))]) collect_sline[TRUE]", "(((0.0 0.0 3.0 4.0)) TRUE)"],
  pulls: "all",
  bind(call) {
    const [source, flag] = call.arity(2);
    const input = source.values();
    if (![point, line, sline].some((type) => type === input.dataType)) source.reject("a stream of points or lines");
    const skipsUndefined = flag.value(bool);
    return {
      type: sline.name,
      run() {
        const skips = skipsUndefined();
        const elements = [...valuesOf<Point | Line | SLine>(input.open())];
        const defined = elements.filter((element) => element !== undefined);
        if (skips === undefined || (!skips && defined.length < elements.length)) return undefined;
        if (input.dataType === point) return chainThrough(defined as Point[]);
        return SLine.of(lineOfSegments((defined as Line[]).flatMap(({ segments }) => [...segments.ends])), true);
      },
    };
  },
});

export const directedOperators = [
  scalar({
    name: "makesline",
    help: "The directed line from one point to another; undefined if they are equal.",
    example: ["makesline(makepoint(3, 4), makepoint(0, 0))", "(((0.0 0.0 3.0 4.0)) FALSE)"],
    args: [point, point],
    result: sline,
    run: (from, to) => (samePlace(from.x, from.y, to.x, to.y) ? undefined : between(from, to)),
  }),
  scalar({
    name: "create_sline",
    help: "The directed line from one point to another; empty if they are equal.",
    example: ["create_sline(makepoint(3, 4), makepoint(3, 4))", "(() TRUE)"],
    args: [point, point],
    result: sline,
    run: between,
  }),
  overloaded({
    name: "fromline",
    help: "A line as a directed one, from its smaller end unless FALSE follows; undefined if it is no single chain.",
    example: ["fromline(makeline(makepoint(0, 0), makepoint(3, 4)), FALSE)", "(((0.0 0.0 3.0 4.0)) FALSE)"],
    overloads: [signature([line], sline, (value) => SLine.of(value, true)), signature([line, bool], sline, SLine.of)],
  }),
  scalar({
    name: "toline",
    help: "A directed line without its direction.",
    example: [`toline(${HOOK})`, "((0.0 0.0 4.0 0.0) (4.0 0.0 4.0 3.0))"],
    args: [sline],
    result: line,
    run: (value) => value.line,
  }),
  collectSline,
  scalar({
    name: "get_startsmaller",
    help: "Whether a directed line starts at its smaller end, by x and then y.",
    example: [`get_startsmaller(${HOOK})`, "TRUE"],
    args: [sline],
    result: bool,
    run: ({ startsSmaller }) => startsSmaller,
  }),
  scalar({
    name: "set_startsmaller",
    help: "The directed line from its smaller end, or with FALSE from its larger one.",
    example: [`getstartpoint(set_startsmaller(${HOOK}, FALSE))`, "(4.0 3.0)"],
    args: [sline, bool],
    result: sline,
    run: (value, startsSmaller) => value.directed(startsSmaller),
  }),
  scalar({
    name: "getstartpoint",
    help: "Where a directed line starts.",
    example: [`getstartpoint(${HOOK})`, "(0.0 0.0)"],
    args: [sline],
    result: point,
    run: (value) => value.pointAt(0),
  }),
  scalar({
    name: "getendpoint",
    help: "Where a directed line ends.",
    example: [`getendpoint(${HOOK})`, "(4.0 3.0)"],
    args: [sline],
    result: point,
    run: (value) => value.pointAt(value.length),
  }),
  scalar({
    name: "iscycle",
    help: "Whether a directed line ends where it starts.",
    example: [`iscycle(${HOOK})`, "FALSE"],
    args: [sline],
    result: bool,
    run: ({ isCycle }) => isCycle,
  }),
  overloaded({
    name: "atposition",
    help: "The point so far along a directed line: from its start, or its smaller (TRUE) or larger (FALSE) end.",
    example: [`atposition(${HOOK}, 5.0)`, "(4.0 1.0)"],
    overloads: [
      signature([sline, real], point, (value, position) => value.pointAt(position)),
      signature([sline, real, bool], point, (value, position, smaller) => value.directed(smaller).pointAt(position)),
    ],
  }),
  overloaded({
    name: "atpoint",
    help: "How far along a directed line a point lies, counted as in atposition; undefined if it is not on it.",
    example: [`atpoint(${HOOK}, makepoint(4, 1))`, "5.0"],
    overloads: [
      signature([sline, point], real, (value, place) => value.positionOf(place)),
      signature([sline, point, bool], real, (value, place, smaller) => value.directed(smaller).positionOf(place)),
    ],
  }),
  scalar({
    name: "subline",
    help: "The part of a directed line between two positions, counted from its smaller (TRUE) or larger (FALSE) end.",
    example: [`subline(${HOOK}, 1.0, 3.0, TRUE)`, "(((1.0 0.0 3.0 0.0)) TRUE)"],
    args: [sline, real, real, bool],
    result: sline,
    run: (value, first, last, smaller) => value.directed(smaller).between(first, last),
  }),
  scalar({
    name: "splitslineatpoints",
    help: "The pieces of a directed line between the points that lie on it, the last piece first.",
    example: [`splitslineatpoints(${HOOK}, [const points value ((1 0))]) use[size(.)] consume`, "((6.0) (1.0))"],
    args: [sline, points],
    result: streamOf(sline),
    run: piecesAt,
  }),
  ...["=", "#"].map((name) =>
    overloaded({
      name,
      help: `Whether two directed lines are ${name === "=" ? "the same" : "different"}.`,
      example: [`${HOOK} ${name} ${HOOK}`, name === "=" ? "TRUE" : "FALSE"],
      overloads: equalities([sline], name === "="),
    }),
  ),
];

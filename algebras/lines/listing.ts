import { operator, streamOfRows, streamType } from "../../core/index.ts";
import { compareRuns, type Line, line, lineOfDisjoint, type Region, region } from "../spatial/index.ts";
import { bool, int } from "../standard/index.ts";
import { HalfSegments } from "./half-segments.ts";

interface Edges {
  /** The smaller point of each segment comes first. */
  readonly ends: ArrayLike<number>;
  placeOf(segment: number): readonly [face: number, cycle: number, edge: number, insideAbove: boolean];
}

const edgesOfLine = ({ body }: Line): Edges => ({ ends: body, placeOf: (segment) => [0, 0, segment, false] });

function edgesOfRegion({ faces }: Region): Edges {
  const ends: number[] = [];
  const places: ReturnType<Edges["placeOf"]>[] = [];
  for (const [faceNo, face] of faces.entries()) {
    for (const [cycleNo, cycle] of face.entries()) {
      for (let from = 0; from < cycle.length; from += 2) {
        const to = (from + 2) % cycle.length;
        // A cycle has the region on its left.
        const ascends = compareRuns(cycle, from, cycle, to, 2) < 0;
        for (const at of ascends ? [from, to] : [to, from]) ends.push(cycle[at], cycle[at + 1]);
        places.push([faceNo, cycleNo, from / 2, ascends]);
      }
    }
  }
  return { ends, placeOf: (segment) => places[segment] };
}

function* rowsOf({ ends, placeOf }: Edges): Generator<unknown[]> {
  const halves = new HalfSegments(ends);
  const positions = new Int32Array(halves.ordered.length);
  for (const [position, half] of halves.ordered.entries()) positions[half >> 1] = position;
  let coverage = 0;
  for (const half of halves.ordered) {
    const isLeft = (half & 2) === 0;
    const [face, cycle, edge, insideAbove] = placeOf(half >> 2);
    coverage += isLeft ? 1 : -1;
    const segment = lineOfDisjoint(halves.segmentOf(half));
    yield [face, cycle, edge, coverage, insideAbove, positions[(half ^ 2) >> 1], isLeft, segment];
  }
}

const ATTRIBUTES = {
  FaceNo: int,
  CycleNo: int,
  EdgeNo: int,
  CoverageNo: int,
  InsideAbove: bool,
  PartnerNo: int,
  Ldp: bool,
  Segment: line,
};

export const halfSegments = operator({
  name: "halfSegments",
  signature: "(line | region) -> stream(tuple)",
  help: "A tuple for each end of each segment, ordered by point, then right ends before left ones (Ldp), then by slope.",
  example: ["halfSegments([const line value ((0 0 3 4))]) project[PartnerNo, Ldp] consume", "((1 TRUE) (0 FALSE))"],
  bind(call) {
    const [source] = call.arity(1);
    const isLine = source.is(line);
    if (!isLine && !source.is(region)) source.reject("a line or region");
    const schema = call.schema(Object.entries(ATTRIBUTES).map(([name, dataType]) => ({ name, dataType })));
    const operand = source.any();
    return {
      type: streamType(schema.type),
      run() {
        const value = operand();
        if (value === undefined) return [];
        return streamOfRows(
          schema,
          rowsOf(isLine ? edgesOfLine(value as Line) : edgesOfRegion(value as Region)),
          call.pace,
        );
      },
    };
  },
});

import { dataType, isList, UserError } from "../../core/index.ts";
import { positionsOf } from "./geometry/clipping.ts";
import { SLine } from "./geometry/sline.ts";
import { compareRuns } from "./geometry/tolerance.ts";
import { packedShape, rowsIn, rowsList } from "./types.ts";

export const sline = dataType<SLine>({
  name: "sline",
  help: "One chain of segments without branches, and whether it runs from its smaller end, by x and then y.",
  example: "(((0.0 0.0 3.0 4.0) (3.0 4.0 8.0 4.0)) TRUE)",
  samples: ["(() TRUE)", "(((0 0 3 4) (3 4 8 4) (8 4 0 0)) FALSE)"],
  ...packedShape(SLine),
  fromList(list) {
    const [segments, flag] = isList(list) && list.length === 2 && typeof list[1] === "boolean" ? list : [list, true];
    const ends = rowsIn(segments, 4);
    const chain = ends && SLine.ofSegments(ends, flag as boolean);
    if (ends && !chain)
      throw new UserError("the segments of an sline must form one chain without branches or crossings");
    return chain;
  },
  toList(value) {
    const ends = value.directed(true).segments.ends;
    const smallerFirst = ends.map((bound, at) =>
      compareRuns(ends, at & ~3, ends, (at & ~3) + 2, 2) > 0 ? ends[at ^ 2] : bound,
    );
    return [rowsList(smallerFirst, 4), value.startsSmaller];
  },
  compare: ({ path: a }, { path: b }) => a.length - b.length || compareRuns(a, 0, b, 0, a.length),
  toGeoJson: ({ path }) => ({ type: "LineString", coordinates: positionsOf(path) }),
});

import { type IndexAccess, type NestedList, RealAtom } from "../../core/index.ts";
import { EPSILON, point, rect, rect3 } from "../spatial/index.ts";
import { treeName } from "./types.ts";

/** Further from 0 than any instant is in days. */
const FAR = 1e11;

const OF_POSTGIS =
  "intersects intersects_extent contains containsproperly within covers coveredby touches crosses overlaps"
    .split(" ")
    .map((name) => `st_${name}`);

const inThePlane = (box: NestedList): NestedList => ["rectproject", box, 1, 2];

const atAllTimes = (box: NestedList): NestedList => [
  "rectangle3",
  ...[1, 2].flatMap((dimension) => ["minD", "maxD"].map((bound) => [bound, box, dimension])),
  new RealAtom(-FAR),
  new RealAtom(FAR),
];

/** The predicates that a planner may answer with an R-tree: those that only hold if the operands' boxes meet. */
export function accessTo(dimensions: number): IndexAccess {
  const tolerance = new Array<NestedList>(dimensions).fill(new RealAtom(EPSILON));
  const around = (index: string, box: NestedList) => ["windowintersectsS", index, ["enlargeRect", box, ...tolerance]];
  const ids = (index: string, key: NestedList) => around(index, ["bbox", key]);
  const inTreeDimensions = dimensions === 2 ? inThePlane : atAllTimes;
  return {
    type: treeName(dimensions),
    streamJoin: "spatialjoin",
    searches: [
      { serves: ["intersects", "intersects1", "adjacent", "overlaps", "onborder", "ininterior"], ids },
      { serves: OF_POSTGIS, ids },
      // These hold for some empty values, which have no box.
      { serves: ["inside", "="], firstOperands: [point.name, rect.name, rect3.name], ids },
      { serves: ["passes"], ids: (index, key) => around(index, inTreeDimensions(["bbox", key])) },
    ],
  };
}

import { type Point, pointOf } from "../geometry/points.ts";
import { signedArea } from "../geometry/region.ts";
import { norm } from "../geometry/segments.ts";
import { type Figure, type Path, pathsOf, polygonsOf } from "./figure.ts";

/** 0 for points, 1 for lines and 2 for polygons; for a mixed collection the greatest. */
export const dimensionOf = ({ kind, members }: Figure): number =>
  members.reduce(
    (most, member) => Math.max(most, dimensionOf(member)),
    kind.endsWith("Polygon") ? 2 : Number(kind.endsWith("String")),
  );

/** The sum of a measure of the outer rings, less that of the holes. */
export const sumOverRings = (figure: Figure, measure: (ring: Path) => number): number =>
  polygonsOf(figure)
    .flatMap((rings) => rings.map((ring, i) => (i > 0 ? -1 : 1) * measure(ring)))
    .reduce((sum, each) => sum + each, 0);

export const areaOf = (figure: Figure): number => sumOverRings(figure, (ring) => Math.abs(signedArea(ring)));

/** The centre of mass of the parts of the highest dimension. Undefined if there are none. */
export function centroidOf(figure: Figure): Point | undefined {
  const paths = pathsOf(figure);
  if (paths.length === 0) return undefined;
  // Measured from a vertex, far-off figures lose no digits.
  const [origin] = paths;
  const mean = (moment: (axis: number) => number, mass: number) =>
    pointOf(origin[0] + moment(0) / mass, origin[1] + moment(1) / mass);
  const ofRings = (axis: number) =>
    sumOverRings(figure, (n) => {
      let moment = 0;
      for (let at = 4; at < n.length; at += 2) {
        const twice = (n[at - 2] - n[0]) * (n[at + 1] - n[1]) - (n[at] - n[0]) * (n[at - 1] - n[1]);
        moment += twice * (n[axis] + n[at - 2 + axis] + n[at + axis] - 3 * origin[axis]);
      }
      return (Math.sign(signedArea(n)) * moment) / 6;
    });
  const ofSegments = (axis?: number) =>
    paths.reduce((sum, n) => {
      let moment = 0;
      for (let at = 2; at < n.length; at += 2) {
        const arm = axis === undefined ? 1 : (n[at - 2 + axis] + n[at + axis]) / 2 - origin[axis];
        moment += arm * norm(n[at] - n[at - 2], n[at + 1] - n[at - 1]);
      }
      return sum + moment;
    }, 0);
  const ofPoints = (axis: number) => paths.reduce((sum, path) => sum + path[axis] - origin[axis], 0);
  return mean(ofRings, areaOf(figure)) ?? mean(ofSegments, ofSegments()) ?? mean(ofPoints, paths.length);
}

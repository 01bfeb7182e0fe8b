// Random figures on a small grid, where they often touch and run along each other, and plain ways to judge them.
import fc from "fast-check";

export const corner = (size) => fc.tuple(fc.integer({ min: 0, max: size }), fc.integer({ min: 0, max: size }));

const cross = ([ax, ay], [bx, by], [cx, cy]) => (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);

const triangle = (size) => fc.tuple(corner(size), corner(size), corner(size)).filter((t) => cross(...t) !== 0);

const square = (x, y, side) => [
  [x, y],
  [x + side, y],
  [x + side, y + side],
  [x, y + side],
];

/** Faces that may overlap: triangles, squares, and squares with a hole. */
export const faces = (size) =>
  fc.array(
    fc.oneof(
      triangle(size).map((cycle) => [cycle]),
      fc.tuple(corner(size - 2), fc.integer({ min: 1, max: 3 })).map(([[x, y], side]) => [square(x, y, side)]),
      corner(size - 4).map(([x, y]) => [square(x, y, 4), square(x + 1, y + 1, 2)]),
    ),
    { minLength: 1, maxLength: 3 },
  );

export const listOf = (value) => (Array.isArray(value) ? `(${value.map(listOf).join(" ")})` : String(value));
export const constant = (type, value) => `[const ${type} value ${listOf(value)}]`;

/** Reads nested lists of numbers, bools and strings without blanks. */
export const parsed = (text) =>
  JSON.parse(
    text
      .replaceAll("(", "[")
      .replaceAll(")", "]")
      .replaceAll(" ", ",")
      .replace(/TRUE|FALSE/g, (word) => word.toLowerCase())
      .replaceAll("undefined", "null"),
  );

export function distanceToSegment([x, y], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const t = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(x - ax - t * dx, y - ay - t * dy);
}

export function distanceOfSegments([a, b], [c, d]) {
  if (cross(a, b, c) * cross(a, b, d) < 0 && cross(c, d, a) * cross(c, d, b) < 0) return 0;
  const ends = [distanceToSegment(a, c, d), distanceToSegment(b, c, d), distanceToSegment(c, a, b)];
  return Math.min(...ends, distanceToSegment(d, a, b));
}

export const edgesOf = (cycle) => cycle.map((vertex, i) => [vertex, cycle[(i + 1) % cycle.length]]);

const isOnCycle = (point, cycle) => edgesOf(cycle).some((edge) => distanceToSegment(point, ...edge) < 1e-9);

function isWithinCycle([x, y], cycle) {
  const passed = edgesOf(cycle).filter(([a, b]) => a[1] > y !== b[1] > y && cross(a, b, [x, y]) > 0 === b[1] > y);
  return passed.length % 2 === 1;
}

/** Whether the point is in one of the faces or on its border. */
export const isCovered = (point, allFaces) =>
  allFaces.some(
    ([outer, ...holes]) =>
      [outer, ...holes].some((cycle) => isOnCycle(point, cycle)) ||
      (isWithinCycle(point, outer) && !holes.some((hole) => isWithinCycle(point, hole))),
  );

export const check = (numRuns, ...property) => fc.assert(fc.asyncProperty(...property), { seed: 5, numRuns });

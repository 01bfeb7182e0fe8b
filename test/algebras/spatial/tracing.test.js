import fc from "fast-check";
import { expect, test } from "vitest";
import { single } from "../../../algebras/spatial/features/figure.ts";
import { buffered } from "../../../algebras/spatial/geometry/buffer.ts";
import { ifValid } from "../../../algebras/spatial/geometry/repair.ts";
import { traced } from "../../../algebras/spatial/geometry/tracing.ts";
import { regionOf } from "../../../algebras/spatial/index.ts";
import { effort } from "../../support/effort.js";
import { corner, distanceToSegment, faces, isCovered } from "./figures.js";

const OPERATIONS = { union: (a, b) => a || b, intersection: (a, b) => a && b, difference: (a, b) => a && !b };
const samples = (size) =>
  Array.from({ length: 150 }, (_, i) => [0.7548776662, 0.5698402911].map((step) => (((i + 1) * step) % 1) * size));
const check = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 7, numRuns });

test("tracing gives a valid region of exactly the right points, also where borders touch and coincide", () =>
  check(effort(40, 600), faces(7), faces(7), fc.constantFrom(0, 0.3), (first, second, angle) => {
    const turned = ([x, y]) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
    const [a, b] = [first, second].map((all) => regionOf(all.map((face) => face.map((cycle) => cycle.map(turned)))));
    for (const [operation, holds] of Object.entries(OPERATIONS)) {
      const result = traced(operation, a, b);
      expect(ifValid(result.faces)).toBeDefined();
      const wrong = samples(8).filter(
        (at) => (result.locate(...turned(at)) === "inside") !== holds(isCovered(at, first), isCovered(at, second)),
      );
      expect(wrong).toEqual([]);
    }
  }));

test("a buffer holds the points within its distance, at any scale", () =>
  check(
    effort(25, 400),
    fc.array(corner(6), { minLength: 2, maxLength: 8 }),
    fc.constantFrom(0.25, 1, 2.3),
    fc.constantFrom([1, 0], [1e-4, 50], [100, 1e7]),
    (path, width, [scale, shift]) => {
      const placed = (value) => value * scale + shift;
      const buffer = buffered(single("LineString", [path.flat().map(placed)]), width * scale);
      expect(buffer.faces).toHaveLength(1);
      const wrong = samples(7).filter((at) => {
        const distance = Math.min(...path.slice(1).map((to, i) => distanceToSegment(at, path[i], to)));
        return (
          Math.abs(distance / width - 0.99) > 0.01 &&
          (buffer.locate(...at.map(placed)) === "inside") !== distance < width
        );
      });
      expect(wrong).toEqual([]);
    },
  ));

test("a cycle with a spike is not valid, wherever it starts and whichever way it runs", () => {
  const corners = [
    [0, 4],
    [3, 3],
    [5, 0],
    [1, 6],
  ];
  for (const cycle of [corners, corners.toReversed()]) {
    for (const start of cycle.keys())
      expect(ifValid([[[...cycle.slice(start), ...cycle.slice(0, start)].flat()]])).toBeUndefined();
  }
});

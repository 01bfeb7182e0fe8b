import { expect, test } from "vitest";
import { regionOfFaces } from "../../../algebras/spatial/geometry/repair.ts";
import { Strips } from "../../../algebras/spatial/geometry/strips.ts";
import { Random } from "../../../bench/random.ts";

test.each([1e-6, 1, 1e9])("strips locate a point as all edges do, in regions of size %d", (size) => {
  const random = new Random(1);
  const coordinate = () => random.int(-6, 6) * size;
  const seen = new Set();
  for (let round = 0; round < 20; round++) {
    const region = regionOfFaces([[Array.from({ length: 16 }, coordinate)]]);
    if (region.isEmpty) continue;
    const strips = new Strips(region.segments);
    for (let asked = 0; asked < 500; asked++) {
      const [x, y] = [0, 0].map(() => coordinate() + random.pick([0, 0, 5e-9, -5e-9, 3e-8, size * random.fraction()]));
      const expected = region.segments.holding(x, y) >= 0 ? "border" : region.winding(x, y) ? "inside" : "outside";
      if (strips.locate(x, y) !== expected) expect.fail(`${x} ${y} is ${expected}`);
      seen.add(expected);
    }
  }
  expect(seen.size).toBe(3);
});

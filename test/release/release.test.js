import { expect, test } from "vitest";
import { released, today } from "./compare.js";
import { SCENARIOS } from "./scenarios.js";

test.each(Object.keys(SCENARIOS))("%s gives the first release's answers on that release's home", async (name) => {
  expect(await SCENARIOS[name](today())).toBe(released(name));
});

import { expect, test } from "vitest";
import { released, today } from "./compare.js";
import { build, SCENARIOS } from "./scenarios.js";

const SCRIPTS = ["read", "servers", "plug-in", "update"];

test.each(SCRIPTS)("%s gives the first release's answers with little memory", async (name) => {
  expect(await SCENARIOS[name](today(), "--memory", "1M")).toBe(released(name));
});

test("the script that made the release's home makes one with the same answers today", async () => {
  const terzo = today({ withHome: false });
  expect(await build(terzo)).toBe(released("build"));
  for (const name of [...SCRIPTS, "restore"]) expect(await SCENARIOS[name](terzo)).toBe(released(name));
});

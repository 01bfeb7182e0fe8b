import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DamagedData } from "../../../core/storage/bytes/source.ts";
import { Catalog, Changes } from "../../../core/storage/catalog/catalog.ts";
import { FIRST_FRAME } from "../../../core/storage/catalog/log-format.ts";
import { unpackHome } from "../../release/scenarios.js";
import { effort } from "../../support/effort.js";
import { workFolder } from "../../support/terzo.js";

function using(path, work) {
  const catalog = new Catalog(path);
  try {
    return work(catalog);
  } finally {
    catalog.close();
  }
}

const contentsOf = (path, sections = ["value"]) =>
  using(path, (catalog) =>
    sections.flatMap((section) => catalog.names(section).map((name) => [name, catalog.read(section, name)])),
  );

function commit(catalog, values) {
  const changes = new Changes();
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) changes.remove("value", name);
    else changes.put("value", name, value);
  }
  catalog.change(changes);
}

/** A catalog's path, and its bytes after each commit. */
function history(...commits) {
  const path = join(workFolder().path, "catalog");
  Catalog.create(path);
  const after = (values) => {
    using(path, (catalog) => commit(catalog, values));
    return readFileSync(path);
  };
  return [path, ...commits.map(after)];
}

function expectSameOrNamed(path, bytes, read, expected) {
  writeFileSync(path, bytes);
  let found;
  try {
    found = read();
  } catch (error) {
    expect(error).toBeInstanceOf(DamagedData);
    return expect(error.message).toContain(path);
  }
  expect(found).toEqual(expected);
}

function flipped(bytes, at, bit) {
  const copy = Buffer.from(bytes);
  copy[at] ^= 1 << bit;
  return copy;
}

const endOf = (bytes) => bytes.readUIntLE(32, 6);

test("a flipped bit or a cut gives the last commit or an error that names the file", () => {
  const [path, , , bytes] = history({ a: 1, b: "x" }, { a: 2, c: [3] }, { b: undefined, a: 4 });
  const check = (harmed) => expectSameOrNamed(path, harmed, () => contentsOf(path), Object.entries({ a: 4, c: [3] }));
  for (let at = 0; at < endOf(bytes) + 20; at += at % 4096 < 40 || at >= FIRST_FRAME ? 1 : 101) {
    check(flipped(bytes, at, at % 8));
    if (at % 5 === 0) check(bytes.subarray(0, at));
  }
});

test("a commit that is torn at any byte is whole or absent, and the next one works", () => {
  const [path, before, after] = history({ a: 1 }, { a: 2, b: 2 });
  for (let at = endOf(before); at <= endOf(after); at += at < endOf(after) - 4 ? 4 : 1) {
    const torn = Buffer.from(before);
    after.copy(torn, FIRST_FRAME, FIRST_FRAME, at);
    writeFileSync(path, torn);
    using(path, (catalog) => commit(catalog, { c: 3 }));
    expect(Object.fromEntries(contentsOf(path))).toEqual(at < endOf(after) ? { a: 1, c: 3 } : { a: 2, b: 2, c: 3 });
  }
});

test("the file is written anew before replaced records fill it", () => {
  const [path] = history({ kept: 1 });
  using(path, (catalog) => {
    for (let round = 0; round < 30; round++) commit(catalog, { large: `${round}`.padEnd(500_000) });
  });
  expect(statSync(path).size).toBeLessThan(6 << 20);
  expect(contentsOf(path).map(([, value]) => Number(value))).toEqual([1, 29]);
});

test("a flipped bit or a cut in a catalog of version 1 gives its last commit or an error that names the file", () => {
  const folder = workFolder().path;
  unpackHome(folder);
  const path = join(folder, "home", "databases", "OLD", "catalog");
  const read = () => JSON.stringify(contentsOf(path, ["object", "value"]).map(([, record]) => record));
  const [bytes, expected] = [readFileSync(path), read()];
  const check = (harmed) => expectSameOrNamed(path, harmed, read, expected);
  for (const transactionId of [152, 4096 + 152])
    for (let bit = 0; bit < 8; bit++) check(flipped(bytes, transactionId, bit));
  const places = fc.noBias(fc.tuple(fc.nat(bytes.length / 4096 - 1), fc.nat(159), fc.nat(7)));
  for (const [page, at, bit] of fc.sample(places, { seed: 1, numRuns: effort(20, 500) })) {
    check(flipped(bytes, page * 4096 + at, bit));
    check(flipped(bytes, (page % 2) * 4096 + at, bit));
    check(bytes.subarray(0, page * 4096 + at));
  }
});

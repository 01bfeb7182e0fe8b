import { join } from "node:path";
import { expect, test } from "vitest";
import { readHeader } from "../../core/storage/bytes/trailer.ts";
import { SEGMENT } from "../../core/storage/segment/directory.ts";
import { openSession } from "../support/session.js";
import { workFolder } from "../support/terzo.js";
import { unpackHome } from "./scenarios.js";

test("a relation of the release takes updates while its segments are of version 1, of both, and of version 2", async () => {
  const { path } = workFolder();
  unpackHome(path);
  const db = await openSession({ home: join(path, "home"), database: "old" });
  try {
    const areCompressed = () =>
      db.context.objects
        .valueOf("big")
        .parts.layers.flat()
        .map(({ blob }) => readHeader(blob, SEGMENT).compressed ?? false);
    let rows = await db.plain("big");
    async function change(query, expected) {
      await db.run(`query ${query} count;\nclose database;\nopen database old;`);
      rows = expected;
      expect(JSON.stringify(await db.plain("big"))).toBe(JSON.stringify(rows));
    }
    const raiseKeys = (most) =>
      change(
        `big feed filter[.No <= ${most}] big updatedirect[Key: .Key + 1]`,
        rows.map((row) => (row.No <= most ? { ...row, Key: row.Key + 1 } : row)),
      );

    expect(new Set(areCompressed())).toEqual(new Set([false]));
    await raiseKeys(100);
    expect(new Set(areCompressed())).toEqual(new Set([false, true]));
    await raiseKeys(9000);
    expect(areCompressed()).toEqual([true]);
    await raiseKeys(50);
    await change("big feed head[7] big insert", [...rows, ...rows.slice(0, 7)]);
    await change(
      "big feed filter[.No < 30] big deletedirect",
      rows.filter(({ No }) => No >= 30),
    );
  } finally {
    await db.close();
  }
});

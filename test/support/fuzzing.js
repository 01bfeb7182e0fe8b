import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";

export const SEED = Number(process.env.FUZZ_SEED ?? 1);

/** Arrays in which one to three items are dropped, repeated, replaced by an odd one or preceded by one. */
export function damaged(arrays, oddItem) {
  const kind = fc.constantFrom("drop", "repeat", "insert", "replace", "replace", "replace");
  const edits = fc.array(fc.tuple(kind, fc.noBias(fc.nat(1 << 20)), oddItem), { minLength: 1, maxLength: 3 });
  return fc.tuple(fc.noBias(arrays), edits).map(([original, chosen]) =>
    chosen.reduce((items, [edit, position, odd]) => {
      const at = position % Math.max(1, items.length);
      const kept = items.slice(at, at + 1);
      return items.toSpliced(
        at,
        1,
        ...{ drop: [], repeat: [...kept, ...kept], insert: [odd, ...kept], replace: [odd] }[edit],
      );
    }, original),
  );
}

/** Flips one seeded bit of the file for each turn of a loop, and restores the file after it. */
export function* flippedBits(path, count, seed = SEED) {
  const bytes = readFileSync(path);
  // The plain generator favours both ends of the file, where the headers are.
  for (const bit of fc.sample(fc.nat(8 * bytes.length - 1), { seed, numRuns: count })) {
    const harmed = Buffer.from(bytes);
    harmed[bit >> 3] ^= 1 << (bit & 7);
    writeFileSync(path, harmed);
    yield bit;
  }
  writeFileSync(path, bytes);
}

import { compareNumbers, dataType, hashNumber, isList, numberIn, RealAtom } from "../../core/index.ts";
import { instant } from "../datetime/index.ts";
import { FIX, type Fixes } from "./model/fixes.ts";

function compareFixes(a: Fixes, b: Fixes): number {
  let order = a.end - a.start - (b.end - b.start);
  for (let i = a.start, j = b.start; order === 0 && i < a.end; ) order = compareNumbers(a.numbers[i++], b.numbers[j++]);
  return order;
}

export const fixes = dataType<Fixes>({
  name: "fixlog",
  help: "Instants with x and y, in any order: what maketrip has collected of a group on one thread or server.",
  example: '(("2024-05-01" 1.0 2.0))',
  fromList(list) {
    if (!isList(list)) return undefined;
    const read = list.flatMap((fix) =>
      isList(fix) && fix.length === FIX ? [instant.fromList(fix[0]), numberIn(fix[1]), numberIn(fix[2])] : [undefined],
    );
    if (!read.every(Number.isFinite)) return undefined;
    return { numbers: Float64Array.from(read as number[]), start: 0, end: read.length };
  },
  toList: ({ numbers, start, end }) =>
    Array.from({ length: (end - start) / FIX }, (_, i) => {
      const at = start + i * FIX;
      return [instant.toList(numbers[at]), new RealAtom(numbers[at + 1]), new RealAtom(numbers[at + 2])];
    }),
  compare: compareFixes,
  hash: ({ numbers, start, end }) => (start === end ? 0 : hashNumber(numbers[start], end - start)),
  packing: {
    pack: ({ numbers, start, end }) => numbers.subarray(start, end),
    unpack: (numbers, start, end) => ({ numbers, start, end }),
  },
  byteLength: ({ start, end }) => 48 + 8 * (end - start),
});

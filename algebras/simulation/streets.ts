// Which way a vehicle takes along a line.

import { chainsOf, compareRuns, type Line, near, norm, samePlace } from "../spatial/index.ts";

type Chain = ArrayLike<number>;

/** The vertices as x, y pairs from one end to the other; none unless the line is one open, unbranched chain. */
function chainOf(line: Line): Chain {
  const { body } = line;
  if (body.length === 4) return body;
  const chains = chainsOf(line);
  const [chain] = chains;
  return chains.length === 1 && compareRuns(chain, 0, chain, chain.length - 2, 2) !== 0 ? chain : [];
}

/** The offset of the vertex at the position, or else of the nearest within the tolerance; -1 if there is none. */
function entryOf(chain: Chain, x: number, y: number, tolerance: number): number {
  let entry = -1;
  let least = tolerance;
  for (let at = 0; at < chain.length; at += 2) {
    if (samePlace(chain[at], chain[at + 1], x, y)) return at;
    const distance = norm(chain[at] - x, chain[at + 1] - y);
    if (distance < least || (distance === least && (entry < 0 || compareRuns(chain, at, chain, entry, 2) > 0))) {
      entry = at;
      least = distance;
    }
  }
  return entry;
}

/** From an inner vertex the way leads to a greater neighbour rather than a smaller, and then up the greater slope. */
function leadsForward(chain: Chain, entry: number): boolean {
  if (entry === 0 || entry === chain.length - 2) return entry === 0;
  const side = (other: number) => compareRuns(chain, other, chain, entry, 2);
  const slope = (other: number) =>
    near(chain[other], chain[entry]) ? Infinity : (chain[other + 1] - chain[entry + 1]) / (chain[other] - chain[entry]);
  return (side(entry + 2) - side(entry - 2) || slope(entry + 2) - slope(entry - 2)) > 0;
}

/** The vertices, as x, y pairs, that follow the one at which the line is entered; none if it cannot be entered. */
export function wayAlong(line: Line, x: number, y: number, tolerance: number): number[] {
  const chain = chainOf(line);
  const entry = entryOf(chain, x, y, tolerance);
  const way: number[] = [];
  if (entry < 0) return way;
  const step = leadsForward(chain, entry) ? 2 : -2;
  for (let at = entry + step; at >= 0 && at < chain.length; at += step) way.push(chain[at], chain[at + 1]);
  return way;
}

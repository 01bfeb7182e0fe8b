// Aggregates that merge. The ends of a stretch's frames cut the rows into pieces, each of which is folded once.
// A frame is then a range of pieces, whatever their length.

import { allocate, Batch, type Context, type MergeableFold, oneGroup, rowRange } from "../../../core/index.ts";
import type { Section } from "./sections.ts";
import type { Ranges } from "./stretch.ts";

type States = ReturnType<MergeableFold["start"]>;

export interface Pieces {
  /** One row for each piece. */
  readonly states: Batch;
  /** The ranges, counted in pieces. */
  readonly ranges: Ranges;
}

export const storedBy = (states: States, count: number): Batch => Batch.ofColumns(count, states.stored(count));

/** Folds the pieces of one section. */
export class PieceFolder {
  /** The states of 1, 2, 4 and so on whole blocks, so that a long piece costs little when it comes again. */
  readonly #summaries = new Map<string, Batch>();

  constructor(
    private readonly context: Context,
    private readonly fold: MergeableFold,
    private readonly section: Section,
  ) {}

  piecesOf(frames: Ranges): Pieces {
    const { section } = this;
    const { bounds } = section;
    const { cuts, ranges } = cutsOf(frames);
    const [count, last] = [cuts.length - 1, cuts[cuts.length - 1]];
    const states = this.fold.start();
    for (let position = cuts[0], piece = 0; position < last; ) {
      while (cuts[piece + 1] <= position) piece++;
      const block = section.blockAt(position);
      const pieceEnd = cuts[piece + 1];
      if (bounds.length > 2 && position === bounds[block] && bounds[block + 1] <= pieceEnd) {
        let blocks = 1;
        while (block % (2 * blocks) === 0 && bounds[block + 2 * blocks] <= pieceEnd) blocks *= 2;
        states.merge(this.#summary(block, blocks), Int32Array.of(piece), count);
        position = bounds[block + blocks];
      } else {
        const end = Math.min(bounds[block + 1], last);
        const [rows] = section.between(position, end);
        states.add(rows, pieceNumbers(cuts, piece, position, end), count);
        position = end;
      }
    }
    return { states: storedBy(states, count), ranges };
  }

  #summary(first: number, blocks: number): Batch {
    const key = `${first} ${blocks}`;
    const known = this.#summaries.get(key);
    if (known) return known;
    this.context.checkCancelled();
    const states = this.fold.start();
    if (blocks === 1) {
      const rows = this.section.block(first);
      states.add(rows, oneGroup(rows.length), 1);
    } else for (const half of [0, blocks / 2]) states.merge(this.#summary(first + half, blocks / 2), oneGroup(1), 1);
    const summary = storedBy(states, 1);
    this.#summaries.set(key, summary);
    return summary;
  }
}

/** The distinct starts and ends in their order, and which of them each range has. */
function cutsOf({ starts, ends }: Ranges): { cuts: Int32Array; ranges: Ranges } {
  const ranges = { starts: allocate.ints(starts.length), ends: allocate.ints(starts.length) };
  const cuts = allocate.ints(2 * starts.length);
  return { cuts: cuts.subarray(0, mergeCuts(starts, ends, cuts, ranges.starts, ranges.ends)), ranges };
}

function mergeCuts(starts: Int32Array, ends: Int32Array, cuts: Int32Array, firsts: Int32Array, lasts: Int32Array) {
  let count = 0;
  let latest = -1;
  for (let row = 0, next = 0; row < ends.length; row++) {
    const end = ends[row];
    for (; next < starts.length && starts[next] <= end; next++) {
      if (starts[next] > latest) cuts[count++] = latest = starts[next];
      firsts[next] = count - 1;
    }
    if (end > latest) cuts[count++] = latest = end;
    lasts[row] = count - 1;
  }
  return count;
}

function pieceNumbers(cuts: Int32Array, first: number, start: number, end: number): Int32Array {
  const numbers = allocate.ints(end - start);
  for (let row = 0, piece = first; row < numbers.length; row++) {
    if (cuts[piece + 1] <= start + row) piece++;
    numbers[row] = piece;
  }
  return numbers;
}

/** Merges range i into the group i of `target`, from the states of 1, 2, 4 and so on neighbouring pieces. */
export function mergeByHalves(fold: MergeableFold, { states, ranges }: Pieces, target: States): void {
  const count = ranges.starts.length;
  const [starts, ends] = [ranges.starts.slice(), ranges.ends.slice()];
  const later: (() => void)[] = [];
  for (let level = states; ; ) {
    const from = level;
    const merging = (isWanted: (group: number) => boolean, take: (group: number) => number) => {
      const groups = rowRange(0, count).filter((group) => starts[group] < ends[group] && isWanted(group));
      const nodes = groups.map(take);
      return () => groups.length > 0 && target.merge(from.select(nodes), groups, count);
    };
    const isOddOrOnly = (group: number) => starts[group] % 2 === 1 || starts[group] + 1 === ends[group];
    merging(isOddOrOnly, (group) => starts[group]++)();
    later.push(
      merging(
        (group) => ends[group] % 2 === 1,
        (group) => --ends[group],
      ),
    );
    if (starts.every((start, group) => start >= ends[group])) break;
    for (const positions of [starts, ends]) for (let group = 0; group < count; group++) positions[group] >>= 1;
    const [pairs, merged] = [level.length >> 1, fold.start()];
    const parents = rowRange(0, 2 * pairs).map((node) => node >> 1);
    merged.merge(level.slice(0, 2 * pairs), parents, pairs);
    level = storedBy(merged, pairs);
  }
  for (const merge of later.reverse()) merge();
}

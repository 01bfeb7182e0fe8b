// A window's input is cut into sections, each of whole partitions, in which any row can be read by its position.

import {
  ABSENT,
  Allowance,
  type Attribute,
  allocate,
  type Batch,
  type Context,
  coalesced,
  compact,
  firstNot,
  NumberColumn,
  Schema,
  type SpillFile,
  type Stream,
  UserError,
} from "../../../core/index.ts";
import { real } from "../../standard/index.ts";
import { RunFinder } from "../grouping/runs.ts";

const MOST_ROWS = 2 ** 31 - 1;
/** Enough for the current row, both ends of a few frames, and a few rows at a distance. */
const CACHED_BLOCKS = 8;

/** After the input's attributes, a block has two reals by which frames are found. Both ascend within a partition. */
export const MEASURES = {
  /** Rows that agree on the order's attributes are peers. Their groups are numbered. */
  peers: -2,
  /** The order's only attribute, negated if it descends. NaN if it is undefined or NaN. */
  places: -1,
} as const;

export type Measure = keyof typeof MEASURES;

export class Section {
  constructor(
    /** The positions at which its blocks begin, and its end. */
    readonly bounds: readonly number[],
    readonly block: (number: number) => Batch,
    /** Likewise for its partitions. One of which it holds only some groups of peers reaches beyond it. */
    readonly partitions: readonly number[] = [0, bounds[bounds.length - 1]],
  ) {}

  get length(): number {
    return this.bounds[this.bounds.length - 1];
  }

  /** The last block for the position at the end. */
  blockAt(position: number): number {
    return firstNot((block) => this.bounds[block + 1] <= position, 0, this.bounds.length - 2);
  }

  measure(block: number, name: Measure): Float64Array {
    const { vectors } = this.block(block);
    return (vectors[vectors.length + MEASURES[name]].column as NumberColumn).data as Float64Array;
  }

  measureAt(position: number, name: Measure): number {
    const block = this.blockAt(position);
    return this.measure(block, name)[position - this.bounds[block]];
  }

  *between(start: number, end: number): Stream {
    const { bounds } = this;
    if (start >= end) return;
    for (let block = this.blockAt(start); bounds[block] < end; block++)
      yield this.block(block).slice(Math.max(start - bounds[block], 0), end - bounds[block]);
  }
}

export interface Sectioning {
  readonly context: Context;
  readonly schema: Schema;
  readonly partition: readonly Attribute[];
  readonly order: readonly Attribute[];
  /** -1 if the order's first attribute descends. */
  readonly sign: number;
  /** The others are left absent. */
  readonly measures: ReadonlySet<Measure>;
}

/** The blocks of a section: in memory while the budget allows, else on disk. Must be cleared. */
class Blocks {
  bounds = [0];
  held: Batch[] = [];
  file: SpillFile | undefined;
  readonly #allowance: Allowance;

  constructor(private readonly input: Sectioning) {
    this.#allowance = new Allowance(input.context);
  }

  get length(): number {
    return this.bounds[this.bounds.length - 1];
  }

  add(block: Batch): void {
    if (block.length === 0) return;
    if (this.length + block.length > MOST_ROWS)
      throw new UserError(`a partition of a window may have at most ${MOST_ROWS} rows`);
    this.bounds.push(this.length + block.length);
    this.held.push(block);
    if (!this.file && (this.#allowance.take(block.byteLength) || this.held.length <= 2)) return;
    const { context, schema } = this.input;
    const measures = Object.keys(MEASURES).map((name) => ({ name: `#${name}`, dataType: real }));
    this.file ??= context.store.spill(new Schema([...schema.attributes, ...measures]));
    for (const each of this.held.splice(0)) this.file.write(each);
    this.#allowance.release();
  }

  section(partitions: readonly number[]): Section {
    const { bounds, held, file } = this;
    return new Section(bounds, file ? cached(file) : (block) => held[block], partitions);
  }

  clear(): void {
    this.file?.remove();
    this.#allowance.release();
    [this.bounds, this.held, this.file] = [[0], [], undefined];
  }
}

function cached(file: SpillFile): Section["block"] {
  const recent = new Map<number, Batch>();
  return (number) => {
    const block = recent.get(number) ?? file.readAt(number);
    recent.delete(number);
    recent.set(number, block);
    if (recent.size > CACHED_BLOCKS) recent.delete(recent.keys().next().value as number);
    return block;
  };
}

/** A section can be read until the next is asked for. `held` are its blocks, if they are in memory. */
export function* sectionsOf(rows: Stream, input: Sectioning): Generator<{ section: Section; held: Batch[] }> {
  const blocks = new Blocks(input);
  const finder = new RunFinder(input.partition);
  try {
    for (const batch of measured(rows, input)) {
      const starts = input.partition.length > 0 ? finder.startsIn(batch) : [];
      const [before, cut] = [blocks.length, starts.at(-1) ?? 0];
      if (starts.length === 0 || before + cut === 0) {
        blocks.add(batch);
        continue;
      }
      blocks.add(batch.slice(0, cut));
      const partitions = before > 0 ? [0] : [];
      for (const start of starts) partitions.push(before + start);
      yield { section: blocks.section(partitions), held: blocks.held };
      blocks.clear();
      blocks.add(batch.slice(cut, batch.length));
    }
    if (blocks.length > 0) yield { section: blocks.section([0, blocks.length]), held: blocks.held };
  } finally {
    blocks.clear();
  }
}

function* measured(rows: Stream, { order, sign, measures }: Sectioning): Stream {
  const finder = new RunFinder(order);
  let group = 0;
  for (const arrived of coalesced(rows)) {
    const batch = compact(arrived);
    const peers = measures.has("peers") ? allocate.doubles(batch.length) : undefined;
    if (peers && order.length > 0) {
      const starts = finder.startsIn(batch);
      numberGroups(starts, group, peers);
      group += starts.length;
    }
    const places = measures.has("places") ? placesOf(batch.column(order[0].index) as NumberColumn, sign) : undefined;
    yield batch.extended([peers, places].map((data) => (data ? new NumberColumn("real", data) : ABSENT)));
  }
}

function numberGroups(starts: Int32Array, before: number, numbers: Float64Array): void {
  for (let at = 0, row = 0; at <= starts.length; at++) {
    const end = at < starts.length ? starts[at] : numbers.length;
    for (; row < end; row++) numbers[row] = before + at;
  }
}

export function placesOf({ data, valid }: NumberColumn, sign: number): Float64Array {
  const places = allocate.doubles(data.length);
  places.set(data);
  if (sign < 0) for (let row = 0; row < places.length; row++) places[row] = -places[row];
  if (valid) for (let row = 0; row < places.length; row++) if (valid[row] === 0) places[row] = Number.NaN;
  return places;
}

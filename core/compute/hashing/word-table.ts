import { allocate } from "../../columns/allocator.ts";
import { BATCH_ROWS } from "../../columns/batch.ts";
import { mix, NO_INTS, Scratch, withRoom } from "./arrays.ts";
import { addSlot, hasRoom, PREFETCH_ROWS, prefetch, type Slots, slotsFor, slotsWithRoom } from "./slots.ts";

/** The words of one column that have a cell in the grid. */
interface Axis {
  readonly base: number;
  readonly span: number;
}

/** A grid may have this many cells per key; a hash table takes four to eight ints per key. */
const CELLS_PER_KEY = 12;
/** The first rows tell little about the density to come, so they get the benefit of the doubt. */
const CELLS_PER_EARLY_ROW = 32;
const CACHED_CELLS = 1 << 17;
const MAX_CELLS = 2 ** 28;

/**
 * Numbers the distinct rows of some columns of 32-bit words, in order of first appearance. While the words lie close
 * together, a row is the address of a cell in a grid; otherwise it is hashed.
 */
export class WordTable {
  size = 0;
  /** By column and id. Only ever appended to. */
  readonly words: Int32Array[];
  readonly #least: number[];
  readonly #most: number[];
  /** Missing while the rows are hashed. */
  #axes: Axis[] | undefined;
  /** A key's id plus one, or 0. */
  #cells: Int32Array = NO_INTS;
  #slots: Slots = NO_INTS;
  readonly #addresses = new Scratch();
  readonly #newRows = new Scratch();

  constructor(width: number) {
    this.words = new Array(width).fill(NO_INTS);
    this.#least = new Array(width).fill(0x7fffffff);
    this.#most = new Array(width).fill(-0x80000000);
  }

  get byteLength(): number {
    return this.words.reduce((sum, words) => sum + words.byteLength, this.#cells.byteLength + this.#slots.byteLength);
  }

  /** Says that the words about to be inserted in a column lie within these bounds. Required before `insert`. */
  expect(column: number, least: number, most: number): void {
    this.#least[column] = Math.min(this.#least[column], least);
    this.#most[column] = Math.max(this.#most[column], most);
  }

  insert(columns: readonly Int32Array[], length: number, ids: Int32Array): void {
    this.#makeRoom(length);
    if (this.#axes) this.#insertInGrid(this.#axes, columns, length, ids);
    else this.#lookUp(columns, length, ids, true);
  }

  /** Gives -1 for a row that is missing. */
  find(columns: readonly Int32Array[], length: number, ids: Int32Array): void {
    const axes = this.#axes;
    if (this.size === 0) ids.fill(-1, 0, length);
    else if (!axes) this.#lookUp(columns, length, ids, false);
    else if (axes.length === 1) readCells(this.#cells, columns[0], axes[0].base, length, ids);
    else readCells(this.#cells, this.#cellsOf(axes, columns, length), 0, length, ids);
  }

  #makeRoom(length: number): void {
    const [least, most, old] = [this.#least, this.#most, this.#axes];
    const keys = this.size + length;
    const fits = old?.every(({ base, span }, c) => least[c] >= base && most[c] < base + span);
    if (fits ?? hasRoom(this.#slots, keys)) return;
    const axes = least.map((_, c) => widened(old?.[c], least[c], most[c]));
    const cells = axes.reduce((product, { span }) => product * span, 1);
    const allowed = 256 + CELLS_PER_KEY * keys + CELLS_PER_EARLY_ROW * Math.min(keys, BATCH_ROWS);
    if (cells <= Math.min(allowed, MAX_CELLS)) this.#becomeGrid(axes, cells);
    else if (old) this.#becomeHashed(keys);
    else this.#slots = slotsWithRoom(this.#slots, keys);
  }

  #becomeGrid(axes: Axis[], cellCount: number): void {
    const cells = allocate.ints(cellCount);
    if (this.#axes?.length === 1) cells.set(this.#cells, this.#axes[0].base - axes[0].base);
    else {
      const addresses = this.#cellsOf(axes, this.words, this.size);
      for (let id = 0; id < this.size; id++) cells[addresses[id]] = id + 1;
    }
    this.#axes = axes;
    this.#cells = cells;
    this.#slots = NO_INTS;
  }

  #becomeHashed(keys: number): void {
    this.#axes = undefined;
    this.#cells = NO_INTS;
    this.#slots = slotsFor(keys);
    const hashes = this.#hashesOf(this.words, this.size);
    for (let id = 0; id < this.size; id++) addSlot(this.#slots, hashes[id], id);
  }

  /** Negative for a row outside the grid. */
  #cellsOf(axes: readonly Axis[], columns: readonly Int32Array[], length: number): Int32Array {
    const addresses = this.#addresses.take(length).fill(0, 0, length);
    for (let c = 0; c < axes.length; c++) addAxis(addresses, columns[c], axes[c].base, axes[c].span, length);
    return addresses;
  }

  /** Given the other words, the hash determines the first, so that one is never compared. */
  #hashesOf(columns: readonly Int32Array[], length: number): Int32Array {
    const hashes = this.#addresses.take(length).fill(0, 0, length);
    for (const words of columns) mixInto(hashes, words, length);
    return hashes;
  }

  #insertInGrid(axes: readonly Axis[], columns: readonly Int32Array[], length: number, ids: Int32Array): void {
    const newRows = this.#newRows.take(length);
    const first = this.size;
    const [addresses, base] =
      axes.length === 1 ? [columns[0], axes[0].base] : [this.#cellsOf(axes, columns, length), 0];
    // Reading first waits for many cache misses at once, since no branch depends on them.
    if (this.#cells.length > CACHED_CELLS) readCells(this.#cells, addresses, base, length, ids);
    const added = fillCells(this.#cells, addresses, base, length, ids, first, newRows);
    this.size += added;
    for (let c = 0; c < columns.length; c++) {
      this.words[c] = withRoom(this.words[c], this.size);
      const [from, to] = [columns[c], this.words[c]];
      for (let i = 0; i < added; i++) to[first + i] = from[newRows[i]];
    }
  }

  #lookUp(columns: readonly Int32Array[], length: number, ids: Int32Array, adding: boolean): void {
    const { words } = this;
    const width = words.length;
    if (adding) for (let c = 0; c < width; c++) words[c] = withRoom(words[c], this.size + length);
    const hashes = this.#hashesOf(columns, length);
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let row = 0; row < length; row++) {
      if (row % PREFETCH_ROWS === 0) prefetch(slots, hashes, row, Math.min(row + PREFETCH_ROWS, length), words[1]);
      const hash = hashes[row];
      let at = (hash << 1) & mask;
      let id = slots[at + 1] - 1;
      while (id >= 0) {
        if (slots[at] === hash) {
          let c = 1;
          while (c < width && words[c][id] === columns[c][row]) c++;
          if (c === width) break;
        }
        at = (at + 2) & mask;
        id = slots[at + 1] - 1;
      }
      if (id < 0 && adding) {
        id = this.size++;
        slots[at] = hash;
        slots[at + 1] = id + 1;
        for (let c = 0; c < width; c++) words[c][id] = columns[c][row];
      }
      ids[row] = id;
    }
  }
}

/** An axis that has to grow gets slack on that side, so that ascending keys rebuild the grid only now and then. */
function widened(axis: Axis | undefined, least: number, most: number): Axis {
  if (!axis) return { base: least, span: most - least + 1 };
  const slack = Math.floor((most - least) / 2);
  const base = least < axis.base ? Math.max(least - slack, -0x80000000) : axis.base;
  const end = most >= axis.base + axis.span ? Math.min(most + 1 + slack, 0x80000000) : axis.base + axis.span;
  return { base, span: end - base };
}

function addAxis(addresses: Int32Array, words: Int32Array, base: number, span: number, length: number): void {
  for (let row = 0; row < length; row++) {
    const offset = (words[row] - base) | 0;
    addresses[row] = offset >= 0 && offset < span ? (Math.imul(addresses[row], span) + offset) | 0 : -1;
  }
}

function mixInto(hashes: Int32Array, words: Int32Array, length: number): void {
  for (let row = 0; row < length; row++) hashes[row] = mix(hashes[row] ^ words[row]);
}

function readCells(cells: Int32Array, addresses: Int32Array, base: number, length: number, ids: Int32Array): void {
  const count = cells.length;
  for (let row = 0; row < length; row++) {
    const at = (addresses[row] - base) | 0;
    ids[row] = at >= 0 && at < count ? cells[at] - 1 : -1;
  }
}

/** Gives the number of new keys, whose rows go to `newRows`. */
function fillCells(
  cells: Int32Array,
  addresses: Int32Array,
  base: number,
  length: number,
  ids: Int32Array,
  firstId: number,
  newRows: Int32Array,
): number {
  let added = 0;
  for (let row = 0; row < length; row++) {
    const at = (addresses[row] - base) | 0;
    let cell = cells[at];
    if (cell === 0) {
      newRows[added++] = row;
      cell = firstId + added;
      cells[at] = cell;
    }
    ids[row] = cell - 1;
  }
  return added;
}

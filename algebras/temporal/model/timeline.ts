import type { Box } from "../../spatial/index.ts";
import { endOf, HALF, startOf } from "./time.ts";

/** What the units of one type hold after their interval, and how that changes over time. */
export interface Kind<V = unknown> {
  /** The numbers in a unit: its interval's `from` and `to`, then its coefficients. */
  readonly stride: number;
  /** The value of the unit at offset `at`, at an instant of its interval or at one of its bounds. */
  valueAt(numbers: Float64Array, at: number, instant: number): V;
  /** The coefficients of a unit that always has this value. */
  constant(value: V): readonly number[];
  /** Changes the coefficients to fit a part of the unit's interval. */
  narrow(numbers: Float64Array, at: number, start: number, end: number): void;
  /** Whether the unit at `next` goes on with the function of the one at `at`, which it touches. */
  continues(numbers: Float64Array, at: number, next: number): boolean;
}

/**
 * Units in time order, packed from `start` up to `end` in an array that other values may share. This is a moving
 * value; with one unit it is also a unit, and with no coefficients a set of periods.
 */
export class Timeline {
  /** Where a moving point goes in the plane, once that is known. */
  box: Box | undefined = undefined;
  #source: Float64Array | Timeline[];

  constructor(
    readonly kind: Kind,
    source: Float64Array | Timeline[],
    readonly start: number,
    readonly end: number,
  ) {
    this.#source = source;
  }

  /** The runs one after the other. They are copied into one array only if something asks for `numbers`. */
  static ofRuns(kind: Kind, runs: Timeline[]): Timeline {
    const size = runs.reduce((sum, run) => sum + run.end - run.start, 0);
    return new Timeline(kind, runs, 0, size);
  }

  get numbers(): Float64Array {
    if (Array.isArray(this.#source)) {
      const builder = new TimelineBuilder(this.kind);
      for (const run of this.#source) builder.copy(run.numbers, run.start, run.end);
      this.#source = builder.finishAlone();
    }
    return this.#source;
  }

  /** Its units as timelines that each lie in one array, for whatever just goes through them in order. */
  get runs(): readonly Timeline[] {
    return Array.isArray(this.#source) ? this.#source : [this];
  }

  get count(): number {
    return (this.end - this.start) / this.kind.stride;
  }

  get isEmpty(): boolean {
    return this.start === this.end;
  }

  /** The offset of the last unit. */
  get last(): number {
    return this.end - this.kind.stride;
  }

  get from(): number {
    return Array.isArray(this.#source) ? this.#source[0].from : this.numbers[this.start];
  }

  get to(): number {
    return Array.isArray(this.#source) ? this.#source[this.#source.length - 1].to : this.numbers[this.last + 1];
  }

  unitAt(at: number): Timeline {
    return new Timeline(this.kind, this.numbers, at, at + this.kind.stride);
  }

  get units(): Timeline[] {
    if (this.end - this.start === this.kind.stride) return [this];
    const units: Timeline[] = [];
    for (const run of this.runs)
      for (let at = run.start; at < run.end; at += this.kind.stride) units.push(run.unitAt(at));
    return units;
  }

  /** The offset of the first unit from `at` on that does not end before the time; `end` if there is none. */
  seek(time: number, at = this.start): number {
    const { numbers, end } = this;
    const { stride } = this.kind;
    if (at >= end || numbers[at + 1] >= time) return at;
    let low = 1;
    let high = (end - at) / stride;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (numbers[at + middle * stride + 1] < time) low = middle + 1;
      else high = middle;
    }
    return at + low * stride;
  }

  /** The offset of the unit that holds the instant, or -1. */
  find(instant: number): number {
    const at = this.seek(instant);
    return at < this.end && this.numbers[at] <= instant ? at : -1;
  }
}

// Allocating a typed array costs more than most operations on a unit, so builders reuse one to work in,
// and small results are cut from a common slab.
const SLAB_NUMBERS = 1024;
const MAX_SPARE_NUMBERS = 1 << 20;
const NO_NUMBERS = new Float64Array(0);
let spare = NO_NUMBERS;
let slab = NO_NUMBERS;
let slabUsed = 0;

/** Collects units in time order. */
export class TimelineBuilder {
  #numbers = spare;
  #size = 0;

  constructor(readonly kind: Kind) {
    spare = NO_NUMBERS;
  }

  /** The first time that comes after all units so far. */
  get next(): number {
    return this.#size === 0 ? -Infinity : this.#numbers[this.#size - this.kind.stride + 1] + HALF;
  }

  /** Adds a unit, unless its interval is empty. */
  add(from: number, to: number, a = 0, b = 0, c = 0, d = 0): this {
    if (from > to) return this;
    const at = this.#size;
    const numbers = this.#reserve(6);
    numbers[at] = from;
    numbers[at + 1] = to;
    numbers[at + 2] = a;
    numbers[at + 3] = b;
    numbers[at + 4] = c;
    numbers[at + 5] = d;
    this.#size += this.kind.stride;
    return this;
  }

  /** Like `add`, but joins the unit to the one before if it continues that. */
  merge(from: number, to: number, a = 0, b = 0, c = 0, d = 0): this {
    if (from > to) return this;
    const numbers = this.#numbers;
    const { stride } = this.kind;
    const last = this.#size - stride;
    // Long runs of one constant are the rule, and need not go through the kind.
    if (stride <= 3 && last >= 0 && numbers[last + 1] + HALF === from && (stride === 2 || numbers[last + 2] === a)) {
      numbers[last + 1] = to;
      return this;
    }
    return this.add(from, to, a, b, c, d).mergeLast();
  }

  mergeLast(): this {
    const numbers = this.#numbers;
    const last = this.#size - this.kind.stride;
    const before = last - this.kind.stride;
    if (before >= 0 && numbers[before + 1] + HALF === numbers[last] && this.kind.continues(numbers, before, last)) {
      numbers[before + 1] = numbers[last + 1];
      this.#size = last;
    }
    return this;
  }

  copy(source: Float64Array, start: number, end: number): this {
    const numbers = this.#reserve(end - start);
    const shift = this.#size - start;
    if (end - start > 64) numbers.set(source.subarray(start, end), this.#size);
    else for (let at = start; at < end; at++) numbers[at + shift] = source[at];
    this.#size += end - start;
    return this;
  }

  /** Adds the part of a unit that lies in the interval, which must overlap it. */
  addPart(source: Float64Array, unit: number, from: number, to: number): this {
    const at = this.#size;
    const numbers = this.copy(source, unit, unit + this.kind.stride).#numbers;
    if (from <= numbers[at] && to >= numbers[at + 1]) return this;
    const first = Math.max(from, numbers[at]);
    const last = Math.min(to, numbers[at + 1]);
    this.kind.narrow(numbers, at, startOf(first), endOf(last));
    numbers[at] = first;
    numbers[at + 1] = last;
    return this;
  }

  /** Takes back the last unit. */
  pop(): void {
    this.#size -= this.kind.stride;
  }

  finish(): Timeline {
    const size = this.#size;
    if (size > SLAB_NUMBERS / 8) return new Timeline(this.kind, this.finishAlone(), 0, size);
    if (slabUsed + size > slab.length) {
      slab = new Float64Array(SLAB_NUMBERS);
      slabUsed = 0;
    }
    const numbers = this.#release();
    const start = slabUsed;
    for (let at = 0; at < size; at++) slab[start + at] = numbers[at];
    slabUsed += size;
    return new Timeline(this.kind, slab, start, slabUsed);
  }

  /** The units in an array of their own. */
  finishAlone(): Float64Array {
    return this.#release().slice(0, this.#size);
  }

  #release(): Float64Array<ArrayBuffer> {
    const numbers = this.#numbers;
    if (numbers.length > spare.length && numbers.length <= MAX_SPARE_NUMBERS) spare = numbers;
    return numbers;
  }

  #reserve(more: number): Float64Array {
    if (this.#size + more > this.#numbers.length) {
      const larger = new Float64Array(Math.max(64, 2 * (this.#size + more)));
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    return this.#numbers;
  }
}

/** One unit that has the value whenever the other timeline has one. */
export function constantDuring<V>(kind: Kind<V>, value: V, other: Timeline): Timeline {
  const builder = new TimelineBuilder(kind);
  return (other.isEmpty ? builder : builder.add(other.from, other.to, ...kind.constant(value))).finish();
}

/** For a result of at most one unit. */
export const asUnit = (timeline: Timeline): Timeline | undefined => (timeline.isEmpty ? undefined : timeline);

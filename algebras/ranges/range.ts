// A set of ordered values as the cuts at which it begins and ends in turn. Open and closed ends then need no cases.

/** Just before the value, or just after it. */
export interface Cut<V = unknown> {
  readonly value: V;
  readonly isAfter: boolean;
}

export type Interval<V = unknown> = readonly [from: Cut<V>, to: Cut<V>];

/** Ascending and disjoint. */
export type Range<V = unknown> = readonly Interval<V>[];

export const intervalOf = <V>(low: V, high: V, withLow = true, withHigh = true): Interval<V> => [
  { value: low, isAfter: !withLow },
  { value: high, isAfter: withHigh },
];

/** The ranges over one ordered type. */
export class Ranges<V = unknown> {
  /** `isNext` says whether no value lies between two, where intervals that are closed there are to be joined. */
  constructor(
    readonly compareValues: (a: V, b: V) => number,
    readonly isNext: (a: V, b: V) => boolean = () => false,
  ) {}

  readonly compareCuts = (a: Cut<V>, b: Cut<V>): number =>
    this.compareValues(a.value, b.value) || Number(a.isAfter) - Number(b.isAfter);

  isEmpty([from, to]: Interval<V>): boolean {
    return this.compareCuts(from, to) >= 0;
  }

  sorted(intervals: readonly Interval<V>[]): Interval<V>[] {
    return intervals.toSorted((a, b) => this.compareCuts(a[0], b[0]));
  }

  compare(a: Range<V>, b: Range<V>): number {
    for (let i = 0; i < a.length && i < b.length; i++) {
      const order = this.compareCuts(a[i][0], b[i][0]) || this.compareCuts(a[i][1], b[i][1]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  }

  /** Of intervals in any order. */
  union(intervals: readonly Interval<V>[], joinsNext = true): Range<V> {
    const joined: Interval<V>[] = [];
    for (const [from, to] of this.sorted(intervals)) {
      const [start, end] = joined.at(-1) ?? [];
      const follows = joinsNext && end?.isAfter && !from.isAfter && this.isNext(end.value, from.value);
      if (!start || !end || (this.compareCuts(from, end) > 0 && !follows)) joined.push([from, to]);
      else if (this.compareCuts(to, end) > 0) joined[joined.length - 1] = [start, to];
    }
    return joined;
  }

  /** The part of the first that is in the second, or unless `isInSecond`, that is not. */
  part(a: Range<V>, b: Range<V>, isInSecond: boolean): Range<V> {
    const cuts = b.flat();
    const parts: Interval<V>[] = [];
    let passed = 0;
    for (let [from, to] of a) {
      while (passed < cuts.length && this.compareCuts(cuts[passed], from) <= 0) passed++;
      for (; ; passed++) {
        const end = passed < cuts.length && this.compareCuts(cuts[passed], to) < 0 ? cuts[passed] : to;
        if ((passed % 2 === 1) === isInSecond && !this.isEmpty([from, end])) parts.push([from, end]);
        if (this.compareCuts(end, to) === 0) break;
        from = end;
      }
    }
    return this.union(parts, false);
  }

  isBefore(a: Range<V>, b: Range<V>): boolean {
    return a.length === 0 || b.length === 0 || this.compareCuts(a[a.length - 1][1], b[0][0]) <= 0;
  }
}

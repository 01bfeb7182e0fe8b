import { HALF } from "./time.ts";
import type { Timeline } from "./timeline.ts";

/** Steps through the pairs of units, one of each timeline, whose intervals overlap. It searches across gaps. */
export class Overlaps {
  readonly left: Float64Array;
  readonly right: Float64Array;
  /** The offsets of the two units, and the interval that they share. */
  leftAt: number;
  rightAt: number;
  from = -Infinity;
  to = -Infinity;
  readonly #first: Timeline;
  readonly #second: Timeline;

  constructor(first: Timeline, second: Timeline) {
    this.#first = first;
    this.#second = second;
    this.left = first.numbers;
    this.right = second.numbers;
    this.leftAt = first.start;
    this.rightAt = second.start;
  }

  advance(): boolean {
    const { left, right } = this;
    const first = this.#first;
    const second = this.#second;
    let { leftAt, rightAt } = this;
    if (leftAt >= first.end || rightAt >= second.end) return false;
    if (left[leftAt + 1] < this.to + HALF) leftAt += first.kind.stride;
    if (right[rightAt + 1] < this.to + HALF) rightAt += second.kind.stride;
    while (leftAt < first.end && rightAt < second.end) {
      if (left[leftAt + 1] < right[rightAt]) leftAt = first.seek(right[rightAt], leftAt);
      else if (right[rightAt + 1] < left[leftAt]) rightAt = second.seek(left[leftAt], rightAt);
      else {
        this.leftAt = leftAt;
        this.rightAt = rightAt;
        this.from = Math.max(left[leftAt], right[rightAt]);
        this.to = Math.min(left[leftAt + 1], right[rightAt + 1]);
        return true;
      }
    }
    return false;
  }
}

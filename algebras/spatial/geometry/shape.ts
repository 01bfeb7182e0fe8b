import { type Box, boxAround } from "./box.ts";
import type { Segments } from "./segments.ts";

export const BOX_NUMBERS = 4;

/** A geometry packed into one array: its exact box, then what the subclass keeps. */
export abstract class Shape {
  #segments: Segments | undefined;

  constructor(readonly numbers: Float64Array) {}

  get isEmpty(): boolean {
    return this.numbers.length === BOX_NUMBERS;
  }

  get box(): Box {
    const { numbers } = this;
    return [numbers[0], numbers[1], numbers[2], numbers[3]];
  }

  /** The numbers after the box. */
  get body(): Float64Array {
    return this.numbers.subarray(BOX_NUMBERS);
  }

  /** Its points, segments or edges, ready to be searched. */
  get segments(): Segments {
    this.#segments ??= this.makeSegments();
    return this.#segments;
  }

  protected abstract makeSegments(): Segments;
}

export function packShape(body: ArrayLike<number>, box = boxAround(body)): Float64Array {
  const numbers = new Float64Array(BOX_NUMBERS + body.length);
  numbers.set(box);
  numbers.set(body, BOX_NUMBERS);
  return numbers;
}

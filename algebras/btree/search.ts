import type { DataType } from "../../core/index.ts";
import type { Node, Page, Pages } from "./pages.ts";

/** The entries of a leaf from `start` up to `end`. */
export interface Span {
  readonly leaf: Page;
  readonly start: number;
  readonly end: number;
}

/** How many keys are less than `key`, or with `orEqual` not greater. */
export function rank(type: DataType, keys: ArrayLike<unknown>, key: unknown, orEqual: boolean, from = 0): number {
  let low = from;
  let high = keys.length;
  if (keys instanceof Int32Array) {
    const bound = (key as number) + Number(orEqual);
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (keys[middle] < bound) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    const order = type.compare(keys[middle], key);
    if (order < 0 || (orEqual && order === 0)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Both bounds are inclusive; an undefined one is no bound. */
export function spanIn(type: DataType, leaf: Page, low: unknown, high: unknown): Span {
  const start = low === undefined ? 0 : rank(type, leaf.keys, low, false);
  const end = high === undefined ? leaf.keys.length : rank(type, leaf.keys, high, true, start);
  return { leaf, start, end };
}

/** The entries between the bounds, ascending. A span may be empty. */
export function* spansBetween(pages: Pages, root: Node, low: unknown, high: unknown): Generator<Span> {
  const pending = [root];
  while (pending.length > 0) {
    const page = pages.read(pending.pop());
    const span = spanIn(pages.keyType, page, low, high);
    if (page.children.length === 0) yield span;
    // The child before the first fitting entry may end in entries that fit.
    else for (let at = span.end - 1; at >= Math.max(span.start - 1, 0); at--) pending.push(page.children[at]);
  }
}

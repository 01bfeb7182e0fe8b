import type { Span } from "../errors.ts";
import type { NestedList } from "./nested-list.ts";

// Atoms are plain values, so a list remembers where each of its items stood.
const itemSpans = new WeakMap<readonly NestedList[], readonly (Span | undefined)[]>();

export function locateItems<L extends readonly NestedList[]>(list: L, spans: readonly (Span | undefined)[]): L {
  itemSpans.set(list, spans);
  return list;
}

export function spanOfItem(list: readonly NestedList[], index: number): Span | undefined {
  return itemSpans.get(list)?.[index];
}

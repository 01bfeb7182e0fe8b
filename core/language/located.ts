import type { Span } from "../errors.ts";
import { MAX_DEPTH, tooDeep } from "./limits.ts";
import type { NestedList } from "./nested-list.ts";
import { locateItems } from "./positions.ts";

/** A nested list with its place in the command. */
export interface Located extends Span {
  readonly list: NestedList;
  readonly depth?: number;
}

export const spanOf = ({ start, end }: Span): Span => ({ start, end });

export const atomAt = (list: NestedList, { start, end }: Span): Located => ({ list, start, end });

/** The list of the items, which stands from `start` to `end`. */
export function listAt(items: readonly Located[], { start, end }: Span): Located {
  const depth = 1 + items.reduce((deepest, item) => Math.max(deepest, item.depth ?? 0), 0);
  if (depth > MAX_DEPTH) throw tooDeep({ start, end: start + 1 });
  const lists = items.map((item) => item.list);
  return { list: locateItems(lists, items.map(spanOf)), start, end, depth };
}

import type { NestedList } from "../language/nested-list.ts";

/** How a query planner can use the indexes that one type constructor makes. */
export interface IndexAccess {
  /** The name of the type constructor. */
  readonly type: string;
  readonly searches: readonly IndexSearch[];
}

/** A search that finds at least the tuples for which a predicate on the indexed attribute holds. */
export interface IndexSearch {
  /**
   * The operators p for which it serves `attribute p key`. `between` has two keys. Comparisons are turned round as
   * needed; other operators are served with the attribute on either side.
   */
  readonly serves: readonly string[];
  /** The search, as an expression that gives a stream of tuples with one attribute, of type tid. */
  ids(index: string, ...keys: NestedList[]): NestedList;
}

import type { NestedList } from "../language/nested-list.ts";
import type { Type } from "../types/type.ts";

/**
 * How a query planner can use the indexes that one type constructor makes. It uses one only if its value has an
 * `origin` with the `attribute` that it was made from and the `version` that the relation has now.
 */
export interface IndexAccess {
  /** The name of the type constructor. */
  readonly type: string;
  /** Of those that serve a predicate, the first whose expression type-checks is taken. */
  readonly searches: readonly IndexSearch[];
  /** @internal For an index whose key has several attributes. */
  readonly compound?: {
    attributesOf(indexType: Type): string[];
    /** For keys that begin with `equal`, and go on within the bounds. Each bound is one value or none. */
    ids(index: string, equal: NestedList, least: NestedList, greatest: NestedList): NestedList;
  };
  /** An operator `stream index relation op[key function]` that joins on equal keys. Default: a search per tuple. */
  readonly join?: string;
  /** An operator `stream index relation op[Attribute]` that does so for a stream in the order of that attribute. */
  readonly orderedJoin?: string;
  /** An operator `stream stream op[Attribute, Attribute]` that pairs what the searches would, with no stored index. */
  readonly streamJoin?: string;
}

/** A search that finds at least the tuples for which a predicate on the indexed attribute holds. */
export interface IndexSearch {
  /**
   * The operators p for which it serves `attribute p key`. `between` has two keys. Comparisons are turned round as
   * needed; other operators are served with the attribute on either side.
   */
  readonly serves: readonly string[];
  /** Narrows that down by the type of the predicate's first operand as written, whether attribute or key. */
  readonly firstOperands?: readonly string[];
  /** The search, as an expression that gives a stream of tuples with one attribute, of type tid. */
  ids(index: string, ...keys: NestedList[]): NestedList;
}

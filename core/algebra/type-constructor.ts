import type { NestedList } from "../language/nested-list.ts";
import type { Persistence } from "../storage/persistence.ts";
import type { Type } from "../types/type.ts";
import type { Context } from "./context.ts";
import type { DataType } from "./data-type.ts";

/** A type that may have parameters: relations, indexes, flists, vectors. */
export interface TypeConstructor<T = unknown> {
  readonly name: string;
  readonly help: string;
  /** A type made with it, such as `"rel(tuple([A: int]))"`. */
  readonly example: string;
  readonly kinds?: readonly string[];
  /** Says what is wrong with the parameters, if anything. Those that are types have been checked. */
  checkParameters(parameters: readonly Type[], context: Context): string | undefined;
  /** Makes it a constructor of attribute types with one such parameter. The result takes the place of all below. */
  attributeTypeOf?(parameter: DataType): DataType;
  /** Its values hold values of its first parameter, so they have a list form only if those have one. */
  readonly parameterHeld?: boolean;
  /** Missing for a type without constants. */
  fromList?(list: NestedList, type: Type, context: Context): T;
  toList?(value: T, type: Type, context: Context): NestedList;
  /** The value for a person at a terminal, where the list form would say little. */
  describe?(value: T, type: Type, context: Context): string;
  /** Missing for a type whose values live for one query. */
  readonly persistence?: Persistence<T>;
}

/** Stands in the place of a parameter's type, and computes it from the types of the arguments before the function. */
export interface TypeOperator {
  readonly name: string;
  readonly help: string;
  resolve(preceding: readonly Type[]): Type | undefined;
}

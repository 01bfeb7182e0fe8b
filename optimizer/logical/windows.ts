import type { Column, Expression } from "./expressions.ts";
import type { Relation, SortKey } from "./relations.ts";

/** In the words of the operator `window`. An offset is the same for all rows; what a frame is `reaching` is a column. */
export type Bound =
  | { readonly kind: "unbounded" | "current"; readonly value?: undefined }
  | { readonly kind: "preceding" | "following" | "reaching"; readonly value: Expression };

export interface Frame {
  readonly unit: "byrows" | "byrange" | "bygroups";
  readonly bounds: readonly Bound[];
  readonly exclusion: "nocurrent" | "nogroup" | "noties" | undefined;
}

export interface WindowFunction {
  readonly column: Column;
  readonly operator: string;
  readonly isAggregate: boolean;
  readonly distinct: boolean;
  /** Columns, or expressions that are the same for all rows. */
  readonly args: readonly Expression[];
  /** Missing for the default, and where it makes no difference. */
  readonly frame: Frame | undefined;
}

/** Adds to each row functions of the rows that agree with it on `partition`. */
export interface Window {
  readonly kind: "window";
  readonly input: Relation;
  readonly partition: readonly Column[];
  readonly order: readonly SortKey[];
  readonly functions: readonly WindowFunction[];
}

export const expressionsOfWindow = ({ partition, order, functions }: Window): Expression[] => [
  ...partition,
  ...order.map(({ column }) => column),
  ...functions.flatMap(({ args, frame }) => [...args, ...(frame?.bounds.flatMap(({ value }) => value ?? []) ?? [])]),
];

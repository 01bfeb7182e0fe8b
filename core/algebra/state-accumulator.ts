import { columnOf } from "../columns/column.ts";
import { detached } from "../columns/dictionary.ts";
import type { Vector } from "../columns/vector.ts";
import { weigherOf } from "../columns/weights.ts";
import type { Accumulator, Aggregation } from "./aggregation.ts";
import type { DataType } from "./data-type.ts";
import { copyOfState, NO_COPY } from "./state-copy.ts";
import { bytesOfStates } from "./state-size.ts";

/** A type, or a type for each field of an object or for each place of an array. */
export type StoredAs = DataType | Readonly<Record<string, DataType>> | readonly DataType[];

/** An aggregate whose state `S` is any JavaScript value. */
export interface Fold<T, S, R, More extends unknown[] = []> {
  readonly result: DataType<R>;
  start(): S;
  /** Sees only rows whose values are all defined. May change `state` and return it. */
  step(state: S, value: NoInfer<T>, ...more: More): S;
  /** The state for the values of `first` followed by those of `second`. May change `first` and return it. */
  merge?(first: S, second: S): S;
  finish(state: S): NoInfer<R> | undefined;
  /** What a state consists of. Only with this and `merge` does the engine fold parts of a group apart. */
  readonly storedAs?: StoredAs;
  /** For a state that is not as `storedAs` says, such as a Map: to that form and back. */
  toStored?(state: S): unknown;
  fromStored?(stored: never): S;
  /** The order of the rows does not matter, rounding aside. */
  readonly anyOrder?: boolean;
}

export type AnyFold = Fold<unknown, unknown, unknown, unknown[]>;

/** A state as one value for each of its columns. */
export interface StateForm {
  readonly types: readonly DataType[];
  toValues(state: unknown): unknown[];
  fromValues(values: unknown[]): unknown;
}

const isType = (storedAs: StoredAs): storedAs is DataType => typeof (storedAs as DataType).name === "string";

/** Undefined unless the fold can merge. */
export function stateFormOf(fold: AnyFold): StateForm | undefined {
  const { storedAs } = fold;
  if (!storedAs || !fold.merge) return undefined;
  const store = (state: unknown) => (fold.toStored ? fold.toStored(state) : state);
  const restore = (stored: unknown) => (fold.fromStored ? fold.fromStored(stored as never) : stored);
  if (isType(storedAs)) {
    return { types: [storedAs], toValues: (state) => [store(state)], fromValues: ([value]) => restore(value) };
  }
  const names = Object.keys(storedAs);
  return {
    types: Object.values(storedAs),
    toValues(state) {
      const stored = store(state) as Record<string, unknown>;
      return names.map((name) => stored[name]);
    },
    fromValues: (values) =>
      restore(Array.isArray(storedAs) ? values : Object.fromEntries(names.map((name, k) => [name, values[k]]))),
  };
}

/** The fold as an aggregation that still lacks its inputs. */
export function aggregationOf<T, S, R, More extends unknown[] = []>(fold: Fold<T, S, R, More>): Aggregation {
  const form = stateFormOf(fold as AnyFold);
  return {
    start: () => stateAccumulator(fold),
    anyOrder: fold.anyOrder === true,
    ...(form && { storedAs: form.types }),
  };
}

/** An accumulator that keeps a JavaScript value per group. */
export function stateAccumulator<T, S, R, More extends unknown[] = []>(definition: Fold<T, S, R, More>): Accumulator {
  const fold = definition as AnyFold;
  const form = stateFormOf(fold);
  const states: unknown[] = [];
  const reach = (groupCount: number): unknown[] => {
    while (states.length < groupCount) states.push(fold.start());
    return states;
  };
  const valuesAt = (vectors: readonly Vector[], row: number): unknown[] => vectors.map((vector) => vector.get(row));
  const put = (group: number, state: unknown): void => {
    if (typeof state !== "string") states[group] = state;
    else if (state !== states[group]) states[group] = detached(state);
  };
  const weigh = fold.storedAs && isType(fold.storedAs) && !fold.toStored ? weigherOf(fold.storedAs) : undefined;
  return {
    heldBytes: () => bytesOfStates(states, weigh),
    add(values, groups, groupCount, ...more) {
      reach(groupCount);
      for (let row = 0; row < groups.length; row++) {
        const value = values.get(row);
        if (value === undefined) continue;
        const group = groups[row];
        const others = more.length > 0 ? valuesAt(more, row) : undefined;
        if (!others) put(group, fold.step(states[group], value));
        else if (!others.includes(undefined)) put(group, fold.step(states[group], value, ...others));
      }
    },
    finish: (groupCount) =>
      columnOf(
        fold.result,
        reach(groupCount)
          .slice(0, groupCount)
          .map((state) => fold.finish(state)),
      ),
    finishCopy(groupCount) {
      const copies = reach(groupCount).slice(0, groupCount).map(copyOfState);
      return copies.includes(NO_COPY)
        ? undefined
        : columnOf(
            fold.result,
            copies.map((state) => fold.finish(state)),
          );
    },
    ...(form && {
      stored(groupCount) {
        const rows = reach(groupCount).slice(0, groupCount).map(form.toValues);
        return form.types.map((type, k) =>
          columnOf(
            type,
            rows.map((values) => values[k]),
          ),
        );
      },
      merge(columns, groups, groupCount) {
        reach(groupCount);
        for (let row = 0; row < groups.length; row++) {
          put(groups[row], fold.merge?.(states[groups[row]], form.fromValues(valuesAt(columns, row))));
        }
      },
    }),
  };
}

// What the engine relies on when it folds the parts of a group apart.

import { type AggregateOperator, messageOf, stateFormOf } from "../../core/host.ts";
import { columnOf, columnsFromBytes, columnsToBytes, dataToList, writeList } from "../../core/index.ts";
import { difference, ROUNDING } from "./compare.ts";

type Rows = readonly (readonly unknown[])[];

/** Gives a counterexample among the rows, if there is one. */
type Law = (rows: Rows) => string | undefined;

/** What the aggregate's functions throw is a problem of theirs. */
function attempt(check: () => string | undefined): string | undefined {
  try {
    return check();
  } catch (error) {
    return messageOf(error);
  }
}

export function aggregateLawsOf(fold: AggregateOperator): Record<string, Law> {
  const types = [fold.of].flat();
  const form = stateFormOf(fold);
  const stateOf = (rows: Rows) =>
    rows.reduce((state, [value, ...more]) => fold.step(state, value, ...more), fold.start());
  const resultOf = (state: unknown) => dataToList(fold.result, fold.finish(state));
  const differs = (rows: Rows, state: unknown) => difference(resultOf(stateOf(rows)), resultOf(state), ROUNDING);

  function written(rows: Rows): string {
    const lists = rows.map((row) => row.map((value, k) => dataToList(types[k], value)));
    return writeList(types.length === 1 ? lists.flat() : lists);
  }

  /** Wherever the rows are cut, `join` must give the result of the whole. */
  const atEveryCut =
    (action: string, join: (first: Rows, second: Rows) => unknown): Law =>
    (rows) => {
      for (let cut = 0; cut <= rows.length; cut++) {
        const [first, second] = [rows.slice(0, cut), rows.slice(cut)];
        const problem = attempt(() => differs(rows, join(first, second)));
        if (problem) return `${action} ${written(first)} and ${written(second)}:\n${problem}`;
      }
      return undefined;
    };

  function storedStateOf(rows: Rows): unknown {
    const { types, toValues, fromValues } = form as NonNullable<typeof form>;
    const columns = toValues(stateOf(rows)).map((value, k) => columnOf(types[k], [value]));
    return fromValues(columnsFromBytes(columnsToBytes(columns).slice(), types).map((column) => column.get(0)));
  }

  const merged = (state: (rows: Rows) => unknown) => (first: Rows, second: Rows) =>
    fold.merge?.(state(first), state(second));
  const exchanged = (first: Rows, second: Rows) => stateOf([...second, ...first.toReversed()]);
  return {
    ...(fold.merge && { merge: atEveryCut("merging the states of", merged(stateOf)) }),
    ...(form && { storedAs: atEveryCut("storing and merging the states of", merged(storedStateOf)) }),
    ...(fold.anyOrder && { anyOrder: atEveryCut("changing the order of", exchanged) }),
  };
}

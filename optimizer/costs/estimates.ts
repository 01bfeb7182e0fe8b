import { type Call, type Column, type Expression, split } from "../logical/expressions.ts";
import { asKeyPair, equatedColumns, type KeyPair } from "../logical/predicates.ts";
import { inputsOf, isOneBareRow, type Join, outputsOf, type Relation } from "../logical/relations.ts";
import { DICTIONARY_VALUES, groupingCost, hashJoinCost, NUMBER_TYPES, SCAN_ROW } from "./costs.ts";
import { type ColumnEstimate, estimateOf, type Lookup, restrictedColumns, selectivityOfAll } from "./selectivity.ts";

interface Estimate {
  readonly rows: number;
  readonly columns: ReadonlyMap<Column, ColumnEstimate>;
}

/** Guesses for a function that gives rows and does not say how many. */
const [ROWS_OF_CALL, ROWS_OF_CALL_PER_ROW] = [1000, 10];

const ROUNDS = 10;

const unknownColumn = (rows: number): ColumnEstimate => ({ domain: Math.max(1, rows), nulls: 0, sourceRows: rows });

/** The number of combinations of these columns' values. */
export const combinationsOf = (columns: readonly ColumnEstimate[]): number =>
  columns.reduce((product, { domain }) => product * Math.max(1, domain), 1);

/**
 * By what equalities divide a product. The columns of a composite key are not independent: they have at most as many
 * combinations as the smaller of their relations has rows.
 */
export function keyDivisor(left: readonly ColumnEstimate[], right: readonly ColumnEstimate[]): number {
  const domains = left.map(({ domain }, i) => Math.max(1, domain, right[i].domain));
  const sourceRows = (side: readonly ColumnEstimate[]) => Math.max(...side.map((column) => column.sourceRows));
  const independent = domains.reduce((product, domain) => product * domain, 1);
  return Math.max(1, ...domains, Math.min(independent, sourceRows(left), sourceRows(right)));
}

/** How many of `domain` values occur in that many rows. */
const occurring = (domain: number, rows: number): number => (rows <= domain ? rows : Math.min(domain, rows * 0.63));

/** Estimates the rows and columns of relations, assuming that values are spread evenly and independently. */
export class Estimator {
  readonly #known = new WeakMap<Relation, Estimate>();

  rows(relation: Relation): number {
    return this.#of(relation).rows;
  }

  /** For the columns of any of these relations. */
  lookup(...relations: Relation[]): Lookup {
    const estimates = relations.map((relation) => this.#of(relation));
    return (column) =>
      estimates.find(({ columns }) => columns.has(column))?.columns.get(column) ?? unknownColumn(estimates[0].rows);
  }

  groups(relation: Relation, keys: readonly Column[]): number {
    return keys.length === 0 ? 1 : occurring(combinationsOf(keys.map(this.lookup(relation))), this.rows(relation));
  }

  /** Roughly the cost of computing the relation. */
  work(relation: Relation): number {
    const inputs = inputsOf(relation);
    const [rows, first, second] = [relation, ...inputs].map((part) => this.rows(part));
    const below = inputs.reduce((sum, input) => sum + this.work(input), 0);
    if (relation.kind === "join") return below + hashJoinCost(first, second, rows);
    if (relation.kind !== "grouping") return below + (inputs.length === 0 ? rows * SCAN_ROW : 0);
    const lookup = this.lookup(relation.input);
    const longKeys = relation.keys.filter(
      (key) => !NUMBER_TYPES.includes(key.type) && lookup(key).domain > DICTIONARY_VALUES,
    );
    return below + groupingCost(first, rows, longKeys.length);
  }

  /** For each left row: the number of its partners, and the chance that it has any. */
  partners({ left, right, predicates, comparison }: Join): { count: number; chance: number } {
    const lookup = this.lookup(left, right);
    const pairOf = (predicate: Expression) => asKeyPair(predicate, outputsOf(left), outputsOf(right));
    const [keys, others] = split(comparison ? [...predicates, comparison] : predicates, (each) => !!pairOf(each));
    const sides = (["left", "right"] as const).map((side) =>
      keys.map((key) => estimateOf((pairOf(key) as KeyPair)[side], lookup)),
    );
    const divisor = keys.length > 0 ? keyDivisor(sides[0], sides[1]) : 1;
    const share = selectivityOfAll(others, lookup);
    const candidates = this.rows(right) * share;
    const found = occurring(Math.min(divisor, combinationsOf(sides[1])), candidates) / divisor;
    return { count: candidates / divisor, chance: Math.min(found, others.length > 0 ? 0.9 : 1) };
  }

  /** The rows of the result for each left row. */
  fanOut(relation: Join): number {
    if (relation.type === "mark") return 1;
    const { count, chance } = this.partners(relation);
    if (relation.type === "inner") return count;
    return relation.type === "semi"
      ? chance
      : relation.type === "anti"
        ? Math.max(0.1, 1 - chance)
        : count + 1 - chance;
  }

  #of(relation: Relation): Estimate {
    let estimate = this.#known.get(relation);
    if (!estimate) {
      const { rows, columns } = this.#compute(relation);
      estimate = { rows: Math.min(Math.max(rows || 0, 1), Number.MAX_SAFE_INTEGER), columns };
      this.#known.set(relation, estimate);
    }
    return estimate;
  }

  #compute(relation: Relation): Estimate {
    const inputs = inputsOf(relation);
    const lookup = this.lookup(...(relation.kind === "reference" ? [relation.table.relation] : inputs));
    const rowsIn = inputs.length > 0 ? this.rows(inputs[0]) : 0;
    const giving = (rows: number, own: (column: Column) => ColumnEstimate | undefined = () => undefined): Estimate => ({
      rows,
      columns: new Map([...outputsOf(relation)].map((column) => [column, own(column) ?? lookup(column)])),
    });
    switch (relation.kind) {
      case "scan":
        return giving(relation.source.rows, ({ name }) => relation.source.estimateOf(name));
      case "values":
        return giving(relation.rows.length, () => unknownColumn(relation.rows.length));
      case "reference":
        return giving(this.rows(relation.table.relation), (column) => lookup(relation.columns.get(column) as Column));
      case "filter": {
        const restricted = restrictedColumns(relation.predicates, lookup);
        return giving(rowsIn * selectivityOfAll(relation.predicates, lookup), (column) => restricted.get(column));
      }
      case "extend":
        return giving(rowsIn, (column) => estimateOf(relation.definitions.get(column) ?? column, lookup));
      case "join": {
        const atLeast = relation.type === "full" ? this.rows(relation.right) : 0;
        const pairs = relation.type === "semi" ? relation.predicates.map(equatedColumns) : [];
        return giving(relation.rows ?? Math.max(atLeast, rowsIn * this.fanOut(relation)), (column) => {
          const isKey = pairs.some((pair) => pair?.includes(column));
          return isKey
            ? { ...lookup(column), domain: Math.min(lookup(column).domain, this.rows(relation.right)) }
            : undefined;
        });
      }
      case "grouping": {
        const rows = this.groups(relation.input, relation.keys);
        return giving(rows, (column) => (relation.keys.includes(column) ? undefined : unknownColumn(rows)));
      }
      case "working": {
        const rows = this.rows(relation.table.first);
        return giving(rows, () => unknownColumn(rows));
      }
      case "recursion": {
        const rows = rowsIn + ROUNDS * this.rows(inputs[1]);
        return giving(rows, () => unknownColumn(rows));
      }
      case "union": {
        const rows = inputs.reduce((sum, input) => sum + this.rows(input), 0);
        return giving(rows, (column) => {
          const at = relation.columns.indexOf(column);
          const parts = relation.branches.map((branch) => this.lookup(branch.relation)(branch.columns[at]));
          const domain = parts.reduce((sum, part) => sum + part.domain, 0);
          return { domain, nulls: parts[0].nulls, sourceRows: rows };
        });
      }
      case "window":
        return giving(rowsIn, (column) => (outputsOf(relation.input).has(column) ? undefined : unknownColumn(rowsIn)));
      case "limit":
        return giving(Math.min(rowsIn, relation.count * this.groups(relation.input, relation.partition)));
      case "unnest": {
        const { call, input } = relation;
        const each = (call as Call).stream?.rows ?? (isOneBareRow(input) ? ROWS_OF_CALL : ROWS_OF_CALL_PER_ROW);
        return giving(rowsIn * each, (column) =>
          outputsOf(input).has(column) ? undefined : unknownColumn(rowsIn * each),
        );
      }
      case "repeat":
        return giving(rowsIn);
    }
  }
}

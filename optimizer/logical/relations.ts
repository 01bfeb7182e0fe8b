// The logical algebra. There is no projection: an operator passes on all columns, and its consumers pick theirs.

import type { Source } from "../catalog.ts";
import {
  type Column,
  columnsOf,
  type Expression,
  isVolatile,
  mapArguments,
  mapShared,
  remembered,
} from "./expressions.ts";
import { expressionsOfWindow, type Window } from "./windows.ts";

export type Relation =
  | Scan
  | Values
  | Reference
  | Filter
  | Extend
  | Join
  | Grouping
  | Union
  | Window
  | Limit
  | Unnest
  | Recursion
  | Working
  | Repeat;

/** The name of a scan's column that holds the tuples' ids. No attribute can have it. */
export const ROW_ID = "Row id";

export interface Scan {
  readonly kind: "scan";
  readonly source: Source;
  /** Each is named like its attribute. */
  readonly columns: readonly Column[];
}

export interface Values {
  readonly kind: "values";
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly unknown[])[];
}

/** A result that is computed once and read through references. Rules replace its relation in place. */
export interface SharedTable {
  readonly name: string;
  relation: Relation;
}

export interface Reference {
  readonly kind: "reference";
  readonly table: SharedTable;
  /** For each column of the reference, the table's. */
  readonly columns: ReadonlyMap<Column, Column>;
}

export interface Filter {
  readonly kind: "filter";
  readonly input: Relation;
  readonly predicates: readonly Expression[];
}

export interface Extend {
  readonly kind: "extend";
  readonly input: Relation;
  readonly definitions: ReadonlyMap<Column, Expression>;
}

/** A `mark` join adds to each left row whether it has a partner. */
export type JoinType = "inner" | "left" | "full" | "semi" | "anti" | "mark";

/** Until it is decorrelated, the right input may use columns of the left. */
export interface Join {
  readonly kind: "join";
  readonly type: JoinType;
  readonly left: Relation;
  readonly right: Relation;
  readonly predicates: readonly Expression[];
  readonly mark?: Column | undefined;
  /** For `any`: the mark is the three-valued disjunction of this over the partners. */
  readonly comparison?: Expression | undefined;
  /** As estimated when the join order was chosen. */
  readonly rows?: number | undefined;
}

export interface Aggregate {
  readonly column: Column;
  /** The operator that folds the argument; `count` has none. */
  readonly operator: string;
  readonly argument: Column | undefined;
  /** Those after the first, for an aggregate of several. */
  readonly moreArguments?: readonly Column[] | undefined;
  /** What follows the columns: expressions that are the same for all rows. */
  readonly constants?: readonly Expression[] | undefined;
  /** The order in which it must get its rows. */
  readonly order?: readonly SortKey[] | undefined;
  readonly distinct?: boolean;
  /** The result for no rows, unless that is NULL. */
  readonly empty?: unknown;
}

/** Without keys it gives exactly one row. */
export interface Grouping {
  readonly kind: "grouping";
  readonly input: Relation;
  readonly keys: readonly Column[];
  readonly aggregates: readonly Aggregate[];
}

/** A relation, and some of its columns in order. */
export interface Selection {
  readonly relation: Relation;
  readonly columns: readonly Column[];
}

/** Keeps duplicates. */
export interface Union {
  readonly kind: "union";
  readonly columns: readonly Column[];
  readonly branches: readonly Selection[];
}

/** The rows of the first branch, and then, again and again, those that the second makes of the last ones. */
export interface Recursion extends Omit<Union, "kind"> {
  readonly kind: "recursion";
  readonly table: WorkingTable;
  /** A row that has come before is dropped. */
  readonly isDistinct: boolean;
}

export interface WorkingTable {
  readonly name: string;
  /** The first branch as it was bound, for an estimate of the size. */
  readonly first: Relation;
}

/** Within the second branch of a recursion, the rows of the last round. */
export interface Working {
  readonly kind: "working";
  readonly table: WorkingTable;
  /** For each of its columns, the recursion's. */
  readonly columns: ReadonlyMap<Column, Column>;
}

export interface SortKey {
  readonly column: Column;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Whether rows in the first order are in the second too. */
export const startsWith = (order: readonly SortKey[], wanted: readonly SortKey[]): boolean =>
  wanted.every(
    ({ column, descending, nullsFirst }, i) =>
      order[i]?.column === column && order[i].descending === descending && order[i].nullsFirst === nullsFirst,
  );

/** Sorts, and keeps `count` rows after the first `offset`, among those that agree on `partition`. */
export interface Limit {
  readonly kind: "limit";
  readonly input: Relation;
  readonly partition: readonly Column[];
  readonly order: readonly SortKey[];
  readonly offset: number;
  readonly count: number;
}

/** Each row as many times as its column says. */
export interface Repeat {
  readonly kind: "repeat";
  readonly input: Relation;
  readonly times: Column;
}

/** Each row beside each element of the stream that the call gives for it. */
export interface Unnest {
  readonly kind: "unnest";
  readonly input: Relation;
  readonly call: Expression;
  /** For each column that it adds, the stream's attribute. */
  readonly attributes: ReadonlyMap<Column, string>;
  /** Counts each row's elements from 1. */
  readonly ordinal: Column | undefined;
  /** A row without elements stays, with NULLs beside it. */
  readonly keepsEmpty: boolean;
}

export const ONE_ROW: Values = { kind: "values", columns: [], rows: [[]] };

export const isOneBareRow = (relation: Relation): boolean =>
  relation.kind === "values" && relation.columns.length === 0 && relation.rows.length === 1;

export const filter = (input: Relation, predicates: readonly Expression[]): Relation =>
  predicates.length === 0 ? input : { kind: "filter", input, predicates };

export function extend(input: Relation, entries: Iterable<readonly [Column, Expression]>): Relation {
  const definitions = new Map(entries);
  return definitions.size === 0 ? input : { kind: "extend", input, definitions };
}

export const join = (
  type: JoinType,
  left: Relation,
  right: Relation,
  predicates: readonly Expression[] = [],
): Join => ({
  kind: "join",
  type,
  left,
  right,
  predicates,
});

export const grouping = (
  input: Relation,
  keys: readonly Column[],
  aggregates: readonly Aggregate[] = [],
): Grouping => ({
  kind: "grouping",
  input,
  keys: [...new Set(keys)],
  aggregates,
});

export const argumentsOfAggregate = ({ argument, moreArguments = [] }: Aggregate): Column[] =>
  argument ? [argument, ...moreArguments] : [];

const columnsOfAggregate = (aggregate: Aggregate): Column[] => [
  ...argumentsOfAggregate(aggregate),
  ...(aggregate.order ?? []).map(({ column }) => column),
];

export const rowCount = (column: Column): Aggregate => ({ column, operator: "count", argument: undefined, empty: 0 });

/** Whether the join's result has the columns of its right input. */
export const showsRight = (type: JoinType): boolean => type === "inner" || type === "left" || type === "full";

export function inputsOf(relation: Relation): readonly Relation[] {
  if (relation.kind === "join") return [relation.left, relation.right];
  if ("branches" in relation) return relation.branches.map((branch) => branch.relation);
  return "input" in relation ? [relation.input] : [];
}

/** The relation itself if no input changes. */
export function mapInputs(relation: Relation, change: (input: Relation) => Relation): Relation {
  const before = inputsOf(relation);
  const inputs = mapShared(before, change);
  if (inputs === before) return relation;
  if (relation.kind === "join") return { ...relation, left: inputs[0], right: inputs[1] };
  if (!("branches" in relation)) return { ...(relation as Filter), input: inputs[0] };
  return { ...relation, branches: relation.branches.map(({ columns }, i) => ({ relation: inputs[i], columns })) };
}

/** What the operator itself evaluates or reads. */
export function expressionsOf(relation: Relation): readonly Expression[] {
  switch (relation.kind) {
    case "filter":
      return relation.predicates;
    case "extend":
      return [...relation.definitions.values()];
    case "join":
      return relation.comparison ? [...relation.predicates, relation.comparison] : relation.predicates;
    case "grouping":
      return [...relation.keys, ...relation.aggregates.flatMap(columnsOfAggregate)];
    case "union":
    case "recursion":
      return relation.branches.flatMap(({ columns }) => columns);
    case "limit":
      return [...relation.partition, ...relation.order.map(({ column }) => column)];
    case "window":
      return expressionsOfWindow(relation);
    case "repeat":
      return [relation.times];
    case "unnest":
      return [relation.call];
    default:
      return [];
  }
}

/** Only filters, extensions, joins and calls that give rows hold expressions other than their inputs' columns. */
export function mapExpressions(relation: Relation, change: (expression: Expression) => Expression): Relation {
  if (relation.kind === "unnest") {
    const call = mapArguments(relation.call, change);
    return call === relation.call ? relation : { ...relation, call };
  }
  if (relation.kind !== "filter" && relation.kind !== "extend" && relation.kind !== "join") return relation;
  const before = expressionsOf(relation);
  const after = mapShared(before, change);
  if (after === before) return relation;
  if (relation.kind === "extend") {
    return { ...relation, definitions: new Map([...relation.definitions.keys()].map((key, i) => [key, after[i]])) };
  }
  const { length } = relation.predicates;
  const predicates = after.slice(0, length);
  return relation.kind === "join"
    ? { ...relation, predicates, comparison: after[length] }
    : { ...relation, predicates };
}

export const outputsOf: (relation: Relation) => ReadonlySet<Column> = remembered((relation) => {
  switch (relation.kind) {
    case "scan":
    case "values":
    case "union":
    case "recursion":
      return new Set(relation.columns);
    case "reference":
    case "working":
      return new Set(relation.columns.keys());
    case "extend":
      return new Set([...outputsOf(relation.input), ...relation.definitions.keys()]);
    case "window":
      return new Set([...outputsOf(relation.input), ...relation.functions.map(({ column }) => column)]);
    case "unnest": {
      const { input, attributes, ordinal } = relation;
      return new Set([...outputsOf(input), ...attributes.keys(), ...(ordinal ? [ordinal] : [])]);
    }
    case "join": {
      const added = showsRight(relation.type) ? outputsOf(relation.right) : relation.mark ? [relation.mark] : [];
      return new Set([...outputsOf(relation.left), ...added]);
    }
    case "grouping":
      return new Set([...relation.keys, ...relation.aggregates.map(({ column }) => column)]);
    default:
      return outputsOf(relation.input);
  }
});

/** The columns that it takes from an enclosing query. */
export const outerColumnsOf: (relation: Relation) => readonly Column[] = remembered((relation) => {
  const inputs = inputsOf(relation);
  const used = new Set([...expressionsOf(relation).flatMap(columnsOf), ...inputs.flatMap(outerColumnsOf)]);
  return [...used].filter((column) => !inputs.some((input) => outputsOf(input).has(column)));
});

/** The columns of the left input that the right one uses. */
export const correlationOf = ({ left, right }: Join): Column[] =>
  outerColumnsOf(right).filter((column) => outputsOf(left).has(column));

/** A part that occurs twice counts twice. */
export const operatorCount: (relation: Relation) => number = remembered((relation) =>
  inputsOf(relation).reduce((count, input) => count + operatorCount(input), 1),
);

/** Writing more than this twice could double the plan at each level of subqueries. */
const MAX_COPIED_OPERATORS = 24;

export const mayCopy = (relation: Relation): boolean =>
  operatorCount(relation) <= MAX_COPIED_OPERATORS && isRepeatable(relation);

/** Changes the expressions of all operators. */
export const mapAllExpressions = (relation: Relation, change: (expression: Expression) => Expression): Relation =>
  mapExpressions(
    mapInputs(relation, (input) => mapAllExpressions(input, change)),
    change,
  );

/** Whether computing it twice is sure to give the same rows. Sums of reals depend on the order of their terms. */
export const isRepeatable: (relation: Relation) => boolean = remembered(
  (relation) =>
    relation.kind !== "limit" &&
    relation.kind !== "window" &&
    relation.kind !== "recursion" &&
    !(relation.kind === "grouping" && relation.aggregates.some(({ column }) => column.type === "real")) &&
    !expressionsOf(relation).some(isVolatile) &&
    inputsOf(relation).every(isRepeatable),
);

/** All references in the relation, but not those within the tables that they refer to. */
export const referencesIn = (relation: Relation): Reference[] =>
  relation.kind === "reference" ? [relation] : inputsOf(relation).flatMap(referencesIn);

/** The shared tables that the relation needs, each after those that it needs itself. */
export function sharedTablesOf(relation: Relation, found = new Set<SharedTable>()): SharedTable[] {
  for (const { table } of referencesIn(relation)) {
    if (found.has(table)) continue;
    sharedTablesOf(table.relation, found);
    found.add(table);
  }
  return [...found];
}

/** A reference with the relation's own columns, to a new table that holds it. */
export const shared = (relation: Relation, name: string): Reference => ({
  kind: "reference",
  table: { name, relation },
  columns: new Map([...outputsOf(relation)].map((column) => [column, column])),
});

/** The recursions around it whose last round it reads, also through shared tables. Only for a finished plan. */
export const workingTablesOf: (relation: Relation) => readonly WorkingTable[] = remembered((relation) => {
  if (relation.kind === "working") return [relation.table];
  const parts = relation.kind === "reference" ? [relation.table.relation] : inputsOf(relation);
  const tables = new Set(parts.flatMap(workingTablesOf));
  return [...tables].filter((table) => relation.kind !== "recursion" || table !== relation.table);
});

import {
  argumentsOf,
  type Column,
  columnsOf,
  type Expression,
  isComparison,
  isFixed,
  isForm,
} from "../logical/expressions.ts";
import { MAY_HOLD } from "../logical/failure.ts";
import { asNearTest } from "../logical/nearness.ts";
import { asBound } from "../logical/predicates.ts";

export interface ColumnEstimate {
  /** The number of values that it draws from. Filters on other columns leave this as it is. */
  readonly domain: number;
  /** The share of rows in which it is NULL. */
  readonly nulls: number;
  readonly least?: number | undefined;
  readonly most?: number | undefined;
  /** The rows of the relation that it comes from, which limit the combinations with its other columns. */
  readonly sourceRows: number;
}

export type Lookup = (column: Column) => ColumnEstimate;

// Guesses, for predicates of which the statistics say nothing.
const RANGE = 1 / 3;
const RANGE_OF_PARAMETERS = 0.002;
const PATTERN = 0.05;
const OTHER = 0.25;
const SPATIAL = 0.01;
const FEW_VALUES = 100;

export function estimateOf(expression: Expression, lookup: Lookup): ColumnEstimate {
  if (expression.kind === "column") return lookup(expression);
  const inputs = columnsOf(expression).map(lookup);
  const combinations = inputs.reduce((product, { domain }) => product * domain, 1);
  const sourceRows = Math.max(1, ...inputs.map((input) => input.sourceRows));
  // Parts of dates and strings, and the results of a case, are seldom many.
  const isCoarse = "name" in expression && ["sqlextract", "sqlsubstring", "case"].includes(expression.name);
  const domain = Math.min(combinations, expression.type === "bool" ? 2 : isCoarse ? FEW_VALUES : sourceRows);
  const nulls = Math.max(0, ...inputs.map((input) => input.nulls));
  return { domain, nulls, sourceRows };
}

interface Range {
  least: number;
  most: number;
}

/** The comparisons of columns with numbers as one range per column, since two ends are not independent. */
function rangesIn(predicates: readonly Expression[], lookup: Lookup) {
  const ranges = new Map<Column, Range>();
  const others = predicates.filter((predicate) => {
    const { subject, comparison, limit } = asBound(predicate) ?? {};
    if (subject?.kind !== "column" || limit?.kind !== "constant" || typeof limit.value !== "number") return true;
    const { least, most, domain } = lookup(subject);
    if (least === undefined || most === undefined || !Number.isFinite(most - least) || comparison === "#") return true;
    const range = ranges.get(subject) ?? { least, most };
    const step = comparison === "<" || comparison === ">" ? (most - least) / Math.max(1, domain - 1) || 1 : 0;
    if (!comparison?.startsWith("<")) range.least = Math.max(range.least, limit.value + step);
    if (!comparison?.startsWith(">")) range.most = Math.min(range.most, limit.value - step);
    ranges.set(subject, range);
    return false;
  });
  return { ranges, others };
}

function shareOf(range: Range, { least = 0, most = 0, domain }: ColumnEstimate): number {
  const step = (most - least) / Math.max(1, domain - 1);
  const share =
    most === least ? Number(range.least <= range.most) : (range.most - range.least + step) / (most - least + step);
  return share > 0 ? Math.min(1, share) : 0;
}

function hasRangeOfParameters(predicates: readonly Expression[]): boolean {
  const limited = (sign: string) =>
    predicates
      .filter(isComparison)
      .flatMap(({ name, args: [subject, limit] }) =>
        name.startsWith(sign) && isFixed(limit) && hasParameter(limit) ? [subject] : [],
      );
  const below = limited("<");
  return limited(">").some((subject) => below.includes(subject));
}

const hasParameter = (expression: Expression): boolean =>
  expression.kind === "parameter" || argumentsOf(expression).some(hasParameter);

/** The share of rows for which all predicates are true. */
export function selectivityOfAll(predicates: readonly Expression[], lookup: Lookup): number {
  const { ranges, others } = rangesIn(predicates, lookup);
  let share = others.reduce((product, predicate) => product * selectivityOf(predicate, lookup), 1);
  if (hasRangeOfParameters(others)) share *= RANGE_OF_PARAMETERS / RANGE ** 2;
  for (const [column, range] of ranges) share *= shareOf(range, lookup(column)) * (1 - lookup(column).nulls);
  return share;
}

function selectivityOf(predicate: Expression, lookup: Lookup): number {
  if (predicate.kind === "constant") return Number(predicate.value === true);
  if (!("args" in predicate)) return 0.5;
  const of = (operand: Expression) => selectivityOfAll([operand], lookup);
  if (predicate.kind === "call") {
    if (predicate.name === MAY_HOLD) return of(predicate.args[0]);
    const isSpatial = predicate.args.some(({ type }) => !["int", "real", "string", "text", "instant"].includes(type));
    return ["sqllike", "sqlilike"].includes(predicate.name) ? PATTERN : isSpatial ? SPATIAL : OTHER;
  }
  if (asNearTest(predicate)) return SPATIAL;
  const { name, args } = predicate;
  if (name === "and") return selectivityOfAll(args, lookup);
  if (name === "or") return 1 - args.reduce((none, operand) => none * (1 - of(operand)), 1);
  if (name === "not") return 1 - of(args[0]);
  if (name === "istrue") return of(args[0]);
  const [first, second] = args.slice(0, 2).map((operand) => estimateOf(operand, lookup));
  if (name === "isnull") return Math.max(first.nulls, 0.001);
  const equal = 1 / Math.max(1, first.domain, second?.domain ?? 1);
  const defined = (1 - first.nulls) * (1 - (second?.nulls ?? 0));
  if (name === "in") return defined * Math.min(1, (args.length - 1) * equal);
  if (name === "=" || name === "same") return defined * equal;
  if (name === "#") return defined * Math.max(1 - equal, RANGE);
  return isComparison(predicate) ? defined * RANGE : OTHER;
}

/** What the predicates tell of the columns that they compare with constants. */
export function restrictedColumns(predicates: readonly Expression[], lookup: Lookup): Map<Column, ColumnEstimate> {
  const restricted = new Map<Column, ColumnEstimate>();
  const { ranges, others } = rangesIn(predicates, lookup);
  for (const [column, range] of ranges) {
    const before = lookup(column);
    restricted.set(column, {
      ...before,
      ...range,
      nulls: 0,
      domain: Math.max(1, before.domain * shareOf(range, before)),
    });
  }
  for (const predicate of others) {
    const [column, ...values] = isForm(predicate, "in", "=") ? predicate.args : [];
    if (column?.kind !== "column" || !values.every(isFixed)) continue;
    restricted.set(column, { ...lookup(column), nulls: 0, domain: Math.min(values.length, lookup(column).domain) });
  }
  return restricted;
}

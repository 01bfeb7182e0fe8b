import { checkExpression } from "../../core/host.ts";
import {
  type Context,
  type FunctionPlan,
  type IndexAccess,
  type IndexSearch,
  type NestedList,
  UserError,
  unwrap,
} from "../../core/index.ts";
import type { Index } from "../catalog.ts";
import {
  type Column,
  type Expression,
  isComparison,
  isFixed,
  isForm,
  isVolatile,
  MIRRORED,
  storedType,
  usesAny,
  withoutRepeats,
} from "../logical/expressions.ts";
import { outputsOf, type Relation, ROW_ID, type Scan } from "../logical/relations.ts";
import { batchedSearchCost, fetchCost, hybridMergeCost, searchCost } from "./costs.ts";
import { type Lookup, selectivityOfAll } from "./selectivity.ts";

/** A use of an index that finds at least the rows for which some predicates hold. */
export interface Search {
  readonly index: Index;
  /** From the keys of one search to the ids that it finds. */
  readonly ids: FunctionPlan;
  readonly operator: string;
  /** The keys of each search: one, or several for `in`. */
  readonly keys: readonly (readonly Expression[])[];
  /** The part of the relation that it finds. */
  readonly share: number;
}

interface Term {
  readonly predicate: Expression;
  readonly operator: string;
  readonly keys: readonly Expression[];
}

/** The predicate as `column operator key`. */
function termOn(column: Column, predicate: Expression): Term | undefined {
  if (!("args" in predicate) || isVolatile(predicate)) return undefined;
  const [first, ...rest] = predicate.args;
  if (isForm(predicate, "in")) return first === column ? { predicate, operator: "=", keys: rest } : undefined;
  if (rest.length !== 1 || !(predicate.kind === "call" || isComparison(predicate))) return undefined;
  if (first === column) return { predicate, operator: predicate.name, keys: rest };
  const operator = isComparison(predicate) ? MIRRORED[predicate.name] : predicate.name;
  return rest[0] === column ? { predicate, operator, keys: [first] } : undefined;
}

export function isServed({ serves, firstOperands }: IndexSearch, operator: string, predicate: Expression): boolean {
  if (!serves.includes(operator)) return false;
  return !firstOperands || ("args" in predicate && firstOperands.includes(predicate.args[0].type));
}

/** The plan, unless its operators refuse their arguments. */
export function ifAccepted<P>(build: () => P): P | undefined {
  try {
    return build();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The search as a function of its keys, whose parameters have names that no object can have. */
function searchFunction(how: Pick<IndexSearch, "ids">, index: Index, keys: readonly Expression[], context: Context) {
  const names = keys.map((_, i) => `#${i}`);
  const parameters = keys.map(({ type }, i) => [names[i], storedType(type)]);
  const ids = how.ids(index.name, ...names);
  // In a job, each server searches its own index.
  const own = (part: NestedList): NestedList =>
    part === index.name ? ["para", part] : Array.isArray(part) ? part.map(own) : part;
  const body = unwrap(context.objects.typeOf(index.name), "flist") ? own(ids) : ids;
  return ifAccepted(() => checkExpression(["fun", ...parameters, body], context) as FunctionPlan);
}

const boundsAmong = (terms: readonly Term[]) =>
  [">", "<"].map((sign) => terms.find(({ operator }) => operator === sign || operator === `${sign}=`));

/** By equalities on the first attributes of the key, one of which may be an `in`, and bounds on the next. */
function prefixSearch(
  index: Index,
  compound: NonNullable<IndexAccess["compound"]>,
  termsOn: (attribute: string) => Term[],
  lookup: Lookup,
  context: Context,
): Search | undefined {
  const equal: Term[] = [];
  let prefixes: Expression[][] = [[]];
  let bounds: (Term | undefined)[] = [];
  for (const terms of compound.attributesOf(index.type).map(termsOn)) {
    const term = terms.find(({ operator, keys }) => operator === "=" && (keys.length === 1 || prefixes.length === 1));
    if (!term) {
      bounds = boundsAmong(terms);
      break;
    }
    equal.push(term);
    prefixes = prefixes.flatMap((prefix) => withoutRepeats(term.keys).map((key) => [...prefix, key]));
  }
  const limits = bounds.filter((bound) => bound !== undefined);
  if (equal.length + limits.length === 0) return undefined;
  const keys = prefixes.map((prefix) => [...prefix, ...limits.flatMap((bound) => bound.keys)]);
  const [least, greatest] = [bounds[0] ? [equal.length] : [], bounds[1] ? [keys[0].length - 1] : []];
  const search = (name: string, ...given: NestedList[]) =>
    compound.ids(
      name,
      given.slice(0, equal.length),
      least.map((i) => given[i]),
      greatest.map((i) => given[i]),
    );
  const ids = searchFunction({ ids: search }, index, keys[0], context);
  const share = selectivityOfAll(
    [...equal, ...limits].map(({ predicate }) => predicate),
    lookup,
  );
  return ids && { index, ids, operator: "prefix", keys, share };
}

/** The searches that serve some of the predicates with acceptable keys, the most selective first. */
export function searchesFor(
  { source, columns }: Scan,
  predicates: readonly Expression[],
  isKey: (key: Expression) => boolean,
  lookup: Lookup,
  context: Context,
): Search[] {
  const termsOn = (attribute: string): Term[] => {
    const column = columns.find(({ name }) => name === attribute);
    return predicates.flatMap((each) => (column && termOn(column, each)) ?? []).filter(({ keys }) => keys.every(isKey));
  };
  const searches = source.indexes.flatMap((index) => {
    if (index.access.compound) return prefixSearch(index, index.access.compound, termsOn, lookup, context) ?? [];
    const terms = termsOn(index.attribute);
    const search = (operator: string, keys: Search["keys"], used: readonly Term[]): Search[] => {
      const predicates = used.map(({ predicate }) => predicate);
      for (const how of index.access.searches) {
        const ids = isServed(how, operator, predicates[0]) && searchFunction(how, index, keys[0], context);
        if (ids) return [{ index, ids, operator, keys, share: selectivityOfAll(predicates, lookup) }];
      }
      return [];
    };
    const [low, high] = boundsAmong(terms);
    return [
      ...(low && high ? search("between", [[...low.keys, ...high.keys]], [low, high]) : []),
      ...terms.flatMap((term) =>
        search(
          term.operator,
          withoutRepeats(term.keys).map((key) => [key]),
          [term],
        ),
      ),
    ];
  });
  return searches.sort((a, b) => a.share - b.share);
}

/** A relation that is a scan, or a filter of one. */
export function asFilteredScan(relation: Relation): { scan: Scan; predicates: readonly Expression[] } | undefined {
  const [scan, predicates] = relation.kind === "filter" ? [relation.input, relation.predicates] : [relation, []];
  return scan.kind === "scan" ? { scan, predicates } : undefined;
}

export interface IndexLookup {
  readonly search: Search;
  readonly method: "loop" | "batches" | "merge";
  /** Without that of the outer input. */
  readonly cost: number;
}

/** The cheapest way to find the partners of each outer row through an index of `inner`. */
export function indexLookup(
  inner: Relation,
  predicates: readonly Expression[],
  outer: { readonly rows: number; readonly ascending?: readonly Column[] },
  lookup: Lookup,
  context: Context,
): IndexLookup | undefined {
  const scan = asFilteredScan(inner)?.scan;
  if (!scan || scan.source.spread) return undefined;
  const isOuter = (key: Expression) => !isFixed(key) && !usesAny(key, outputsOf(inner));
  const options = searchesFor(scan, predicates, isOuter, lookup, context).flatMap((search): IndexLookup[] => {
    const { join, orderedJoin } = search.index.access;
    const found = outer.rows * scan.source.rows * search.share;
    // The operators that join give no ids.
    const isEquality = search.operator === "=" && !scan.columns.some(({ name }) => name === ROW_ID);
    const isOrdered = outer.ascending?.includes(search.keys[0][0] as Column);
    return [
      { search, method: "loop", cost: searchCost(outer.rows, found) + fetchCost(found) } as const,
      ...(isEquality && join
        ? [{ search, method: "batches", cost: batchedSearchCost(outer.rows, found) } as const]
        : []),
      ...(isEquality && orderedJoin && isOrdered
        ? [{ search, method: "merge", cost: hybridMergeCost(outer.rows, found) } as const]
        : []),
    ];
  });
  return options.sort((a, b) => a.cost - b.cost)[0];
}

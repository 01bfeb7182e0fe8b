// The properties of a plan, as they follow from what its operators declare.

import type { Context } from "../algebra/context.ts";
import type {
  Keeping,
  Keys,
  Making,
  Needs,
  OrderKey,
  Partitioning,
  PerCall,
  Splitting,
  Touching,
} from "../algebra/declarations.ts";
import { declarationsOf } from "../algebra/declarations.ts";
import { type CallPlan, isPure, type Parameter, type Plan } from "./plan.ts";
import { fieldsOf, tupleWithin } from "./type.ts";

/** An operator's declarations for one call, with the attributes spelled out. */
export interface Declared {
  /** No way at all for a call that is volatile or has effects, also through a function that it is given. */
  readonly splits: Splitting<readonly string[]>;
  readonly needs: Needs<readonly OrderKey[]> | undefined;
  readonly keeps: Keeping | undefined;
  readonly makes: Making<readonly OrderKey[]>;
  readonly touches: Touching | undefined;
}

const fieldsIn = (plan: Plan | undefined) => (plan && fieldsOf(tupleWithin(plan.type))) ?? [];
const itemsOf = (plan: Plan | undefined): readonly Plan[] => (plan?.kind === "list" ? plan.items : []);
const nameOf = (plan: Plan | undefined) => (plan?.kind === "identifier" ? plan.name : undefined);

/** Of the tuples in a stream, relation or flist. */
export const attributeNamesOf = (plan: Plan): string[] => fieldsIn(plan).map(([name]) => name);

function spelledOut(keys: Keys, call: CallPlan, input = 0): OrderKey[] {
  if (keys === "all") return attributeNamesOf(call.args[input] ?? call).map((attribute) => ({ attribute }));
  const inItem = (item: Plan | undefined): OrderKey[] => {
    const [attribute, direction] = (item?.kind === "list" ? item.items : [item]).map(nameOf);
    return attribute ? [{ attribute, descending: direction === "desc" }] : [];
  };
  return keys.flatMap((key) => {
    if (typeof key !== "number") return key;
    return call.args[key]?.kind === "list" ? itemsOf(call.args[key]).flatMap(inItem) : inItem(call.args[key]);
  });
}

const declarations = new WeakMap<CallPlan, Declared>();

export function declaredBy(call: CallPlan, context: Context): Declared {
  const known = declarations.get(call);
  if (known) return known;
  const { operator, binding } = call;
  const stated = declarationsOf(operator);
  const read = <T extends object>(declared: PerCall<T> | undefined) =>
    typeof declared === "function" ? declared(call, context) : declared;
  const perInput = (keys: readonly Keys[]) => keys.map((each, input) => spelledOut(each, call, input));
  const isRepeatable = !operator.volatile && !operator.effects && call.args.every(holdsPureFunctions);
  const aggregates: Splitting = "run" in binding && binding.aggregation ? { merges: "states" } : {};
  const splits: Splitting = isRepeatable ? (read(stated.splits) ?? aggregates) : {};
  const keys = splits.byKey && perInput(splits.byKey).map((each) => each.map(({ attribute }) => attribute));
  const needs = read(stated.needs);
  const makes = read(stated.makes);
  const declared: Declared = {
    splits: { byRow: splits.byRow, byKey: keys?.[0]?.length ? keys : undefined, merges: splits.merges },
    needs: needs && { order: perInput(needs.order) },
    keeps: read(stated.keeps),
    makes: { order: makes?.order && spelledOut(makes.order, call), partitioning: makes?.partitioning },
    touches: read(stated.touches),
  };
  declarations.set(call, declared);
  return declared;
}

const holdsPureFunctions = (plan: Plan): boolean =>
  plan.kind === "function" ? isPure(plan) : itemsOf(plan).every(holdsPureFunctions);

/** For each attribute of the call's result that is a copy, the attribute of the input which it copies. */
export function copiesIn(call: CallPlan, context: Context, input = 0): ReadonlyMap<string, string> {
  const { keeps } = declaredBy(call, context);
  const copies = new Map<string, string>();
  if (!keeps || !(keeps.from ?? [0]).includes(input)) return copies;
  const before = fieldsIn(call.args[input]).map(([name]) => name);
  const kept = new Set(keeps.only === undefined ? before : itemsOf(call.args[keeps.only]).map(nameOf));
  for (const [position, [name]] of fieldsIn(call).entries()) {
    if (keeps.renames ? position < before.length : kept.has(name))
      copies.set(name, keeps.renames ? before[position] : name);
  }
  for (const definition of keeps.computes === undefined ? [] : itemsOf(call.args[keeps.computes])) {
    const [name, source] = [nameOf(itemsOf(definition)[0]) as string, attributeGivenBy(itemsOf(definition)[1])];
    if (source) copies.set(name, source);
    else copies.delete(name);
  }
  return copies;
}

/** A, for the function `.A`. */
function attributeGivenBy(fn: Plan | undefined): string | undefined {
  if (fn?.kind !== "function" || fn.body.kind !== "call" || !("field" in fn.body.binding)) return undefined;
  const [tuple] = fn.body.args;
  const isOwn = tuple.kind === "parameter" && tuple.parameter === fn.parameters[0];
  return isOwn ? fieldsIn(tuple)[fn.body.binding.field][0] : undefined;
}

export interface Order<Basis = unknown> {
  readonly keys: readonly OrderKey[];
  /** Why it holds, if it was assumed and not made. */
  readonly basis?: Basis;
}

/** What is known of a stream of tuples. All of these hold at once. */
export interface Properties<Basis = unknown> {
  readonly orders: readonly Order<Basis>[];
  readonly partitionings: readonly Partitioning[];
}

/** Derives the properties of plans from those that are assumed of their inputs. */
export class PlanProperties<Basis = unknown> {
  readonly #orders = new Map<Plan | Parameter, readonly Order<Basis>[]>();
  readonly #partitionings = new Map<Plan | Parameter, readonly Partitioning[]>();

  constructor(private readonly context: Context) {}

  assume(input: Plan | Parameter, { orders = [], partitionings = [] }: Partial<Properties<Basis>>): void {
    this.#orders.set(identityOf(input), orders);
    this.#partitionings.set(identityOf(input), partitionings);
  }

  of(plan: Plan): Properties<Basis> {
    return { orders: this.orders(plan), partitionings: this.partitionings(plan) };
  }

  orders(plan: Plan): readonly Order<Basis>[] {
    return derived(this.#orders, plan, (call) => {
      const { keeps, makes } = declaredBy(call, this.context);
      if (makes.order?.length) return this.#withEquals(call, makes.order).map((keys) => ({ keys }));
      const [input] = keeps?.order && !keeps.either ? (keeps.from ?? [0]) : [];
      return this.#carried(call, input, call.args[input] ? this.orders(call.args[input]) : []);
    });
  }

  /** The known order that begins with these keys, if there is one. */
  orderBy(plan: Plan, wanted: readonly OrderKey[]): Order<Basis> | undefined {
    return this.orders(plan).find(({ keys }) =>
      wanted.every(
        ({ attribute, descending }, i) => keys[i]?.attribute === attribute && !keys[i].descending === !descending,
      ),
    );
  }

  partitionings(plan: Plan): readonly Partitioning[] {
    return derived(this.#partitionings, plan, (call) => {
      const { keeps, makes } = declaredBy(call, this.context);
      if (makes.partitioning) return [makes.partitioning];
      const kept = (keeps ? (keeps.from ?? [0]) : []).map((input) => {
        const given = (call.args[input] ? this.partitionings(call.args[input]) : []).map((partitioning) => ({
          partitioning,
          keys: partitioning.attributes.map((attribute) => ({ attribute })),
        }));
        return this.#carried(call, input, given).flatMap(({ partitioning, keys }) =>
          keys.length < partitioning.attributes.length
            ? []
            : { ...partitioning, attributes: keys.map(({ attribute }) => attribute) },
        );
      });
      const all = kept.flat().filter((one) => !keeps?.either || kept.every((each) => each.some(isLike(one))));
      return all.filter((one, i) => all.findIndex(isLike(one)) === i);
    });
  }

  /** The keys of an input in the result's attributes, up to the first that is lost, once for each name of the first. */
  #carried<T extends { readonly keys: readonly OrderKey[] }>(call: CallPlan, input: number, given: readonly T[]): T[] {
    if (given.length === 0) return [];
    const copies = [...copiesIn(call, this.context, input)];
    const copiesOf = (key: OrderKey) =>
      copies.filter(([, source]) => source === key.attribute).map(([attribute]) => ({ ...key, attribute }));
    return given.flatMap((each) => {
      const [leading = [], ...others] = each.keys.map(copiesOf);
      const lost = others.findIndex(({ length }) => length === 0);
      const rest = others.slice(0, lost < 0 ? undefined : lost).map(([copy]) => copy);
      return leading.flatMap((first) => this.#withEquals(call, [first, ...rest]).map((keys) => ({ ...each, keys })));
    });
  }

  /** The keys, and the same with an equal attribute first: a join that splits by key pairs only equal keys. */
  #withEquals(call: CallPlan, keys: readonly OrderKey[]): (readonly OrderKey[])[] {
    const { keeps, splits } = declaredBy(call, this.context);
    if (keeps?.from?.length !== 2 || keeps.either || splits.byKey?.length !== 2) return [keys];
    const [[left, right], [leading, ...rest]] = [splits.byKey, keys];
    const typeOf = (attribute: string) => fieldsIn(call).find(([name]) => name === attribute)?.[1];
    const equal = [
      ...right.filter((_, i) => left[i] === leading.attribute),
      ...left.filter((_, i) => right[i] === leading.attribute),
    ].filter((attribute) => typeOf(attribute) === typeOf(leading.attribute));
    return [keys, ...equal.map((attribute) => [{ ...leading, attribute }, ...rest])];
  }
}

const identityOf = (input: Plan | Parameter) =>
  "kind" in input && input.kind === "parameter" ? input.parameter : input;

function derived<T>(
  known: Map<Plan | Parameter, readonly T[]>,
  plan: Plan,
  derive: (call: CallPlan) => readonly T[],
): readonly T[] {
  if (plan.kind === "call" && !known.has(plan)) known.set(plan, derive(plan));
  return known.get(identityOf(plan)) ?? [];
}

const isLike = (a: Partitioning) => (b: Partitioning) =>
  a.hash === b.hash && a.buckets === b.buckets && a.attributes.join() === b.attributes.join();

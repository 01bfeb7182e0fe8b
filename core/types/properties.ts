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
  /** Empty for a call that is volatile or has effects, also through a function that it is given. */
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
  const { byKey, ...splits } = isRepeatable ? (read(stated.splits) ?? aggregates) : {};
  const keys = byKey && perInput(byKey).map((each) => each.map(({ attribute }) => attribute));
  const [needs, makes] = [read(stated.needs), read(stated.makes)];
  const declared: Declared = {
    splits: keys?.[0]?.length ? { ...splits, byKey: keys } : splits,
    needs: needs && { order: perInput(needs.order) },
    keeps: read(stated.keeps),
    makes: { ...makes, order: makes?.order && spelledOut(makes.order, call) },
    touches: read(stated.touches),
  };
  declarations.set(call, declared);
  return declared;
}

const holdsPureFunctions = (plan: Plan): boolean =>
  plan.kind === "function" ? isPure(plan) : itemsOf(plan).every(holdsPureFunctions);

/** The attribute of an input that an attribute of the call's result is a copy of, if any. */
export function copiedFrom(call: CallPlan, attribute: string, context: Context, input = 0): string | undefined {
  const { keeps } = declaredBy(call, context);
  if (!keeps || !(keeps.from ?? [0]).includes(input)) return undefined;
  const before = fieldsIn(call.args[input]);
  if (keeps.renames) return before[fieldsIn(call).findIndex(([name]) => name === attribute)]?.[0];
  const definition = itemsOf(call.args[keeps.computes ?? -1]).find((item) => nameOf(itemsOf(item)[0]) === attribute);
  if (definition) return attributeGivenBy(itemsOf(definition)[1]);
  const isListed =
    keeps.only === undefined || itemsOf(call.args[keeps.only]).some((item) => nameOf(item) === attribute);
  return isListed && before.some(([name]) => name === attribute) ? attribute : undefined;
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

const NONE: Properties<never> = { orders: [], partitionings: [] };

/** Derives the properties of plans from those that are assumed of their inputs. */
export class PlanProperties<Basis = unknown> {
  readonly #known = new Map<Plan | Parameter, Properties<Basis>>();

  constructor(private readonly context: Context) {}

  assume(input: Plan | Parameter, properties: Partial<Properties<Basis>>): void {
    this.#known.set("kind" in input && input.kind === "parameter" ? input.parameter : input, {
      ...NONE,
      ...properties,
    });
  }

  of(plan: Plan): Properties<Basis> {
    const known = this.#known.get(plan.kind === "parameter" ? plan.parameter : plan);
    if (known || plan.kind !== "call") return known ?? NONE;
    const derived = this.#derive(plan);
    this.#known.set(plan, derived);
    return derived;
  }

  #derive(call: CallPlan): Properties<Basis> {
    const { keeps, makes } = declaredBy(call, this.context);
    const kept = (keeps ? (keeps.from ?? [0]) : []).map((input) => this.#carried(call, input));
    const [first = NONE] = kept;
    const partitionings = keeps?.either
      ? first.partitionings.filter((one) => kept.every((each) => each.partitionings.some(isLike(one))))
      : kept.flatMap((each) => each.partitionings);
    const made = makes.order?.length ? this.#respelled(call, makes.order).map((keys) => ({ keys })) : undefined;
    return {
      orders: made ?? (keeps?.order && !keeps.either ? first.orders : []),
      partitionings: makes.partitioning
        ? [makes.partitioning]
        : partitionings.filter((one, i) => partitionings.findIndex(isLike(one)) === i),
    };
  }

  /** The properties of one input, in the result's attributes. */
  #carried(call: CallPlan, input: number): Properties<Basis> {
    const { orders, partitionings } = call.args[input] ? this.of(call.args[input]) : NONE;
    if (orders.length + partitionings.length === 0) return NONE;
    const names = attributeNamesOf(call);
    const sources = names.map((name) => copiedFrom(call, name, this.context, input));
    const copiesOf = (attribute: string) => names.filter((_, i) => sources[i] === attribute);
    const spellings = (keys: readonly OrderKey[]): OrderKey[][] => {
      const copies = keys.map((key) => copiesOf(key.attribute).map((attribute) => ({ ...key, attribute })));
      const lost = copies.findIndex(({ length }) => length === 0);
      const rest = copies.slice(1, lost < 0 ? undefined : lost).map(([copy]) => copy);
      return (copies[0] ?? []).flatMap((leading) => this.#respelled(call, [leading, ...rest]));
    };
    return {
      orders: orders.flatMap((order) => spellings(order.keys).map((keys) => ({ ...order, keys }))),
      partitionings: partitionings.flatMap((partitioning) =>
        spellings(partitioning.attributes.map((attribute) => ({ attribute })))
          .filter(({ length }) => length === partitioning.attributes.length)
          .map((keys) => ({ ...partitioning, attributes: keys.map(({ attribute }) => attribute) })),
      ),
    };
  }

  /** The keys, and the same with an equal attribute first: a join that splits by key pairs only equal keys. */
  #respelled(call: CallPlan, keys: readonly OrderKey[]): OrderKey[][] {
    const { keeps, splits } = declaredBy(call, this.context);
    const [left = [], right = []] = (keeps?.from?.length === 2 && !keeps.either && splits.byKey) || [];
    const [leading, ...rest] = keys;
    const typeOf = (attribute: string) => fieldsIn(call).find(([name]) => name === attribute)?.[1];
    const equal = [
      ...right.filter((_, i) => left[i] === leading.attribute),
      ...left.filter((_, i) => right[i] === leading.attribute),
    ].filter((attribute) => typeOf(attribute) === typeOf(leading.attribute));
    return [leading.attribute, ...equal].map((attribute) => [{ ...leading, attribute }, ...rest]);
  }
}

const isLike = (a: Partitioning) => (b: Partitioning) =>
  a.hash === b.hash && a.buckets === b.buckets && a.attributes.join() === b.attributes.join();

/** The known order that begins with these keys, if there is one. */
export function orderBy<Basis>({ orders }: Properties<Basis>, wanted: readonly OrderKey[]): Order<Basis> | undefined {
  return orders.find(({ keys }) =>
    wanted.every(
      ({ attribute, descending }, i) => keys[i]?.attribute === attribute && !keys[i].descending === !descending,
    ),
  );
}

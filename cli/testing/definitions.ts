// The self-test of an algebra: the examples of its operators, and the laws of its types, aggregates and declarations.

import {
  type AggregateOperator,
  checkExpression,
  checkType,
  childrenOf,
  parseExpression,
  parseType,
} from "../../core/host.ts";
import {
  type Algebra,
  type Context,
  type DataType,
  dataFromList,
  type NestedList,
  type Operator,
  type Plan,
  readList,
  UserError,
  writeList,
} from "../../core/index.ts";
import { aggregateLawsOf } from "./aggregate-laws.ts";
import { difference, ROUNDING } from "./compare.ts";
import { brokenDeclaration, callsOf, hasLaws } from "./declaration-laws.ts";
import { lawsOf } from "./laws.ts";
import type { TestedSession } from "./tested-session.ts";
import { judge, type Verdict } from "./verdict.ts";

/** The order is checked on all triples. */
const MOST_SAMPLES = 60;

/** Needs an open database. */
export async function* checkDefinitions(algebra: Algebra, session: TestedSession): AsyncGenerator<Verdict> {
  const { context } = session;
  const operators = algebra.operators ?? [];
  for (const operator of operators) {
    yield judge(`${algebra.name}: example of ${operator.name}`, async () => {
      const [expression, value] = operator.example;
      const [, found] = (await session.run(`query ${expression}`)) as NestedList[];
      const problem = difference(readList(value), found, ROUNDING);
      return problem && `query ${expression}\n${problem}`;
    });
  }
  for (const operator of operators) {
    const plan = exampleOf(operator, context);
    const calls = plan
      ? callsOf(operator, plan).filter((call) => unlessRefused(() => hasLaws(call, context)) ?? true)
      : [];
    if (calls.length === 0) continue;
    yield judge(`${algebra.name}: declarations of ${operator.name}`, () =>
      session.session.inQuery((running) => calls.map((call) => brokenDeclaration(call, running)).find(Boolean)),
    );
  }
  for (const { name, example } of algebra.constructors ?? []) {
    const check = () => void checkType(parseType(example, context.registry), context);
    yield judge(`${algebra.name}: example of type ${name}`, check);
  }

  const mentioned = operators.flatMap((operator) => valuesIn(operator, context));
  for (const type of algebra.types ?? []) {
    for (const [name, law] of Object.entries(lawsOf(type))) {
      yield judge(`${algebra.name}: ${name} of type ${type.name}`, () => law(type, samplesOf(type, mentioned)));
    }
  }
  for (const operator of operators.filter(({ madeBy }) => madeBy === "aggregate")) {
    const fold = operator as AggregateOperator;
    const samples = () => [fold.of].flat().map((type) => samplesOf(type, valuesIn(operator, context)));
    for (const [name, law] of Object.entries(aggregateLawsOf(fold))) {
      yield judge(`${algebra.name}: ${name} of ${operator.name}`, () => law(rowsOf(samples())));
    }
  }
}

/** Rows with every sample of every attribute. Each attribute starts at another one, so that they differ. */
function rowsOf(samples: readonly unknown[][]): unknown[][] {
  const length = Math.max(...samples.map((values) => values.length));
  return Array.from({ length }, (_, row) => samples.map((values, k) => values[(row + k) % values.length]));
}

interface Mention {
  readonly type: unknown;
  readonly value: unknown;
}

function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    // Another test reports it.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

const exampleOf = ({ example }: Operator, context: Context): Plan | undefined =>
  unlessRefused(() => checkExpression(parseExpression(example[0], context.registry), context));

/** The constants in an operator's example, and its result. */
function valuesIn(operator: Operator, context: Context): Mention[] {
  const constants = (plan: Plan): Mention[] =>
    plan.kind === "constant" ? [plan] : childrenOf(plan).flatMap(constants);
  const plan = exampleOf(operator, context);
  if (!plan) return [];
  const result = context.registry.dataType(plan.type);
  const value = result && unlessRefused(() => dataFromList(result, readList(operator.example[1])));
  return [...constants(plan), { type: plan.type, value }];
}

function samplesOf(type: DataType, mentioned: readonly Mention[]): unknown[] {
  const values = [
    ...[type.example, ...(type.samples ?? [])].map((text) => dataFromList(type, readList(text))),
    ...mentioned.filter((mention) => mention.type === type.name).map(({ value }) => value),
  ].filter((value) => value !== undefined);
  const distinct = new Map(values.map((value) => [writeList(type.toList(value)), value]));
  return [...distinct.values()].slice(0, Math.max(MOST_SAMPLES, 1 + (type.samples?.length ?? 0)));
}

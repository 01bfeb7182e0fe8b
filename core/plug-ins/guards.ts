// A plug-in's code runs in the middle of the engine's. These wrappers make its faults its own, by name.

import type { Accumulator, Aggregation } from "../algebra/aggregation.ts";
import { Mismatch } from "../algebra/call.ts";
import type { Context } from "../algebra/context.ts";
import type { DataType } from "../algebra/data-type.ts";
import type { Binding, Operator, RunBinding } from "../algebra/operator.ts";
import { Batch, Tuple } from "../columns/batch.ts";
import type { Column } from "../columns/column.ts";
import { Vector } from "../columns/vector.ts";
import { messageOf, UserError } from "../errors.ts";
import { isList, RealAtom, StringAtom, TextAtom } from "../language/nested-list.ts";
import { Table } from "../storage/table.ts";
import { checkType } from "../types/checker.ts";
import type { Schema } from "../types/schema.ts";
import { describeType, fieldsOf, spelledOut, type Type, unwrap } from "../types/type.ts";
import { checkResult } from "./results.ts";
import { brief, isObject } from "./shapes.ts";

function faultOf(who: string, error: unknown): unknown {
  if (error instanceof UserError || error instanceof Mismatch) return error;
  return new UserError(`${who} failed: ${messageOf(error)}`, { cause: error });
}

/** `check` throws for a result that is wrong. */
export function guarded<A extends unknown[], R>(
  who: string,
  method: (...args: A) => R,
  check?: (result: R) => unknown,
) {
  return function (this: unknown, ...args: A): R {
    try {
      const result = method.apply(this, args);
      check?.(result);
      return result;
    } catch (error) {
      throw faultOf(who, error);
    }
  };
}

function expect(holds: boolean, result: unknown, expected: string): void {
  if (!holds) throw new TypeError(`${brief(result)} is not ${expected}`);
}

function checkList(list: unknown): void {
  if (isList(list as never)) {
    for (const item of list as unknown[]) checkList(item);
  } else if (typeof list === "number") {
    expect(Number.isSafeInteger(list), list, "an int; a real in a list is new RealAtom(x)");
  } else if (typeof list === "string") {
    expect(/^[^\s()"']+$/.test(list), list, "a symbol; a string in a list is new StringAtom(s)");
  } else if (list instanceof RealAtom) {
    expect(typeof list.value === "number", list.value, "a number");
  } else {
    const isText = list instanceof StringAtom || list instanceof TextAtom;
    expect(isText ? typeof list.value === "string" : typeof list === "boolean", list, "a nested list");
  }
}

/** What the functions of a type must give, where anything else would go unnoticed or fail elsewhere. */
export function resultChecksOf(type: DataType): Record<string, (result: unknown) => unknown> {
  const value = (result: unknown) => checkResult(type, result);
  return {
    fromList: (result) => (type.layout === "object" ? expect(result !== null, result, "a value") : value(result)),
    fromText: value,
    fromPlain: value,
    toList: checkList,
    toText: (result) => expect(typeof result === "string", result, "a string"),
    compare: (result) => expect(typeof result === "number" && !Number.isNaN(result), result, "a number"),
    hash: (result) => expect(Number.isSafeInteger(result) && (result as number) >= 0, result, "an integer from 0 up"),
  };
}

/** Whoever calls `bind` and `run` names the operator in their errors, so only what other operators call needs `who`. */
export function guardOperator(operator: Operator, who: string): void {
  const { bind, reads } = operator;
  const guardedBind: Operator["bind"] = (call) => {
    const binding = bind.call(operator, call);
    return binding === undefined ? undefined : guardBinding(binding, who, call.context);
  };
  Object.assign(operator, { bind: guardedBind }, typeof reads === "function" && { reads: guarded(who, reads) });
}

function guardBinding(binding: Binding, who: string, context: Context): Binding {
  const implemented = isObject(binding) && ["run", "scalar", "inline", "field"].some((way) => way in binding);
  expect(implemented, binding, "a binding: { type, run }");
  const { type } = binding;
  expect(isResultType(type, context), type, "a type of a loaded algebra in list form");
  if (!("run" in binding)) return binding;

  const { registry } = context;
  const element = unwrap(type, "stream");
  const dataType = registry.dataType(type);
  const aggregation = binding.aggregation && dataType && guardAggregation(binding.aggregation, dataType, who);
  const run = (): unknown => {
    const result = binding.run();
    if (element) return checkedStream(result, registry.schemaOf(element));
    if (dataType) return checkResult(dataType, result);
    const fits = fieldsOf(type) ? result instanceof Tuple : !registry.hasKind(type, "REL") || result instanceof Table;
    expect(fits, result, `a value of type ${describeType(type)}`);
    return result;
  };
  const elementType = element && registry.dataType(element);
  function* elements(values: unknown[]) {
    try {
      for (const value of (binding as RunBinding).elements?.(values) ?? [])
        yield checkResult(elementType as DataType, value);
    } catch (error) {
      throw faultOf(who, error);
    }
  }
  return { type, run, ...(aggregation && { aggregation }), ...(binding.elements && elementType && { elements }) };
}

function isResultType(type: Type, context: Context): boolean {
  try {
    checkType(spelledOut(type), context);
    return true;
  } catch {
    return false;
  }
}

function guardAggregation(aggregation: Aggregation, result: DataType, who: string): Aggregation {
  const checked = (column: Column) => checkColumn(column, result);
  if ("tally" in aggregation) {
    const { tally } = aggregation;
    const [step, merge] = [tally.step, tally.merge].map((method) => method && guarded(who, method));
    const finish = guarded(who, tally.finish.bind(tally), checked);
    return { ...aggregation, tally: { ...tally, step, merge, finish } };
  }
  if (!("start" in aggregation)) {
    const { record } = aggregation;
    const [add, merge] = [guarded(who, record.add), guarded(who, record.merge)];
    const finish = guarded(who, record.finish.bind(record), checked);
    return { ...aggregation, record: { ...record, add, merge, finish } };
  }
  const { storedAs } = aggregation;
  const checkedStates = (columns: Column[]): void => {
    expect(columns?.length === storedAs?.length, columns, "one column for each type in storedAs");
    for (const [k, type] of storedAs?.entries() ?? []) checkColumn(columns[k], type);
  };
  const start = (context: Context): Accumulator => {
    const accumulator = aggregation.start(context) as Required<Accumulator>;
    const merges = [accumulator.stored, accumulator.merge].every((method) => typeof method === "function");
    expect(!storedAs || merges, accumulator, "an accumulator with stored and merge, which storedAs promises");
    return {
      add: guarded(who, accumulator.add.bind(accumulator)),
      finish: guarded(who, accumulator.finish.bind(accumulator), checked),
      ...(typeof accumulator.finishCopy === "function" && {
        finishCopy: guarded(who, accumulator.finishCopy.bind(accumulator), (column) => column && checked(column)),
      }),
      ...(storedAs && {
        stored: guarded(who, accumulator.stored.bind(accumulator), checkedStates),
        merge: guarded(who, accumulator.merge.bind(accumulator)),
      }),
    };
  };
  return { ...aggregation, start: guarded(who, start) };
}

function* checkedStream(stream: unknown, { attributes }: Schema): Generator<Batch> {
  expect(isObject(stream) && Symbol.iterator in stream, stream, "a stream: an iterable of batches");
  for (const batch of stream as Iterable<Batch>) {
    expect(batch instanceof Batch && batch.vectors.every((vector) => vector instanceof Vector), batch, "a Batch");
    const { vectors, length } = batch;
    if (vectors.length !== attributes.length) {
      throw new TypeError(`a batch has ${vectors.length} attributes, but its type has ${attributes.length}`);
    }
    for (const { name, dataType, index } of attributes) {
      const vector = vectors[index];
      // A column that is still on disk was not made by the plug-in.
      if (!vector.isLoaded || vector.isAbsent) continue;
      checkColumn(vector.source, dataType);
      const rows = (vector.rows ?? vector.source).length;
      if (rows < length) throw new TypeError(`a batch of ${length} rows has ${rows} values for ${name}`);
    }
    yield batch;
  }
}

/** Many batches may be views of one large column. */
const checkedColumns = new WeakMap<Column, string>();

function checkColumn(column: Column, type: DataType): void {
  const layout = column?.kind === "number" ? column.layout : column?.kind;
  if (layout !== type.layout) throw new TypeError(`a column of type ${type.name} cannot have the layout ${layout}`);
  if (column.kind !== "object" || checkedColumns.get(column) === type.name) return;
  for (const value of column.values) checkResult(type, value);
  checkedColumns.set(column, type.name);
}

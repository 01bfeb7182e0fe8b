import {
  type Argument,
  Batch,
  type Call,
  type CompiledFunction,
  coalesced,
  computedPieces,
  type Stream,
  streamOfValues,
  type Table,
  TUPLE_IDS,
  type Type,
  Vector,
} from "../../core/index.ts";
import { idsOf, TOWNS, tid, tidAttribute } from "../relational/index.ts";
import { EqualTuples, firstVector, namedTuples, singleTid } from "./finding.ts";
import { type Change, type ChangeDefinition, changing, withSaveVariant } from "./logging.ts";
import { type Target, targetOf, tuplesLike, updatedAttributes, withTid } from "./target.ts";

/** Changes the tuples that rows name by tid, and gives them as they are now and as they were. */
type Updater = (table: Table, rows: Stream, tidsOf: (batch: Batch) => Vector) => Iterable<[now: Batch, old: Batch]>;

/** With a `rowType`, the functions get the naming row before the stored tuple. */
function updater(call: Call, { schema }: Target, list: Argument, rowType?: Type): Updater {
  const functions = new Map<number, CompiledFunction>();
  for (const { name, label, value } of list.labelled()) {
    const { index, dataType } = label.attributeOf(schema);
    if (functions.has(index)) label.fail(`${name} would be changed twice`);
    functions.set(index, value.function(rowType ? [rowType, schema.type] : [schema.type], dataType));
  }
  return function* (table, stream, tidsOf) {
    for (const [rows, old] of namedTuples(stream, tidsOf, table)) {
      const operands = rowType ? [rows, old] : [old];
      for (const { start, end, columns } of computedPieces([...functions.values()], operands)) {
        const before = old.slice(start, end);
        const vectors = [...before.vectors];
        for (const [at, index] of [...functions.keys()].entries()) vectors[index] = new Vector(columns[at]);
        const now = new Batch(before.length, vectors, before.ids);
        table.update(now, call.context.store);
        yield [now, before];
      }
    }
  };
}

const withOldValues = (call: Call, target: Target, update: (table: Table) => ReturnType<Updater>): Change => ({
  output: call.schema(updatedAttributes(target.schema)),
  *run() {
    for (const [now, old] of update(target.get())) yield withTid(now, old);
  },
});

const BONN = `${TOWNS} feed filter[.Pop = 10]`;
const UPDATED_BONN = '(("Bonn" 11 "Bonn" 10 2))';
const ASSIGNMENTS = "(Attribute: T -> value, ...)";
const UPDATES = "stream(T + T_old + TID)";

const BY_TUPLES = {
  syntax: "_ _ op[funlist]",
  implicit: ["TUPLE"],
  signature: `stream(T) x rel(T) x ${ASSIGNMENTS} -> ${UPDATES}`,
  arity: 3,
};

const updatedirect: ChangeDefinition = {
  ...BY_TUPLES,
  name: "updatedirect",
  help: "Changes the very tuples, which must have been read from the relation; gives new values, old values and id.",
  example: [`${BONN} ${TOWNS} updatedirect[Pop: .Pop + 1] consume`, UPDATED_BONN],
  reads: () => [TUPLE_IDS],
  touches: { invalidates: [1], reports: "update" },
  bind(call, [source, relation, list]) {
    const target = targetOf(call, relation);
    const input = tuplesLike(source, target.schema);
    const update = updater(call, target, list);
    return withOldValues(call, target, (table) => update(table, input.open(), idsOf));
  },
};

const updatesearch: ChangeDefinition = {
  ...BY_TUPLES,
  name: "updatesearch",
  help: "Changes all tuples of the relation that equal one of the stream; gives new values, old values and id.",
  example: [`${BONN} ${TOWNS} updatesearch[Pop: .Pop + 1] consume`, UPDATED_BONN],
  touches: { invalidates: [1], reports: "update" },
  bind(call, [source, relation, list]) {
    const target = targetOf(call, relation);
    const input = tuplesLike(source, target.schema);
    const update = updater(call, target, list);
    return withOldValues(call, target, function* (table) {
      for (const wanted of call.pace === "full" ? coalesced(input.open()) : input.open()) {
        const equal = new EqualTuples(wanted, table, call.context);
        // Row by row, since what one row changes may equal a later row.
        for (let row = 0; row < wanted.length; row++) {
          for (const change of update(table, streamOfValues(tid, equal.take(row), call.pace), firstVector)) {
            equal.consider(change[0]);
            yield change;
          }
        }
      }
    });
  },
};

const updatebyid = changing({
  name: "updatebyid",
  syntax: "_ op[_; funlist]",
  implicit: ["TUPLE"],
  signature: `rel(T) x tid x ${ASSIGNMENTS} -> ${UPDATES}`,
  help: "Changes the tuple with that id, if there is one; gives new values, old values and id.",
  example: [`${TOWNS} updatebyid[int2tid(2); Pop: .Pop + 1] consume`, UPDATED_BONN],
  arity: 3,
  touches: { invalidates: [0], reports: "update" },
  bind(call, [relation, id, list]) {
    const target = targetOf(call, relation);
    const [open, update] = [singleTid(id), updater(call, target, list)];
    return withOldValues(call, target, (table) => update(table, open(), firstVector));
  },
});

function byAttribute(name: string, result: string, help: string, value: string, finish: typeof withOldValues) {
  return changing({
    name,
    syntax: "_ _ op[_; funlist]",
    implicit: ["TUPLE", "TUPLE2"],
    signature: `stream(S) x rel(T) x Attribute x (Attribute: S x T -> value, ...) -> ${result}`,
    help: `Changes the tuples whose ids are in the attribute, where .. is the stored tuple; gives ${help}.`,
    example: [`${BONN} addid ${TOWNS} ${name}[TID; Pop: ..Pop + 1] consume`, value],
    arity: 4,
    touches: { invalidates: [1], reports: result === UPDATES ? "update" : undefined },
    bind(call, [source, relation, attribute, list]) {
      const [input, target] = [source.tuples(), targetOf(call, relation)];
      const { index } = tidAttribute(attribute, input.schema);
      const update = updater(call, target, list, input.element);
      return finish(call, target, (table) => update(table, input.open(), ({ vectors }) => vectors[index]));
    },
  });
}

export const updateOperators = [
  ...withSaveVariant(updatedirect, "createupdaterel"),
  ...withSaveVariant(updatesearch, "createupdaterel"),
  updatebyid,
  byAttribute("updatebyid2", UPDATES, "new values, old values and id", UPDATED_BONN, withOldValues),
  byAttribute("updatedirect2", "stream(T)", "the new tuples", '(("Bonn" 11))', (_call, target, update) => ({
    output: target.schema,
    *run() {
      for (const [now] of update(target.get())) yield now;
    },
  })),
];

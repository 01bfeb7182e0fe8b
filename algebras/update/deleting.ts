import {
  type Batch,
  type Call,
  coalesced,
  operator,
  type Schema,
  type Stream,
  streamOfValues,
  type Table,
  TUPLE_IDS,
  type Vector,
} from "../../core/index.ts";
import { idsOf, TOWNS, tid, tidAttribute } from "../relational/index.ts";
import { bool } from "../standard/index.ts";
import { EqualTuples, firstVector, namedTuples, singleTid } from "./finding.ts";
import { type Change, type ChangeDefinition, changing, withSaveVariant } from "./logging.ts";
import { changedAttributes, type Target, targetOf, tuplesLike, withTid } from "./target.ts";

interface Output {
  readonly schema: Schema;
  batch(rows: Batch, deleted: Batch): Batch;
}

function deletion(
  call: Call,
  target: Target,
  open: (table: Table) => Stream,
  tidsOf: (batch: Batch) => Vector,
  output: Output = { schema: call.schema(changedAttributes(target.schema)), batch: (_, deleted) => withTid(deleted) },
): Change {
  return {
    output: output.schema,
    *run() {
      const table = target.get();
      for (const [rows, tuples] of namedTuples(open(table), tidsOf, table)) {
        table.delete(tuples, call.context.store);
        yield output.batch(rows, tuples);
      }
    },
  };
}

const BONN = `${TOWNS} feed filter[.Pop = 10]`;
const DELETED_BONN = '(("Bonn" 10 2))';

const deletedirect: ChangeDefinition = {
  name: "deletedirect",
  syntax: "_ _ op",
  signature: "stream(T) x rel(T) -> stream(T + TID)",
  help: "Deletes the very tuples, which must have been read from the relation, and gives them with their ids.",
  example: [`${BONN} ${TOWNS} deletedirect consume`, DELETED_BONN],
  arity: 2,
  reads: () => [TUPLE_IDS],
  touches: { invalidates: [1], reports: "delete" },
  bind(call, [source, relation]) {
    const target = targetOf(call, relation);
    return deletion(call, target, tuplesLike(source, target.schema).open, idsOf);
  },
};

const deletesearch: ChangeDefinition = {
  name: "deletesearch",
  syntax: "_ _ op",
  signature: "stream(T) x rel(T) -> stream(T + TID)",
  help: "Deletes all tuples of the relation that equal one of the stream, and gives them with their ids.",
  example: [`${BONN} ${TOWNS} deletesearch consume`, DELETED_BONN],
  arity: 2,
  touches: { invalidates: [1], reports: "delete" },
  bind(call, [source, relation]) {
    const target = targetOf(call, relation);
    const input = tuplesLike(source, target.schema);
    function* matches(table: Table): Stream {
      for (const wanted of call.pace === "full" ? coalesced(input.open()) : input.open()) {
        const equal = new EqualTuples(wanted, table, call.context);
        const ids = Array.from({ length: wanted.length }, (_, row) => equal.take(row));
        yield* streamOfValues(tid, ids.flat(), call.pace);
      }
    }
    return deletion(call, target, matches, firstVector);
  },
};

const deletebyid = changing({
  name: "deletebyid",
  syntax: "_ op[_]",
  signature: "rel(T) x tid -> stream(T + TID)",
  help: "Deletes the tuple with that id, if there is one, and gives it.",
  example: [`${TOWNS} deletebyid[int2tid(2)] consume`, DELETED_BONN],
  arity: 2,
  touches: { invalidates: [0], reports: "delete" },
  bind: (call, [relation, id]) => deletion(call, targetOf(call, relation), singleTid(id), firstVector),
});

const deletebyid2 = changing({
  name: "deletebyid2",
  syntax: "_ _ op[_]",
  signature: "stream(S) x rel(T) x Attribute -> stream(S + T)",
  help: "Deletes the tuples whose ids are in the attribute; gives each input tuple with the deleted one.",
  example: [`${BONN} addid project[TID] ${TOWNS} deletebyid2[TID] consume`, '((2 "Bonn" 10))'],
  arity: 3,
  touches: { invalidates: [1] },
  bind(call, [source, relation, name]) {
    const [input, target] = [source.tuples(), targetOf(call, relation)];
    const { index } = tidAttribute(name, input.schema);
    return deletion(call, target, input.open, ({ vectors }) => vectors[index], {
      schema: call.schema([...input.schema.attributes, ...target.schema.attributes]),
      batch: (rows, deleted) => rows.beside(deleted),
    });
  },
});

const deletebyid3 = changing({
  name: "deletebyid3",
  syntax: "_ _ op",
  signature: "stream(tid) x rel(T) -> stream(T)",
  help: "Deletes the tuples with these ids, and gives them.",
  example: [`${BONN} tids ${TOWNS} deletebyid3 consume`, '(("Bonn" 10))'],
  arity: 2,
  touches: { invalidates: [1] },
  bind(call, [source, relation]) {
    const [input, target] = [source.values(), targetOf(call, relation)];
    if (input.dataType !== tid) source.reject("a stream of tids");
    return deletion(call, target, input.open, firstVector, { schema: target.schema, batch: (_, deleted) => deleted });
  },
});

const deletebyid4 = changing({
  name: "deletebyid4",
  syntax: "_ _ op[_]",
  signature: "stream(S) x rel(T) x Attribute -> stream(T + TID)",
  help: "Deletes the tuples whose ids are in the attribute, and gives them with their ids.",
  example: [`${BONN} addid ${TOWNS} deletebyid4[TID] consume`, DELETED_BONN],
  arity: 3,
  touches: { invalidates: [1], reports: "delete" },
  bind(call, [source, relation, name]) {
    const input = source.tuples();
    const { index } = tidAttribute(name, input.schema);
    return deletion(call, targetOf(call, relation), input.open, ({ vectors }) => vectors[index]);
  },
});

const clear = operator({
  name: "clear",
  syntax: "_ op",
  signature: "rel(T) -> bool",
  help: "Deletes all tuples, and gives TRUE.",
  example: [`${TOWNS} clear`, "TRUE"],
  effects: true,
  touches: { invalidates: [0] },
  bind(call) {
    const target = targetOf(call, call.arity(1)[0]);
    return {
      type: bool.name,
      run() {
        target.get().clear();
        return true;
      },
    };
  },
});

export const deleteOperators = [
  ...withSaveVariant(deletedirect, "createdeleterel"),
  ...withSaveVariant(deletesearch, "createdeleterel"),
  deletebyid,
  deletebyid2,
  deletebyid3,
  deletebyid4,
  clear,
];

import {
  type Attribute,
  Batch,
  type Binding,
  type Call,
  type CallPlan,
  fieldsOf,
  mapBatches,
  operator,
  type StreamInput,
  scalar,
  streamType,
  TUPLE_IDS,
  type Tuple,
  tupleWithin,
} from "../../../core/index.ts";
import { int } from "../../standard/index.ts";
import { TOWNS } from "./examples.ts";
import { idsOf, noTupleIds, soleTidAttribute, TID, tidAttribute, withFetched } from "./tuple-ids.ts";
import { tid } from "./types.ts";

const tupleid = operator({
  name: "tupleid",
  signature: "tuple -> tid",
  help: "The id of a tuple that was read from a relation.",
  example: [`${TOWNS} feed extend[Id: tupleid(.)] tail[1] extract[Id]`, "3"],
  reads: () => [TUPLE_IDS],
  bind(call) {
    const [tuple] = call.arity(1);
    if (!tuple.hasKind("TUPLE")) tuple.reject("a tuple");
    return {
      type: tid.name,
      scalar({ id }: Tuple) {
        if (id === undefined) throw noTupleIds();
        return id;
      },
    };
  },
});

const addtupleid = operator({
  name: "addtupleid",
  aliases: ["addid"],
  syntax: "_ op",
  signature: "stream(tuple) -> stream(tuple)",
  help: "Appends each tuple's id as the attribute TID.",
  example: [`${TOWNS} feed head[1] addtupleid consume`, '(("Aue" 30 1))'],
  pulls: "onDemand",
  reads: (_, needed) => (needed.has(TID.name) ? [...needed, TUPLE_IDS] : needed),
  splits: { byRow: 0 },
  keeps: { everyTuple: true, order: true },
  bind(call) {
    const input = call.arity(1)[0].tuples();
    const ids = call.needs(TID.name) ? idsOf : (batch: Batch) => batch.ids;
    return {
      type: streamType(call.schema([...input.schema.attributes, TID]).type),
      run: () =>
        mapBatches(input.open(), (batch) => new Batch(batch.length, [...batch.vectors, ids(batch)], batch.ids)),
    };
  },
});

const tids = operator({
  name: "tids",
  syntax: "_ op",
  signature: "stream(tuple) -> stream(tid)",
  help: "The ids of the tuples.",
  example: [`${TOWNS} feed filter[.Pop < 25] tids consume`, "((2) (3))"],
  pulls: "onDemand",
  reads: () => [TUPLE_IDS],
  splits: { byRow: 0 },
  bind(call) {
    const input = call.arity(1)[0].tuples();
    return {
      type: streamType(tid.name),
      run: () => mapBatches(input.open(), (batch) => new Batch(batch.length, [idsOf(batch)])),
    };
  },
});

function bindFetch(call: Call, input: StreamInput, id: Attribute, suffix = ""): Binding {
  const relation = call.args[1].table();
  const others = input.schema.attributes.filter((attribute) => attribute !== id);
  const fetched = relation.schema.attributes.map(({ name, dataType }) => ({ name: name + suffix, dataType }));
  const kept = others.map(({ index }) => index);
  return {
    type: streamType(call.schema([...others, ...fetched]).type),
    run: () => withFetched(input.open(), id.index, kept, relation.get()),
  };
}

function tidsAndNeeded({ args }: CallPlan, needed: ReadonlySet<string>): string[] {
  const fields = fieldsOf(tupleWithin(args[0].type)) ?? [];
  return [...needed, ...fields.flatMap(([name, type]) => (type === tid.name ? [name] : []))];
}

const gettuples = operator({
  name: "gettuples",
  syntax: "_ _ op",
  signature: ["stream(tuple) x rel(tuple) -> stream(tuple)", "stream(tid) x rel(T) -> stream(T)"],
  help: "Replaces the one tid attribute by the relation's tuple with that id. Skips ids that no tuple has.",
  example: [`int2tid(2) feed ${TOWNS} gettuples consume`, '(("Bonn" 10))'],
  pulls: "onDemand",
  reads: tidsAndNeeded,
  splits: { byRow: 0 },
  touches: { reads: [1] },
  bind(call) {
    const [source] = call.arity(2);
    const input = source.stream();
    return bindFetch(call, input, soleTidAttribute(source, input.schema));
  },
});

const gettuples2 = operator({
  name: "gettuples2",
  syntax: "_ _ op[_, _]",
  signature: "stream(tuple) x rel(tuple) x Attribute [x name] -> stream(tuple)",
  help: "Like gettuples for the named tid attribute; appends _name to the relation's attribute names.",
  example: [`int2tid(2) feed transformstream ${TOWNS} gettuples2[Elem, t] extract[Pop_t]`, "10"],
  pulls: "onDemand",
  reads: tidsAndNeeded,
  splits: { byRow: 0 },
  touches: { reads: [1] },
  bind(call) {
    const [source, , name, suffix] = call.arity(3, 4);
    const input = source.tuples();
    const ending = suffix && `_${suffix.plan.kind === "object" ? suffix.plan.name : suffix.name()}`;
    return bindFetch(call, input, tidAttribute(name, input.schema), ending);
  },
});

export const idOperators = [
  tupleid,
  addtupleid,
  tids,
  gettuples,
  gettuples2,
  scalar({
    name: "tid2int",
    args: [tid],
    result: int,
    help: "A tuple id as a number.",
    example: ["tid2int([const tid value 7])", "7"],
    run: (id) => id,
  }),
  scalar({
    name: "int2tid",
    args: [int],
    result: tid,
    help: "A number as a tuple id.",
    example: ["int2tid(7)", "7"],
    run: (id) => id,
  }),
];

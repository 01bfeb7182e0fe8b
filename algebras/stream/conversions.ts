import { Batch, mapBatches, operator, streamType } from "../../core/index.ts";

const consume = operator({
  name: "consume",
  syntax: "_ op",
  signature: "stream(T) -> rel(tuple([Elem: T]))",
  help: "Collects a stream of values into a relation.",
  example: ["intstream(1, 2) consume", "((1) (2))"],
  pulls: "all",
  bind(call) {
    const { schema, open } = call.arity(1)[0].values();
    return { type: ["rel", schema.type], run: () => call.context.store.table(schema, open()) };
  },
});

// A stream of values and a stream of tuples with one attribute have the same batches.

const transformstream = operator({
  name: "transformstream",
  syntax: "_ op",
  signature: ["stream(T) -> stream(tuple([Elem: T]))", "stream(tuple([A: T])) -> stream(T)"],
  help: "Turns values into tuples with the attribute Elem, and tuples with one attribute into values.",
  example: ["intstream(1, 2) transformstream consume", "((1) (2))"],
  pulls: "onDemand",
  splits: { byRow: 0 },
  bind(call) {
    const [source] = call.arity(1);
    const { schema, ofTuples, open } = source.stream();
    if (schema.attributes.length > 1) {
      source.reject("tuples with one attribute", "projecttransformstream[Name] gives the values of one of several");
    }
    return { type: streamType(ofTuples ? schema.attributes[0].dataType.name : schema.type), run: open };
  },
});

const namedtransformstream = operator({
  name: "namedtransformstream",
  syntax: "_ op[_]",
  signature: "stream(T) x Name -> stream(tuple([Name: T]))",
  help: "Turns values into tuples with one attribute of the given name.",
  example: ["intstream(1, 2) namedtransformstream[No] consume", "((1) (2))"],
  pulls: "onDemand",
  splits: { byRow: 0 },
  bind(call) {
    const [source, name] = call.arity(2);
    const { dataType, open } = source.values();
    return { type: streamType(call.schema([{ name: name.name(), dataType }]).type), run: open };
  },
});

const projecttransformstream = operator({
  name: "projecttransformstream",
  syntax: "_ op[_]",
  signature: "stream(tuple) x Attribute -> stream(T)",
  help: "The values of one attribute.",
  example: ["intstream(1, 3) ts[A: ., B: . * .] projecttransformstream[B] sumattr", "14"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  bind(call) {
    const [source, name] = call.arity(2);
    const input = source.tuples();
    const { index, dataType } = name.attributeOf(input.schema);
    return {
      type: streamType(dataType.name),
      run: () => mapBatches(input.open(), ({ length, vectors }) => new Batch(length, [vectors[index]])),
    };
  },
});

export const conversionOperators = [consume, transformstream, namedtransformstream, projecttransformstream];

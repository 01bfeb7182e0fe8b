import {
  describeType,
  isList,
  isStream,
  type NestedList,
  operator,
  readList,
  sameType,
  streamOfValues,
  streamType,
  type Type,
  tuplesOf,
  UserError,
  valueFromList,
  valuesOf,
  valueToList,
  writeList,
} from "../../core/index.ts";
import { bool, string, text } from "../standard/index.ts";
import { charsOf } from "./shapes.ts";

const getTypeNL = operator({
  name: "getTypeNL",
  syntax: "_ op",
  signature: "T -> text",
  help: "The type of the argument, which is not evaluated, in list form.",
  example: ["intstream(1, 2) getTypeNL", "'(stream int)'"],
  quotesArguments: true,
  bind(call) {
    const [subject] = call.arity(1);
    subject.any();
    return { type: text.name, run: () => writeList(subject.type) };
  },
});

const getValueNL = operator({
  name: "getValueNL",
  syntax: "_ op",
  signature: ["T -> text", "stream(T) -> stream(text)"],
  help: "The value, or each element of a stream, in list form.",
  example: ["rat(1, 2) getValueNL", "'(1 2)'"],
  pulls: "onDemand",
  bind(call) {
    const [subject] = call.arity(1);
    if (!isStream(subject.type)) {
      const value = subject.any();
      return { type: text.name, run: () => writeList(valueToList(subject.type, value(), call.context)) };
    }
    const { element, ofTuples, open } = subject.stream();
    function* texts(): Generator<string> {
      for (const value of ofTuples ? tuplesOf(open()) : valuesOf(open()))
        yield writeList(valueToList(element, value, call.context));
    }
    return { type: streamType(text.name), run: () => streamOfValues(text, texts(), call.pace) };
  },
});

function valueWithin(pair: NestedList, type: Type): NestedList {
  if (isList(pair) && pair.length === 2 && sameType(pair[0] as Type, type)) return pair[1];
  throw new UserError(`expected the list (${writeList(type)} value)`);
}

const toObject = operator({
  name: "toObject",
  signature: "(string | text) x T [x bool] -> T",
  help: "Reads a value of the second argument's type from its list form, or with TRUE from (type value).",
  example: ["toObject('(3 4)', rat(0))", "(3 4)"],
  bind(call) {
    const [source, sample, flag] = call.arity(2, 3);
    const { type } = sample;
    const written = charsOf(source);
    sample.any();
    if (isStream(type) || sample.plan.kind === "function") sample.reject("a value that is no stream or function");
    const withType = flag?.value(bool) ?? (() => false);
    function read(): unknown {
      const [input, typed] = [written(), withType()];
      if (input === undefined || typed === undefined)
        throw new UserError(`there is no undefined ${describeType(type)}`);
      const list = readList(input, { files: false });
      return valueFromList(type, typed ? valueWithin(list, type) : list, call.context);
    }
    function readOrUndefined(): unknown {
      try {
        return read();
      } catch (error) {
        if (error instanceof UserError) return undefined;
        throw error;
      }
    }
    // Only attribute types have an undefined value; for the others a misfit stays an error.
    return { type, run: sample.hasKind("DATA") ? readOrUndefined : read };
  },
});

const isDBObject = operator({
  name: "isDBObject",
  signature: "string -> bool",
  help: "Whether the database has an object of that name.",
  example: ['isDBObject("no such name")', "FALSE"],
  bind(call) {
    call.arity(1)[0].value(string);
    return { type: bool.name, scalar: (name: string) => call.context.objects.typeOf(name) !== undefined };
  },
});

const getDatabaseName = operator({
  name: "getDatabaseName",
  signature: "-> string",
  help: "The name of the open database, in upper case.",
  example: ["getDatabaseName() = toupper(getDatabaseName())", "TRUE"],
  bind(call) {
    call.arity(0);
    return { type: string.name, scalar: () => call.context.objects.databaseName };
  },
});

export const reflectionOperators = [getTypeNL, getValueNL, toObject, isDBObject, getDatabaseName];

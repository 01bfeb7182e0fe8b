import { describeType, operator, sameType, streamType, type Table, valuesOf } from "../../../core/index.ts";
import { bool, int, string, text } from "../../standard/index.ts";
import { TOWNS } from "./examples.ts";

const feedS = operator({
  name: "feedS",
  syntax: "_ op[_]",
  signature: "stream(string | text) x rel(T) -> stream(T)",
  help: "Feeds each named relation in turn. Skips names that are not objects of the given relation's type.",
  example: [`"nothing" feed feedS[${TOWNS}] count`, "0"],
  reads: "named",
  bind(call) {
    const [source, model] = call.arity(2);
    const names = source.values();
    if (names.dataType !== string && names.dataType !== text) source.reject("a stream of strings or texts");
    const { type, schema } = model.table();
    const { objects } = call.context;
    return {
      type: streamType(schema.type),
      *run() {
        for (const name of valuesOf<string>(names.open())) {
          if (name === undefined || !sameType(objects.typeOf(name) ?? [], type)) continue;
          yield* (objects.valueOf(name) as Table).scan();
        }
      },
    };
  },
});

const relcount = operator({
  name: "relcount",
  aliases: ["relcount2"],
  syntax: "_ op",
  signature: "string -> int",
  help: "The number of tuples in the relation of that name; undefined if there is none.",
  example: ['"nothing" relcount', "undefined"],
  bind(call) {
    const named = call.arity(1)[0].value(string);
    const { objects, registry } = call.context;
    return {
      type: int.name,
      run() {
        const name = named() ?? "";
        const type = objects.typeOf(name);
        return type && registry.hasKind(type, "REL") ? (objects.valueOf(name) as Table).rowCount : undefined;
      },
    };
  },
});

const ifthenelse2 = operator({
  name: "ifthenelse2",
  signature: "bool x rel(T) x rel(T) -> rel(T)",
  help: "The first relation if the condition is TRUE, else the second. Evaluates only that one.",
  example: [`ifthenelse2(FALSE, ${TOWNS}, ${TOWNS} feed head[1] consume) count`, "1"],
  bind(call) {
    const [condition, first, second] = call.arity(3);
    const holds = condition.value(bool);
    const [yes, no] = [first.table(), second.table()];
    if (!second.is(yes.type)) second.reject(describeType(yes.type));
    return { type: yes.type, run: () => (holds() ? yes : no).get() };
  },
});

export const choosingOperators = [feedS, relcount, ifthenelse2];

import { dataToText, fieldsOf, operator, scalar, type Tuple, UserError } from "../../core/index.ts";
import { bool, int, string, text } from "../standard/index.ts";

const attr2text = operator({
  name: "attr2text",
  signature: "DATA -> text",
  help: "A value as a text for reading.",
  example: ["attr2text(12)", "'12'"],
  bind(call) {
    const dataType = call.arity(1)[0].dataType();
    return { type: text.name, scalar: (value) => dataToText(dataType, value) };
  },
});

const toText = operator({
  name: "toText",
  signature: "tuple -> text",
  help: "A tuple as a text for reading, with each attribute's name and value on a line.",
  example: ["intstream(7, 7) transformstream extend[T: toText(.)] extract[T]", "'Elem : 7'"],
  bind(call) {
    const [subject] = call.arity(1);
    if (!fieldsOf(subject.type)) subject.reject("a tuple");
    const { attributes } = call.context.registry.schemaOf(subject.type);
    const tupleOf = subject.any() as () => Tuple;
    return {
      type: text.name,
      run() {
        const tuple = tupleOf();
        const lines = attributes.map(({ name, dataType, index }) => {
          const value = tuple.get(index);
          return `${name} : ${value === undefined ? "undefined" : dataToText(dataType, value)}`;
        });
        return lines.join("\n");
      },
    };
  },
});

const isValidID = operator({
  name: "isValidID",
  signature: "string [x bool] -> bool",
  help: "Whether an object may have that name; with TRUE, also that none has it yet.",
  example: ['isValidID("feed")', "FALSE"],
  bind(call) {
    const [name, flag] = call.arity(1, 2);
    name.value(string);
    flag?.value(bool);
    const { context } = call;
    return {
      type: bool.name,
      scalar: (id: string, mustBeFree = false) =>
        /^[A-Za-z]\w{0,47}$/.test(id) &&
        !/^(TRUE|FALSE)$/.test(id) &&
        !context.registry.isReserved(id) &&
        !(mustBeFree && context.objects.typeOf(id) !== undefined),
    };
  },
});

function failAssertion(): never {
  throw new UserError("the assertion does not hold");
}

export const inspectingOperators = [
  attr2text,
  toText,
  isValidID,
  scalar({
    name: "assert",
    help: "TRUE, or else the command fails.",
    example: ["assert(1 < 2)", "TRUE"],
    args: [bool],
    result: bool,
    run: (holds) => holds || failAssertion(),
    whenUndefined: failAssertion,
  }),
  scalar({
    name: "setoption",
    help: "Does nothing, and gives undefined.",
    example: ['isdefined(setoption("MaxMemPerOperator", 16))', "FALSE"],
    args: [string, int],
    result: bool,
    run: () => undefined,
  }),
];

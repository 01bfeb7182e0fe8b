import { compareValues, operator, streamOfValues, streamType } from "../../core/index.ts";
import { bool } from "../standard/index.ts";

export const whiledo = operator({
  name: "whiledo",
  syntax: "_ op[fun; fun; _]",
  implicit: ["ANY"],
  signature: "T x (T -> bool) x (T -> T) x bool -> stream(T)",
  help: "The start value, then the step of the last value while that passes the test; with TRUE, also until it repeats.",
  example: ["1 whiledo[. < 5; . * 2; FALSE] consume", "((1) (2) (4) (8))"],
  bind(call) {
    const [first, predicate, successor, flag] = call.arity(4);
    const dataType = first.dataType();
    const start = first.any();
    const test = predicate.function([dataType], bool);
    const step = successor.function([dataType], dataType);
    const untilFixpoint = flag.value(bool);
    function* values(): Generator<unknown> {
      let value = start();
      const stops = untilFixpoint() ?? true;
      yield value;
      while (test.call(value) === true) {
        const previous: unknown = value;
        value = step.call(previous);
        yield value;
        if (stops && compareValues(dataType, previous, value) === 0) return;
      }
    }
    return { type: streamType(dataType.name), run: () => streamOfValues(dataType, values(), call.pace) };
  },
});

import {
  type Argument,
  Batch,
  type Binding,
  type Call,
  type DataType,
  dataToText,
  isPure,
  isStream,
  mapBatches,
  operator,
  rowRange,
  type Stream,
  type StreamInput,
} from "../../core/index.ts";
import { bool, int, real } from "../standard/index.ts";
import { elementAt } from "./elements.ts";
import { intBatch } from "./sources.ts";

/** Passes the stream on after `visit` has seen the rows and their numbers, from 1. */
function* visiting(stream: Stream, visit: (rows: Batch, numbers: Batch) => void): Stream {
  let next = 1;
  for (const batch of stream) {
    const width = batch.vectors.length;
    const numbered = new Batch(batch.length, [...batch.vectors, ...intBatch(next, batch.length).vectors], batch.ids);
    next += batch.length;
    yield* mapBatches([numbered], (part) => {
      const rows = new Batch(part.length, part.vectors.slice(0, width), part.ids);
      visit(rows, part.pick([width]));
      return rows;
    });
  }
}

/** Calls a function of an element, and perhaps of its number, for its effects alone. */
function caller(call: Call, argument: Argument, input: StreamInput, numbered = false) {
  const fn = argument.function(numbered ? [input.element, int] : [input.element]);
  if (isStream(fn.result)) argument.fail("the function must give a value, since nothing would read a stream");
  return (rows: Batch, numbers: Batch): void => {
    if (call.context.registry.dataType(fn.result)) {
      fn.map(...(numbered ? [rows, numbers] : [rows]));
      return;
    }
    for (let row = 0; row < rows.length; row++) fn.call(elementAt(input, rows, row), numbers.vectors[0].get(row));
  };
}

const passesOn = { pulls: "onDemand", reads: "named" } as const;

function bindVisitor(call: Call, numbered: boolean): Binding {
  const [source, argument] = call.arity(2);
  const input = source.stream();
  const visit = caller(call, argument, input, numbered);
  return { type: input.type, run: () => visiting(input.open(), visit) };
}

const streamfun = operator({
  name: "streamfun",
  syntax: "_ op[fun]",
  implicit: ["STREAMELEM"],
  signature: "stream(T) x (T -> U) -> stream(T)",
  help: "Passes the stream on, calling the function for every element.",
  example: ["intstream(1, 3) streamfun[seqnext()] count", "3"],
  ...passesOn,
  bind: (call) => bindVisitor(call, false),
});

const sideEffect = operator({
  name: "sideEffect",
  syntax: "_ op[fun]",
  implicit: ["STREAMELEM", "int"],
  signature: "stream(T) x (T x int -> U) -> stream(T)",
  help: "Passes the stream on, calling the function with every element and its number, from 1.",
  example: ["intstream(5, 7) sideEffect[seqinit(..)] use[seqnext()] sumattr", "6"],
  ...passesOn,
  bind: (call) => bindVisitor(call, true),
});

const prog = operator({
  name: "prog",
  syntax: "_ op[fun, _]",
  implicit: ["STREAMELEM"],
  signature: "stream(T) x (T -> U) x int -> stream(T)",
  help: "Passes the stream on, calling the function for every n-th element.",
  example: ["intstream(1, 10) prog[seqnext(), 5] count", "10"],
  ...passesOn,
  bind(call) {
    const [source, argument, interval] = call.arity(3);
    const input = source.stream();
    const visit = caller(call, argument, input);
    const every = interval.value(int);
    return {
      type: input.type,
      run() {
        const n = every();
        if (n === undefined) return [];
        return visiting(input.open(), (rows, numbers) => {
          const first = numbers.vectors[0].get(0) as number;
          const due = rowRange(0, rows.length).filter((row) => n > 0 && (first + row) % n === 0);
          if (due.length > 0) visit(rows.select(due), numbers.select(due));
        });
      },
    };
  },
});

function* readingAhead(stream: Stream, ahead: number): Stream {
  const waiting: Batch[] = [];
  let rows = 0;
  for (const batch of stream) {
    waiting.push(batch);
    rows += batch.length;
    while (waiting.length > 0 && rows - waiting[0].length >= ahead) {
      rows -= waiting[0].length;
      yield waiting.shift() as Batch;
    }
  }
  yield* waiting;
}

const sbuffer = operator({
  name: "sbuffer",
  syntax: "_ op[_]",
  signature: "stream(T) x int -> stream(T)",
  help: "Passes the stream on, reading n elements ahead.",
  example: ["intstream(1, 5) sbuffer[2] count", "5"],
  ...passesOn,
  bind(call) {
    const [source, size] = call.arity(2);
    const { type, open } = source.stream();
    const ahead = size.value(int);
    return {
      type,
      run() {
        const n = ahead();
        if (n === undefined) return [];
        // Without effects upstream, reading ahead would only take memory.
        return isPure(source.plan) ? open() : readingAhead(open(), n);
      },
    };
  },
});

const timeout = operator({
  name: "timeout",
  syntax: "_ op[_]",
  signature: "stream(T) x real -> stream(T)",
  help: "Passes the stream on until that many seconds have gone by.",
  example: ["intstream(1, 5) timeout[3600.0] count", "5"],
  volatile: true,
  reads: "named",
  bind(call) {
    const [source, limit] = call.arity(2);
    const { type, open } = source.stream();
    const seconds = limit.value(real);
    return {
      type,
      *run() {
        const deadline = performance.now() + (seconds() ?? 0) * 1000;
        if (performance.now() >= deadline) return;
        for (const batch of open()) {
          if (performance.now() >= deadline) return;
          yield batch;
        }
      },
    };
  },
});

function shown(dataType: DataType, value: unknown): string {
  return value === undefined ? "undefined" : dataToText(dataType, value);
}

const printstream = operator({
  name: "printstream",
  syntax: "_ op",
  signature: "stream(T) -> stream(T)",
  help: "Passes the stream on and prints each element or tuple on a line.",
  example: ["intstream(1, 2) printstream count", "2"],
  effects: true,
  reach: "console",
  pulls: "onDemand",
  bind(call) {
    const { type, schema, ofTuples, open } = call.arity(1)[0].stream();
    const line = (batch: Batch, row: number): string =>
      schema.attributes
        .map(
          ({ name, dataType, index }) => (ofTuples ? `${name}: ` : "") + shown(dataType, batch.vectors[index].get(row)),
        )
        .join(", ");
    return {
      type,
      *run() {
        for (const batch of open()) {
          for (let row = 0; row < batch.length; row++) call.context.console.print(line(batch, row));
          yield batch;
        }
      },
    };
  },
});

const echo = operator({
  name: "echo",
  syntax: "_ op[_, _]",
  signature: ["stream(T) x bool x U -> stream(T)", "T x U -> T"],
  help: "Passes the first argument on and prints the last: for a stream at both ends, and with TRUE at each request.",
  example: ['(1 + 1) echo["adding"]', "2"],
  effects: true,
  reach: "console",
  ...passesOn,
  bind(call) {
    const [source, ...rest] = call.arity(call.args.length > 0 && isStream(call.args[0].type) ? 3 : 2);
    const message = rest[rest.length - 1];
    const [dataType, text, value] = [message.dataType(), message.any(), source.any()];
    const print = (prefix: string) => call.context.console.print(prefix + shown(dataType, text()));
    if (!isStream(source.type)) {
      return {
        type: source.type,
        run() {
          const result = value();
          print("");
          return result;
        },
      };
    }
    const verbose = rest[0].value(bool);
    return {
      type: source.type,
      *run() {
        const eachRequest = verbose() === true;
        print("OPEN: ");
        try {
          for (const batch of value() as Stream) {
            for (let row = 0; eachRequest && row < batch.length; row++) print("REQUEST: ");
            yield batch;
          }
          if (eachRequest) print("REQUEST: ");
        } finally {
          print("CLOSE: ");
        }
      },
    };
  },
});

export const passThroughOperators = [streamfun, sideEffect, prog, sbuffer, timeout, printstream, echo];

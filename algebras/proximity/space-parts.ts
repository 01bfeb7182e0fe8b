// Dividing space and time among data servers. A tuple goes to every part that it comes near, and carries the list of
// those parts. Of the parts that two tuples have in common exactly one owns the pair, so no border loses or doubles one.

import {
  type Argument,
  allocate,
  BATCH_ROWS,
  type Batch,
  type Call,
  columnOf,
  mix,
  NumberColumn,
  operator,
  Schema,
  scalar,
  streamOfRows,
  streamType,
  tuplesOf,
} from "../../core/index.ts";
import { bool, int, real, string } from "../standard/index.ts";
import { isTrip, WIDTH } from "./boxes.ts";
import { Cells } from "./cells.ts";
import { boxesOf, type Clock, placeIn, reachList, withReach } from "./places.ts";

const SAMPLE = new Schema(
  ["MinX", "MaxX", "MinY", "MaxY", "MinZ", "MaxZ", "Start", "End"].map((name) => ({ name, dataType: real })),
);
const SAMPLED_BOXES = 2048;
/** A list of parts is a string: a character that stands for the tuple, and then one for each part, in order. */
const FIRST_CODE = 48;
const TAGS = 64;
const MOST_PARTS = 4096;

const LOCATED = "stream(Tuple) x (Place [, Time [, End]]) x (distance [, geoid] [, lag])";
const POINTS = "intstream(1, 9) ts[A: makepoint(., 0)]";

/** A trip that stands for its own time, as in `[Trip, Trip]`, has that of its units. */
function located(call: Call, source: Argument, list: Argument, options: Argument) {
  const input = source.tuples();
  const [shape, time] = list.items();
  const hasUnits = time?.name() === shape?.name() && isTrip(shape.attributeOf(input.schema).dataType);
  const place = placeIn(list, input.schema, hasUnits ? 1 : undefined);
  const { places, reach } = withReach([place], [input.schema], ...reachList(options));
  const clock: Clock = hasUnits ? "units" : place.times ? "attributes" : "none";
  const boxesIn = (batch: Batch) => {
    const now = reach();
    return now && boxesOf(places[0], clock, now, batch, call.context);
  };
  return { input, boxesIn };
}

const nearsample = operator({
  name: "nearsample",
  syntax: "_ op[list; list]",
  signature: `${LOCATED} -> stream(Box)`,
  help: "An even sample of the boxes in space and time that lie within the distance and the lag of the tuples, for nearparts.",
  example: [`${POINTS} nearsample[A; 1.0] count`, "9"],
  pulls: "all",
  reads: "named",
  bind(call) {
    const [source, list, options] = call.arity(3);
    const { input, boxesIn } = located(call, source, list, options);
    function* sampled(): Generator<number[]> {
      const sample: number[][] = [];
      let [seen, step] = [0, 1];
      const isDrawn = (ticket: number) => (mix(ticket) >>> 0) % step === 0;
      let tickets: number[] = [];
      for (const batch of input.open()) {
        const boxesAt = boxesIn(batch);
        for (let row = 0; boxesAt && row < batch.length; row++) {
          const { numbers, end } = boxesAt(row);
          for (let at = 0; at < end; at += WIDTH) {
            if (!isDrawn(++seen)) continue;
            sample.push([...numbers.subarray(at, at + WIDTH)]);
            if (tickets.push(seen) < 2 * SAMPLED_BOXES) continue;
            step *= 2;
            sample.splice(0, sample.length, ...sample.filter((_, i) => isDrawn(tickets[i])));
            tickets = tickets.filter(isDrawn);
          }
        }
      }
      yield* sample;
    }
    return { type: streamType(SAMPLE.type), run: () => streamOfRows(SAMPLE, sampled(), call.pace) };
  },
});

function listOf(tag: number, parts: readonly number[]): string {
  let list = String.fromCharCode(FIRST_CODE + tag);
  for (const part of parts) list += String.fromCharCode(FIRST_CODE + part);
  return list;
}

const nearparts = operator({
  name: "nearparts",
  syntax: "_ op[list; list; list]",
  signature: `${LOCATED} x (rel(Box), count, Part, Parts [, once | always]) -> stream(Tuple + [Part: int, Parts: string])`,
  help: "Divides space and time evenly by a sample, and gives a tuple for each of the parts that it comes near; with once, for just one. With always, a tuple without a place or with an infinite distance is near all.",
  example: [`${POINTS} nearparts[A; 0.0; ${POINTS} nearsample[A; 0.0] consume, 3, Part, Parts, once] count`, "9"],
  pulls: "onDemand",
  reads: "named",
  bind(call) {
    const [source, list, options, division] = call.arity(4);
    const { input, boxesIn } = located(call, source, list, options);
    const [sample, given, part, parts, flag] = division.items();
    if (!parts) division.fail("expected a sample, the number of parts, and names for two new attributes");
    const boxes = sample.table();
    if (boxes.schema.names.join() !== SAMPLE.names.join()) sample.reject("a relation of what nearsample gives");
    const count = given.constant(int) ?? 0;
    if (count < 1 || count > MOST_PARTS) given.fail(`the number of parts must be from 1 to ${MOST_PARTS}`);
    const way = flag?.name();
    if (way && way !== "once" && way !== "always") flag.fail("expected once or always");
    const added = [
      { name: part.name(), dataType: int },
      { name: parts.name(), dataType: string },
    ];
    return {
      type: streamType(call.schema([...input.schema.attributes, ...added]).type),
      *run() {
        const rows = [...tuplesOf(boxes.get().scan())].map((tuple) =>
          SAMPLE.attributes.map(({ index }) => Number(tuple.get(index))),
        );
        const cells = new Cells(rows, count);
        const all = Array.from({ length: count }, (_, number) => number);
        let turn = 0;
        for (const batch of input.open()) {
          const boxesAt = boxesIn(batch);
          for (let row = 0; row < batch.length; ) {
            const [own, numbers, lists]: [number[], number[], string[]] = [[], [], []];
            for (; row < batch.length && own.length < BATCH_ROWS; row++) {
              const ticket = mix(++turn) >>> 0;
              const around = boxesAt?.(row);
              const isAnywhere = way === "always" && !(around?.end && around.numbers[1] < Infinity);
              const near = way === "once" ? [cells.homeOf(around, ticket)] : isAnywhere ? all : cells.partsOf(around);
              const listed = listOf(ticket % TAGS, near);
              for (const number of near) {
                own.push(row);
                numbers.push(number);
                lists.push(listed);
              }
            }
            const columns = [new NumberColumn("int", allocate.intsOf(numbers)), columnOf(string, lists)];
            if (own.length > 0) yield batch.select(allocate.intsOf(own)).extended(columns);
          }
        }
      },
    };
  },
});

const ownspair = scalar({
  name: "ownspair",
  help: "Of the parts in both of two lists from nearparts, this holds for exactly one.",
  example: ['ownspair(1, "0012", "013")', "TRUE"],
  args: [int, string, string],
  result: bool,
  run(part, first, second) {
    const common: number[] = [];
    for (let at = 1; at < first.length; at++) if (second.includes(first[at], 1)) common.push(first.charCodeAt(at));
    return common[(first.charCodeAt(0) + second.charCodeAt(0)) % common.length] === FIRST_CODE + part;
  },
});

export const spaceParts = [nearsample, nearparts, ownspair];

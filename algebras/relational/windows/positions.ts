// The window functions that are no aggregates: ranks, and the values of other rows.

import {
  type Argument,
  allocate,
  type Call,
  type CallPlan,
  type Column,
  columnOf,
  concatVectors,
  type DataType,
  NumberColumn,
  type Operator,
  operator,
  type Schema,
  tupleWithin,
  UserError,
  Vector,
} from "../../../core/index.ts";
import { int, real } from "../../standard/index.ts";
import type { FrameFinder } from "./frames.ts";
import type { Section } from "./sections.ts";
import type { Ranges, Stretch } from "./stretch.ts";

export type Evaluation = (stretch: Stretch) => Vector;

export interface Positional {
  readonly dataType: DataType;
  readonly uses?: "peers" | "frame";
  /** Of the other rows, it needs only the numbers. */
  readonly readsOnlyPeers?: boolean;
  /** Called whenever the window runs. */
  start(frames: FrameFinder): Evaluation;
}

type Binder = (args: readonly Argument[], schema: Schema) => Positional;

const binders = new Map<Operator, Binder>();

/** Undefined unless the plan is a call of one of these functions. */
export function positionalOf(call: Call, plan: CallPlan, schema: Schema): Positional | undefined {
  const args = plan.args.slice(1).map((argument) => call.argumentFor(argument));
  return binders.get(plan.operator)?.(args, schema);
}

interface Heading {
  readonly name: string;
  readonly help: string;
  /** The types of the arguments in brackets, of which `least` must be given. */
  readonly takes?: readonly string[];
  readonly least?: number;
  readonly gives: string;
  /** The arguments, and the results for the values 1, 2, 2 and 4. */
  readonly example: readonly [string, string];
}

function windowFunction({ name, help, takes = [], least = takes.length, gives, example }: Heading, bind: Binder) {
  const rows = "[const rel(tuple([N: int])) value ((1) (2) (2) (4))] feed";
  const optional = takes.slice(least).map((type) => ` [x ${type}]`);
  const made = operator({
    name,
    syntax: takes.length > 0 ? `_ op[${takes.map(() => "_").join(", ")}]` : "_ op",
    signature: `${["rel", ...takes.slice(0, least)].join(" x ")}${optional.join("")} -> ${gives}`,
    help: `In a window: ${help}`,
    example: [
      `${rows} window[; N; R: group ${name}${example[0]}] project[R] consume`,
      `((${example[1].replaceAll(" ", ") (")}))`,
    ],
    reads: "named",
    bind(call) {
      const [group, ...args] = call.arity(1 + least, 1 + takes.length);
      const tuple = (group.hasKind("REL") && tupleWithin(group.type)) || group.reject("the group of a window");
      return {
        type: bind(args, call.context.registry.schemaOf(tuple)).dataType.name,
        run() {
          throw new UserError(`${name} must be all of a function of window`, { hint: `window[...; A: group ${name}]` });
        },
      };
    },
  });
  binders.set(made, bind);
  return made;
}

/** An attribute, or a value that is the same for all rows. Gives it for some rows of a section. */
function operandIn(argument: Argument, schema: Schema, type: DataType): () => (rows: Stretch["rows"]) => Vector {
  if (argument.plan.kind !== "identifier") return repeated(type, argument.value(type));
  const { index, name, dataType } = argument.attributeOf(schema);
  if (dataType !== type) argument.fail(`expected ${type.name}, but ${name} is ${dataType.name}`);
  return () => (rows) => rows.vectors[index];
}

const repeated = (type: DataType, value: () => unknown) => () => {
  const column = columnOf(type, [value()]);
  return ({ length }: Stretch["rows"]) => new Vector(column, allocate.ints(length));
};

const ranking = (heading: Heading, uses: "peers" | undefined, compute: (stretch: Stretch) => NumberColumn["data"]) =>
  windowFunction(heading, () => {
    const dataType = heading.gives === "int" ? int : real;
    const layout = dataType === int ? "int" : "real";
    return {
      dataType,
      ...(uses && { uses }),
      readsOnlyPeers: compute !== denseRanks,
      start: () => (rows) => new Vector(new NumberColumn(layout, compute(rows))),
    };
  });

function rowNumbers({ start, length, partitions: { starts } }: Stretch): Int32Array {
  const numbers = allocate.ints(length);
  for (let row = 0; row < length; row++) numbers[row] = start + row + 1 - starts[row];
  return numbers;
}

function ranks(stretch: Stretch): Int32Array {
  const [peers, { starts }] = [stretch.peers("starts"), stretch.partitions];
  const numbers = allocate.ints(stretch.length);
  for (let row = 0; row < numbers.length; row++) numbers[row] = peers[row] + 1 - starts[row];
  return numbers;
}

function denseRanks(stretch: Stretch): Int32Array {
  const [groups, { starts }] = [stretch.measure("peers"), stretch.partitions];
  const numbers = allocate.ints(stretch.length);
  let first = stretch.section.measureAt(starts[0], "peers");
  for (let row = 0; row < numbers.length; row++) {
    if (starts[row] === stretch.start + row) first = groups[row];
    numbers[row] = groups[row] + 1 - first;
  }
  return numbers;
}

/** The share of the partition's rows, of which `less` do not count, that lie before the positions. */
function shares(positions: Int32Array, { starts, ends }: Ranges, less: number): Float64Array {
  const numbers = allocate.doubles(positions.length);
  for (let row = 0; row < numbers.length; row++)
    numbers[row] = (positions[row] - starts[row]) / Math.max(ends[row] - starts[row] - less, 1);
  return numbers;
}

function tiles(stretch: Stretch, countsOf: (rows: Stretch["rows"]) => Vector): Column {
  const { section, start, length, rows, partitions } = stretch;
  const [numbers, valid, counts] = [allocate.ints(length), allocate.bytes(length), countsOf(rows)];
  const [first] = section.between(partitions.starts[0], partitions.starts[0] + 1);
  let count = countsOf(first).get(0) as number | undefined;
  for (let row = 0; row < length; row++) {
    const before = start + row - partitions.starts[row];
    if (before === 0) count = counts.get(row) as number | undefined;
    if (count === undefined) continue;
    if (count < 1) throw new UserError("the argument of ntile must be greater than zero");
    const total = partitions.ends[row] - partitions.starts[row];
    const size = Math.floor(total / count);
    const larger = total % count;
    numbers[row] = 1 + Math.floor(before < larger * (size + 1) ? before / (size + 1) : (before - larger) / size);
    valid[row] = 1;
  }
  return new NumberColumn("int", numbers, valid.includes(0) ? valid : undefined);
}

// In the place of a position: the row gets its default, or undefined.
const [OUTSIDE, UNKNOWN] = [-1, -2];

/** The attribute's values at the positions. */
function valuesAt(
  section: Section,
  { index, dataType }: Schema["attributes"][0],
  positions: Int32Array,
  defaults?: Vector,
) {
  const { length } = positions;
  const [rows, order] = [allocate.ints(length), allocate.ints(length)];
  const parts = [new Vector(columnOf(dataType, [undefined])), ...(defaults ? [defaults] : [])];
  const picking = { positions, rows, order, row: 0, count: 0, before: defaults ? 1 + length : 1 };
  while (picking.row < length) {
    const [block, from] = [section.blockAt(Math.max(positions[picking.row], 0)), picking.count];
    pickInBlock(picking, section.bounds[block], section.bounds[block + 1]);
    if (picking.count > from)
      parts.push(section.block(block).select(rows.subarray(from, picking.count)).vectors[index]);
  }
  return new Vector(concatVectors(parts, picking.before + picking.count), order);
}

interface Picking {
  readonly positions: Int32Array;
  /** The rows to take from their blocks, and for each position which of all the values it gets. */
  readonly rows: Int32Array;
  readonly order: Int32Array;
  /** Undefined and the defaults come before the values that are taken. */
  readonly before: number;
  row: number;
  count: number;
}

function pickInBlock(picking: Picking, start: number, end: number): void {
  const { positions, rows, order, before } = picking;
  let { row, count } = picking;
  for (; row < positions.length; row++) {
    const position = positions[row];
    if (position >= start && position < end) {
      order[row] = before + count;
      rows[count++] = position - start;
    } else if (position >= 0) break;
    else if (position === OUTSIDE && before > 1) order[row] = 1 + row;
  }
  picking.row = row;
  picking.count = count;
}

function atDistance({ start, partitions: { starts, ends } }: Stretch, { data, valid }: NumberColumn, sign: number) {
  const positions = allocate.ints(starts.length);
  for (let row = 0; row < positions.length; row++) {
    const position = start + row + sign * data[row];
    if (valid !== undefined && valid[row] === 0) positions[row] = UNKNOWN;
    else positions[row] = position >= starts[row] && position < ends[row] ? position : OUTSIDE;
  }
  return positions;
}

const neighbour = (name: string, where: string, sign: number, results: string): Operator =>
  windowFunction(
    {
      name,
      help: `the value so many rows ${where} in the partition, by default 1, or else the last argument. Both may be attributes.`,
      takes: ["attribute of type T", "int", "T"],
      least: 1,
      gives: "T",
      example: ["[N, 1, 0]", results],
    },
    ([value, distance, otherwise], schema) => {
      const attribute = value.attributeOf(schema);
      const distances = distance ? operandIn(distance, schema, int) : repeated(int, () => 1);
      const defaults = otherwise && operandIn(otherwise, schema, attribute.dataType);
      return {
        dataType: attribute.dataType,
        start() {
          const [distancesOf, defaultsOf] = [distances(), defaults?.()];
          return (stretch) => {
            const positions = atDistance(stretch, distancesOf(stretch.rows).column as NumberColumn, sign);
            return valuesAt(stretch.section, attribute, positions, defaultsOf?.(stretch.rows));
          };
        },
      };
    },
  );

function nthInFrames(frames: readonly Ranges[], { data, valid }: NumberColumn): Int32Array {
  const positions = allocate.ints(data.length).fill(UNKNOWN);
  for (let row = 0; row < positions.length; row++) {
    if (valid !== undefined && valid[row] === 0) continue;
    let skipped = data[row] - 1;
    if (skipped < 0) throw new UserError("the argument of nth_value must be greater than zero");
    for (let part = 0; part < frames.length && skipped >= 0; part++) {
      const { starts, ends } = frames[part];
      if (starts[row] + skipped < ends[row]) positions[row] = starts[row] + skipped;
      skipped -= ends[row] - starts[row];
    }
  }
  return positions;
}

function lastInFrames(frames: readonly Ranges[]): Int32Array {
  const positions = allocate.ints(frames[0].starts.length).fill(UNKNOWN);
  for (const { starts, ends } of frames)
    for (let row = 0; row < positions.length; row++) if (starts[row] < ends[row]) positions[row] = ends[row] - 1;
  return positions;
}

const inFrame = (which: "first" | "last" | "nth", help: string, example: Heading["example"]): Operator =>
  windowFunction(
    {
      name: `${which}_value`,
      help,
      takes: ["attribute of type T", ...(which === "nth" ? ["int"] : [])],
      gives: "T",
      example,
    },
    ([value, number], schema) => {
      const attribute = value.attributeOf(schema);
      const numbers = number ? operandIn(number, schema, int) : repeated(int, () => 1);
      return {
        dataType: attribute.dataType,
        uses: "frame",
        start(framesOf) {
          const numbersOf = numbers();
          return (stretch) => {
            const frames = framesOf(stretch);
            const positions =
              which === "last"
                ? lastInFrames(frames)
                : nthInFrames(frames, numbersOf(stretch.rows).column as NumberColumn);
            return valuesAt(stretch.section, attribute, positions);
          };
        },
      };
    },
  );

const rank = (name: string, gives: string, help: string, results: string): Heading => ({
  name,
  gives,
  help,
  example: ["", results],
});

export const positionalOperators = [
  ranking(rank("row_number", "int", "the row's number in its partition, from 1.", "1 2 3 4"), undefined, rowNumbers),
  ranking(rank("rank", "int", "the number of the first row that ties with this one.", "1 2 2 4"), "peers", ranks),
  ranking(rank("dense_rank", "int", "like rank, without gaps.", "1 2 2 3"), "peers", denseRanks),
  ranking(
    rank(
      "percent_rank",
      "real",
      "the share of the other rows that come before this one and its ties.",
      `0.0 ${1 / 3} ${1 / 3} 1.0`,
    ),
    "peers",
    (stretch) => shares(stretch.peers("starts"), stretch.partitions, 1),
  ),
  ranking(
    rank("cume_dist", "real", "the share of the rows up to the last that ties with this one.", "0.25 0.75 0.75 1.0"),
    "peers",
    (stretch) => shares(stretch.peers("ends"), stretch.partitions, 0),
  ),
  windowFunction(
    {
      name: "ntile",
      help: "the number of the row's part, if the partition is cut into so many parts of nearly equal size.",
      takes: ["int"],
      gives: "int",
      example: ["[3]", "1 1 2 3"],
    },
    ([count], schema) => {
      const counts = operandIn(count, schema, int);
      return {
        dataType: int,
        start() {
          const countsOf = counts();
          return (stretch) => new Vector(tiles(stretch, countsOf));
        },
      };
    },
  ),
  neighbour("lag", "back", -1, "0 1 2 2"),
  neighbour("lead", "ahead", 1, "2 2 4 0"),
  inFrame("first", "the value in the first row of the frame.", ["[N]", "1 1 1 1"]),
  inFrame("last", "the value in the last row of the frame.", ["[N]", "1 2 2 4"]),
  inFrame("nth", "the value in that row of the frame, counted from 1.", ["[N, 3]", "undefined 2 2 2"]),
];

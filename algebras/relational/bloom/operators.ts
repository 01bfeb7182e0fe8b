import {
  type Argument,
  type Attribute,
  type Call,
  type DataType,
  hashKeys,
  hashOfWord,
  hashString,
  operator,
  type StreamInput,
  scalar,
  UserError,
  undefinedRows,
  valuesOf,
  wordOfNumber,
} from "../../../core/index.ts";
import { bool, int, real } from "../../standard/index.ts";
import { addHashes, type Bloom, bloom, domainOf, emptyBloom, mayHold, unite } from "./bloom-filter.ts";

const DEFAULT_RATE = 0.01;
/** Unlike those of partitions, so that the rows of one partition use the whole filter. */
const SEED = -2;

/** The stream, its attribute (which a stream of values does not name), and the further arguments. */
function attributeStream(call: Call, least: number, most: number): [StreamInput, Attribute, Argument[]] {
  const input = call.arity(1, Infinity)[0].stream();
  const first = input.ofTuples ? 2 : 1;
  const args = call.arity(first + least, first + most);
  return [input, input.ofTuples ? args[1].attributeOf(input.schema) : input.schema.attributes[0], args.slice(first)];
}

/** Gives what `hashKeys` mixes in for a value of the type. */
function wordFunction(type: DataType): (value: never) => number {
  if (type.layout === "string") return hashString;
  if (type.layout === "bool") return Number;
  return type.layout === "object" ? (value) => type.hash(value) : wordOfNumber;
}

const ODD = "intstream(1, 3) use[(2 * .) - 1]";

export const bloomOperators = [
  operator({
    name: "createbloom",
    syntax: "_ op[_, _]",
    signature: ["stream(Tuple) x A x int [x real] -> bloom", "stream(DATA) x int [x real] -> bloom"],
    help: "A Bloom filter of the defined values, sized for the given number of them and a false-positive rate (0.01).",
    example: [`(${ODD} createbloom[100]) maycontain 5`, "TRUE"],
    pulls: "all",
    reads: "named",
    bind(call) {
      const [input, { index, dataType }, [n, p]] = attributeStream(call, 1, 2);
      const [count, rate] = [n.value(int), p ? p.value(real) : () => DEFAULT_RATE];
      return {
        type: bloom.name,
        run() {
          const [expected, wanted] = [count(), rate()];
          if (expected === undefined || wanted === undefined) return undefined;
          const filter = emptyBloom(domainOf(dataType), expected, wanted);
          for (const { vectors, length } of input.open()) {
            const hashes = hashKeys([vectors[index]], length, SEED);
            const skipped = new Set(undefinedRows(vectors[index], length));
            addHashes(filter, skipped.size > 0 ? hashes.filter((_, row) => !skipped.has(row)) : hashes);
          }
          return filter;
        },
      };
    },
  }),
  operator({
    name: "maycontain",
    syntax: "_ op _",
    signature: "bloom x DATA -> bool",
    help: "FALSE if the value is certainly not in the Bloom filter, or is undefined.",
    example: [`(${ODD} createbloom[100]) maycontain 4`, "FALSE"],
    bind(call) {
      const [filter, value] = call.arity(2);
      filter.value(bloom);
      const type = value.dataType();
      const [domain, wordOf] = [domainOf(type), wordFunction(type)];
      let checked: Bloom | undefined;
      const check = (filter: Bloom): void => {
        if (filter.domain !== domain) {
          throw new UserError(
            `a Bloom filter of ${filter.domain} values cannot be asked about one of type ${type.name}`,
          );
        }
        checked = filter;
      };
      return {
        type: bool.name,
        scalar(filter: Bloom, value: never) {
          if (filter !== checked) check(filter);
          return mayHold(filter, hashOfWord(wordOf(value), SEED));
        },
        whenUndefined: (filter: Bloom | undefined) => (filter ? false : undefined),
      };
    },
  }),
  scalar({
    name: "union",
    syntax: "_ op _",
    args: [bloom, bloom],
    result: bloom,
    help: "The Bloom filter of the values of both, which must have been created with the same count and rate.",
    example: [`((${ODD} createbloom[100]) union (intstream(4, 4) createbloom[100])) maycontain 4`, "TRUE"],
    run: (a, b) => unite([a, b]),
  }),
  operator({
    name: "unitebloom",
    syntax: "_ op[_]",
    signature: ["stream(Tuple) x A -> bloom", "stream(bloom) -> bloom"],
    help: "The union of the defined Bloom filters in a stream; undefined if there are none.",
    example: ["(intstream(1, 3) use[intstream(., .) createbloom[100]] unitebloom[]) maycontain 2", "TRUE"],
    pulls: "all",
    reads: "named",
    bind(call) {
      const [input, { index, dataType }] = attributeStream(call, 0, 0);
      if (dataType !== bloom) call.fail(`expected Bloom filters, but found values of type ${dataType.name}`);
      return { type: bloom.name, run: () => unite(valuesOf<Bloom>(input.open(), index)) };
    },
  }),
];

import {
  Batch,
  type Column,
  columnOf,
  type DataType,
  mapBatches,
  type Operator,
  operator,
  overloaded,
  scalar,
  signature,
  streamOf,
  Vector,
} from "../../core/index.ts";
import { string, text } from "../standard/index.ts";
import { countCharacters } from "./code-points.ts";
import { trim } from "./editing.ts";

const DELIMITER_ESCAPES: Record<string, string> = { "\\n": "\n", "\\r": "\r", "\\\\": "\\" };

function tokenize(value: string, delimiterList: string): string[] {
  const delimiters = new Set(delimiterList.replace(/\\[nr\\]/g, (sequence) => DELIMITER_ESCAPES[sequence]));
  const tokens: string[] = [];
  let start = 0;
  let offset = 0;
  for (const character of value) {
    const next = offset + character.length;
    if (delimiters.has(character)) {
      tokens.push(value.slice(start, offset));
      start = next;
    }
    offset = next;
  }
  tokens.push(value.slice(start));
  const first = tokens.findIndex((token) => token !== "");
  return first < 0 ? [""] : tokens.slice(first, tokens.findLastIndex((token) => token !== "") + 1);
}

function* keywordsOf(value: string): Generator<string> {
  for (const [word] of value.matchAll(/[\p{L}\p{M}\d-]+/gu)) {
    const length = countCharacters(word);
    if (length >= 3 && length <= 48) yield word;
  }
}

function* sentencesOf(value: string): Generator<string> {
  for (const [piece] of value.matchAll(/[^.!?]*[.!?]/gy)) {
    yield piece
      .replace(/[,;:]/g, "$& ")
      .replace(/[ \t-\r]+/g, " ")
      .replace(/^[ ,;:]+| (?=[,;:.!?])/g, "");
  }
}

function edited(
  dataType: DataType,
  vector: Vector,
  length: number,
  edit: (value: string) => string | undefined,
): Column {
  const values = Array.from({ length }, (_, row) => vector.get(row) as string | undefined);
  return columnOf(
    dataType,
    values.map((value) => (value === undefined ? value : edit(value))),
  );
}

const trimming = (name: string, help: string, value: string, edit: (value: string) => string | undefined): Operator =>
  operator({
    name,
    syntax: "_ op",
    signature: ["stream(string | text) -> the same", "stream(tuple) -> the same"],
    help,
    example: [`tokenize('a , ,b', ",") ${name} consume`, value],
    pulls: "onDemand",
    reads: "named",
    bind(call) {
      const [source] = call.arity(1);
      const input = source.stream();
      const types = input.schema.attributes.map(({ dataType }) =>
        [string, text].find((type) => type.name === dataType.name),
      );
      if (!input.ofTuples && !types[0]) source.reject("a stream of strings, texts or tuples");
      const trimBatch = ({ length, vectors }: Batch) =>
        new Batch(
          length,
          vectors.map((vector, i) => {
            const type = types[i];
            return type && !vector.isAbsent ? new Vector(() => edited(type, vector, length, edit)) : vector;
          }),
        );
      return { type: input.type, run: () => mapBatches(input.open(), trimBatch) };
    },
  });

export const splittingOperators = [
  scalar({
    name: "tokenize",
    help: "Splits a text at every character of the string, after dropping those at both ends.",
    example: ["tokenize('/usr//bin/', \"/\") consume", "(('usr') ('') ('bin'))"],
    args: [text, string],
    result: streamOf(text),
    run: tokenize,
  }),
  overloaded({
    name: "keywords",
    syntax: "_ op",
    help: "Of a string, the pieces between white space; of a text, the words of 3 to 48 characters.",
    example: ["'Go to New-York, now' keywords consume", '(("New-York") ("now"))'],
    overloads: [
      signature([string], streamOf(string), (value) => (value === "" ? [""] : (value.match(/[^ \t-\r]+/g) ?? []))),
      signature([text], streamOf(string), keywordsOf),
    ],
  }),
  scalar({
    name: "sentences",
    syntax: "_ op",
    help: "The pieces that end in a full stop, ! or ?, with their white space tidied.",
    example: ["'Yes ,please. Why?' sentences consume", "(('Yes, please.') ('Why?'))"],
    args: [text],
    result: streamOf(text),
    run: sentencesOf,
  }),
  trimming("trimAll", "Trims every string and text.", "(('a') ('') ('b'))", trim),
  trimming(
    "trimAllUndef",
    "Trims every string and text, and makes the empty ones undefined.",
    "(('a') (undefined) ('b'))",
    (value) => trim(value) || undefined,
  ),
];

import { type Batch, type Operator, operator, type Schema, type Stream } from "../../../core/index.ts";
import { string, text } from "../../standard/index.ts";
import { OutputFile, required } from "./files.ts";

export interface BatchWriter {
  write(batch: Batch): void;
  /** Ends the file, also where the consumer stopped early. */
  finish?(): void;
}

/** Passes the stream on while writing it. */
export function* exported(stream: Stream, open: () => OutputFile, start: (file: OutputFile) => BatchWriter): Stream {
  const file = open();
  let failed = false;
  try {
    yield* written(stream, start(file));
  } catch (error) {
    failed = true;
    throw error;
  } finally {
    if (failed) file.discard();
    else file.commit();
  }
}

function* written(stream: Stream, writer: BatchWriter): Stream {
  try {
    for (const batch of stream) {
      writer.write(batch);
      yield batch;
    }
  } finally {
    writer.finish?.();
  }
}

/** Gives each row of a batch as a line, from one array of texts for each attribute. */
export function linesOf(columns: readonly (readonly string[])[], separator: string, open = "", close = ""): string {
  let lines = "";
  for (let row = 0; row < columns[0].length; row++) {
    let line = open + columns[0][row];
    for (let field = 1; field < columns.length; field++) line += separator + columns[field][row];
    lines += `${line}${close}\n`;
  }
  return lines;
}

/** The text of every value of an attribute. */
export function textsOf(batch: Batch, attribute: number, format: (value: never) => string, missing: string): string[] {
  const column = batch.column(attribute);
  const texts = new Array<string>(batch.length);
  for (let row = 0; row < texts.length; row++) {
    const value = column.get(row);
    texts[row] = value === undefined ? missing : format(value as never);
  }
  return texts;
}

interface OutputFormat extends Pick<Operator, "name" | "help" | "example"> {
  start(file: OutputFile, schema: Schema): BatchWriter;
}

/** An operator that needs only a file name to write a stream of tuples. */
export function fileWriter({ name, help, example, start }: OutputFormat): Operator {
  return operator({
    name,
    help,
    example,
    syntax: "_ op[_]",
    signature: "stream(T) x text -> stream(T)",
    effects: true,
    pulls: "onDemand",
    bind(call) {
      const [source, file] = call.arity(2);
      const input = source.tuples();
      const pathOf = file.value(file.is(string) ? string : text);
      const open = () => new OutputFile(required(pathOf(), "the file name"));
      return { type: input.type, run: () => exported(input.open(), open, (output) => start(output, input.schema)) };
    },
  });
}

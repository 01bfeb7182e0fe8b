import { type Batch, type Context, type Operator, operator, type Schema, type Stream } from "../../../core/index.ts";
import { fileName } from "./arguments.ts";
import { OutputFile } from "./files.ts";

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

/** How an attribute is written into a line. */
export interface FieldFormat {
  readonly before: string;
  /** Stands for undefined. */
  readonly missing: string;
  format(value: never): string;
}

/** Longer strings of many pieces keep the garbage collector busy. */
const PENDING_CHARACTERS = 1 << 15;

/** Writes a line for each row. */
export function lineWriter(file: OutputFile, fields: readonly FieldFormat[], lineEnd: string): BatchWriter {
  return {
    write(batch) {
      const columns = fields.map((_, index) => batch.column(index));
      let lines = "";
      for (let row = 0; row < batch.length; row++) {
        for (let index = 0; index < fields.length; index++) {
          const field = fields[index];
          const value = columns[index].get(row);
          lines += field.before + (value === undefined ? field.missing : field.format(value as never));
        }
        lines += lineEnd;
        if (lines.length < PENDING_CHARACTERS && row < batch.length - 1) continue;
        file.write(lines);
        lines = "";
      }
    },
  };
}

interface OutputFormat extends Pick<Operator, "name" | "help" | "example" | "endings"> {
  start(file: OutputFile, schema: Schema, context: Context): BatchWriter;
}

/** An operator that needs only a file name to write a stream of tuples. */
export function fileWriter({ name, help, example, endings, start }: OutputFormat): Operator {
  return operator({
    name,
    help,
    example,
    endings,
    syntax: "_ op[_]",
    signature: "stream(T) x text -> stream(T)",
    effects: true,
    pulls: "onDemand",
    bind(call) {
      const [source, file] = call.arity(2);
      const input = source.tuples();
      const pathOf = fileName(file);
      const open = () => new OutputFile(pathOf());
      return {
        type: input.type,
        run: () => exported(input.open(), open, (output) => start(output, input.schema, call.context)),
      };
    },
  });
}

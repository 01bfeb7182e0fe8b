import type { Batch, Stream } from "../../../core/index.ts";
import type { OutputFile } from "./files.ts";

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

import type { Batch, BlobWriter, Context, Stream } from "../../../core/index.ts";
import { exported } from "./exporting.ts";
import { OutputFile } from "./files.ts";

const COPIED_BYTES = 1 << 20;

/** A file whose header tells of all that follows, so its body is set aside until the stream has ended. */
export class HeadedFile {
  readonly body: BlobWriter;

  constructor(
    readonly path: string,
    { store }: Context,
    private readonly header: () => Uint8Array,
    private readonly trailer = new Uint8Array(0),
  ) {
    this.body = store.blobWriter();
  }

  writeTo(file: OutputFile): void {
    const body = this.body.finish();
    file.write(this.header());
    for (let at = 0; at < body.size; at += COPIED_BYTES)
      file.write(body.read(at, Math.min(COPIED_BYTES, body.size - at)));
    file.write(this.trailer);
    body.release();
  }
}

export interface HeadedWriter {
  readonly files: readonly HeadedFile[];
  write(batch: Batch): void;
}

/** Passes the stream on while writing it. If it fails, none of the files is replaced. */
export function exportedWithHeaders(stream: Stream, writer: HeadedWriter): Stream {
  return writer.files.reduce(
    (rows, headed, position) =>
      exported(
        rows,
        () => new OutputFile(headed.path),
        (file) => ({ write: (batch) => position === 0 && writer.write(batch), finish: () => headed.writeTo(file) }),
      ),
    stream,
  );
}

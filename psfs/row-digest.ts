import { hashKeys } from "../core/host.ts";
import type { Batch, Schema } from "../core/index.ts";
import { crypto } from "./crypto.ts";

/** Tells rows and their order apart, however they are cut into batches. Threads cut them otherwise in each run. */
export class RowDigest {
  readonly #hash = crypto().createHash("sha1");

  /** The hash of an object may leave most of it out. */
  static suits({ attributes }: Schema, isWritten: readonly boolean[]): boolean {
    return attributes.every(({ dataType }, i) => !isWritten[i] || dataType.layout !== "object");
  }

  add({ vectors, length }: Batch): void {
    const hashes = hashKeys(vectors, length, 0);
    for (const [attribute, { source, rows }] of vectors.entries()) {
      if ("valid" in source && source.valid) markUndefined(hashes, source.valid, rows, attribute);
    }
    this.#hash.update(hashes);
  }

  finish(): string {
    return this.#hash.digest("base64");
  }
}

/** A key's hash takes undefined for 0. */
function markUndefined(hashes: Int32Array, valid: Uint8Array, rows: Int32Array | undefined, attribute: number): void {
  for (let row = 0; row < hashes.length; row++) {
    if (valid[rows ? rows[row] : row] === 0) hashes[row] = Math.imul(hashes[row], 0x9e3779b1) + attribute + 1;
  }
}

import { Batch } from "../columns/batch.ts";

/** Roughly what an item of a pipeline's output holds, without loading any of its columns. */
export function kibibytesOf(item: unknown): number {
  if (!(item instanceof Batch)) return Math.ceil(((item as { byteLength?: number })?.byteLength ?? 0) / 1024);
  let bytes = 0;
  for (const vector of item.vectors) {
    if (vector.isAbsent) continue;
    bytes += vector.isLoaded && !vector.rows ? vector.source.byteLength : 4 * item.length;
  }
  return 1 + Math.ceil(bytes / 1024);
}

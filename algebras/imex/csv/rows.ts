import type { Context } from "../../../core/index.ts";
import { type Stretch, textChunks } from "../io/chunks.ts";
import { excerpt } from "../io/files.ts";
import { wrongFieldCount } from "./columns.ts";
import type { Records } from "./records.ts";
import { scanRecords } from "./scanner.ts";
import type { TableStart } from "./sniff.ts";

export function isBlank(records: Records, row: number, from: number): boolean {
  const { offsets, bytes, width } = records;
  for (let field = from, at = row * (width + 1) + from; field < width; field++, at++) {
    for (let byte = offsets[at]; byte < offsets[at + 1] - 1; byte++) if (bytes[byte] > 32) return false;
  }
  return true;
}

/** The rows of the table: no header, none that are blank, and each with a field for every named column. */
export function* rowsOf(stretch: Stretch, { dialect, headings }: TableStart, hasHeader: boolean, context: Context) {
  const least = headings.findLastIndex(Boolean) + 1 || headings.length;
  const { path, line } = stretch;
  let headerAhead = hasHeader && line === 1;
  for (const records of scanRecords(textChunks(stretch, context), path, dialect, headings.length, line)) {
    records.retain((row) => {
      const count = records.fieldCounts[row];
      if (headerAhead && row === 0) return false;
      if (headings.length > 1 && count <= records.width && isBlank(records, row, 0)) return false;
      if (count >= least && count <= records.width) return true;
      const hint = `taken for the table's first line: ${dialect.skip + 1}; for its separator: ${excerpt(dialect.separators[0])}. The options 'skip=N separator=C' say otherwise`;
      throw wrongFieldCount(path, records, row, String(headings.length), hint);
    });
    headerAhead = false;
    if (records.count > 0) yield records;
  }
}

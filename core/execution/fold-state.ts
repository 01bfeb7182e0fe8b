import type { DataType } from "../algebra/data-type.ts";
import { type Column, columnOf, NumberColumn } from "../columns/column.ts";

/** The value so far of each group of a fold. Numbers lie unboxed, with their undefined marks beside them. */
export class FoldState {
  readonly numeric: boolean;
  values: Float64Array | unknown[];
  valid = new Uint8Array(0);
  /** Whether `valid` needs looking at. */
  hasUndefined: boolean;

  constructor(
    private readonly dataType: DataType,
    private readonly initial: unknown,
  ) {
    this.numeric = dataType.layout === "int" || dataType.layout === "real";
    this.values = this.numeric ? new Float64Array(0) : [];
    this.hasUndefined = initial === undefined;
  }

  /** Makes room for that many groups. */
  reach(groupCount: number): this {
    const { values, valid } = this;
    if (Array.isArray(values)) {
      while (values.length < groupCount) values.push(this.initial);
    } else if (values.length < groupCount) {
      const capacity = Math.max(groupCount, values.length * 2);
      this.values = new Float64Array(capacity).fill((this.initial as number | undefined) ?? 0, values.length);
      this.values.set(values);
      this.valid = new Uint8Array(capacity).fill(this.initial === undefined ? 0 : 1, values.length);
      this.valid.set(valid);
    }
    return this;
  }

  column(groupCount: number): Column {
    const { values, dataType } = this;
    if (Array.isArray(values)) return columnOf(dataType, values.slice(0, groupCount));
    const valid = this.hasUndefined ? this.valid.subarray(0, groupCount) : undefined;
    return new NumberColumn(dataType.layout as "int" | "real", values.subarray(0, groupCount), valid);
  }
}

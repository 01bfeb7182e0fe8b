import type { Schema } from "../../types/schema.ts";
import type { Format } from "../bytes/trailer.ts";
import { storedForm } from "./objects.ts";
import type { Statistics } from "./statistics.ts";

export const SEGMENT: Format = { name: "segment", magic: "TZSG", version: 2, oldest: 1 };

export interface SegmentHeader {
  /** For each attribute, its type and the form in which its values are written. */
  readonly types: readonly string[];
  /** For each block its number of rows, then an entry for each attribute and one for the tuple ids. */
  readonly directory: Float64Array;
  /** Whether the columns are compressed or plain. Version 1 has only plain ones. */
  readonly compressed?: boolean;
  readonly statistics?: Statistics | undefined;
}

// The numbers of an entry. An absent column has length 0.
export const OFFSET = 0;
export const LENGTH = 1;
export const CHECKSUM = 2;
export const LEAST = 3;
export const MOST = 4;
export const ENTRY_NUMBERS = 5;

export const numbersPerBlock = (schema: Schema): number => 1 + ENTRY_NUMBERS * (schema.attributes.length + 1);

export const storedTypes = (schema: Schema): string[] =>
  schema.attributes.map(({ dataType }) => `${dataType.name} (${storedForm(dataType)})`);

/** Only rows whose attribute (of layout int or real) lies between the bounds, inclusive, are wanted. */
export interface ScanRange {
  readonly attribute: number;
  readonly least: number;
  readonly most: number;
}

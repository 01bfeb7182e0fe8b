import type { LogicalType, SchemaElement } from "hyparquet";

const MAX_DEPTH = 200;

/** A column, or a part of a nested one. Names need not differ, so nothing is looked up by name. */
export interface Field {
  readonly element: SchemaElement;
  readonly children: readonly Field[];
  /** How many fields from the root down to this one may be missing, and how many may repeat. */
  readonly definition: number;
  readonly repetition: number;
  /** The position, within a row group, of the chunk of its first leaf. */
  readonly chunk: number;
}

export const isLeaf = ({ children, element }: Field): boolean => children.length === 0 && element.type !== undefined;
export const isFlat = (field: Field): boolean => isLeaf(field) && field.repetition === 0;
export const leavesOf = (field: Field): Field[] => (isLeaf(field) ? [field] : field.children.flatMap(leavesOf));

/** The file's columns, from the list in which each element is followed by its children. */
export function columnsOf(elements: readonly SchemaElement[]): readonly Field[] {
  let next = 0;
  let chunks = 0;
  function read(definitionAbove: number, repetitionAbove: number, depth: number): Field {
    const element = elements[next++];
    if (depth > MAX_DEPTH) throw new Error(`it is nested deeper than ${MAX_DEPTH} levels`);
    if (!element || (depth > 0 && typeof element.name !== "string")) throw new Error("a field is missing");
    const definition = definitionAbove + Number(depth > 0 && element.repetition_type !== "REQUIRED");
    const repetition = repetitionAbove + Number(depth > 0 && element.repetition_type === "REPEATED");
    const children: Field[] = [];
    const field = { element, children, definition, repetition, chunk: chunks };
    while (children.length < (element.num_children ?? 0)) children.push(read(definition, repetition, depth + 1));
    if (depth > 0 && isLeaf(field)) chunks++;
    return field;
  }
  return read(0, 0, 0).children;
}

const OLDER_NAMES: Record<string, LogicalType> = {
  UTF8: { type: "STRING" },
  MAP_KEY_VALUE: { type: "MAP" },
  TIME_MILLIS: { type: "TIME", unit: "MILLIS", isAdjustedToUTC: true },
  TIME_MICROS: { type: "TIME", unit: "MICROS", isAdjustedToUTC: true },
  TIMESTAMP_MILLIS: { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: true },
  TIMESTAMP_MICROS: { type: "TIMESTAMP", unit: "MICROS", isAdjustedToUTC: true },
};

/** What the values stand for. Files say so in a newer way, an older way or both. */
export function meaningOf(element: SchemaElement): LogicalType | undefined {
  const { type, logical_type: logical, converted_type: older, scale = 0, precision = 0 } = element;
  if (type === "INT96") return { type: "TIMESTAMP", unit: "NANOS", isAdjustedToUTC: true };
  if (logical?.type) return logical;
  if (older === "DECIMAL") return { type: older, scale, precision };
  if (older?.includes("INT_")) {
    return { type: "INTEGER", bitWidth: Number(older.split("_")[1]), isSigned: !older.startsWith("U") };
  }
  return older && (OLDER_NAMES[older] ?? ({ type: older } as LogicalType));
}

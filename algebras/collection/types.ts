import {
  compareValues,
  type DataType,
  dataFromList,
  dataFromPlain,
  dataToList,
  dataToPlain,
  dataType,
  hashNumber,
  isList,
  type NestedList,
  readList,
  type TypeConstructor,
  UserError,
} from "../../core/index.ts";
import { storageOf } from "./storage.ts";

/** The value of a vector or set. Elements may be undefined. */
export type Elements = readonly unknown[];

/** Ascending, and without duplicates. */
export function asSet(element: DataType, values: Elements): Elements {
  const defined = values.filter((value) => value !== undefined).sort((a, b) => element.compare(a, b));
  const distinct = defined.filter((value, i) => i === 0 || element.compare(defined[i - 1], value) !== 0);
  return defined.length < values.length ? [undefined, ...distinct] : distinct;
}

function bytesOf(element: DataType, value: unknown): number {
  if (typeof value === "string") return 24 + 2 * value.length;
  return typeof value === "object" ? 8 + (element.byteLength?.(value) ?? 64) : 8;
}

export interface Collection extends TypeConstructor {
  /** The value that holds these elements. */
  of(element: DataType, values: Elements): Elements;
}

function collection(name: string, help: string, of: Collection["of"]): Collection {
  return {
    name,
    help,
    of,
    example: `${name}(int)`,
    checkParameters: (parameters, { registry }) =>
      parameters.length === 1 && registry.dataType(parameters[0])
        ? undefined
        : `a ${name} takes one parameter, an attribute type`,
    attributeTypeOf(element) {
      const read = <T>(items: readonly T[], convert: (type: DataType, item: T) => unknown) =>
        of(
          element,
          Array.from(items, (item) => convert(element, item)),
        );
      const fromList = (list: NestedList) => (isList(list) ? read(list, dataFromList) : undefined);
      return dataType<Elements>({
        name,
        help,
        example: `(${element.example})`,
        ...storageOf(element),
        fromList,
        fromPlain: (plain) => (Array.isArray(plain) ? read(plain, dataFromPlain) : undefined),
        fromText(text) {
          try {
            return fromList(readList(text, { files: false }));
          } catch (error) {
            if (error instanceof UserError) return undefined;
            throw error;
          }
        },
        toList: (values) => values.map((value) => dataToList(element, value)),
        toPlain: (values) => values.map((value) => dataToPlain(element, value)),
        compare(a, b) {
          for (let i = 0; i < a.length && i < b.length; i++) {
            const order = compareValues(element, a[i], b[i]);
            if (order !== 0) return order;
          }
          return a.length - b.length;
        },
        hash: (values) =>
          values.reduce((hash: number, value) => hashNumber(value === undefined ? -1 : element.hash(value), hash), 0),
        isValue: Array.isArray,
        byteLength: (values) => values.reduce((bytes: number, value) => bytes + bytesOf(element, value), 32),
      });
    },
  };
}

export const vector = collection("vector", "A sequence of values of one attribute type.", (_, values) => values);
export const set = collection("set", "Values of one attribute type, ascending and without duplicates.", asSet);

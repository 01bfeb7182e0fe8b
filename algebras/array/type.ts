import {
  type Context,
  describeType,
  fieldsOf,
  isList,
  persistenceOf,
  type Saved,
  Schema,
  type StoredBlob,
  streamOfValues,
  Table,
  type Type,
  type TypeConstructor,
  UserError,
  valueFromList,
  valuesOf,
  valueToList,
} from "../../core/index.ts";

/** An attribute value as it is; anything else as it is saved, so that changing a relation never changes an array. */
export type Cells = readonly unknown[];

export interface CellCodec {
  toCell(value: unknown): unknown;
  fromCell(cell: unknown): unknown;
}

export function codecOf(element: Type, context: Context): CellCodec {
  if (context.registry.dataType(element)) return { toCell: (value) => value, fromCell: (cell) => cell };
  const persistence = persistenceOf(element, context);
  return {
    toCell: (value) => ({ blobs: [], ...persistence.save(value, element, context) }),
    fromCell: (cell) => persistence.load(cell as Required<Saved>, element, context),
  };
}

/** Says what keeps values of this type out of an array, if anything. */
export function elementProblem(element: Type, { registry }: Context): string | undefined {
  if (registry.dataType(element) || fieldsOf(element)) return undefined;
  const name = typeof element === "string" ? element : String(element[0]);
  // The pieces of an flist last only while an object of its own refers to them.
  if (name !== "flist" && registry.typeConstructor(name)?.persistence) return undefined;
  return `an array cannot hold a ${describeType(element)}`;
}

/** A cell's data, and the positions of its blobs among the array's. */
type SavedCell = readonly [data: unknown, blobs: readonly number[]];

function saveCells(cells: readonly Required<Saved>[]): Saved {
  const positions = new Map<string, number>();
  const blobs: StoredBlob[] = [];
  const positionOf = (blob: StoredBlob): number => {
    if (!positions.has(blob.id)) positions.set(blob.id, blobs.push(blob) - 1);
    return positions.get(blob.id) as number;
  };
  return { data: cells.map((cell): SavedCell => [cell.data, cell.blobs.map(positionOf)]), blobs };
}

export const array: TypeConstructor<Cells> = {
  name: "array",
  help: "A sequence of values of one type that can be stored, relations too. It is no attribute type.",
  example: "array(int)",
  parameterHeld: true,
  checkParameters: (parameters, context) =>
    parameters.length === 1 ? elementProblem(parameters[0], context) : "an array takes one parameter, a type",
  fromList(list, type, context) {
    if (!isList(list) || list.length === 0)
      throw new UserError(`a value of type ${describeType(type)} is a list of one or more elements`);
    const { toCell } = codecOf(type[1], context);
    return list.map((item) => toCell(valueFromList(type[1], item, context)));
  },
  toList(cells, [, element], context) {
    const { fromCell } = codecOf(element, context);
    return cells.map((cell) => valueToList(element, fromCell(cell), context));
  },
  persistence: {
    save(cells, [, element], { registry, store }) {
      const dataType = registry.dataType(element);
      if (!dataType) return saveCells(cells as Required<Saved>[]);
      return store.table(Schema.ofValues(dataType), streamOfValues(dataType, cells)).save(store);
    },
    load(saved, [, element], { registry }) {
      if (registry.dataType(element)) return Array.from(valuesOf(Table.load(registry.schemaOf(element), saved).scan()));
      return (saved.data as SavedCell[]).map(([data, blobs]) => ({ data, blobs: blobs.map((i) => saved.blobs[i]) }));
    },
  },
};

import type { Context } from "../algebra/context.ts";
import { Batch, Tuple } from "../columns/batch.ts";
import { UserError } from "../errors.ts";
import type { NestedList } from "../language/nested-list.ts";
import type { Schema } from "../types/schema.ts";
import { constructorName, describeType, fieldsOf, isFunction, type Type } from "../types/type.ts";
import { StoredBlob } from "./blob.ts";
import { listFromPlain, listToPlain } from "./bytes/plain.ts";
import { aligned, type ByteSink, type ByteSource, copyBytes, partOf } from "./bytes/source.ts";
import { type Format, readHeader, writeHeader } from "./bytes/trailer.ts";
import type { Persistence, Saved } from "./persistence.ts";
import { Table } from "./table.ts";
import { uniqueId } from "./unique-id.ts";

const functionPersistence: Persistence<NestedList> = {
  save: (list) => ({ data: listToPlain(list) }),
  load: ({ data }) => listFromPlain(data),
};

/** Tuples and attribute values are kept as tables of one row, so there is one way to write a value of a type. */
function rowPersistence(schema: Schema, isTuple: boolean): Persistence<unknown> {
  return {
    save(value, _type, { store }) {
      const row = isTuple ? (value as Tuple).batch.values((value as Tuple).row) : [value];
      return Table.inMemory(schema, [Batch.ofRows(schema, [row])]).save(store);
    },
    load(saved) {
      const [batch] = Table.load(schema, saved).scan();
      return isTuple ? new Tuple(Batch.ofRows(schema, [batch.values(0)]), 0) : batch.vectors[0].get(0);
    },
  };
}

export function persistenceOf(type: Type, { registry }: Context): Persistence<unknown> {
  if (isFunction(type)) return functionPersistence;
  const isTuple = fieldsOf(type) !== undefined;
  if (isTuple || registry.dataType(type)) return rowPersistence(registry.schemaOf(type), isTuple);
  const persistence = registry.typeConstructor(constructorName(type))?.persistence;
  if (persistence) return persistence;
  throw new UserError(`a value of type ${describeType(type)} lives for one query, and cannot be stored`);
}

export function saveValue(type: Type, value: unknown, context: Context): Required<Saved> {
  const { data, blobs = [] } = persistenceOf(type, context).save(value, type, context);
  return { data, blobs };
}

const VALUE: Format = { name: "value file", magic: "TZVA", version: 1 };

interface ValueHeader {
  readonly data: unknown;
  readonly blobSizes: readonly number[];
}

/** Writes any value that a database can hold, with all that it refers to. */
export function writeValue(sink: ByteSink, type: Type, value: unknown, context: Context): void {
  const { data, blobs } = saveValue(type, value, context);
  for (const blob of blobs) {
    copyBytes(blob, sink);
    sink.write(new Uint8Array(aligned(blob.size) - blob.size));
  }
  writeHeader(sink, VALUE, { data, blobSizes: blobs.map((blob) => blob.size) } satisfies ValueHeader);
}

/** The value reads from the source for as long as it is used. Its blobs are added to `opened`, to be released. */
export function readValue(source: ByteSource, type: Type, context: Context, opened: StoredBlob[] = []): unknown {
  const { data, blobSizes } = readHeader(source, VALUE) as ValueHeader;
  let end = 0;
  const blobs = blobSizes.map((size) => {
    const start = end;
    end += aligned(size);
    return new StoredBlob(uniqueId(), partOf(source, start, size), context.memory.cache);
  });
  opened.push(...blobs);
  return persistenceOf(type, context).load({ data, blobs }, type, context);
}

// Values on their way to another thread of the process. Stored bytes stay where they are.

import { type Context, type SharedContext, service } from "../algebra/context.ts";
import { Batch, Tuple } from "../columns/batch.ts";
import { batchFromShared, type SharedBatch, shareBatch, sharedArray } from "../columns/shared-batch.ts";
import { NotShareable } from "../pipelines/layers.ts";
import { constructorName, fieldsOf, type Type } from "../types/type.ts";
import { StoredBlob } from "./blob.ts";
import { FileSource } from "./bytes/files.ts";
import { type ByteSource, memorySource, type Place, partOf } from "./bytes/source.ts";
import { Segment } from "./segment/segment.ts";
import { Run, type RunOutline } from "./table/run.ts";
import { Table } from "./table.ts";

interface SharedBlob {
  readonly id: string;
  readonly name: string;
  readonly size: number;
  readonly place: Place;
}

const sharedBytes = new WeakMap<Uint8Array, Uint8Array>();

function shareBlob(id: string, { name, size, place }: ByteSource): SharedBlob {
  if (!place) throw new NotShareable();
  if ("path" in place) return { id, name, size, place };
  const bytes = sharedBytes.get(place.bytes) ?? sharedArray(place.bytes);
  sharedBytes.set(place.bytes, bytes);
  return { id, name, size, place: { ...place, bytes } };
}

/** The blobs that a helper has been told of, with what it has made of them, until it is told that they are gone. */
class SharedBlobs {
  readonly #blobs = new Map<string, StoredBlob>();
  readonly #files = new Map<string, FileSource>();

  constructor(private readonly context: SharedContext) {}

  open({ id, name, size, place }: SharedBlob): StoredBlob {
    const whole = "path" in place ? this.#file(place.path, name) : memorySource(place.bytes, name);
    const source = partOf(whole, place.start, size);
    const blob = this.#blobs.get(id) ?? new StoredBlob(id, source, this.context.memory.cache);
    // A commit may have moved the bytes.
    blob.source = source;
    this.#blobs.set(id, blob);
    return blob;
  }

  forget(id: string): void {
    this.#blobs.get(id)?.release();
    this.#blobs.delete(id);
  }

  /** So that removing a file frees its space. */
  closeFiles(): void {
    for (const file of this.#files.values()) file.close();
    this.#files.clear();
  }

  #file(path: string, name: string): FileSource {
    const file = this.#files.get(path) ?? new FileSource(path, name);
    this.#files.set(path, file);
    return file;
  }
}

export const sharedBlobs = service("shared blobs", (context) => new SharedBlobs(context), { scope: "engine" });

type SharedRun = RunOutline & { readonly rows: SharedBlob | readonly SharedBatch[] };

export interface SharedTable {
  readonly type: Type;
  readonly nextId: number;
  readonly identity: string;
  readonly version: string;
  /** Rows, updates and deletes. */
  readonly layers: readonly (readonly SharedRun[])[];
}

const sharedBatches = new WeakMap<Run, SharedBatch[]>();

function shareRun(run: Run): SharedRun {
  const { rowCount, firstId, lastId, rows } = run;
  const outline = { rowCount, firstId, lastId };
  if (rows instanceof StoredBlob) return { ...outline, rows: shareBlob(rows.id, rows.source) };
  if (rows instanceof Segment) {
    if (rows.id === undefined) throw new NotShareable();
    return { ...outline, rows: shareBlob(rows.id, rows.source) };
  }
  if (!sharedBatches.has(run)) sharedBatches.set(run, rows.map(shareBatch));
  return { ...outline, rows: sharedBatches.get(run) as SharedBatch[] };
}

export function shareTable(table: Table): SharedTable {
  const { parts } = table;
  return { ...parts, type: table.schema.type, layers: parts.layers.map((runs) => runs.map(shareRun)) };
}

export function tableFromShared(shared: SharedTable, context: Context): Table {
  const { registry } = context;
  return Table.assemble(registry.schemaOf(shared.type), shared, (schema, { rows, ...outline }) => {
    const content =
      "id" in rows ? context.use(sharedBlobs).open(rows) : rows.map((batch) => batchFromShared(batch, registry));
    return new Run(schema, outline, content);
  });
}

export type SharedValue =
  | { readonly row: SharedBatch }
  | { readonly table: SharedTable }
  | { readonly data: unknown; readonly blobs: readonly SharedBlob[] };

export function shareValue(type: Type, value: unknown, context: Context): SharedValue {
  const { registry } = context;
  if (value instanceof Table) return { table: shareTable(value) };
  if (value instanceof Tuple) return { row: shareBatch(value.batch.slice(value.row, value.row + 1)) };
  if (registry.dataType(type)) return { row: shareBatch(Batch.ofRows(registry.schemaOf(type), [[value]])) };
  const persistence = registry.typeConstructor(constructorName(type))?.persistence;
  if (!persistence) throw new NotShareable();
  const { data, blobs = [] } = persistence.save(value, type, context);
  return { data, blobs: blobs.map(({ id, source }) => shareBlob(id, source)) };
}

export function valueFromShared(type: Type, shared: SharedValue, context: Context): unknown {
  const { registry } = context;
  if ("table" in shared) return tableFromShared(shared.table, context);
  if ("row" in shared) {
    const tuple = new Tuple(batchFromShared(shared.row, registry), 0);
    return fieldsOf(type) ? tuple : tuple.get(0);
  }
  const blobs = shared.blobs.map((blob) => context.use(sharedBlobs).open(blob));
  return registry
    .typeConstructor(constructorName(type))
    ?.persistence?.load({ data: shared.data, blobs }, type, context);
}

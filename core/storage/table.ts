import { Batch, type Stream } from "../columns/batch.ts";
import { NumberColumn } from "../columns/column.ts";
import { rowRange } from "../columns/gather.ts";
import { Vector } from "../columns/vector.ts";
import { UserError } from "../errors.ts";
import { Schema } from "../types/schema.ts";
import type { BlobStore, Held, Saved, StoredBlob } from "./blob.ts";
import type { ScanRange } from "./segment/directory.ts";
import type { Segment } from "./segment/segment.ts";
import type { Statistics } from "./segment/statistics.ts";
import { buildRun } from "./table/build-run.ts";
import { type Fetched, fetchRows } from "./table/fetch.ts";
import { type Difference, Journal } from "./table/journal.ts";
import { settled, withRuns } from "./table/merging.ts";
import { inIdOrder } from "./table/overlays.ts";
import { Run, type RunOutline } from "./table/run.ts";
import { countRows, NO_RUNS, type ScannedBlock, TableState } from "./table/state.ts";
import { uniqueId } from "./unique-id.ts";

export type { ScanRange };

const MAX_TUPLE_ID = 2 ** 31 - 2;
/** What a transaction may keep in memory of one table from command to command. */
const MOST_HELD_ROWS = 1 << 14;
const MOST_HELD_BYTES = 1 << 20;
const MOST_HELD_FILES = 64;
const IDS_ONLY = new Schema([]);

interface TableParts<R> {
  readonly identity: string;
  readonly version: string;
  readonly nextId: number;
  /** Rows, updates and deletes. */
  readonly layers: readonly (readonly R[])[];
}

/** The blobs follow in the order of the runs. */
type SavedTable = TableParts<RunOutline>;

function checkIds(nextId: number): number {
  if (nextId - 1 <= MAX_TUPLE_ID) return nextId;
  throw new UserError(`a relation takes at most ${MAX_TUPLE_ID} insertions`, {
    hint: "a copy made with feed consume numbers its tuples afresh",
  });
}

/** The value of a relation. Tuple ids are insertion numbers, and are never used again. */
export class Table {
  #state: TableState;
  #identity: string | undefined;
  #version: string | undefined;
  #changedRows = 0;
  /** Since it was last saved or held. */
  #journal: Journal | undefined;

  private constructor(
    readonly schema: Schema,
    rows: readonly Run[],
  ) {
    this.#state = new TableState(schema, { rows, updates: NO_RUNS, deletes: NO_RUNS }, checkIds(countRows(rows) + 1));
  }

  /** Wraps batches that are in memory anyway, such as a group. Costs next to nothing. */
  static inMemory(schema: Schema, batches: readonly Batch[]): Table {
    let rowCount = 0;
    for (const batch of batches) rowCount += batch.length;
    return Table.#numbered(
      schema,
      rowCount,
      batches.filter((batch) => batch.length > 0),
    );
  }

  /** The rows of a segment, with ids from 1. */
  static ofSegment(segment: Segment): Table {
    return Table.#numbered(segment.schema, segment.rowCount, segment);
  }

  /** @internal The same for several, one after the other. */
  static ofSegments(schema: Schema, segments: readonly Segment[]): Table {
    let lastId = 0;
    const runs = segments.map((segment) => {
      const { rowCount } = segment;
      lastId += rowCount;
      return new Run(schema, { rowCount, firstId: lastId - rowCount + 1, lastId }, segment);
    });
    return new Table(
      schema,
      runs.filter(({ rowCount }) => rowCount > 0),
    );
  }

  static #numbered(schema: Schema, rowCount: number, rows: readonly Batch[] | Segment): Table {
    const outline = { rowCount, firstId: 1, lastId: rowCount };
    return new Table(schema, rowCount === 0 ? NO_RUNS : [new Run(schema, outline, rows)]);
  }

  /** @internal */
  static collect(schema: Schema, rows: Stream, store: BlobStore): Table {
    return Table.ofRuns(schema, buildRun(schema, rows, store, { firstId: 1 }));
  }

  /** @internal Their ids must count from 1. */
  static ofRuns(schema: Schema, runs: readonly Run[]): Table {
    return new Table(schema, runs);
  }

  get rowCount(): number {
    return this.#state.rowCount;
  }

  /** Stays the same through updates. A copy has that of its original. */
  get identity(): string {
    this.#identity ??= uniqueId();
    return this.#identity;
  }

  /** Tables of the same version have the same tuples with the same ids. Every change makes a new one. */
  get version(): string {
    this.#version ??= uniqueId();
    return this.#version;
  }

  /** How many tuples have been inserted, updated or deleted through this instance. */
  get changedRows(): number {
    return this.#changedRows;
  }

  /**
   * The rows in insertion order, with their ids, as they are now: later changes do not show.
   * Blocks that lie outside one of the ranges may be left out.
   */
  scan(ranges: readonly ScanRange[] = []): Stream {
    return this.#state.scan(ranges);
  }

  /** @internal */
  blocks(ranges: readonly ScanRange[]): ScannedBlock[] {
    return [...this.#state.blocks(ranges)];
  }

  /** @internal The table as it is now, which later changes leave alone. */
  snapshot(): Table {
    return Table.assemble(this.schema, this.parts, (_, run) => run);
  }

  /** @internal */
  get parts(): TableParts<Run> {
    const { layers, nextId } = this.#state;
    return {
      identity: this.identity,
      version: this.version,
      nextId,
      layers: [layers.rows, layers.updates, layers.deletes],
    };
  }

  /** The tuples with the given ids, which may repeat and come in any order. Ids of no tuple are skipped. */
  fetch(ids: ArrayLike<number>): Fetched {
    return fetchRows(this.#state, ids);
  }

  /** After deletes and updates, bounds may be too wide and counts other than `rows` too high. */
  statistics(): Statistics {
    return this.#state.statistics();
  }

  /** Adds the rows at the end, and gives them back with their ids. */
  insert(batch: Batch, store: BlobStore): Batch {
    const { layers, nextId: firstId } = this.#state;
    const nextId = checkIds(firstId + batch.length);
    const rows = withRuns(layers.rows, buildRun(this.schema, [batch], store, { firstId }), store);
    this.#change(this.#state.with({ rows }, nextId), batch.length);
    return new Batch(batch.length, batch.vectors, new Vector(new NumberColumn("int", rowRange(firstId, nextId))));
  }

  /** @internal Adds all rows of a table with the same attribute types. Those in files are shared, and not written again. */
  insertAll(other: Table, store: BlobStore): void {
    const { rows, updates, deletes } = other.#state.layers;
    if (updates.length + deletes.length > 0 || !rows.every((run) => run.blob && run.isDense)) {
      for (const batch of other.scan()) this.insert(batch, store);
      return;
    }
    let { nextId } = this.#state;
    const runs = rows.map(({ rowCount, blob }) => {
      nextId = checkIds(nextId + rowCount);
      return new Run(this.schema, { rowCount, firstId: nextId - rowCount, lastId: nextId - 1 }, blob as StoredBlob);
    });
    this.#change(this.#state.with({ rows: [...this.#state.layers.rows, ...runs] }, nextId), other.rowCount);
  }

  /** Gives the tuples with the batch's ids its values. They must exist. */
  update(batch: Batch, store: BlobStore): void {
    if (batch.length === 0) return;
    const run = buildRun(this.schema, [inIdOrder(batch)], store, {});
    this.#change(this.#state.with({ updates: withRuns(this.#state.layers.updates, run, store) }), batch.length);
    this.#journal?.note(batch);
  }

  /** Removes the tuples with the batch's ids. They must exist. */
  delete(batch: Batch, store: BlobStore): void {
    if (batch.length === 0) return;
    const run = buildRun(IDS_ONLY, [inIdOrder(batch.pick([]))], store, {});
    this.#change(this.#state.with({ deletes: withRuns(this.#state.layers.deletes, run, store) }), batch.length);
    this.#journal?.note(batch);
  }

  clear(): void {
    this.#change(this.#state.with({ rows: NO_RUNS, updates: NO_RUNS, deletes: NO_RUNS }), this.rowCount);
    this.#journal?.note();
  }

  /** @internal What has happened since `changedRows` had that value, if that is still known. */
  changesSince(changedRows: unknown): { fromVersion: string | undefined; difference: Difference | undefined } {
    const journal = this.#journal?.fromChangedRows === changedRows ? this.#journal : undefined;
    return { fromVersion: journal?.fromVersion, difference: journal?.upTo(this.#state) };
  }

  /** @internal */
  hold(): Held<Table> | undefined {
    const { parts } = this;
    const runs = parts.layers.flat();
    const unsaved = runs.filter((run) => !run.blob);
    if (countRows(unsaved) > MOST_HELD_ROWS || unsaved.reduce((sum, run) => sum + run.heldBytes, 0) > MOST_HELD_BYTES)
      return undefined;
    const blobs = runs.flatMap((run) => run.blob ?? []);
    // Only saving merges files.
    if (blobs.length > MOST_HELD_FILES) return undefined;
    this.#journal = undefined;
    return { blobs, copy: () => Table.assemble(this.schema, parts, (_, run) => run) };
  }

  /** For the `Persistence` of a type whose values are or contain tables. */
  save(store: BlobStore): Saved {
    this.#journal = undefined;
    this.#state = settled(this.#state, store);
    const { rows, updates, deletes } = this.#state.layers;
    const data: SavedTable = {
      identity: this.identity,
      version: this.version,
      nextId: this.#state.nextId,
      layers: [rows, updates, deletes].map((runs) =>
        runs.map(({ rowCount, firstId, lastId }) => ({ rowCount, firstId, lastId })),
      ),
    };
    return { data, blobs: [...rows, ...updates, ...deletes].map((run) => run.blob as StoredBlob) };
  }

  static load(schema: Schema, { data, blobs }: Required<Saved>): Table {
    let next = 0;
    return Table.assemble(schema, data as SavedTable, (ofRun, outline) => new Run(ofRun, outline, blobs[next++]));
  }

  /** @internal */
  static assemble<R>(schema: Schema, parts: TableParts<R>, runOf: (schema: Schema, run: R) => Run): Table {
    const { identity, version, nextId, layers } = parts;
    const [rows, updates, deletes] = [schema, schema, IDS_ONLY].map((layerSchema, layer) =>
      layers[layer].map((run) => runOf(layerSchema, run)),
    );
    const table = new Table(schema, NO_RUNS);
    table.#state = new TableState(schema, { rows, updates, deletes }, nextId);
    table.#identity = identity;
    table.#version = version;
    return table;
  }

  #change(state: TableState, rows: number): void {
    if (rows === 0) return;
    this.#journal ??= new Journal(this.#state, this.#version, this.#changedRows);
    this.#state = state;
    this.#version = undefined;
    this.#changedRows += rows;
  }
}

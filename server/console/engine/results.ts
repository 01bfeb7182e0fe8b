import { string } from "../../../algebras/standard/index.ts";
import type { Result } from "../../../core/host.ts";
import {
  Batch,
  type Context,
  describeType,
  hasListForm,
  listPieces,
  Schema,
  Table,
  Tuple,
  UserError,
} from "../../../core/index.ts";
import { type EngineEvent, PAGE_ROWS } from "../protocol.ts";
import { cellsOf, columnsOf, cutTo } from "./cells.ts";
import { firstRows, KeptResult } from "./kept-result.ts";

const MOST_RESULTS = 20;
/** Of one result, and of all. */
const MOST_ROWS = 10_000_000;
const MOST_ROWS_IN_ALL = 2 * MOST_ROWS;
const MOST_TEXT = 200_000;

const tableOfRows = (schema: Schema, rows: readonly unknown[][]): Table =>
  Table.inMemory(schema, [Batch.ofRows(schema, rows)]);

/** Undefined for a result that is no rows and no single value. */
function tableOf(result: Result, { registry }: Context): Table | undefined {
  if (result.kind === "inquiry" && result.rows.length > 0) {
    const schema = new Schema(Object.keys(result.rows[0]).map((name) => ({ name, dataType: string })));
    return tableOfRows(schema, result.rows.map(Object.values));
  }
  if (result.kind !== "value") return undefined;
  const { type, value } = result;
  if (value instanceof Table) return value;
  if (value instanceof Tuple) return tableOfRows(registry.schemaOf(type), [value.batch.values(value.row)]);
  const dataType = registry.dataType(type);
  return dataType && tableOfRows(new Schema([{ name: "Value", dataType }]), [[value]]);
}

function textOf(result: Result, context: Context): string {
  if (result.kind === "text") return result.text;
  if (result.kind !== "value") return "There are none.";
  let text = `${describeType(result.type)}\n\n`;
  for (const piece of hasListForm(result.type, context) ? listPieces(result, context) : []) {
    text += piece;
    if (text.length > MOST_TEXT) break;
  }
  return text;
}

/** The latest results, which the page reads a little at a time. */
export class Results {
  /** Oldest first. A text is sent whole, so nothing is kept of it. */
  readonly #kept = new Map<number, KeptResult | undefined>();
  #lastId = 0;

  constructor(
    private readonly folder: string,
    private readonly tell: (event: EngineEvent) => void,
  ) {}

  /** Call it while the result's command is running. */
  add(result: Result, run: number, command: string, context: Context): void {
    const heading = { id: ++this.#lastId, run, command, at: Date.now() };
    const table = tableOf(result, context);
    this.#kept.set(heading.id, undefined);
    try {
      if (table) {
        const { schema, rowCount: fullCount } = table;
        const cells = [...firstRows(table.scan(), PAGE_ROWS, context)].flatMap((batch) => cellsOf(schema, batch));
        const counts = { fullCount, rowCount: Math.min(fullCount, MOST_ROWS) };
        const first = { cells, rows: cells.map((_, row) => row) };
        // The page shows the first rows while the others are copied.
        this.tell({ result: { ...heading, ...counts, kind: "table", columns: columnsOf(schema), first } });
        const rows = firstRows(table.scan(), MOST_ROWS, context);
        this.#kept.set(heading.id, new KeptResult(schema, rows, context, this.folder));
      } else {
        const plan = result.kind === "text" ? result.operators : undefined;
        this.tell({ result: { ...heading, kind: "text", text: cutTo(textOf(result, context), MOST_TEXT), plan } });
      }
    } catch (error) {
      this.drop(heading.id);
      throw error;
    }
    for (const id of this.#kept.keys()) if (this.#isOverfull) this.drop(id);
  }

  get(id: number, column = 0): KeptResult {
    const kept = this.#kept.get(id);
    if (!kept) throw new UserError("this result is no longer kept", { hint: "run its query again" });
    if (column >= kept.table.schema.attributes.length) throw new UserError(`the result has no column ${column}`);
    return kept;
  }

  drop(id: number): void {
    this.#kept.get(id)?.close();
    if (this.#kept.delete(id)) this.tell({ dropped: id });
  }

  close(): void {
    for (const id of this.#kept.keys()) this.drop(id);
  }

  get #isOverfull(): boolean {
    const rows = [...this.#kept.values()].reduce((sum, kept) => sum + (kept?.table.rowCount ?? 0), 0);
    return this.#kept.size > MOST_RESULTS || rows > MOST_ROWS_IN_ALL;
  }
}

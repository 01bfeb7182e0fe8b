// What the console's page and its server say to each other. Both import this file, so it imports nothing.

/** The rows that are fetched at a time. */
export const PAGE_ROWS = 100;

export interface ColumnInfo {
  readonly name: string;
  readonly type: string;
  /** `shape` is whatever gives GeoJSON. */
  readonly role: "number" | "time" | "shape" | "other";
}

export interface Order {
  readonly column: number;
  readonly descending: boolean;
}

export interface Page {
  /** Where each row is in the unsorted result, from 0. */
  readonly rows: readonly number[];
  /** Null for undefined. Long values are cut short. */
  readonly cells: readonly (readonly (string | null)[])[];
}

export interface PlanStep {
  readonly depth: number;
  readonly name: string;
  readonly label: string;
  /** Missing unless it gives a stream. */
  readonly rows?: number | undefined;
  readonly starts: number;
  readonly ms: number;
  readonly ownMs: number;
}

interface Heading {
  readonly id: number;
  readonly run: number;
  readonly command: string;
  /** When its query ended, in milliseconds since 1970. */
  readonly at: number;
}

export interface TableResult extends Heading {
  readonly kind: "table";
  readonly columns: readonly ColumnInfo[];
  /** Those that are kept, and those that the query gave. */
  readonly rowCount: number;
  readonly fullCount: number;
  readonly first: Page;
}

export interface TextResult extends Heading {
  readonly kind: "text";
  readonly text: string;
  readonly plan?: readonly PlanStep[] | undefined;
}

export type ResultHead = TableResult | TextResult;

export interface Message {
  readonly run: number;
  readonly kind: "done" | "printed" | "warning" | "error" | "cancelled";
  readonly text: string;
  readonly hint?: string | undefined;
  readonly ms?: number | undefined;
  /** That a command gave or changed. */
  readonly rows?: number | undefined;
  /** In the text that was run. */
  readonly place?: { readonly from: number; readonly to: number } | undefined;
}

export interface Progress {
  readonly label: string;
  readonly fraction?: number | undefined;
}

export interface PieceInfo {
  readonly row: number;
  readonly column: number;
  readonly servers: readonly number[];
  readonly rows: number;
  readonly bytes: number;
}

export interface ObjectInfo {
  readonly name: string;
  /** The type's constructor, such as `rel`, and the whole type. */
  readonly kind: string;
  readonly type: string;
  readonly attributes: readonly (readonly [name: string, type: string])[];
  readonly rows?: number | undefined;
  readonly bytes?: number | undefined;
  readonly pieces?: readonly PieceInfo[] | undefined;
  readonly problem?: string | undefined;
}

export interface Catalog {
  readonly databases: readonly string[];
  readonly open: string | undefined;
  readonly inTransaction: boolean;
  readonly objects: readonly ObjectInfo[];
}

/** What the engine's thread tells while it works. */
export type EngineEvent =
  | { readonly message: Message }
  | { readonly progress: Progress }
  | { readonly result: ResultHead }
  | { readonly dropped: number }
  | { readonly catalog: Catalog }
  | { readonly ended: number };

export interface Running extends Progress {
  readonly run: number;
  readonly since: number;
}

/** All that has happened after a cursor. */
export interface News {
  readonly cursor: number;
  readonly running: Running | undefined;
  /** The number of the last run that has ended. */
  readonly runsEnded: number;
  readonly messages: readonly Message[];
  readonly results: readonly ResultHead[];
  /** The ids of all results that can still be read. */
  readonly kept: readonly number[];
  readonly catalog: Catalog | undefined;
}

export interface HelpEntry {
  readonly name: string;
  readonly kind: "operator" | "type";
  readonly syntax: string;
  readonly meaning: string;
  readonly signatures: readonly string[];
  readonly example: string;
}

export interface Vocabulary {
  readonly entries: readonly HelpEntry[];
  readonly commandWords: readonly string[];
}

/** The editor's text and history. */
export interface Notes {
  readonly savedAt: number;
  readonly text: string;
  readonly history: readonly { readonly text: string; readonly at: number }[];
}

export interface Setup {
  readonly home: string;
  readonly vocabulary: Vocabulary;
  readonly tiles: { readonly url: string; readonly credit: string } | undefined;
  readonly notes: Notes | undefined;
}

export interface Preview {
  readonly columns: readonly ColumnInfo[];
  readonly cells: Page["cells"];
  readonly warnings: readonly string[];
  readonly takesOptions: boolean;
}

export interface TaskInfo {
  readonly stage: string;
  readonly row: number;
  readonly state: string;
  readonly rowsIn: number;
  readonly bytesIn: number;
  readonly rowsOut: number;
  readonly bytesOut: number;
  readonly ms: number;
  /** Times count from the start of the job. */
  readonly tries: readonly {
    readonly server: number;
    readonly start: number;
    readonly end?: number | undefined;
    readonly outcome?: string | undefined;
  }[];
}

export interface JobInfo {
  readonly number: number;
  readonly label: string;
  readonly state: string;
  readonly ms: number;
}

export interface ClusterInfo {
  readonly size: number;
  /** Empty until a command has needed them. */
  readonly servers: readonly {
    readonly address: string;
    readonly state: string;
    readonly problem: string | undefined;
    readonly outages: number;
  }[];
  readonly jobs: readonly JobInfo[];
  /** The one that was asked for, or else the latest. */
  readonly job: (JobInfo & { readonly tasks: readonly TaskInfo[] }) | undefined;
}

export const DOWNLOADS = {
  csv: { label: "CSV", ending: "csv" },
  json: { label: "JSON Lines", ending: "jsonl" },
  parquet: { label: "Parquet", ending: "parquet" },
  geojson: { label: "GeoJSON", ending: "geojson" },
  nested: { label: "Nested list", ending: "txt" },
} as const;

export type DownloadFormat = keyof typeof DOWNLOADS;

export interface Failure {
  readonly message: string;
  readonly hint?: string | undefined;
}

interface OfResult {
  readonly result: number;
  readonly order?: Order | undefined;
}

export interface UploadedFile {
  readonly upload: string;
  readonly file: string;
  readonly options: string;
}

/** `POST /api/NAME` takes the argument as JSON. */
export interface Calls {
  setup(_: object): Setup;
  /** Waits until there is any. */
  news(_: { after: number }): News;
  /** These three give the number of the run, which goes on after the answer. */
  run(_: { text: string }): number;
  sample(_: object): number;
  importFile(_: UploadedFile & { table: string; newDatabase?: string | undefined }): number;
  cancel(_: object): null;
  page(_: OfResult & { start: number }): Page;
  /** Where a row is in that order. */
  position(_: OfResult & { row: number }): number;
  cell(_: { result: number; row: number; column: number }): string | null;
  /** Of every `step`th row. Instants are milliseconds since 1970. */
  values(_: OfResult & { column: number; step: number; count: number }): (number | string | null)[];
  /** As `packShapes` gives them, not as JSON. */
  shapes(_: { result: number; column: number }): Float64Array;
  close(_: { result: number }): null;
  /** Writes a file, which `GET /download?file=...` gives once. */
  download(_: OfResult & { format: DownloadFormat }): { file: string; warnings: string[] };
  preview(_: UploadedFile): Preview;
  discard(_: { upload: string }): null;
  cluster(_: { job?: number | undefined }): ClusterInfo;
  saveNotes(_: Notes): null;
}

// What the main thread and a lane tell each other.

import type { EngineOptions } from "../../api/options.ts";
import type { ClusterAccess } from "../../cluster/master/attach.ts";
import type { Access, BridgeEnd, LaneLink, PlainError } from "../../core/host.ts";
import type { ServerFacts } from "../../optimizer/pg-catalog/facts.ts";
import type { ColumnHeading } from "../wire/replies.ts";

export interface LaneSetup {
  readonly options: EngineOptions;
  readonly link: LaneLink;
  readonly main: BridgeEnd;
  readonly cluster: ClusterAccess;
  /** The folder for results that their client has not taken yet. */
  readonly spool: string;
  /** Its one word counts the chunks of the running command that have been passed on to the client. */
  readonly taken: Int32Array;
}

/** What a lane may ask while it runs a command. */
export interface MainCalls {
  /** False if the command should give the lane up and wait elsewhere, which `mayLeave` allows. */
  awaitTurn(database: string, mayLeave: boolean): Promise<boolean>;
  claim(database: string): boolean;
  facts(): ServerFacts;
}

/** Text, or bytes in the binary format. */
export type Value = string | Uint8Array | undefined;

export interface Parameters {
  readonly oids: readonly number[];
  /** Missing for a statement that is described before it has any. */
  readonly values?: readonly Value[] | undefined;
}

export interface CopyFormat {
  readonly name: "text" | "csv" | "binary";
  readonly delimiter: string;
  readonly null: string;
  readonly header: boolean;
  readonly quote: string;
  readonly escape: string;
  /** The columns whose values are always quoted. */
  readonly quoted: readonly string[] | "all";
}

/** How the rows of a result are sent. */
export type Delivery =
  /** Each result with its headings. */
  | { readonly kind: "simple" }
  /** `promised` are the types that the client has been told. */
  | {
      readonly kind: "portal";
      readonly formats: readonly number[];
      readonly describes: boolean;
      readonly promised?: string | undefined;
    }
  | { readonly kind: "copy"; readonly format: CopyFormat };

export interface CopyIn {
  /** The table with its list of columns, as the client wrote them. */
  readonly target: string;
  /** A query that has the columns. */
  readonly query: string;
  readonly format: CopyFormat["name"];
  /** The others, in SQL. */
  readonly options: readonly string[];
}

export type Work =
  | {
      readonly kind: "run";
      readonly text: string;
      readonly parameters?: Parameters | undefined;
      readonly delivery: Delivery;
    }
  | { readonly kind: "describe"; readonly text: string; readonly parameters?: Parameters | undefined }
  /** From the upload of the request's access. */
  | ({ readonly kind: "copy" } & CopyIn)
  | { readonly kind: "commit" }
  /** Removes the pieces on data servers that the database no longer refers to. */
  | { readonly kind: "sweep" };

export interface Request {
  readonly session: number;
  readonly database: string | undefined;
  readonly access: Access;
  readonly inTransaction: boolean;
  /** A failure is then to undo only the command. */
  readonly hasSavepoints: boolean;
  /** The database whose turn to write it has. */
  readonly turn: string | undefined;
  readonly work: Work;
}

export interface Description {
  readonly oids: readonly number[];
  readonly columns: readonly ColumnHeading[] | undefined;
}

/** Whole messages for the client, in memory or in a file. */
export type Chunk = Uint8Array | { readonly path: string; readonly offset: number; readonly length: number };

/** After a failure the transaction has been rolled back, unless it has savepoints. */
export interface Reply {
  readonly last: Uint8Array | undefined;
  readonly database: string | undefined;
  readonly inTransaction: boolean;
  /** The session now has state in this lane, such as a seed. */
  readonly isStateful: boolean;
  readonly command?: string;
  readonly rows?: number | undefined;
  readonly description?: Description;
  readonly error?: PlainError;
  /** Nothing has happened: the command needs the turn to write to this database first. */
  readonly wantsTurn?: string;
}

export type ToLane =
  | Request
  /** Ends the lane's part of a session, and with that its transaction. */
  | { readonly forget: number }
  | { readonly rollBack: number }
  | { readonly of: number; readonly savepoint: number; readonly action: "setSavepoint" | "returnTo" }
  | "close";

export type FromLane = { readonly ready: true; readonly error?: PlainError } | { readonly chunk: Chunk } | Reply;

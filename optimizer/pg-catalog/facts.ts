// What only a server knows. The catalog's tables and functions ask for it when a query is planned.

import { service } from "../../core/index.ts";

export interface SessionFacts {
  readonly id: number;
  readonly user: string;
  readonly database: string | undefined;
  readonly application: string;
  readonly address?: string | undefined;
  readonly state: string;
  /** The running command, or else the last. */
  readonly query?: string | undefined;
  /** In milliseconds of Unix time. */
  readonly connected: number;
  readonly transactionStart?: number | undefined;
  readonly queryStart?: number | undefined;
  /** It has the turn to write, or waits for it. */
  readonly isWriter: boolean;
  readonly isWaiting?: boolean;
}

export interface ServerFacts {
  readonly session: number;
  readonly user: string;
  readonly settings: readonly (readonly [name: string, value: string])[];
  readonly users: readonly { readonly name: string; readonly readOnly: boolean }[];
  readonly sessions: readonly SessionFacts[];
}

const WITHOUT_SERVER: ServerFacts = {
  session: 0,
  user: "terzo",
  settings: [],
  users: [{ name: "terzo", readOnly: false }],
  sessions: [],
};

export const serverFacts = service("server facts", () => (): ServerFacts => WITHOUT_SERVER);

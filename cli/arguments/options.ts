import type { EngineOptions } from "../../api/options.ts";
import type { FormatName } from "../formats/format.ts";

/** What the command line says about a session. */
export interface Options extends EngineOptions {
  readonly format: FormatName;
  readonly report: string | undefined;
}

export const EXIT = { failed: 1, wrongCall: 2, interrupted: 130 } as const;

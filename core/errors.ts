/** A stretch of a command's text, as offsets from its start; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface ErrorDetails {
  readonly span?: Span | undefined;
  /** What to try instead, shown on a line of its own. */
  readonly hint?: string | undefined;
  readonly cause?: unknown;
  /** The SQLSTATE, for failures that a program may want to tell apart. */
  readonly code?: string | undefined;
}

/** A failure that the user can mend. Any other exception is reported as a fault of Terzo's. */
export class UserError extends Error {
  span: Span | undefined;
  hint: string | undefined;
  declare code?: string;

  constructor(message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.span = details.span;
    this.hint = details.hint;
    if (details.code) this.code = details.code;
  }
}

export class Cancelled extends UserError {
  constructor() {
    super("cancelled");
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

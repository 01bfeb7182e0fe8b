import { Cancelled, messageOf, type Span, UserError } from "../errors.ts";

/** An exception as data that can cross to another thread or process. */
export interface PlainError {
  readonly kind: "user" | "cancelled" | "internal";
  readonly message: string;
  readonly hint?: string | undefined;
  readonly span?: Span | undefined;
  readonly code?: string | undefined;
  readonly stack?: string | undefined;
}

/** What a disk or its permissions refuse is for the user to mend, wherever it happens. */
const REFUSALS: unknown[] = ["ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EACCES", "EPERM", "EIO"];

export function toPlainError(error: unknown): PlainError {
  const message = messageOf(error);
  if (error instanceof Cancelled) return { kind: "cancelled", message };
  if (error instanceof UserError)
    return { kind: "user", message, hint: error.hint, span: error.span, ...(error.code && { code: error.code }) };
  if (REFUSALS.includes((error as NodeJS.ErrnoException | undefined)?.code)) return { kind: "user", message };
  return { kind: "internal", message, stack: error instanceof Error ? error.stack : undefined };
}

export function fromPlainError({ kind, message, hint, span, code, stack }: PlainError): Error {
  if (kind === "cancelled") return new Cancelled();
  if (kind === "user") return new UserError(message, { hint, span, code });
  return Object.assign(new Error(message), stack ? { stack } : {});
}

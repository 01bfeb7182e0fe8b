import { Cancelled, messageOf, type Span, UserError } from "../errors.ts";

/** An exception as data that can cross to another thread or process. */
export interface PlainError {
  readonly kind: "user" | "cancelled" | "internal";
  readonly message: string;
  readonly hint?: string | undefined;
  readonly span?: Span | undefined;
  readonly stack?: string | undefined;
}

export function toPlainError(error: unknown): PlainError {
  const message = messageOf(error);
  if (error instanceof Cancelled) return { kind: "cancelled", message };
  if (error instanceof UserError) return { kind: "user", message, hint: error.hint, span: error.span };
  return { kind: "internal", message, stack: error instanceof Error ? error.stack : undefined };
}

export function fromPlainError({ kind, message, hint, span, stack }: PlainError): Error {
  if (kind === "cancelled") return new Cancelled();
  if (kind === "user") return new UserError(message, { hint, span });
  return Object.assign(new Error(message), stack ? { stack } : {});
}

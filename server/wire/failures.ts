import { Cancelled, messageOf, UserError } from "../../core/front.ts";
import type { Report } from "./replies.ts";

/** A failure with its SQLSTATE. */
export const failure = (code: string, message: string, hint?: string): UserError =>
  new UserError(message, { code, hint });

/** One that ends the connection. */
export class Fatal extends UserError {
  constructor(code: string, message: string, hint?: string) {
    super(message, { code, hint });
  }
}

export const violation = (message: string): Fatal => new Fatal("08P01", message);

/** For an error without a code of its own: one with a place is about the command's text, and any other about data. */
const generalCode = ({ span }: UserError): string => (span ? "42000" : "22000");

/** `text` is what the client sent, in which the error's span counts from `offset`. */
export function reportOf(error: unknown, text = "", offset = 0): Report {
  if (error instanceof Cancelled) return { code: "57014", message: "canceling statement due to user request" };
  if (!(error instanceof UserError)) return { code: "XX000", message: `internal error: ${messageOf(error)}` };
  const { code = generalCode(error), message, hint, span } = error;
  const before = span && text.slice(0, offset + span.start);
  const position = text && before !== undefined ? before.replace(/[\udc00-\udfff]/g, "").length + 1 : undefined;
  return { code, message, hint, position };
}

import { type Span, UserError } from "../errors.ts";

/** Levels of a nested list. In an expression every operator, function and bracket adds one. */
export const MAX_DEPTH = 1000;
export const MAX_IDENTIFIER_LENGTH = 48;
/** Characters in one command, and in one atom of a file. */
export const MAX_TEXT_LENGTH = 2 ** 28;

export const TOO_DEEP = `nested more than ${MAX_DEPTH} levels deep`;

export function tooDeep(span?: Span): UserError {
  return new UserError(`the expression is ${TOO_DEEP}`, { span, hint: "store a part of it with let" });
}

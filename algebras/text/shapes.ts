import { constants } from "node:buffer";
import { type Argument, type Signature, signature, UserError } from "../../core/index.ts";
import { chars } from "../standard/index.ts";

/** The overloads of a function that gives a string for a string and a text for a text. */
export const keepingType = (run: (value: string) => string): Signature[] =>
  chars.map((type) => signature([type], type, run));

/** An argument that may be a string or a text. */
export const charsOf = (argument: Argument): (() => string | undefined) =>
  argument.value(chars.find((type) => argument.is(type)) ?? argument.reject("string or text"));

/** Refuses a result that JavaScript could not hold, before it is built. */
export function checkLength(length: number): void {
  if (length > constants.MAX_STRING_LENGTH) {
    throw new UserError(
      `the result would have ${length} characters; a string or text holds ${constants.MAX_STRING_LENGTH}`,
    );
  }
}

import { constants } from "node:buffer";
import { type Signature, signature, UserError } from "../../core/index.ts";
import { chars } from "../standard/index.ts";

/** The overloads of a function that gives a string for a string and a text for a text. */
export const keepingType = (run: (value: string) => string): Signature[] =>
  chars.map((type) => signature([type], type, run));

/** Refuses a result that JavaScript could not hold, before it is built. */
export function checkLength(length: number): void {
  if (length > constants.MAX_STRING_LENGTH) {
    throw new UserError(
      `the result would have ${length} characters; a string or text holds ${constants.MAX_STRING_LENGTH}`,
    );
  }
}

import type { Argument } from "../../../core/index.ts";
import { string, text } from "../../standard/index.ts";
import { required } from "./files.ts";

const typeOf = (argument: Argument) => (argument.is(string) ? string : text);

export function fileName(argument: Argument): () => string {
  const value = argument.value(typeOf(argument));
  return () => required(value(), "the file name");
}

/** For a file that decides the result type. */
export const constantFileName = (argument: Argument): string =>
  required(argument.constant(typeOf(argument)), "the file name");

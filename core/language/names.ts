// The first release's names are reserved for good. A built-in name that came later yields to whoever else wants it.

import { ALGEBRAS, OPERATORS, SYSTEM_TABLES, TYPES } from "./first-release.ts";

/** `terzo::NAME` is the built-in operator or type, whatever else has that name. */
export const QUALIFIER = "terzo::";

export const qualified = (name: string): string => QUALIFIER + name;
export const unqualified = (name: string): string => (name.startsWith(QUALIFIER) ? name.slice(QUALIFIER.length) : name);

const wordsOf = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
const algebras = wordsOf(ALGEBRAS);
const names = wordsOf(`${TYPES} ${SYSTEM_TABLES} ${OPERATORS.replace(/ ~.*/g, "")}`);

export const isOriginalAlgebra = (name: string): boolean => algebras.has(name);

/** Whether the first release has an operator, type or system table of that name. */
export const isOriginalName = (name: string): boolean => names.has(name);

/** Whether the first release has this signature, whatever its result. */
export function isOriginalSignature(name: string, signature: string): boolean {
  const line = OPERATORS.split("\n").find((each) => each.startsWith(`${name} ~`)) ?? "";
  const taken = signature.replace(/->[^>]*$/, "").trim();
  return line.split(" ~").some((each, i) => i > 0 && each.trim() === taken);
}

import { UserError } from "../errors.ts";

/** The part of a bracket between semicolons: one list, or a fixed row of items. */
export type Section = "list" | "funlist" | readonly ("_" | "fun")[];

export type Pattern =
  | { readonly position: "prefix" | "infix" }
  | {
      readonly position: "postfix";
      readonly operands: number;
      /** `open` holds any number of expressions. */
      readonly bracket: "none" | "open" | readonly Section[];
      /** The bracket may be left out. */
      readonly optional?: boolean;
    };

/** What the parser needs to know of the algebras. */
export interface Grammar {
  /** Undefined for a name that is no operator. */
  syntaxOf(name: string): { readonly pattern: string; readonly implicit: readonly string[] } | undefined;
  /** Whether an object, a named type or a parameter may take this name of an operator or type. */
  yields?(name: string): boolean;
}

const PREFIX: Pattern = { position: "prefix" };
const parsed = new Map<string, Pattern>();

export function patternOf(grammar: Grammar, name: string): Pattern {
  const syntax = grammar.syntaxOf(name);
  return syntax ? parsePattern(syntax.pattern) : PREFIX;
}

/** Reads a pattern such as `_ _ op[list; fun]`. A bracket followed by `?` may be left out. */
export function parsePattern(text: string): Pattern {
  const pattern = parsed.get(text) ?? readPattern(text.replace(/\s+/g, ""));
  if (!pattern) {
    throw new UserError(`"${text}" is not a syntax pattern`, {
      hint: "patterns look like op(_, _), _ op _, _ _ op or _ op[_, fun; list; funlist]",
    });
  }
  parsed.set(text, pattern);
  return pattern;
}

function readPattern(text: string): Pattern | undefined {
  if (/^op(\([_,.]*\))?$/.test(text)) return PREFIX;
  if (/^_(infix)?op_$/.test(text)) return { position: "infix" };
  const [, operands, inside, mark] = /^(_+)op(?:\[(.*)\](\?)?)?$/.exec(text) ?? [];
  if (!operands) return undefined;
  const postfix = { position: "postfix", operands: operands.length, ...(mark && { optional: true }) } as const;
  if (inside === undefined) return { ...postfix, bracket: "none" };
  if (/^[_,;.]*$/.test(inside)) return { ...postfix, bracket: "open" };
  const sections = inside.split(";");
  if (!sections.every((section) => /^(list|funlist|(_|fun)(,(_|fun))*)$/.test(section))) return undefined;
  const bracket = sections.map((section) => (section.endsWith("list") ? section : section.split(",")) as Section);
  return { ...postfix, bracket };
}

/** The pattern with the operator's name in it, as help and messages show it. */
export function describeSyntax(name: string, pattern: string): string {
  return pattern.replace(/(infix)?op/, () => name);
}

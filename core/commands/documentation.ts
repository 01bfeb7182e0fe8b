import type { Algebra } from "../algebra/algebra.ts";
import type { Registry } from "../algebra/registry.ts";
import { describeSyntax } from "../language/syntax.ts";

/** One definition of an operator under one of its names. */
export interface OperatorEntry {
  readonly name: string;
  readonly algebra: string;
  readonly signatures: readonly string[];
  readonly syntax: string;
  readonly meaning: string;
  readonly example: string;
  readonly result: string;
  readonly remark: string;
}

export interface TypeEntry {
  readonly name: string;
  readonly algebra: string;
  readonly kinds: readonly string[];
  readonly meaning: string;
  readonly exampleType: string;
  /** Empty for a type constructor. */
  readonly exampleValue: string;
}

export function operatorEntries(registry: Registry, algebras: readonly Algebra[] = registry.algebras): OperatorEntry[] {
  return algebras.flatMap((algebra) =>
    (algebra.operators ?? []).flatMap((operator) =>
      [operator.name, ...(operator.aliases ?? [])].map((name) => ({
        name,
        algebra: algebra.name,
        signatures: [operator.signature].flat(),
        syntax: describeSyntax(name, operator.syntax ?? registry.syntaxOf(name)?.pattern ?? ""),
        meaning: operator.help,
        example: `query ${operator.example[0]}`,
        result: operator.example[1],
        remark: name === operator.name ? "" : `Another name for ${operator.name}.`,
      })),
    ),
  );
}

export function typeEntries(algebras: readonly Algebra[]): TypeEntry[] {
  return algebras.flatMap((algebra) =>
    [...(algebra.types ?? []), ...(algebra.constructors ?? [])].map((type) => ({
      name: type.name,
      algebra: algebra.name,
      kinds: type.kinds ?? [],
      meaning: type.help,
      exampleType: "layout" in type ? type.name : type.example,
      exampleValue: "layout" in type ? type.example : "",
    })),
  );
}

import { UserError } from "../errors.ts";
import { KEYWORDS } from "../language/keywords.ts";
import { Schema } from "../types/schema.ts";
import { constructorName, describeType, fieldsOf, type Type } from "../types/type.ts";
import type { Algebra, RewriteRule } from "./algebra.ts";
import type { DataType } from "./data-type.ts";
import type { Operator } from "./operator.ts";
import type { TypeConstructor, TypeOperator } from "./type-constructor.ts";

export interface DeclaredSyntax {
  readonly pattern: string;
  readonly implicit: readonly string[];
}

const PREFIX: DeclaredSyntax = { pattern: "op(_)", implicit: [] };

/** The constructors that the core itself knows. */
export const STRUCTURAL_TYPES: readonly string[] = ["tuple", "stream", "map"];

/** Everything that the loaded algebras define, by name. */
export class Registry {
  readonly algebras: readonly Algebra[];
  readonly #builtIn: ReadonlySet<Algebra>;
  readonly #owners = new Map<object, Algebra>();
  readonly #operators = new Map<string, Operator[]>();
  readonly #syntax = new Map<string, DeclaredSyntax>();
  readonly #types = new Map<string, DataType | TypeConstructor | TypeOperator>();
  readonly #rules = new Map<string, RewriteRule[]>();
  readonly #schemas = new WeakMap<object, Schema>();

  /** Overloads are tried in the order given. A plug-in's results are checked, and its exceptions are user errors. */
  constructor(
    builtIn: readonly Algebra[],
    readonly plugIns: readonly Algebra[] = [],
  ) {
    this.algebras = [...builtIn, ...plugIns];
    this.#builtIn = new Set(builtIn);
    for (const algebra of this.algebras) this.#add(algebra);
  }

  operators(name: string): readonly Operator[] {
    return this.#operators.get(name) ?? [];
  }

  /** Aliases included. */
  operatorNames(): Iterable<string> {
    return this.#operators.keys();
  }

  typeNames(): Iterable<string> {
    return this.#types.keys();
  }

  /** Undefined if there is no such operator. */
  syntaxOf(name: string): DeclaredSyntax | undefined {
    return this.#syntax.get(name) ?? (this.#operators.has(name) ? PREFIX : undefined);
  }

  rulesOn(operator: string): readonly RewriteRule[] {
    return this.#rules.get(operator) ?? [];
  }

  dataType(type: Type): DataType | undefined {
    const found = typeof type === "string" ? this.#types.get(type) : undefined;
    return found && "layout" in found ? found : undefined;
  }

  typeConstructor(name: string | undefined): TypeConstructor | undefined {
    const found = this.#types.get(name ?? "");
    return found && "checkParameters" in found ? found : undefined;
  }

  typeOperator(name: string): TypeOperator | undefined {
    const found = this.#types.get(name);
    return found && "resolve" in found ? found : undefined;
  }

  /** The algebra that defines an operator, type, constructor or rule. */
  algebraOf(definition: object): Algebra | undefined {
    return this.#owners.get(definition);
  }

  isPlugIn(definition: object): boolean {
    const owner = this.#owners.get(definition);
    return owner !== undefined && !this.#builtIn.has(owner);
  }

  hasKind(type: Type, kind: string): boolean {
    if (fieldsOf(type)) return kind === "TUPLE";
    return (this.dataType(type) ?? this.typeConstructor(constructorName(type)))?.kinds?.includes(kind) ?? false;
  }

  isTypeName(name: string): boolean {
    return this.reservedAs(name) === "a type" || name === "tuple";
  }

  /** What the name is taken by, if it cannot name an object or attribute. */
  reservedAs(name: string): string | undefined {
    if (KEYWORDS.has(name)) return "a keyword";
    if (this.#operators.has(name) || this.typeOperator(name)) return "an operator";
    return this.#types.has(name) || STRUCTURAL_TYPES.includes(name) ? "a type" : undefined;
  }

  isReserved(name: string): boolean {
    return this.reservedAs(name) !== undefined;
  }

  /** For a tuple type, or for a DATA type as the element of a stream. */
  schemaOf(element: Type): Schema {
    const known = (type: Type): DataType => {
      const found = this.dataType(type);
      if (!found) throw new UserError(`${describeType(type)} is not an attribute type of any loaded algebra`);
      return found;
    };
    const fields = fieldsOf(element);
    const key = fields ?? known(element);
    let schema = this.#schemas.get(key);
    if (!schema) {
      schema = fields
        ? new Schema(fields.map(([name, type]) => ({ name, dataType: known(type) })))
        : Schema.ofValues(known(element));
      this.#schemas.set(key, schema);
    }
    return schema;
  }

  /** Says what keeps these from being the attribute names of one tuple, if anything. */
  checkAttributeNames(names: readonly string[]): { message: string; hint?: string } | undefined {
    if (names.length === 0) return { message: "a tuple needs at least one attribute" };
    const seen = new Set<string>();
    for (const name of names) {
      if (!/^[A-Z]\w*$/.test(name)) {
        return { message: `${name} cannot name an attribute`, hint: "a name is a capital, then letters, digits or _" };
      }
      const taken = this.reservedAs(name);
      if (taken) return { message: `${name} is ${taken}, so it cannot name an attribute` };
      if (seen.has(name)) {
        return { message: `the attribute ${name} would occur twice`, hint: "stream {x} appends _x to all its names" };
      }
      seen.add(name);
    }
    return undefined;
  }

  #add(algebra: Algebra): void {
    const refuse = (problem: string): never => {
      throw new UserError(`algebra ${algebra.name}: ${problem}`);
    };
    const loaded = this.algebras.map(({ name }) => name);
    if (loaded.filter((name) => name === algebra.name).length > 1) refuse("two algebras have this name");
    for (const name of algebra.requires ?? []) if (!loaded.includes(name)) refuse(`needs ${name}, which is not loaded`);

    for (const type of [...(algebra.types ?? []), ...(algebra.constructors ?? []), ...(algebra.typeOperators ?? [])]) {
      const other = this.#types.get(type.name) ?? this.#operators.get(type.name)?.[0];
      if (other) refuse(`the name of type ${type.name} is taken by ${this.algebraOf(other)?.name}`);
      if (this.isReserved(type.name)) refuse(`${type.name} is ${this.reservedAs(type.name)}, so it cannot name a type`);
      this.#types.set(type.name, type);
      this.#owners.set(type, algebra);
    }
    for (const operator of algebra.operators ?? []) {
      this.#owners.set(operator, algebra);
      for (const name of [operator.name, ...(operator.aliases ?? [])]) this.#addOperator(name, operator, refuse);
    }
    for (const rule of algebra.rules ?? []) {
      this.#owners.set(rule, algebra);
      for (const name of rule.on) this.#rules.set(name, [...this.rulesOn(name), rule]);
    }
  }

  #addOperator(name: string, operator: Operator, refuse: (problem: string) => never): void {
    if (KEYWORDS.has(name) || this.#types.has(name)) refuse(`operator ${name} is named like ${this.reservedAs(name)}`);
    const others = this.operators(name);
    if (operator.syntax !== undefined) {
      const declared = { pattern: operator.syntax, implicit: operator.implicit ?? [] };
      const earlier = this.syntaxOf(name);
      if (
        earlier &&
        !parseAlike(earlier.pattern, declared.pattern) &&
        (this.#syntax.has(name) || this.isPlugIn(operator))
      ) {
        const owner = this.algebraOf(others[0])?.name;
        refuse(`operator ${name} has the pattern ${declared.pattern}, but ${owner} declares it as ${earlier.pattern}`);
      }
      if (!this.#syntax.get(name)?.implicit.length) this.#syntax.set(name, declared);
    }
    const all = [...others, operator];
    this.#operators.set(name, [...all.filter((each) => !each.lastResort), ...all.filter((each) => each.lastResort)]);
  }
}

/** The number of plain operands in a bracket makes no difference to the parser. */
function parseAlike(a: string, b: string): boolean {
  const essence = (pattern: string): string =>
    pattern
      .replace(/\s|infix/g, "")
      .replace(/\(.*\)/, "()")
      .replace(/\[[_,;.]*\]/, "[]");
  return essence(a) === essence(b);
}

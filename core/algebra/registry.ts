import { UserError } from "../errors.ts";
import { KEYWORDS } from "../language/keywords.ts";
import { isOriginalAlgebra, isOriginalName, qualified, unqualified } from "../language/names.ts";
import { Schema } from "../types/schema.ts";
import { constructorName, describeType, fieldsOf, spelledOut, type Type } from "../types/type.ts";
import type { Algebra, RewriteRule } from "./algebra.ts";
import type { DataType } from "./data-type.ts";
import type { Operator } from "./operator.ts";
import { isOriginalFor, mistakes } from "./precedence.ts";
import type { TypeConstructor, TypeOperator } from "./type-constructor.ts";

export interface DeclaredSyntax {
  readonly pattern: string;
  readonly implicit: readonly string[];
}

type TypeDefinition = DataType | TypeConstructor | TypeOperator;

interface Definitions {
  readonly operators: readonly Operator[];
  readonly syntax: DeclaredSyntax | undefined;
  readonly type: TypeDefinition | undefined;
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
  readonly #types = new Map<string, TypeDefinition>();
  readonly #constructedTypes = new Map<string, DataType>();
  readonly #rules = new Map<string, RewriteRule[]>();
  readonly #schemas = new WeakMap<object, Schema>();
  /** The names of built-in operators and types that the first release lacks. */
  readonly #later = new Set<string>();
  /** Those of them that a plug-in defines too, with their built-in definitions. */
  readonly #contested = new Map<string, Definitions>();

  /** Overloads are tried in the order given. A plug-in's results are checked, and its exceptions are user errors. */
  constructor(
    builtIn: readonly Algebra[],
    readonly plugIns: readonly Algebra[] = [],
  ) {
    this.algebras = [...builtIn, ...plugIns];
    this.#builtIn = new Set(builtIn);
    for (const algebra of builtIn) this.#add(algebra);
    for (const name of [...this.#operators.keys(), ...this.#types.keys()])
      if (!isOriginalName(name)) this.#later.add(name);
    for (const name of plugIns.flatMap(namesDefinedBy)) if (this.yields(name)) this.#setAside(name);
    for (const algebra of plugIns) this.#add(algebra);
    for (const name of this.#contested.keys()) this.#share(name);
  }

  /** Here and for types, `terzo::NAME` finds the built-in definition of a name that the first release lacks. */
  operators(name: string): readonly Operator[] {
    const plain = this.#laterName(name);
    return plain ? (this.#contested.get(plain)?.operators ?? this.operators(plain)) : (this.#operators.get(name) ?? []);
  }

  /** The operators of that name in the order in which they are tried on such arguments. */
  overloads(name: string, types: readonly Type[]): readonly Operator[] {
    const all = this.operators(name);
    if (this.plugIns.length === 0 || !all.some((operator) => this.isPlugIn(operator))) return all;
    const rank = (operator: Operator): number =>
      (operator.lastResort ? 3 : 0) + (this.isPlugIn(operator) ? 1 : isOriginalFor(operator, types) ? 0 : 2);
    return all.toSorted((a, b) => rank(a) - rank(b));
  }

  /** Whether the operator is meant for a built-in type, of which a plug-in's type among these only has the name. */
  mistakes(operator: Operator, types: readonly Type[]): boolean {
    for (const [name, { type }] of this.#contested)
      if (type && this.#types.get(name) !== type && !this.isPlugIn(operator) && mistakes(operator, name, types))
        return true;
    return false;
  }

  /** Whether this is a built-in name that an object, a named type or a parameter may take. */
  yields(name: string): boolean {
    return this.#later.has(name) && !this.#contested.has(name);
  }

  /** The name under which the built-in definition is found, also if a plug-in has taken its own. */
  builtInName(name: string): string {
    return this.#contested.has(name) ? qualified(name) : name;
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
    const plain = this.#laterName(name);
    const syntax =
      plain && this.#contested.has(plain) ? this.#contested.get(plain)?.syntax : this.#plainSyntax(plain ?? name);
    if (!syntax || this.#contested.size === 0 || this.operators(name).some((each) => this.isPlugIn(each)))
      return syntax;
    return { ...syntax, implicit: syntax.implicit.map((type) => this.builtInName(type)) };
  }

  /** Where a plug-in and a built-in algebra share a later name, each side's rules see only its own operators. */
  rulesFor(operator: Operator): readonly RewriteRule[] {
    const rules = this.rulesOn(operator.name);
    if (!this.#contested.has(operator.name)) return rules;
    return rules.filter((rule) => this.isPlugIn(rule) === this.isPlugIn(operator));
  }

  rulesOn(operator: string): readonly RewriteRule[] {
    return this.#rules.get(operator) ?? [];
  }

  dataType(type: Type): DataType | undefined {
    if (typeof type !== "string") return this.#constructed(type);
    const found = this.#type(type);
    if (found) return "layout" in found ? found : undefined;
    const list = spelledOut(type);
    return typeof list === "string" ? undefined : this.#constructed(list);
  }

  typeConstructor(name: string | undefined): TypeConstructor | undefined {
    const found = this.#type(name ?? "");
    return found && "checkParameters" in found ? found : undefined;
  }

  typeOperator(name: string): TypeOperator | undefined {
    const found = this.#type(name);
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
    if (this.operators(name).length > 0) return false;
    return (this.dataType(name) ?? this.typeConstructor(name)) !== undefined || STRUCTURAL_TYPES.includes(name);
  }

  /** What the name is taken by, if it cannot name an object or attribute. */
  reservedAs(name: string): string | undefined {
    if (KEYWORDS.has(name)) return "a keyword";
    if (this.yields(name)) return undefined;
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

  /** The one instance of an attribute type with a parameter. */
  #constructed(type: readonly Type[]): DataType | undefined {
    const maker = type?.length === 2 ? this.typeConstructor(constructorName(type)) : undefined;
    const parameterType = maker?.attributeTypeOf && this.dataType(type[1]);
    if (!maker?.attributeTypeOf || !parameterType) return undefined;
    const name = `${maker.name}(${parameterType.name})`;
    const made = this.#constructedTypes.get(name) ?? { ...maker.attributeTypeOf(parameterType), name, parameterType };
    this.#constructedTypes.set(name, made);
    return made;
  }

  /** NAME for `terzo::NAME`. */
  #laterName(name: string): string | undefined {
    const plain = unqualified(name);
    return plain !== name && this.#later.has(plain) ? plain : undefined;
  }

  #plainSyntax(name: string): DeclaredSyntax | undefined {
    return this.#syntax.get(name) ?? (this.#operators.has(name) ? PREFIX : undefined);
  }

  #type(name: string): TypeDefinition | undefined {
    const found = this.#types.get(name);
    const plain = found ? undefined : this.#laterName(name);
    if (!plain) return found;
    const current = this.#types.get(plain);
    const builtIn = this.#contested.has(plain) ? this.#contested.get(plain)?.type : current;
    // Values know their type by its name alone, so two types of one name cannot both have values.
    return builtIn === current || (builtIn && "resolve" in builtIn) ? builtIn : undefined;
  }

  #setAside(name: string): void {
    const definitions = {
      operators: this.operators(name),
      syntax: this.#plainSyntax(name),
      type: this.#types.get(name),
    };
    this.#contested.set(name, definitions);
    for (const map of [this.#operators, this.#syntax, this.#types]) map.delete(name);
  }

  /** Gives the plain name back to those built-in definitions that are not in the plug-in's way. */
  #share(name: string): void {
    const { operators, syntax, type } = this.#contested.get(name) as Definitions;
    if (type && !this.#types.has(name)) this.#types.set(name, type);
    const own = this.#plainSyntax(name);
    if (own && syntax && parseAlike(own.pattern, syntax.pattern) && `${own.implicit}` === `${syntax.implicit}`)
      this.#operators.set(name, [...this.operators(name), ...operators]);
  }

  #add(algebra: Algebra): void {
    const refuse = (problem: string): never => {
      throw new UserError(`algebra ${algebra.name}: ${problem}`);
    };
    const loaded = this.algebras.map(({ name }) => name);
    const isRival = (other: Algebra) =>
      isOriginalAlgebra(other.name) || this.#builtIn.has(other) === this.#builtIn.has(algebra);
    if (this.algebras.filter((other) => other.name === algebra.name && isRival(other)).length > 1)
      refuse("two algebras have this name");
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

const namesDefinedBy = ({ types = [], constructors = [], typeOperators = [], operators = [] }: Algebra): string[] => [
  ...[...types, ...constructors, ...typeOperators].map(({ name }) => name),
  ...operators.flatMap(({ name, aliases = [] }) => [name, ...aliases]),
];

/** The number of plain operands in a bracket makes no difference to the parser. */
function parseAlike(a: string, b: string): boolean {
  const essence = (pattern: string): string =>
    pattern
      .replace(/\s|infix|\?$/g, "")
      .replace(/\(.*\)/, "()")
      .replace(/\[[_,;.]*\]/, "[]");
  return essence(a) === essence(b);
}

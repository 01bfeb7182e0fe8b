import type { AggregateOperator } from "../algebra/aggregate.ts";
import type { Algebra } from "../algebra/algebra.ts";
import type { DataType } from "../algebra/data-type.ts";
import type { Operator } from "../algebra/operator.ts";
import { originalOverloads } from "../algebra/precedence.ts";
import { describeAccepted } from "../algebra/scalar.ts";
import { choices, overloadsOf, type Signature } from "../algebra/signature.ts";
import { stateFormOf } from "../algebra/state-accumulator.ts";
import type { StreamOperatorDefinition } from "../algebra/stream-operator.ts";
import { messageOf, UserError } from "../errors.ts";
import { readList } from "../language/list-reader.ts";
import { parsePattern } from "../language/syntax.ts";
import { dataFromList } from "../types/data-lists.ts";
import { declarationProblem, guardDeclarations } from "./declarations.ts";
import { guarded, guardOperator, resultChecksOf } from "./guards.ts";
import { SHAPES, type Shape, shapeProblem } from "./shapes.ts";

/** The functions of these have been wrapped. A module that is loaded again gives the same definitions. */
const wrapped = new WeakSet<object>();

/**
 * Refuses plug-ins whose definitions are wrong, and wraps their functions in guards. That happens in place, since
 * operators and columns refer to a type's own definition. The registry finds the clashes of names and patterns.
 */
export function admitPlugIns(plugIns: readonly Algebra[], builtIn: readonly Algebra[]): void {
  const admissions = plugIns.map((algebra) => new Admission(algebra));
  for (const admission of admissions) admission.admitDefinitions();
  for (const admission of admissions) admission.checkAgainst(builtIn, plugIns);
}

class Admission {
  constructor(private readonly algebra: Algebra) {}

  admitDefinitions(): void {
    const { algebra } = this;
    this.#check(undefined, algebra, SHAPES.algebra);
    for (const type of algebra.types ?? []) this.#admitType(type);
    for (const operator of algebra.operators ?? []) this.#admitOperator(operator);
    for (const made of algebra.constructors ?? []) {
      this.#admit(label("type", made), made, SHAPES.typeConstructor);
      if (made.persistence) this.#admit(label("type", made), made.persistence, SHAPES.persistence);
    }
    for (const each of algebra.typeOperators ?? [])
      this.#admit(label("type operator", each), each, SHAPES.typeOperator);
    for (const rule of algebra.rules ?? []) this.#admit(label("rule", rule), rule, SHAPES.rule);
    for (const table of algebra.systemTables ?? []) this.#admit(label("table", table), table, SHAPES.systemTable);
    for (const index of algebra.indexes ?? []) {
      this.#check(`index ${index.type}`, index, SHAPES.index);
      for (const search of index.searches) this.#admit(`index ${index.type}`, search, SHAPES.search);
    }
  }

  checkAgainst(builtIn: readonly Algebra[], plugIns: readonly Algebra[]): void {
    const loaded = [...builtIn, ...plugIns];
    const types = new Set(loaded.flatMap(({ types = [] }) => types.map(({ name }) => name)));
    const typeOperators = new Set(loaded.flatMap(({ typeOperators = [] }) => typeOperators.map(({ name }) => name)));
    const all = loaded.flatMap((owner) => (owner.operators ?? []).map((operator) => ({ owner, operator })));
    for (const operator of this.algebra.operators ?? []) {
      const what = label("operator", operator);
      for (const { name } of typesUsedBy(operator)) {
        if (!types.has(name))
          this.#refuse(what, `it uses the type ${name}, which no loaded algebra lists in its types`);
      }
      for (const name of operator.implicit ?? []) {
        if (!typeOperators.has(name)) this.#refuse(what, `implicit names ${name}, which is not a type operator`);
      }
      for (const { owner, operator: earlier } of all) {
        if (earlier === operator) break;
        if (earlier.name !== operator.name || earlier.lastResort) continue;
        const triedFirst = builtIn.includes(owner) ? originalOverloads(earlier) : overloadsOf(earlier);
        const hidden = overloadsOf(operator).find((own) => triedFirst.some((other) => covers(other, own)));
        const args = hidden?.args.map(describeAccepted).join(" x ");
        if (hidden) this.#refuse(what, `${owner.name} defines it for ${args || "no arguments"} already`);
      }
    }
  }

  #admitType(type: DataType): void {
    const what = label("type", type);
    if (!("layout" in type)) this.#refuse(what, "it must be made with dataType({ ... })");
    if (!type.toStored !== !type.fromStored) this.#refuse(what, "it needs both toStored and fromStored, or neither");
    this.#admit(what, type, SHAPES.type, resultChecksOf(type));
    if (type.packing) this.#admit(what, type.packing, SHAPES.packing);
    const example = this.#trying(what, "its example cannot be read: ", () =>
      dataFromList(type, readList(type.example)),
    );
    if (example === undefined) this.#refuse(what, "its example must be a defined value");
  }

  #admitOperator(operator: Operator): void {
    const what = label("operator", operator);
    if (!("bind" in operator) && !("signature" in operator)) {
      this.#refuse(what, "it must be made with scalar, aggregate, streamOperator or operator");
    }
    this.#check(what, operator, SHAPES[operator.madeBy ?? "operator"]);
    if (operator.madeBy === "aggregate") this.#checkMerging(what, operator as AggregateOperator);
    const { syntax } = operator;
    const pattern = syntax === undefined ? undefined : this.#trying(what, "", () => parsePattern(syntax));
    const isBare = pattern?.position === "postfix" && pattern.bracket === "none";
    const operands = isBare ? pattern.operands : pattern?.position === "infix" ? 2 : undefined;
    for (const signature of overloadsOf(operator)) {
      this.#check(what, signature, SHAPES.signature);
      const { length } = signature.args;
      if (length !== (operands ?? length))
        this.#refuse(what, `${syntax} has ${operands} operands, but args has ${length}`);
    }
    if (wrapped.has(operator)) return;
    const problem = declarationProblem(operator);
    if (problem) this.#refuse(what, problem);
    for (const guard of [guardOperator, guardDeclarations]) guard(operator, `${what} of ${this.algebra.name}`);
    wrapped.add(operator);
  }

  #checkMerging(what: string, { storedAs, merge, toStored, fromStored }: AggregateOperator): void {
    if (!storedAs) return;
    if (!merge) this.#refuse(what, "with storedAs it needs merge");
    if (!toStored !== !fromStored) this.#refuse(what, "it needs both toStored and fromStored, or neither");
  }

  #admit(what: string, definition: object, shape: Shape, checks: ReturnType<typeof resultChecksOf> = {}): void {
    this.#check(what, definition, shape);
    if (wrapped.has(definition)) return;
    wrapped.add(definition);
    const fields = definition as Record<string, unknown>;
    for (const name of Object.keys(shape)) {
      const method = fields[name];
      if (typeof method !== "function") continue;
      fields[name] = guarded(`${name} of ${what} of ${this.algebra.name}`, method as () => unknown, checks[name]);
    }
  }

  #check(what: string | undefined, definition: object, shape: Shape): void {
    const problem = Object.isFrozen(definition) && what ? "it must not be frozen" : shapeProblem(definition, shape);
    if (problem) this.#refuse(what, problem);
  }

  #trying<T>(what: string, lead: string, action: () => T): T {
    try {
      return action();
    } catch (error) {
      return this.#refuse(what, lead + messageOf(error), lead ? undefined : (error as UserError).hint);
    }
  }

  #refuse(what: string | undefined, problem: string, hint?: string): never {
    throw new UserError([label("algebra", this.algebra), what, problem].filter(Boolean).join(": "), { hint });
  }
}

const label = (sort: string, { name }: { name: unknown }): string =>
  `${sort} ${typeof name === "string" ? name : "without a name"}`;

/** A level-3 operator names its types only when it is bound. */
function typesUsedBy(operator: Operator): readonly DataType[] {
  const definition: unknown = operator;
  if (operator.madeBy === "aggregate") {
    const fold = operator as AggregateOperator;
    return [fold.of, fold.result, stateFormOf(fold)?.types ?? []].flat();
  }
  if (operator.madeBy === "streamOperator") {
    const { attributes = [], args = [], adds = {} } = definition as StreamOperatorDefinition;
    return [...attributes, ...args, ...Object.values(adds)].flatMap(choices);
  }
  return overloadsOf(operator).flatMap(({ args, result }) =>
    [...args, "element" in result ? result.element : result].flatMap(choices),
  );
}

/** Whether `first` accepts all that `second` does. */
function covers(first: Signature, second: Signature): boolean {
  const accepts = (i: number, type: DataType) => choices(first.args[i]).some(({ name }) => name === type.name);
  return (
    first.args.length === second.args.length &&
    second.args.every((accepted, i) => choices(accepted).every((type) => accepts(i, type)))
  );
}

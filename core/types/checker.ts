import type { Context } from "../algebra/context.ts";
import { type Span, UserError } from "../errors.ts";
import { qualified } from "../language/names.ts";
import { isList, type NestedList, writeList } from "../language/nested-list.ts";
import { spanOfItem } from "../language/positions.ts";
import { patternOf } from "../language/syntax.ts";
import { resolveCall, unknownName } from "./overloads.ts";
import type { FunctionPlan, Parameter, Plan } from "./plan.ts";
import { describeType, functionType, isFunction, sameType, type Type } from "./type.ts";
import { looksLikeType, resolveType } from "./type-expression.ts";
import { literalType, valueFromList } from "./values.ts";

/** Annotations that change neither type nor value, with the length of their lists; the expression comes last. */
const HINTS = new Map([
  ["counter", 3],
  ["memory", 3],
  ["predinfo", 4],
]);

interface Scope {
  readonly parameters: readonly Parameter[];
  /** The types of the arguments before this one, in the nearest operator application. */
  readonly preceding: readonly Type[];
  /** The stored functions that are being expanded. */
  readonly expanding: readonly string[];
}

const TOP: Scope = { parameters: [], preceding: [], expanding: [] };

/** Type-checks an expression that must have a value. `span` is where the whole of it stands. */
export function checkExpression(list: NestedList, context: Context, span?: Span): Plan {
  const checker = new Checker(context);
  return checker.value(checker.check(list, span, TOP));
}

export function checkType(list: NestedList, context: Context): Type {
  return new Checker(context).type(list, TOP);
}

class Checker {
  constructor(private readonly context: Context) {}

  check(list: NestedList, span: Span | undefined, scope: Scope): Plan {
    try {
      if (isList(list)) return this.#list(list, span, scope);
      return typeof list === "string"
        ? this.#symbol(list, span, scope)
        : this.#constant(literalType(list) as Type, list, span);
    } catch (error) {
      if (error instanceof UserError) error.span ??= span;
      throw error;
    }
  }

  type(list: NestedList, scope: Scope): Type {
    return resolveType(list, this.context, (expression) => this.value(this.check(expression, undefined, scope)).type);
  }

  /** Refuses the names and argument lists that only an operator can make sense of. */
  value(plan: Plan): Plan {
    if (plan.kind !== "identifier" && plan.kind !== "list") return plan;
    const [head] = plan.kind === "list" ? plan.items : [];
    const name = head?.kind === "object" ? head.name : head?.kind === "parameter" ? head.parameter.name : "";
    const hint = this.context.registry.yields(name) ? `the built-in ${name} is ${qualified(name)} here` : undefined;
    throw (
      unknownName(plan, this.context) ?? new UserError("expected a value, but found a list", { span: plan.span, hint })
    );
  }

  #constant(type: Type, list: NestedList, span: Span | undefined): Plan {
    return { kind: "constant", type, value: valueFromList(type, list, this.context), span };
  }

  #symbol(name: string, span: Span | undefined, scope: Scope): Plan {
    const { objects, registry } = this.context;
    const bare = /^`(\w+)`$/.exec(name)?.[1];
    if (bare) return { kind: "identifier", type: bare, name: bare, span };
    const type = objects.typeOf(name);
    if (type !== undefined) {
      return isFunction(type) ? this.#storedFunction(name, span, scope) : { kind: "object", type, name, span };
    }
    const parameter = scope.parameters.findLast((candidate) => candidate.name === name);
    if (parameter) return { kind: "parameter", type: parameter.type, parameter, span };
    if (!registry.yields(name) && (registry.dataType(name) ?? registry.typeConstructor(name))) {
      throw new UserError(`${name} is a type, not a value`, {
        hint: `a constant is written [const ${name} value ...]`,
      });
    }
    return { kind: "identifier", type: name, name, span };
  }

  #storedFunction(name: string, span: Span | undefined, scope: Scope): Plan {
    if (scope.expanding.includes(name)) throw new UserError(`the function ${name} refers to itself`);
    // A copy has no positions, which would point into the command that defined the function.
    const copy = (list: NestedList): NestedList => (isList(list) ? list.map(copy) : list);
    const expression = copy(this.context.objects.valueOf(name) as NestedList);
    try {
      return this.check(expression, span, { ...TOP, expanding: [...scope.expanding, name] });
    } catch (error) {
      if (error instanceof UserError) throw new UserError(`in ${name}: ${error.message}`, { span, hint: error.hint });
      throw error;
    }
  }

  #list(list: readonly NestedList[], span: Span | undefined, scope: Scope): Plan {
    const { context } = this;
    const at = (index: number): Span | undefined => spanOfItem(list, index) ?? span;
    const [head] = list;
    if (head === "fun") return this.#function(list, span, scope);
    const isOwn = this.#isUsersValue(isList(head) ? head[0] : head, scope);
    // A plug-in's operator may have the name of a built-in type.
    const isOperator =
      typeof head === "string" && context.registry.operators(head).length > 0 && !context.objects.namedType(head);
    if (list.length === 2 && !isOwn && !isOperator && looksLikeType(head, context))
      return this.#constant(this.type(head, scope), list[1], span);

    if (typeof head === "string" && !isOwn && context.objects.typeOf(head) === undefined) {
      if (context.registry.operators(head).length > 0)
        return resolveCall(head, this.#arguments(head, list, at, scope), context, span, at(0));
      const last = list.length - 1;
      if (HINTS.get(head) === list.length) return this.check(list[last], at(last), scope);
    }

    // A misspelt type constructor would otherwise be reported by the type names in its parameters.
    if (list.length === 2 && isList(head) && typeof head[0] === "string" && isList(head[1]) && head[1][0] === "tuple") {
      const { registry, objects } = context;
      if (!registry.isReserved(head[0]) && objects.typeOf(head[0]) === undefined) this.type(head, scope);
    }

    const items = list.map((item, i) => this.check(item, at(i), scope));
    const [callee, ...args] = items;
    const unlabelled = isList(head) && args.every(({ kind }) => kind === "function");
    if (callee?.kind === "function" && !(unlabelled && callee.parameters.length > 0)) {
      return this.#application(typeof head === "string" ? head : "the function", callee, args, span);
    }
    return { kind: "list", type: items.map(({ type }) => type), items, span };
  }

  #arguments(name: string, list: readonly NestedList[], at: (index: number) => Span | undefined, scope: Scope): Plan[] {
    const { registry } = this.context;
    // The x of `{x}` is only a suffix, whatever else has that name.
    const takesSuffix = name === "rename" && !registry.operators(name).some((each) => registry.isPlugIn(each));
    const args: Plan[] = [];
    try {
      for (let i = 1; i < list.length; i++) {
        const item = list[i];
        if (takesSuffix && i === 2 && typeof item === "string" && !registry.isReserved(item))
          args.push({ kind: "identifier", type: item, name: item, span: at(i) });
        else args.push(this.check(item, at(i), { ...scope, preceding: args.map(({ type }) => type) }));
      }
      return args;
    } catch (error) {
      // A function's parameters get their types from the operands, so an unknown operand is the real fault.
      const pattern = patternOf(registry, name);
      const operands = pattern.position === "postfix" && error instanceof UserError ? pattern.operands : 0;
      throw args.slice(0, operands).flatMap((operand) => unknownName(operand, this.context) ?? [])[0] ?? error;
    }
  }

  /** Whether an object or parameter has taken this built-in name. */
  #isUsersValue(name: NestedList | undefined, { parameters }: Scope): boolean {
    const { registry, objects } = this.context;
    if (typeof name !== "string" || !registry.yields(name)) return false;
    return objects.typeOf(name) !== undefined || parameters.some((parameter) => parameter.name === name);
  }

  #application(name: string, callee: FunctionPlan, args: readonly Plan[], span: Span | undefined): Plan {
    const expected = callee.parameters.map(({ type }) => type);
    const found = args.map((argument) => this.value(argument).type);
    if (!sameType(expected, found)) {
      const describe = (types: Type[]): string => types.map(describeType).join(" x ") || "no arguments";
      throw new UserError(`${name} takes ${describe(expected)}, but was given ${describe(found)}`);
    }
    return { kind: "apply", type: callee.body.type, callee, args, span };
  }

  #function(source: readonly NestedList[], span: Span | undefined, scope: Scope): Plan {
    const last = source.length - 1;
    if (last < 1) throw new UserError("a function needs a body");
    const parameters = source.slice(1, last).map((declaration) => this.#parameter(declaration, scope));
    const twice = parameters.find(({ name }, i) => parameters.findIndex((other) => other.name === name) < i);
    if (twice) throw new UserError(`there are two parameters named ${twice.name}`);

    const inner = { ...scope, parameters: [...scope.parameters, ...parameters] };
    const body = this.check(source[last], spanOfItem(source, last) ?? span, inner);
    // A bare name may be meant by the operator, as in renameAttr[New: Old].
    if (body.kind !== "identifier" || scope.preceding.length === 0) this.value(body);
    const type = functionType(
      parameters.map((parameter) => parameter.type),
      body.type,
    );
    return { kind: "function", type, parameters, body, source, span };
  }

  #parameter(declaration: NestedList, scope: Scope): Parameter {
    const { registry, objects, console } = this.context;
    const [name, declared] = isList(declaration) && declaration.length === 2 ? declaration : [];
    if (typeof name !== "string" || declared === undefined) {
      throw new UserError(`expected a parameter and its type, but found ${writeList(declaration)}`);
    }
    if (registry.operators(name).length > 0 && !registry.yields(name))
      throw new UserError(`${name} is an operator, so it cannot name a parameter`);

    if (objects.typeOf(name) !== undefined) {
      console.warn(`the object ${name} hides the function parameter of that name, as it does in SECONDO`);
    }

    const isNamedType = typeof declared === "string" && registry.yields(declared) && objects.namedType(declared);
    const typeOperator = typeof declared === "string" && !isNamedType ? registry.typeOperator(declared) : undefined;
    const type = typeOperator ? typeOperator.resolve(scope.preceding) : this.type(declared, scope);
    if (type === undefined) {
      const found = scope.preceding.map(describeType).join(" and ") || "nothing";
      throw new UserError(`the function's parameter is ${typeOperator?.help}, but it follows ${found}`);
    }
    if (isFunction(type)) throw new UserError(`the parameter ${name} cannot be a function`);
    return { name, type };
  }
}

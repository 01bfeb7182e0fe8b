// A typed plan as plain data, for another thread or process that has the same algebras.

import type { Context } from "../algebra/context.ts";
import type { Operator } from "../algebra/operator.ts";
import { columnOf } from "../columns/column.ts";
import { type Span, UserError } from "../errors.ts";
import { listFromPlain, listToPlain } from "../storage/bytes/plain.ts";
import { columnsFromBytes, columnsToBytes } from "../storage/segment/column-codec.ts";
import { callOf } from "./overloads.ts";
import { childrenOf, type FunctionPlan, type Parameter, type Plan } from "./plan.ts";
import { functionType, type Type } from "./type.ts";
import { valueFromList, valueToList } from "./values.ts";

/** Survives `structuredClone` and `packPlain`. Nothing in it is a name that a user's object could take over. */
export interface PlainPlan {
  readonly parameters: readonly Parameter[];
  /** Each after its children, which it names by position, so that shared parts stay shared. The root is last. */
  readonly nodes: readonly PlainNode[];
}

/** Of the operators with this name in that algebra, the one at this position. */
type OperatorAddress = readonly [algebra: string, name: string, overload: number];

type PlainNode = { readonly children: readonly number[]; readonly span: Span | undefined } & (
  | { readonly kind: "constant"; readonly type: Type; readonly value: unknown }
  | { readonly kind: "object" | "identifier"; readonly type: Type; readonly name: string }
  | { readonly kind: "parameter" | "function"; readonly parameters: readonly number[] }
  | { readonly kind: "list" | "apply" }
  | { readonly kind: "call"; readonly operator: OperatorAddress; readonly nameSpan: Span | undefined }
);

/** Objects stay names. A parameter that the plan does not declare comes back as a new one, so wrap it in a function. */
export function planToPlain(plan: Plan, context: Context): PlainPlan {
  const parameters = new Map<Parameter, number>();
  const positions = new Map<Plan, number>();
  const nodes: PlainNode[] = [];
  const numberOf = (parameter: Parameter): number =>
    parameters.get(parameter) ?? parameters.set(parameter, parameters.size).size - 1;

  function plain(part: Plan): PlainNode {
    const node = { children: childrenOf(part).map(add), span: plainSpan(part.span) };
    switch (part.kind) {
      case "constant":
        return { ...node, kind: part.kind, type: part.type, value: valueToPlain(part.type, part.value, context) };
      case "object":
      case "identifier":
        return { ...node, kind: part.kind, type: part.type, name: part.name };
      case "parameter":
        return { ...node, kind: part.kind, parameters: [numberOf(part.parameter)] };
      case "function":
        return { ...node, kind: part.kind, parameters: part.parameters.map(numberOf) };
      case "call":
        return {
          ...node,
          kind: part.kind,
          operator: addressOf(part.operator, context),
          nameSpan: plainSpan(part.nameSpan),
        };
      default:
        return { ...node, kind: part.kind };
    }
  }

  function add(part: Plan): number {
    if (!positions.has(part)) positions.set(part, nodes.push(plain(part)) - 1);
    return positions.get(part) as number;
  }

  add(plan);
  return { parameters: [...parameters.keys()].map(({ name, type }) => ({ name, type })), nodes };
}

export function planFromPlain({ parameters, nodes }: PlainPlan, context: Context): Plan {
  const plans: Plan[] = [];

  function typed(node: PlainNode): Plan {
    const { span } = node;
    const children = node.children.map((position) => plans[position]);
    switch (node.kind) {
      case "constant":
        return { kind: node.kind, type: node.type, value: valueFromPlain(node.type, node.value, context), span };
      case "object":
      case "identifier":
        return { kind: node.kind, type: node.type, name: node.name, span };
      case "parameter": {
        const parameter = parameters[node.parameters[0]];
        return { kind: node.kind, type: parameter.type, parameter, span };
      }
      case "function": {
        const [declared, [body]] = [node.parameters.map((number) => parameters[number]), children];
        const types = declared.map(({ type }) => type);
        return { kind: node.kind, type: functionType(types, body.type), parameters: declared, body, span };
      }
      case "list":
        return { kind: node.kind, type: children.map(({ type }) => type), items: children, span };
      case "apply": {
        const callee = children[0] as FunctionPlan;
        return { kind: node.kind, type: callee.body.type, callee, args: children.slice(1), span };
      }
      case "call":
        return callOf(node.operator[1], [operatorAt(node.operator, context)], children, context, span, node.nameSpan);
    }
  }

  for (const node of nodes) plans.push(typed(node));
  return plans[plans.length - 1];
}

const plainSpan = (span: Span | undefined) => span && { start: span.start, end: span.end };

/** By algebra and name. A registry never changes. */
const overloads = new WeakMap<Context["registry"], Map<string, readonly Operator[]>>();

function overloadsIn(algebra: string | undefined, name: string, { registry }: Context): readonly Operator[] {
  const known = overloads.get(registry) ?? new Map<string, readonly Operator[]>();
  const key = `${algebra} ${name}`;
  const found =
    known.get(key) ??
    // A plug-in may have the name of a built-in algebra.
    registry.algebras.flatMap(
      (each) => (each.name === algebra && each.operators?.filter((one) => one.name === name)) || [],
    );
  if (found.length > 0) overloads.set(registry, known.set(key, found));
  return found;
}

function addressOf(operator: Operator, context: Context): OperatorAddress {
  const algebra = context.registry.algebraOf(operator)?.name as string;
  return [algebra, operator.name, overloadsIn(algebra, operator.name, context).indexOf(operator)];
}

function operatorAt([algebra, name, overload]: OperatorAddress, context: Context): Operator {
  const operator = overloadsIn(algebra, name, context)[overload];
  if (operator) return operator;
  throw new UserError(`the operator ${name} of ${algebra} is not loaded here`);
}

/** The list form of an object may be rounded, and MessagePack has no negative zero, so those go as they are stored. */
function valueToPlain(type: Type, value: unknown, context: Context): unknown {
  const dataType = context.registry.dataType(type);
  if (!dataType) return listToPlain(valueToList(type, value, context));
  const isPlain = value === undefined || (dataType.layout !== "object" && !Object.is(value, -0));
  return isPlain ? value : new Uint8Array(columnsToBytes([columnOf(dataType, [value])]));
}

function valueFromPlain(type: Type, plain: unknown, context: Context): unknown {
  const dataType = context.registry.dataType(type);
  if (!dataType) return valueFromList(type, listFromPlain(plain), context);
  return plain instanceof Uint8Array ? columnsFromBytes(new Uint8Array(plain), [dataType])[0].get(0) : plain;
}

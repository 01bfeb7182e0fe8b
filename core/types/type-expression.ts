import type { Context } from "../algebra/context.ts";
import { STRUCTURAL_TYPES } from "../algebra/registry.ts";
import { UserError } from "../errors.ts";
import { isList, type NestedList, writeList } from "../language/nested-list.ts";
import { suggestion } from "../suggest.ts";
import { describeType, type Field, fieldsOf, type Type, tupleType } from "./type.ts";

/** Whether the list is meant as a type, going by its head alone. */
export function looksLikeType(list: NestedList, { registry, objects }: Context): boolean {
  if (typeof list === "string") {
    return (registry.dataType(list) ?? registry.typeConstructor(list) ?? objects.namedType(list)) !== undefined;
  }
  const head = isList(list) ? list[0] : undefined;
  if (typeof head !== "string") return false;
  return head === "typeOf" || STRUCTURAL_TYPES.includes(head) || registry.typeConstructor(head) !== undefined;
}

/** The type that a type expression stands for, with names and `typeOf` expanded. */
export function resolveType(list: NestedList, context: Context, typeOf: (expression: NestedList) => Type): Type {
  const { registry, objects } = context;
  const resolve = (part: NestedList): Type => resolveType(part, context, typeOf);
  const [head, ...rest] = isList(list) ? list : [list];
  if (typeof head !== "string") throw new UserError(`expected a type, but found ${writeList(list)}`);

  const named = registry.isReserved(head) ? undefined : objects.namedType(head);
  const simple = isList(list) ? undefined : (named ?? registry.dataType(head)?.name ?? objects.namedType(head));
  if (simple !== undefined) return simple;
  if (head === "typeOf" && rest.length === 1) return typeOf(rest[0]);
  if (head === "tuple" && rest.length === 1 && isList(rest[0])) return resolveTuple(rest[0], context, resolve);
  if (head === "map" && rest.length > 0) return [head, ...rest.map(resolve)];
  if (head === "stream" && rest.length === 1) {
    const element = resolve(rest[0]);
    if (fieldsOf(element) || registry.dataType(element)) return [head, element];
    throw new UserError(`a stream holds tuples or attribute values, not ${describeType(element)}`);
  }

  const typeConstructor = registry.typeConstructor(head);
  if (!typeConstructor) {
    if (registry.isReserved(head)) throw new UserError(`${writeList(list)} is not a valid type`);
    throw new UserError(`there is no type ${head}`, { hint: suggestion(head, registry.typeNames()) });
  }
  const parameters = rest.map((part) =>
    isList(part) || looksLikeType(part, context) ? resolve(part) : writeList(part),
  );
  const problem = typeConstructor.checkParameters(parameters, context);
  if (problem)
    throw new UserError(`invalid ${head} type: ${problem}`, { hint: `for example ${typeConstructor.example}` });
  return isList(list) ? [typeConstructor.name, ...parameters] : typeConstructor.name;
}

function resolveTuple(list: readonly NestedList[], { registry }: Context, resolve: (part: NestedList) => Type): Type {
  const fields = list.map((field): Field => {
    if (!isList(field) || field.length !== 2 || typeof field[0] !== "string") {
      throw new UserError(`expected Name: type, but found ${writeList(field)}`);
    }
    const type = resolve(field[1]);
    if (!registry.dataType(type)) throw new UserError(`attribute ${field[0]} cannot be a ${describeType(type)}`);
    return [field[0], type];
  });
  const problem = registry.checkAttributeNames(fields.map(([name]) => name));
  if (problem) throw new UserError(problem.message, { hint: problem.hint });
  return tupleType(fields);
}

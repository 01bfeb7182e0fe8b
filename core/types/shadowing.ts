import type { Context } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { qualified } from "../language/names.ts";
import type { Vocabulary } from "../language/unparse.ts";
import type { Type } from "./type.ts";

/** Whether an object or named type of the open database has taken this built-in name. */
export function isShadowed(name: string, { registry, objects }: Context): boolean {
  if (!registry.yields(name)) return false;
  try {
    return (objects.namedType(name) ?? objects.typeOf(name)) !== undefined;
  } catch (error) {
    // The object is there, though it cannot be used.
    if (error instanceof UserError) return true;
    throw error;
  }
}

/** How a list must spell the built-in operator or type of this name. */
export const builtInSpelling = (name: string, context: Context): string =>
  isShadowed(name, context) ? qualified(name) : context.registry.builtInName(name);

/** A type expression that stands for this type whatever the database's names are. */
export function typeSpelling(type: Type, context: Context): Type {
  if (typeof type !== "string") return type.map((part) => typeSpelling(part, context));
  const { registry } = context;
  const definition = registry.dataType(type) ?? registry.typeConstructor(type);
  return definition && !registry.isPlugIn(definition) ? builtInSpelling(type, context) : type;
}

/** The operators and types that a script for the open database can call by their plain names. */
export const vocabularyOf = (context: Context): Vocabulary => ({
  syntaxOf: (name) => (isShadowed(name, context) ? undefined : context.registry.syntaxOf(name)),
  isTypeName: (name) => !isShadowed(name, context) && context.registry.isTypeName(name),
});

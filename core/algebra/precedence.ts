// Who wins where a plug-in and a built-in algebra define one name: the first release, then the plug-in, then the rest.

import { isOriginalSignature } from "../language/names.ts";
import type { Type } from "../types/type.ts";
import type { Operator } from "./operator.ts";
import { choices, overloadsOf, type Signature } from "./signature.ts";

const signaturesOf = ({ signature }: Operator): readonly string[] => [signature].flat();

/** The overloads of a built-in scalar operator that the first release has too. */
export function originalOverloads(operator: Operator): Signature[] {
  const signatures = signaturesOf(operator);
  return overloadsOf(operator).filter((_, i) => isOriginalSignature(operator.name, signatures[i]));
}

/** Whether a built-in operator treats these arguments as it did in the first release. */
export function isOriginalFor(operator: Operator, types: readonly Type[]): boolean {
  if (operator.madeBy !== "overloaded")
    return signaturesOf(operator).every((signature) => isOriginalSignature(operator.name, signature));
  return originalOverloads(operator).some(
    ({ args }) =>
      args.length === types.length && args.every((each, i) => choices(each).some(({ name }) => name === types[i])),
  );
}

/** Whether a built-in operator would take a plug-in's type among `types` for the built-in type of that name. */
export function mistakes(operator: Operator, typeName: string, types: readonly Type[]): boolean {
  const occursIn = (type: Type): boolean => (typeof type === "string" ? type === typeName : type.some(occursIn));
  return types.some(occursIn) && signaturesOf(operator).some((signature) => signature.split(/\W+/).includes(typeName));
}

import { type Context, type FunctionPlan, type Partitioning as Placement, PlanProperties } from "../../core/index.ts";
import type { Partitioning } from "./flist.ts";

export const partitioningBy = (attribute: string | undefined, parts: number, servers: number): Partitioning => ({
  attribute,
  modulus: parts % servers === 0 ? servers : parts,
});

/** Flists are placed by the hash that scripts know under this name. */
const HASH = "hashvalue";

/** As a property of a plan. */
export const placedBy = (attribute: string, buckets: number): Placement => ({
  attributes: [attribute],
  hash: HASH,
  buckets,
});

export const isPlacedAsBySpread = ({ hash }: Placement): boolean => hash === HASH;

/** A map leaves its output on the server of its input, but the key may be gone or have another name. */
export function partitioningAfter(
  fn: FunctionPlan,
  inputs: readonly (Partitioning | undefined)[],
  context: Context,
): Partitioning | undefined {
  const properties = new PlanProperties(context);
  for (const [i, input] of inputs.entries()) {
    if (input?.attribute)
      properties.assume(fn.parameters[i], { partitionings: [placedBy(input.attribute, input.modulus)] });
  }
  const [kept] = properties.partitionings(fn.body).filter(isPlacedAsBySpread);
  return kept
    ? { attribute: kept.attributes[0], modulus: kept.buckets }
    : inputs[0] && { ...inputs[0], attribute: undefined };
}

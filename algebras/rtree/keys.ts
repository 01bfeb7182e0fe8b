import type { Argument, Attribute, Vector } from "../../core/index.ts";
import { type Box, type SpatialKey, spatialKey } from "../spatial/index.ts";

/** Rejects, through the argument that names it, an attribute whose values have no boxes. */
export function keyOf({ name, dataType }: Attribute, argument: Argument): SpatialKey {
  return (
    spatialKey(dataType) ??
    argument.fail(
      `expected an attribute with a bounding box, but ${name} is of type ${dataType.name}`,
      "types of kind SPATIAL2D or SPATIAL3D have one; for a moving point, take its bbox or its units",
    )
  );
}

/** Undefined for a value that is undefined or empty. */
export function boxAt(key: SpatialKey, values: Vector, row: number): Box | undefined {
  const value = values.get(row);
  return value === undefined ? undefined : key.boxOf(value);
}

import type { DataType } from "../../core/index.ts";
import type { Box } from "./geometry/box.ts";

/** How the values of a type are indexed and joined by their boxes. */
export interface SpatialKey {
  readonly dimensions: 2 | 3;
  /** Undefined for an empty value. */
  boxOf(value: unknown): Box | undefined;
}

/** Defined for the types of kind SPATIAL2D or SPATIAL3D that have a `boundingBox`, those of plug-ins included. */
export function spatialKey({ kinds, boundingBox }: DataType): SpatialKey | undefined {
  const dimensions = kinds.includes("SPATIAL2D") ? 2 : kinds.includes("SPATIAL3D") ? 3 : undefined;
  return dimensions && boundingBox && { dimensions, boxOf: boundingBox };
}

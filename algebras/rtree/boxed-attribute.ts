import type { Argument, Attribute, Batch, Schema } from "../../core/index.ts";
import { type Box, type SpatialKey, spatialKey } from "../spatial/index.ts";

/** An attribute whose values have boxes. */
export class BoxedAttribute {
  readonly attribute: Attribute;
  readonly key: SpatialKey;

  constructor(name: Argument, schema: Schema, attribute = name.attributeOf(schema)) {
    const { dataType } = attribute;
    this.attribute = attribute;
    this.key =
      spatialKey(dataType) ??
      name.fail(
        `expected an attribute with a bounding box, but ${attribute.name} is of type ${dataType.name}`,
        "types of kind SPATIAL2D or SPATIAL3D have one; for a moving point, take its bbox or its units",
      );
  }

  /** Undefined for a value that is undefined or empty. */
  boxAt(batch: Batch, row: number): Box | undefined {
    const value = batch.vectors[this.attribute.index].get(row);
    return value === undefined ? undefined : this.key.boxOf(value);
  }
}

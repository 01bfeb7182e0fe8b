import {
  type Argument,
  type Attribute,
  type Batch,
  bucketsOf,
  type Call,
  type Schema,
  UserError,
} from "../../core/index.ts";
import { MAX_PARTS } from "../../psfs/partition.ts";
import { bool, int } from "../standard/index.ts";

/** An attribute that a stream is split by. */
export interface SplitKey {
  readonly attribute: Attribute;
  readonly keep: boolean;
  /** The number of parts; 0 if none is given. */
  count(): number;
}

/** Reads `Key` and `count, keep`, of which both are optional but come in this order. */
export function splitKey(key: Argument, options: readonly Argument[], schema: Schema): SplitKey {
  const attribute = key.attributeOf(schema);
  const counted = options[0]?.is(int) ? options[0].value(int) : undefined;
  const [keep, surplus] = options.slice(counted ? 1 : 0);
  surplus?.fail(
    "after the attribute come at most a number of parts (int) and whether to keep it (bool), in this order",
  );
  if (keep?.is(bool) && keep.plan.kind !== "constant")
    keep.fail("whether the attribute is kept decides the type, so write TRUE or FALSE");
  return {
    attribute,
    keep: keep?.constant(bool) ?? false,
    count() {
      const count = counted ? counted() : 0;
      if (count !== undefined && count >= 0 && count <= MAX_PARTS) return count;
      throw new UserError(`the number of parts for ${attribute.name} must be from 0 to ${MAX_PARTS}, but is ${count}`);
    },
  };
}

/** The attributes that are left once the keys that are not kept are gone. */
export function withoutKeys(call: Call, schema: Schema, keys: readonly SplitKey[]): { schema: Schema; kept: number[] } {
  const left = schema.attributes.filter((attribute) => keys.every((key) => key.keep || key.attribute !== attribute));
  if (left.length === 0) call.fail("no attribute would be left", "TRUE after the key keeps it");
  return { schema: call.schema(left), kept: left.map(({ index }) => index) };
}

/** With a count of 0, the hash itself. */
export const partsOf = (batch: Batch, { attribute }: SplitKey, count: number): Float64Array =>
  bucketsOf(batch.vectors[attribute.index], attribute.dataType, batch.length, count || undefined);

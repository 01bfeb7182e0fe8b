import type { Argument, Attribute, Call, Schema, StreamInput } from "../../../core/index.ts";

/** The two tuple streams that a join's arguments begin with. */
export const inputsOf = ({ args }: Call): [StreamInput, StreamInput] => [args[0].tuples(), args[1].tuples()];

/** The attributes of both, whose names must differ. */
export const pairSchema = (call: Call, left: StreamInput, right: { schema: Schema }): Schema =>
  call.schema([...left.schema.attributes, ...right.schema.attributes]);

/** A key attribute of each input, of one type. */
export function keyPair(left: StreamInput, a: Argument, right: StreamInput, b: Argument): [Attribute, Attribute] {
  const [first, second] = [a.attributeOf(left.schema), b.attributeOf(right.schema)];
  if (first.dataType !== second.dataType) {
    const types = `${first.name} is of type ${first.dataType.name} and ${second.name} of type ${second.dataType.name}`;
    b.fail(`the join attributes must have the same type, but ${types}`);
  }
  return [first, second];
}

/** The inputs of the operators' examples: (A) of 1 and 2, and (B) of 2 and 3. */
export const EXAMPLE_INPUTS = "intstream(1, 2) namedtransformstream[A] intstream(2, 3) namedtransformstream[B]";

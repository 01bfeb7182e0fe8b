import * as v from "valibot";
import { checkExpression, messageOf, type PlainPlan, planFromPlain, unpackPlain } from "../../core/host.ts";
import { type Context, type Plan, type Type, UserError } from "../../core/index.ts";
import { bytes, checked, count } from "../../psfs/shapes.ts";
import { decodeList, type Expression, type Program } from "../program.ts";

const typeShape: v.GenericSchema<Type> = v.lazy(() => v.union([v.string(), v.array(typeShape)]));
const attributes = v.optional(v.array(v.string()));
const inline = v.optional(count, 0);
const children = v.array(count);
const nodeShape = v.variant("kind", [
  v.looseObject({ kind: v.literal("constant"), children, type: typeShape }),
  v.looseObject({ kind: v.picklist(["object", "identifier"]), children, type: typeShape, name: v.string() }),
  v.looseObject({ kind: v.picklist(["parameter", "function", "list", "apply", "call"]), children }),
]);
const planShape = v.object({
  parameters: v.array(v.object({ name: v.string(), type: typeShape })),
  nodes: v.pipe(
    v.array(nodeShape),
    v.minLength(1),
    v.check((nodes) => nodes.every(({ children }, position) => children.every((child) => child < position))),
  ),
});
const programShape = v.looseObject({
  plan: v.optional(bytes),
  list: v.optional(bytes),
  type: typeShape,
  inputs: v.array(
    v.looseObject({ label: v.string(), type: typeShape, form: v.picklist(["stream", "table", "value"]), attributes }),
  ),
  output: v.variant("form", [
    v.looseObject({ form: v.literal("value") }),
    v.looseObject({ form: v.literal("stream"), attributes, statistics: v.boolean(), inline }),
    v.looseObject({ form: v.literal("buckets"), attributes, key: v.string(), count, inline }),
  ]),
  database: v.string(),
  encoding: v.string(),
  access: v.optional(v.object({ readOnly: v.boolean(), files: v.optional(v.string()) })),
});

/** Runs a step that reads what a peer has sent, whose faults are the message's. */
export function decoding<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`malformed message: its task cannot be read (${messageOf(error)})`, { cause: error });
  }
}

export const decodeProgram = (packed: Uint8Array): Program =>
  decoding(() => checked(programShape, unpackPlain(packed)));

export const decodePlan = ({ plan, list }: Expression, context: Context): Plan =>
  plan
    ? planFromPlain(checked(planShape, unpackPlain(plan)) as unknown as PlainPlan, context)
    : checkExpression(decodeList(list as Uint8Array), context);

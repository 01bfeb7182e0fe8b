// Checks of what a peer has sent. Apart from rpc.ts, so that a thread without sockets does not load ZeroMQ.

import * as v from "valibot";
import { UserError } from "../core/front.ts";

export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const bytes = v.custom<Uint8Array>((value) => value instanceof Uint8Array);

export function checked<S extends v.GenericSchema>(schema: S, value: unknown): v.InferOutput<S> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  throw new UserError(`malformed message: ${v.getDotPath(result.issues[0]) ?? "its body"} is not valid`);
}

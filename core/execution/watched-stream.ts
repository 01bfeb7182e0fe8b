import { TUPLE_IDS } from "../algebra/call.ts";
import type { Context } from "../algebra/context.ts";
import type { RunBinding } from "../algebra/operator.ts";
import { Batch, type Stream } from "../columns/batch.ts";
import { ABSENT_VECTOR } from "../columns/vector.ts";
import type { CallPlan } from "../types/plan.ts";
import { fieldsOf, unwrap } from "../types/type.ts";
import { blame } from "./blame.ts";
import type { Needed } from "./demand.ts";

/** Opens an operator's output as its consumer gets it: cancellable, and without what the consumer does not read. */
export function watchedStream(plan: CallPlan, binding: RunBinding, needed: Needed, context: Context): () => Stream {
  const narrow = narrowing(plan, needed);
  return function* () {
    try {
      for (const batch of binding.run() as Stream) {
        context.checkCancelled();
        if (batch.length > 0) yield narrow(batch);
      }
    } catch (error) {
      throw blame(error, plan, context);
    }
  };
}

function narrowing(plan: CallPlan, needed: Needed): (batch: Batch) => Batch {
  const fields = fieldsOf(unwrap(plan.type, "stream"));
  if (!fields || !needed) return (batch) => batch;
  const keep = fields.map(([name]) => needed.has(name));
  const keepIds = needed.has(TUPLE_IDS);
  return (batch) => {
    const { vectors, ids } = batch;
    if ((keepIds || ids.isAbsent) && vectors.every((vector, i) => keep[i] || vector.isAbsent)) return batch;
    const kept = vectors.map((vector, i) => (keep[i] ? vector : ABSENT_VECTOR));
    return new Batch(batch.length, kept, keepIds ? ids : ABSENT_VECTOR);
  };
}

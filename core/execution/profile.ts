import type { Stream } from "../columns/batch.ts";
import type { Plan } from "../types/plan.ts";

export interface Measurement {
  /** How often the operator was started. */
  starts: number;
  /** The elements that it gave, if it gives a stream. */
  rows: number;
  /** Its own time and that of its inputs and functions. */
  ms: number;
}

export type Profile = Map<Plan, Measurement>;

function started(plan: Plan, profile: Profile): Measurement {
  const measurement = profile.get(plan) ?? { starts: 0, rows: 0, ms: 0 };
  profile.set(plan, measurement);
  measurement.starts++;
  return measurement;
}

export function measured(run: () => unknown, plan: Plan, profile: Profile): unknown {
  const measurement = started(plan, profile);
  const start = performance.now();
  const value = run();
  measurement.ms += performance.now() - start;
  return value;
}

export function* measuredStream(stream: Stream, plan: Plan, profile: Profile): Stream {
  const measurement = started(plan, profile);
  let resumed = performance.now();
  for (const batch of stream) {
    measurement.ms += performance.now() - resumed;
    measurement.rows += batch.length;
    yield batch;
    resumed = performance.now();
  }
  measurement.ms += performance.now() - resumed;
}

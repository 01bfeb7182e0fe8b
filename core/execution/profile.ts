import type { Plan } from "../types/plan.ts";

export interface Measurement {
  /** How often the operator was started. */
  starts: number;
  /** The elements that it gave, if it gives a stream. */
  rows: number;
  /** Its own time and that of its inputs and functions, on all threads. */
  ms: number;
}

export type Profile = Map<Plan, Measurement>;

export const noMeasurement = (): Measurement => ({ starts: 0, rows: 0, ms: 0 });

export function addMeasurement(sum: Measurement, { starts, rows, ms }: Measurement): void {
  sum.starts += starts;
  sum.rows += rows;
  sum.ms += ms;
}

export function measurementOf(plan: Plan, profile: Profile): Measurement {
  const measurement = profile.get(plan) ?? noMeasurement();
  profile.set(plan, measurement);
  return measurement;
}

export function measured(run: () => unknown, measurement: Measurement): unknown {
  const start = performance.now();
  measurement.starts++;
  const value = run();
  measurement.ms += performance.now() - start;
  return value;
}

/** Adds the time that producing the items takes. */
export function* timed<T>(items: Iterable<T>, measurement: Measurement, rowsIn?: (item: T) => number): Generator<T> {
  let resumed = performance.now();
  for (const item of items) {
    measurement.ms += performance.now() - resumed;
    measurement.rows += rowsIn?.(item) ?? 0;
    yield item;
    resumed = performance.now();
  }
  measurement.ms += performance.now() - resumed;
}

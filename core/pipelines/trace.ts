import type { PipelineRecord } from "./record.ts";

/** With TERZO_TRACE set, the pipelines of all queries collect here until `takeTrace`. */
export const trace: PipelineRecord[] | undefined = process.env.TERZO_TRACE ? [] : undefined;

/** The pipelines since the last call, with times from `origin` on; undefined unless they are traced. */
export function takeTrace(origin: number) {
  return trace?.splice(0).map(({ steps, startedAt, endedAt, morselMs, busyMs, waitedMs }) => ({
    steps,
    startMs: startedAt - origin,
    endMs: endedAt - origin,
    morselMs,
    busyMs: Array.from(busyMs, (ms = 0) => ms),
    waitedMs,
  }));
}

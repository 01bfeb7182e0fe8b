/** How one run of a pipeline went. Thread 0 is the query's own. */
export class PipelineRecord {
  readonly startedAt = performance.now();
  /** The time of each morsel, in the order in which they ended. */
  readonly morselMs: number[] = [];
  /** By thread. */
  readonly busyMs: number[] = [];
  /** How long the query's own thread had nothing to do but wait for a helper. */
  waitedMs = 0;
  endedAt = this.startedAt;

  /** `steps` are the names of its operators. */
  constructor(readonly steps: readonly string[]) {}

  /** For that many morsels, which were run as one. */
  add(thread: number, ms: number, morsels = 1): void {
    this.busyMs[thread] = (this.busyMs[thread] ?? 0) + ms;
    for (let i = 0; i < morsels; i++) this.morselMs.push(ms / morsels);
    this.endedAt = performance.now();
  }
}

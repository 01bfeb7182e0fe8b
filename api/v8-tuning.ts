// Flags for V8 in processes that keep all cores busy. They are set once all code is loaded, since V8 takes a code cache,
// Node's own included, only under the flags that it was made with.

import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { collectGarbage } from "../core/front.ts";

/**
 * A task's heap is small and its buffers many, which makes V8 mark the heap in the background almost without pause.
 * That took a third of the processor time of a shuffle.
 *
 * All other threads must be idle since a full collection. The flag also stops V8 from waiting for a marking that is
 * under way in the background, and that marking would then corrupt the heap.
 */
export function tuneForTasks(busyThreads: number): void {
  collectGarbage();
  setFlagsFromString("--no-incremental-marking");
  spareCompiler(busyThreads);
}

/** With a thread on every core, the collector's own helpers would only wait for one, and make others wait for them. */
export function tuneForThreads(busyThreads: number): void {
  if (busyThreads < availableParallelism()) return;
  setFlagsFromString("--no-parallel-scavenge --no-concurrent-array-buffer-sweeping");
  spareCompiler(busyThreads);
}

/**
 * With a task on every core, the optimizing compiler takes its time from them: by default a third of it, mostly for code
 * that runs once per batch. These flags leave it the loops over rows.
 */
export function spareCompiler(busyThreads: number): void {
  // After Node.js 20, V8 has a cheaper compiler for such code, and other flags.
  if (busyThreads < availableParallelism() || !process.versions.v8.startsWith("11.3.")) return;
  setFlagsFromString("--interrupt-budget=500000 --always-sparkplug --no-turbo-inline-array-builtins");
  // Small functions wait their turn like others, and a loop is compiled once, without a copy for its first turn.
  setFlagsFromString("--max-bytecode-size-for-early-opt=0 --no-turbo-loop-peeling");
  // Between two queries a class may have no instance. Forgetting its shape would discard the code that was made for it.
  setFlagsFromString("--retain-maps-for-n-gc=1000");
}

/**
 * A task's heap is small and its buffers many, which makes V8 mark the heap in the background almost without pause.
 * That took a third of the processor time of a shuffle.
 */
export const SERVER_FLAGS = ["--no-incremental-marking"];

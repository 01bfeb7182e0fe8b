import { totalmem } from "node:os";

/** A quarter of the memory that this process may use. */
export const defaultMemory = (): number =>
  Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 4);

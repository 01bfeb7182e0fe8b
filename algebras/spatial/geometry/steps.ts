import { checkCancelled } from "../../../core/index.ts";

const STEPS_BETWEEN_CHECKS = 256;
let steps = 0;

/** Called wherever a computation may loop for long, so that Ctrl-C can end it. */
export function step(): void {
  if (++steps < STEPS_BETWEEN_CHECKS) return;
  steps = 0;
  checkCancelled();
}

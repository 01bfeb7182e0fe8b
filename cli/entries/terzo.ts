import { parseArgs } from "node:util";
import { EngineThread } from "../../api/engine-thread.ts";
import { sizeOf } from "../arguments/option-values.ts";
import type { Executor } from "../executor.ts";

// The engine loads in its thread while this one loads the argument parser, which checks the budget later.
const { memory } = parseArgs({ strict: false, options: { memory: { type: "string" } } }).values;
const executor = new EngineThread<Executor>(
  new URL("executor.js", import.meta.url),
  sizeOf(String(memory)) ?? undefined,
);
void import("../arguments/command-line.ts").then(({ runCommandLine }) =>
  runCommandLine(process.argv.slice(2), executor),
);

import { EngineThread } from "../../api/engine-thread.ts";
import type { Executor } from "../executor.ts";

// The engine loads in its thread while this one loads the argument parser.
const executor = new EngineThread<Executor>(new URL("executor.js", import.meta.url));
void import("../arguments/command-line.ts").then(({ runCommandLine }) =>
  runCommandLine(process.argv.slice(2), executor),
);

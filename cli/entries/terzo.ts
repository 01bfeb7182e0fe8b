import { ExecutorThread } from "../executor-thread.ts";

// The engine loads in its thread while this one loads the argument parser.
const executor = new ExecutorThread(new URL("executor.js", import.meta.url));
void import("../command-line.ts").then(({ runCommandLine }) => runCommandLine(process.argv.slice(2), executor));

#!/usr/bin/env node
import { ExecutorThread } from "../executor-thread.ts";

// The engine loads in its thread while this one loads the argument parser.
const executor = new ExecutorThread(new URL("executor.js", import.meta.url));
const { runCommandLine } = await import("../command-line.ts");
await runCommandLine(process.argv.slice(2), executor);

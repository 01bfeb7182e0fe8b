// Preloaded into a measured process: adds its peak resident memory and what it has written, in kilobytes, to a file as it ends.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

// On Linux, maxRSS starts from the size of the process that spawned this one.
const STATUS = "/proc/self/status";
const peak = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1] : process.resourceUsage().maxRSS;

const line = () => `${peak()} ${process.resourceUsage().fsWrite / 2}\n`;

if (isMainThread) process.on("exit", () => appendFileSync(process.env.PEAK_MEMORY_FILE, line()));

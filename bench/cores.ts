import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";

export const ALL_CORES = availableParallelism();

/** The numbers in a list such as `0-2,8`. */
export function coresIn(list: string): number[] {
  return list.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

/** The program and arguments that run Node.js, and all that it starts, on so many of this process's cores. */
export function nodeOn(cores: number, args: readonly string[]): [program: string, args: string[]] {
  if (cores > ALL_CORES) throw new Error(`this needs ${cores} cores, and there are ${ALL_CORES}`);
  if (cores === ALL_CORES) return [process.execPath, [...args]];
  if (process.platform !== "linux") throw new Error("confining a run to some cores needs Linux's taskset");
  const [, allowed] = readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\S+)/) ?? [];
  return ["taskset", ["--cpu-list", coresIn(allowed).slice(0, cores).join(","), process.execPath, ...args]];
}

import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

export interface Options {
  /** The TPC-H scale factor. */
  readonly scale: number;
  /** How many warm runs each median is taken of. */
  readonly runs: number;
  /** Where generated files are kept from run to run. */
  readonly data: string;
  /** A script with the hand plans, each as `let Qn = ...;`. */
  readonly plans: string;
  /** A BerlinMOD dump to use instead of generated trips. */
  readonly trips?: string | undefined;
}

/** What the suites of one run share. */
export class Bench {
  readonly #scratch: string;
  readonly #made = new Map<string, unknown>();
  readonly #cleanUps: (() => unknown)[] = [];

  constructor(readonly options: Options) {
    mkdirSync(options.data, { recursive: true });
    // Not in the system's temporary folder, which may lie in memory.
    this.#scratch = mkdtempSync(resolve(options.data, "run-"));
  }

  /** For work that takes many seconds. */
  get fewRuns(): number {
    return Math.ceil(this.options.runs / 2);
  }

  /** A new, empty folder that lasts for this run. */
  folder(): string {
    return mkdtempSync(join(this.#scratch, "work-"));
  }

  /** A folder of generated files, filled only if no earlier run has left it. */
  cached(name: string, fill: (folder: string) => void): string {
    const folder = resolve(this.options.data, name);
    if (!existsSync(folder)) {
      this.note(`generating ${folder}`);
      const draft = this.folder();
      fill(draft);
      renameSync(draft, folder);
    }
    return folder;
  }

  /** A database or a measurement that several suites need is made once in a run. */
  once<T>(what: string, make: () => T): T {
    if (!this.#made.has(what)) {
      this.note(what);
      this.#made.set(what, make());
    }
    return this.#made.get(what) as T;
  }

  atEnd(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  note(activity: string): void {
    console.error(`[${process.uptime().toFixed(0).padStart(4)} s] ${activity}`);
  }

  async close(): Promise<void> {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    rmSync(this.#scratch, { recursive: true, force: true });
  }
}

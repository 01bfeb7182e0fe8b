import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

export interface Options {
  /** The TPC-H scale factor, and the tens of millions of rows of the analytics workload. */
  readonly scale: number;
  /** How many warm runs each median is taken of. */
  readonly runs: number;
  /** Where generated files and loaded databases are kept from run to run. */
  readonly data: string;
  /** A script with the hand plans, each as `let Qn = ...;`. */
  readonly plans: string;
  /** A BerlinMOD dump to use instead of generated trips. */
  readonly trips?: string | undefined;
  /** The names of the queries and workloads to run, if not all. */
  readonly only?: readonly string[] | undefined;
  /** Terzo's databases are loaded again. */
  readonly fresh?: boolean | undefined;
  /** Another built checkout to compare with. */
  readonly baseline?: string | undefined;
}

/** What the suites of one run share. */
export class Bench {
  readonly #scratch: string;
  readonly #made = new Map<string, unknown>();
  readonly #loadedNow = new Set<string>();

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
      this.note(`making ${folder}`);
      const draft = this.folder();
      fill(draft);
      renameSync(draft, folder);
    }
    return folder;
  }

  /** The folder of a database. That of an earlier run serves if it has the same key: all that it was made from. */
  loaded(name: string, key: unknown, load: (folder: string) => void, fresh = false): string {
    const path = join("loaded", name);
    const folder = resolve(this.options.data, path);
    const [keyFile, wanted] = [join(folder, "key.json"), JSON.stringify(key)];
    const fits = existsSync(keyFile) && readFileSync(keyFile, "utf8") === wanted;
    if (!fits || (fresh && !this.#loadedNow.has(name))) rmSync(folder, { recursive: true, force: true });
    mkdirSync(dirname(folder), { recursive: true });
    return this.cached(path, (draft) => {
      load(draft);
      writeFileSync(join(draft, basename(keyFile)), wanted);
      this.#loadedNow.add(name);
    });
  }

  /** A measurement that several suites need is made once in a run. */
  once<T>(what: string, make: () => T): T {
    if (!this.#made.has(what)) {
      this.note(what);
      this.#made.set(what, make());
    }
    return this.#made.get(what) as T;
  }

  note(activity: string): void {
    console.error(`[${process.uptime().toFixed(0).padStart(4)} s] ${activity}`);
  }

  close(): void {
    rmSync(this.#scratch, { recursive: true, force: true });
  }
}

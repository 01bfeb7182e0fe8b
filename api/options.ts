import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** What an engine is built from. Plain data, since it goes to the executor's thread. */
export interface EngineOptions {
  readonly home: string;
  readonly servers: number | undefined;
  readonly cluster: string | undefined;
  /** Set if Spark runs the stages of jobs. Each setting is NAME=VALUE. */
  readonly spark?: { readonly master: string | undefined; readonly settings: readonly string[] } | undefined;
  /** The modules named by --algebra. */
  readonly algebras: readonly string[];
  /** In bytes; missing for the default. */
  readonly memory: number | undefined;
  /** Per process; missing for the default. */
  readonly threads: number | undefined;
  readonly encoding: string;
}

export const LEAST_MEMORY = 1 << 20;
export const MOST_SERVERS = 256;
export const MOST_THREADS = 256;

export const homeFolder = (named: string | undefined): string =>
  resolve(named || process.env.TERZO_HOME || join(homedir(), ".terzo"));

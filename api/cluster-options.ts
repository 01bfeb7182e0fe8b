import { parse, resolve } from "node:path";
import { UserError } from "../core/front.ts";

const DEFAULT_PATIENCE_MS = 10_000;
const LEAST_PATIENCE_MS = 100;

/** What a data server needs to know besides its folder and its address. */
export interface ServerSettings {
  /** The modules named by --algebra, and the folder that their paths start from. */
  readonly algebras: readonly string[];
  readonly origin: string;
  /** In bytes, for each slot. */
  readonly memory: number;
  /** For each slot. */
  readonly threads: number;
  readonly patienceMs: number;
}

/** The keys of cluster.ini lie beside it, in cluster.key. */
export function keyFileOf(clusterFile: string): string {
  const { dir, name } = parse(clusterFile);
  return resolve(process.env.TERZO_KEY_FILE || resolve(dir, `${name}.key`));
}

/** How long a silent peer is waited for. */
export function patienceMs(byDefault = DEFAULT_PATIENCE_MS): number {
  const text = process.env.TERZO_PATIENCE_MS;
  if (!text) return byDefault;
  if (/^\d{1,9}$/.test(text) && Number(text) >= LEAST_PATIENCE_MS) return Number(text);
  throw new UserError(`TERZO_PATIENCE_MS takes milliseconds from ${LEAST_PATIENCE_MS} up, not "${text}"`);
}

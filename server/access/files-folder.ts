import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { keyFileOf } from "../../api/cluster-options.ts";
import type { EngineOptions } from "../../api/options.ts";
import { attempt, isWithin, UserError, withoutLinks } from "../../core/front.ts";

/** The real path of `--files`. Clients write there, so it must hold nothing of the server's own: no data, key or code. */
export function checkFilesFolder(
  named: string,
  { home, cluster, algebras }: EngineOptions,
  tls?: { readonly key: string },
): string {
  const folder = attempt(`use ${named} for --files`, () => realpathSync.native(named));
  if (!statSync(folder).isDirectory()) throw new UserError(`--files takes a folder, and ${named} is none`);
  const real = (path: string) => withoutLinks(resolve(path)) ?? resolve(path);
  // The engine's threads load their code when they start, which may be at any time.
  const program = dirname(dirname(fileURLToPath(import.meta.url)));
  const own: [what: string, path: string | undefined][] = [
    ["the home", home],
    ["Terzo's own code", program],
    ["the TLS key", tls?.key],
    ["the cluster's key", cluster && keyFileOf(cluster)],
    ...algebras.map((module): [string, string | undefined] => ["a plug-in", existsSync(module) ? module : undefined]),
  ];
  const inside = own.find(([, path]) => path && isWithin(real(path), folder));
  const isInHome = ["databases", "locks", "servers", "psfs", "spool"].some((part) =>
    isWithin(folder, real(resolve(home, part))),
  );
  if (!inside && !isInHome) return folder;
  throw new UserError(
    `--files ${named} would give clients ${inside ? `${inside[0]}, ${inside[1]}` : "a part of the home"}`,
    {
      hint: "name a folder that holds only data files",
    },
  );
}

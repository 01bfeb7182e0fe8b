import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Jiti } from "jiti";
import { fingerprints } from "../cluster/algebra-labels.ts";
import { admitPlugIns, messageOf } from "../core/host.ts";
import { type Algebra, UserError } from "../core/index.ts";
import { builtInAlgebras } from "./built-in-algebras.ts";
import { codeFingerprint } from "./code-fingerprint.ts";

/** The algebras of the modules: each a .ts or .js file, a folder or an installed package. */
export async function loadPlugIns(modules: readonly string[], folder = process.cwd()): Promise<Algebra[]> {
  if (modules.length === 0) return [];
  const [{ createJiti }, terzo, engine] = await Promise.all([
    import("jiti"),
    import("../index.ts"),
    import("../engine.ts"),
  ]);
  // Wherever a module lies, "terzo" is the running engine: a second copy's classes would not be recognised.
  const jiti = createJiti(join(folder, "index.js"), {
    virtualModules: { terzo, "terzo/engine": engine },
    fsCache: false,
    interopDefault: false,
  });
  const found = new Set<Algebra>();
  for (const module of modules) {
    const url = locate(jiti, module, folder);
    const algebras = await loadAlgebras(jiti, module, url);
    const fingerprint = codeFingerprint(jiti, url);
    for (const algebra of algebras) {
      found.add(algebra);
      if (!fingerprints.has(algebra)) fingerprints.set(algebra, fingerprint);
    }
  }
  const plugIns = [...found];
  admitPlugIns(plugIns, builtInAlgebras);
  return plugIns;
}

/** Every algebra that the module exports. */
async function loadAlgebras(jiti: Jiti, module: string, url: string): Promise<Algebra[]> {
  let exported: Record<string, unknown>;
  try {
    // Importing leaves plain ES modules to Node.js, which is faster, but knows no virtual modules.
    exported = seesOtherCopy(jiti, url) ? jiti(url) : await jiti.import(url);
  } catch (error) {
    const reason = messageOf(error).split("\nRequire stack:")[0].replace(/\s+/g, " ").trim();
    throw new UserError(`cannot load the algebra ${module}: ${reason}`, { cause: error });
  }
  const algebras = (isAlgebra(exported) ? [exported] : Object.values(exported ?? {}).flat()).filter(isAlgebra);
  if (algebras.length > 0) return algebras;
  // What is wrong with it is said when it is admitted.
  if (exported?.default && Object.getPrototypeOf(exported.default) === Object.prototype)
    return [exported.default as Algebra];
  throw new UserError(`${module} exports no algebra`, { hint: 'export default algebra({ name: "...", operators })' });
}

function locate(jiti: Jiti, module: string, folder: string): string {
  const path = resolve(folder, module);
  const manifest = join(path, "package.json");
  const { name, main }: { name?: string; main?: string } = existsSync(manifest) ? readManifest(jiti, manifest) : {};
  const url =
    (name && jiti.esmResolve(name, { parentURL: manifest, try: true })) ||
    jiti.esmResolve(main ? join(path, main) : path, { try: true }) ||
    jiti.esmResolve(module, { try: true });
  if (url) return url;
  const problem = existsSync(path) ? "the folder has no index.ts or index.js" : "no such file, folder or package";
  throw new UserError(`cannot load the algebra ${module}: ${problem}`);
}

function readManifest(jiti: Jiti, path: string): object {
  try {
    return jiti(path);
  } catch (error) {
    throw new UserError(`cannot read ${messageOf(error)}`, { cause: error });
  }
}

function seesOtherCopy(jiti: Jiti, url: string): boolean {
  const seen = jiti.esmResolve("terzo", { parentURL: url, try: true });
  return seen !== undefined && fileURLToPath(new URL(".", seen)) !== fileURLToPath(new URL(".", import.meta.url));
}

const PARTS = ["types", "constructors", "typeOperators", "operators", "rules", "systemTables", "indexes"];

function isAlgebra(value: unknown): value is Algebra {
  return typeof value === "object" && value !== null && "name" in value && PARTS.some((part) => part in value);
}

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "../core/host.ts";
import { type Algebra, UserError } from "../core/index.ts";

/** The algebras of the modules: each a .ts or .js file, a folder or an installed package. */
export async function loadPlugIns(modules: readonly string[], folder = process.cwd()): Promise<Algebra[]> {
  const plugIns = new Set<Algebra>();
  for (const module of modules) for (const algebra of await loadAlgebras(module, folder)) plugIns.add(algebra);
  return [...plugIns];
}

/** Every algebra that the module exports. */
async function loadAlgebras(module: string, folder: string): Promise<Algebra[]> {
  const [{ createJiti }, api] = await Promise.all([import("jiti"), import("../index.ts")]);
  // Wherever the module lies, "terzo" is the running engine: a second copy's classes would not be recognised.
  const jiti = createJiti(join(folder, "index.js"), {
    virtualModules: { terzo: api },
    fsCache: false,
    interopDefault: false,
  });
  const path = resolve(folder, module);
  let exported: Record<string, unknown>;
  try {
    exported = await jiti.import(existsSync(path) ? path : module);
  } catch (error) {
    const reason = messageOf(error).split("\nRequire stack:")[0];
    throw new UserError(`cannot load the algebra ${module}: ${reason}`, { cause: error });
  }
  const algebras = Object.values(exported).flat().filter(isAlgebra);
  if (algebras.length > 0) return algebras;
  throw new UserError(`${module} exports no algebra`, { hint: 'export default algebra({ name: "...", operators })' });
}

const PARTS = ["types", "constructors", "typeOperators", "operators", "rules", "systemTables"];

function isAlgebra(value: unknown): value is Algebra {
  return typeof value === "object" && value !== null && "name" in value && PARTS.some((part) => part in value);
}

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { cutScript } from "../../core/host.ts";
import { TextAtom, writeList } from "../../core/index.ts";
import type { Timings } from "../suite.ts";
import { Terzo } from "../terzo.ts";
import { plansIn } from "../tpch/workload.ts";

const scriptNamed = (name: string): URL => new URL(`${name}.sec`, import.meta.url);

/** The commands of a script that are not questions. */
function preparationIn(name: string): string[] {
  const { commands } = cutScript(readFileSync(scriptNamed(name), "utf8"));
  return commands.filter(({ text }) => !/^let Q\d+ /.test(text)).map(({ text }) => `${text};`);
}

export interface BerlinModTimings {
  /** Restoring the dump, and spreading and indexing it. */
  readonly preparation: Timings;
  readonly questions: Timings;
}

/** Loads the dump into a new database in the folder and asks the 17 questions, on so many data servers or on none. */
export function runBerlinMod(dump: string, folder: string, servers: number, runs: number): BerlinModTimings {
  const script = servers === 0 ? "sequential" : "parallel";
  const terzo = Terzo.create(folder, servers === 0 ? [] : ["--servers", String(servers)]);
  const [, restore, ...rest] = terzo.run([
    "close database;",
    `restore database bench from ${writeList(new TextAtom(resolve(dump)))};`,
    ...preparationIn("parameters"),
    ...preparationIn(script),
  ]);
  const preparation = { restore: { ms: restore }, indexes: { ms: rest.reduce((sum, ms) => sum + ms) } };
  const questions = terzo.time(plansIn(scriptNamed(script)), runs);
  terzo.remove();
  return { preparation, questions };
}

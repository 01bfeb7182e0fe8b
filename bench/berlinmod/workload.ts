import { readFileSync } from "node:fs";
import { cutScript } from "../../core/host.ts";
import type { Timings } from "../suite.ts";
import { Terzo } from "../terzo.ts";
import { plansIn } from "../tpch/workload.ts";
import { sum } from "../trace.ts";
import { pathLiteral } from "./generate.ts";

const scriptNamed = (name: string): URL => new URL(`../../examples/berlinmod/${name}.sec`, import.meta.url);

/** The commands of a script that are neither questions nor calls of other scripts. */
function preparationIn(name: string): string[] {
  const { commands } = cutScript(readFileSync(scriptNamed(name), "utf8"));
  return commands.filter(({ text }) => !/^(let Q\d+ |@)/.test(text)).map(({ text }) => `${text};`);
}

export interface BerlinModTimings {
  /** Restoring the dump, and spreading and indexing it. */
  readonly preparation: Timings;
  readonly questions: Timings;
}

const scriptFor = (servers: number): string => (servers === 0 ? "questions" : "questions-parallel");

export const questionsFor = (servers: number): Record<string, string> => plansIn(scriptNamed(scriptFor(servers)));

/** Commands that build each index of one process anew, by the index's name. */
export function indexBuilds(): Record<string, string> {
  const builds = preparationIn("questions").flatMap((command) => {
    const [, name] = /^let (by\w+) /.exec(command) ?? [];
    return name ? [[name, command.replace("let", "let_")]] : [];
  });
  return Object.fromEntries(builds);
}

/** The second of these commands does the work. */
export const restoringOf = (dump: string): string[] => [
  "close database;",
  `restore database bench from ${pathLiteral(dump)};`,
];

/** The commands that restore the dump and prepare it for the questions. */
export const loadingOf = (dump: string, servers: number): string[] => [
  ...restoringOf(dump),
  ...preparationIn("questions-parameters"),
  ...preparationIn(scriptFor(servers)),
];

/** Loads the dump into a new database in the folder and asks the 17 questions, on so many data servers or on none. */
export function runBerlinMod(dump: string, folder: string, servers: number, runs: number): BerlinModTimings {
  const terzo = Terzo.create(folder, servers === 0 ? [] : ["--servers", String(servers)]);
  const [, restore, ...rest] = terzo.run(loadingOf(dump, servers));
  const preparation = { restore: { ms: restore }, indexes: { ms: sum(rest) } };
  const questions = terzo.time(questionsFor(servers), runs);
  terzo.remove();
  return { preparation, questions };
}

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { TextAtom, writeList } from "../../core/index.ts";
import type { Bench } from "../bench.ts";
import { Terzo } from "../terzo.ts";

const DATA_SET = ["dataScar", "QueryLicences", "QueryPoints", "QueryRegions", "QueryInstants", "QueryPeriods"];

export const pathLiteral = (path: string): string => writeList(new TextAtom(resolve(path)));

/** Runs the generator of the examples in the database, and gives its time. Its scripts need the project's root as folder. */
export function generateIn(terzo: Terzo, scaleFactor: number, script = "generate"): number {
  return terzo.run([`let SCALEFACTOR = ${scaleFactor.toExponential(6)};`, `@@examples/berlinmod/${script}.sec`])[1];
}

/** Generates trips in the database, and writes a dump of just what the questions need. */
export function generateBerlinMod(dump: string, terzo: Terzo, scaleFactor: number): void {
  generateIn(terzo, scaleFactor);
  const fileOf = (name: string) => join(terzo.folder, name);
  terzo.run(DATA_SET.map((name) => `save ${name} to ${pathLiteral(fileOf(name))};`));
  writeFileSync(dump, "(DATABASE BERLINMOD (TYPES) (OBJECTS\n");
  for (const name of DATA_SET) appendFileSync(dump, readFileSync(fileOf(name)));
  appendFileSync(dump, "))\n");
}

/** A dump that is kept from run to run. */
export function generatedDump(bench: Bench, scaleFactor: number): string {
  const folder = bench.cached(`berlinmod-${scaleFactor}`, (draft) => {
    const terzo = Terzo.create(bench.folder());
    generateBerlinMod(join(draft, "dump"), terzo, scaleFactor);
    terzo.remove();
  });
  return join(folder, "dump");
}

/** The scale factor, in proportion to the benchmark's --scale. */
export const scaled = ({ options }: Bench, scaleFactor: number): number =>
  Number((scaleFactor * options.scale).toPrecision(6));

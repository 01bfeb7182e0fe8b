// Writes docs/operators/ from the definitions. With --check, only says whether the pages are up to date.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { markdownTable } from "markdown-table";
import { builtInAlgebras } from "../api/built-in-algebras.ts";
import { type OperatorEntry, operatorEntries, Registry, type TypeEntry, typeEntries } from "../core/host.ts";
import type { Algebra } from "../core/index.ts";

const FOLDER = "docs/operators";
const NOTICE = "<!-- Written by `npm run docs` from the definitions in algebras/. -->";

const registry = new Registry(builtInAlgebras);

const fileOf = ({ name }: Algebra): string => `${name.replace(/Algebra$/, "").toLowerCase()}.md`;
const prose = (text: string): string => text.replace(/[\\`*_<[|]/g, "\\$&");
const code = (text: string): string => `\`${text.replaceAll("|", "\\|")}\``;
const table = (rows: string[][]): string => markdownTable(rows, { alignDelimiters: false });
const page = (...parts: (string | false)[]): string => `${[NOTICE, ...parts.filter(Boolean)].join("\n\n")}\n`;

/** Each name once, in alphabetical order. Other names of an operator are listed with it. */
function operatorsOf(algebra: Algebra): [name: string, definitions: OperatorEntry[]][] {
  const entries = operatorEntries(registry, [algebra]);
  const names = [...new Set(algebra.operators?.map(({ name }) => name))];
  return names
    .sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1))
    .map((name) => [name, entries.filter((entry) => entry.name === name)]);
}

function describeOperator({ syntax, meaning, signatures, example, result }: OperatorEntry): string {
  const block = [syntax, ...signatures.map((signature) => `  ${signature}`), "", `${example};`, `# ${result}`];
  return `${prose(meaning)}\n\n\`\`\`\n${block.join("\n")}\n\`\`\``;
}

function describeType({ name, meaning, kinds, exampleType, exampleValue }: TypeEntry): string[] {
  return [code(name), prose(meaning), kinds.join(", "), code(exampleValue || exampleType)];
}

function algebraPage(algebra: Algebra): string {
  const types = typeEntries([algebra]).map(describeType);
  const typeOperators = (algebra.typeOperators ?? []).map(({ name, help }) => [code(name), prose(help)]);
  const operators = operatorsOf(algebra).map(([name, definitions]) => {
    const aliases = algebra.operators?.flatMap((operator) => (operator.name === name && operator.aliases) || []) ?? [];
    const also = aliases.length > 0 ? [`Also called ${[...new Set(aliases)].map(code).join(", ")}.`] : [];
    return [`### \`${name}\``, ...also, ...definitions.map(describeOperator)].join("\n\n");
  });
  return page(
    `# ${algebra.name}`,
    types.length > 0 && `## Types\n\n${table([["Type", "Meaning", "Kinds", "Example"], ...types])}`,
    typeOperators.length > 0 && `## Type operators\n\n${table([["Name", "Stands for"], ...typeOperators])}`,
    operators.length > 0 && `## Operators\n\n${operators.join("\n\n")}`,
  );
}

function overview(algebras: readonly Algebra[]): string {
  const rows = algebras.map((algebra) => [
    `[${algebra.name}](${fileOf(algebra)})`,
    typeEntries([algebra])
      .map(({ name }) => code(name))
      .join(" "),
    operatorsOf(algebra)
      .map(([name]) => code(name))
      .join(" "),
  ]);
  return page(
    "# Types and operators",
    "Each operator is shown with its syntax, its signatures, and an example with its result in list form. " +
      "At the prompt, `help NAME` shows the same. A name may have definitions in several algebras, " +
      "the modules in which types and operators come. In a syntax pattern, `_` is an argument. " +
      "The [glossary](../glossary.md) explains the other terms.",
    table([["Algebra", "Types", "Operators"], ...rows]),
  );
}

const documented = builtInAlgebras.filter((algebra) => algebra.operators?.length);
const pages = new Map(documented.map((algebra) => [fileOf(algebra), algebraPage(algebra)]));
pages.set("README.md", overview(documented));

if (process.argv.includes("--check")) {
  const present = existsSync(FOLDER) ? readdirSync(FOLDER) : [];
  const content = (file: string) => present.includes(file) && readFileSync(`${FOLDER}/${file}`, "utf8");
  const stale = [...new Set([...pages.keys(), ...present])].filter((file) => pages.get(file) !== content(file));
  if (stale.length > 0) console.error(`out of date in ${FOLDER}: ${stale.join(", ")}; run npm run docs`);
  process.exitCode = stale.length > 0 ? 1 : 0;
} else {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (const [file, text] of pages) writeFileSync(`${FOLDER}/${file}`, text);
}

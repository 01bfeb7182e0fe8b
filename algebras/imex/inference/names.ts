import type { Context } from "../../../core/index.ts";

/** Leaves room for a suffix within the 48 characters of an identifier. */
const LONGEST = 42;

function legalName(heading: string, position: number): string {
  const words = heading.replaceAll("ß", "ss").normalize("NFKD").replace(/\p{M}/gu, "").match(/\w+/g);
  const name = (words?.join("_") ?? "").replace(/^_+/, "") || String(position + 1);
  return (/^\d/.test(name) ? `Column${name}` : name[0].toUpperCase() + name.slice(1)).slice(0, LONGEST);
}

/** Turns a file's column names into distinct attribute names. */
export function attributeNames(headings: readonly string[], { registry }: Context): string[] {
  const taken = new Set<string>();
  return headings.map((heading, position) => {
    const legal = legalName(heading, position);
    let name = registry.isReserved(legal) || /^(TRUE|FALSE)$/.test(legal) ? `${legal}_` : legal;
    for (let copy = 2; taken.has(name); copy++) name = `${legal}_${copy}`;
    taken.add(name);
    return name;
  });
}

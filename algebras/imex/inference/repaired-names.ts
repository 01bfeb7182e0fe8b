// Attribute names as SECONDO's importers make them, which its scripts rely on.
import { type Context, operator } from "../../../core/index.ts";

/** Leaves room for two suffixes within the 48 characters of an identifier. */
const LONGEST = 40;

/** `tidy` changes each name before it is told from the others. */
export function repairedNames(headings: readonly string[], { registry }: Context, tidy = (name: string) => name) {
  const taken = new Set<string>();
  return headings.map((heading, position) => {
    const legal = heading.trim().replace(/\W/gu, "_");
    const started = /^[a-z]/i.test(legal) ? legal[0].toUpperCase() + legal.slice(1) : `A_${legal}`;
    const isReserved = registry.isReserved(started) || /^(TRUE|FALSE)$/.test(started);
    const base =
      legal === "" ? `Unknown${position}` : tidy(isReserved ? started + position : started).slice(0, LONGEST);
    let name = base;
    for (let copy = 0; taken.has(name); copy++) name = `${base}_${copy}`;
    taken.add(name);
    return name;
  });
}

export const validateAttr = operator({
  name: "validateAttr",
  syntax: "_ op",
  signature: "stream(T) -> stream(T)",
  help: "Passes tuples on. SECONDO's scripts repair imported names with it, which Terzo's importers do themselves.",
  example: ["intstream(1, 2) transformstream validateAttr count", "2"],
  pulls: "onDemand",
  reads: "named",
  splits: { byRow: 0 },
  keeps: { everyTuple: true, order: true, nothingElse: true },
  bind(call) {
    const { type, open } = call.arity(1)[0].tuples();
    return { type, run: open };
  },
});

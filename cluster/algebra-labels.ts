// How a master and its servers compare their algebras: by name, and a plug-in also by a fingerprint of its code.

import type { Algebra } from "../core/index.ts";

/** Filled by whoever loads plug-ins. */
export const fingerprints = new WeakMap<Algebra, string>();

export const labelOf = (algebra: Algebra): string =>
  fingerprints.has(algebra) ? `${algebra.name} (code ${fingerprints.get(algebra)})` : algebra.name;

const nameIn = (label: string): string => label.replace(/ \(code \w+\)$/, "");

/** What is wrong with a server that has `theirs`, if anything. */
export function algebraDifferences(theirs: readonly string[], ours: readonly string[]): string | undefined {
  const onlyIn = (these: readonly string[], those: readonly string[]) =>
    these.filter((label) => !those.includes(label)).map(nameIn);
  const [missing, surplus] = [onlyIn(ours, theirs), onlyIn(theirs, ours)];
  const changed = missing.filter((name) => surplus.includes(name));
  const [lacking, extra] = [onlyIn(missing, changed).join(", "), onlyIn(surplus, changed).join(", ")];
  const differences = [
    lacking && `lacks ${lacking}`,
    extra && `has ${extra}, which the master lacks`,
    changed.length > 0 && `has other code for ${changed.join(", ")} than the master; restart it with the same files`,
  ];
  return differences.filter(Boolean).join(", and ") || undefined;
}

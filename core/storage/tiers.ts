/**
 * Given the sizes of immutable parts, oldest first, says from which on they should be merged: from the first that is
 * at most half as large as all later ones together. That keeps their number logarithmic, and also how often a byte is
 * rewritten. Gives `sizes.length` if none should.
 */
export function firstToMerge(sizes: readonly number[]): number {
  let first = sizes.length;
  let later = 0;
  for (let at = sizes.length - 1; at >= 0; at--) {
    if (later > 0 && 2 * sizes[at] <= later) first = at;
    later += sizes[at];
  }
  return first;
}

// The language has no precedence. These ranks only serve to tell a user when that changes what an expression means.
const RANKS = new Map(
  ["or sor", "and sand", "= # < <= > >=", "+ -", "* / div mod"].flatMap((names, rank) =>
    names.split(" ").map((name) => [name, rank] as const),
  ),
);

/** Pairs of one rank for which both groupings give the same value. */
const HARMLESS = new Set(["+ +", "+ -", "* *", "* /", "and and", "or or", "sand sand", "sor sor"]);

/** Whether school arithmetic reads `a first b second c` as `(a first b) second c`, and that makes a difference. */
export function schoolGroupsLeft(first: string, second: string): boolean {
  const [left, right] = [RANKS.get(first), RANKS.get(second)];
  return left !== undefined && right !== undefined && left >= right && !HARMLESS.has(`${first} ${second}`);
}

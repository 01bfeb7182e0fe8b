import { distance } from "fastest-levenshtein";

/** "did you mean X?" for the known name closest to a misspelt one, if any is close. */
export function suggestion(name: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(1, Math.min(3, Math.ceil(name.length / 3))) + 1;
  for (const candidate of known) {
    const edits = typingDistance(name.toLowerCase(), candidate.toLowerCase());
    if (edits < least && edits < name.length && candidate !== name) [best, least] = [candidate, edits];
  }
  return best === undefined ? undefined : `did you mean ${best}?`;
}

/** Two exchanged letters are the most common slip, so they count for less than one edit. */
function typingDistance(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join() === [...b].sort().join() ? 0.5 : edits;
}

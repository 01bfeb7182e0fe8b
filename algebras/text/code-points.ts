// Scripts count characters and JavaScript counts UTF-16 units. They agree unless a string holds surrogates,
// which V8 rules out at once for a string of Latin-1 characters.

const SURROGATE = /[\ud800-\udfff]/;

export const hasSurrogates = (text: string): boolean => SURROGATE.test(text);

export const unitsOf = (codePoint: number): number => (codePoint > 0xffff ? 2 : 1);

export const codePointsOf = (text: string): number[] =>
  Array.from(text, (character) => character.codePointAt(0) as number);

export function countCharacters(text: string): number {
  if (!hasSurrogates(text)) return text.length;
  let count = 0;
  for (let offset = 0; offset < text.length; count++) offset += unitsOf(text.codePointAt(offset) as number);
  return count;
}

/** The offset after that many characters; past the end of the text if it has fewer. */
export function offsetAfter(text: string, characters: number): number {
  if (!hasSurrogates(text)) return characters;
  let offset = 0;
  let left = characters;
  for (; left > 0 && offset < text.length; left--) offset += unitsOf(text.codePointAt(offset) as number);
  return offset + left;
}

/** The position, from 1, of the character at an offset; undefined for the -1 of a failed search. */
export const positionAt = (text: string, offset: number): number | undefined =>
  offset < 0 ? undefined : countCharacters(text.slice(0, offset)) + 1;

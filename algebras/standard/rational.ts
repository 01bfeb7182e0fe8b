import { dataType, hashNumber, isList, UserError } from "../../core/index.ts";
import { fitsLongint, longint } from "./longint.ts";
import { parseBigInteger } from "./number-text.ts";

/** In lowest terms, with a positive denominator. */
export interface Rational {
  readonly numerator: bigint;
  readonly denominator: bigint;
}

const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

function reduced(numerator: bigint, denominator: bigint): Rational {
  let [divisor, rest] = [magnitude(numerator), magnitude(denominator)];
  while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
  if (denominator < 0n) divisor = -divisor;
  return { numerator: numerator / divisor, denominator: denominator / divisor };
}

const fits = ({ numerator, denominator }: Rational): boolean =>
  fitsLongint(magnitude(numerator)) && fitsLongint(denominator);

/** The result of rational arithmetic; undefined for the denominator 0. */
export function fraction(numerator: bigint, denominator: bigint): Rational | undefined {
  if (denominator === 0n) return undefined;
  const value = reduced(numerator, denominator);
  if (fits(value)) return value;
  throw new UserError(`rational overflow: the parts of ${formatRational(value)} do not fit into 64 bits`);
}

export const asRational = (value: Rational | bigint | number): Rational =>
  typeof value === "object" ? value : { numerator: BigInt(value), denominator: 1n };

function fromParts(numerator: bigint | undefined, denominator: bigint | undefined): Rational | undefined {
  if (numerator === undefined || !denominator || !fitsLongint(numerator) || !fitsLongint(denominator)) return undefined;
  const value = reduced(numerator, denominator);
  return fits(value) ? value : undefined;
}

export function parseRational(text: string): Rational | undefined {
  const [numerator, denominator = "1", surplus] = text.split("/", 3);
  return surplus === undefined ? fromParts(parseBigInteger(numerator), parseBigInteger(denominator)) : undefined;
}

const formatRational = ({ numerator, denominator }: Rational): string => `${numerator}/${denominator}`;

export const rational = dataType<Rational>({
  name: "rational",
  help: "A fraction of two 64-bit numbers, in lowest terms.",
  example: "(- 3 4)",
  kinds: ["INDEXABLE", "CSVIMPORTABLE", "CSVEXPORTABLE"],
  fromList(list) {
    if (!isList(list)) return undefined;
    const parts = list[0] === "-" || list[0] === "+" ? list.slice(1) : list;
    if (parts.length !== 2) return undefined;
    const [numerator, denominator] = parts.map((part) => longint.fromList(part));
    return fromParts(numerator && list[0] === "-" ? -numerator : numerator, denominator);
  },
  toList({ numerator, denominator }) {
    const parts = [longint.toList(magnitude(numerator)), longint.toList(denominator)];
    return numerator < 0n ? ["-", ...parts] : parts;
  },
  compare: (a, b) => longint.compare(a.numerator * b.denominator, b.numerator * a.denominator),
  hash: ({ numerator, denominator }) => hashNumber(longint.hash(numerator), longint.hash(denominator)),
  fromText: parseRational,
  toText: formatRational,
});

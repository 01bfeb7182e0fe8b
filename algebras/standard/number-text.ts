const INTEGER = /^\s*[-+]?\d+\s*$/;
const REAL = /^\s*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*$/;

// These accept white space around the number, and nothing else.

export function parseInteger(text: string): number | undefined {
  const value = INTEGER.test(text) ? Number(text) + 0 : undefined;
  return Number.isSafeInteger(value) ? value : undefined;
}

export const parseBigInteger = (text: string): bigint | undefined => (INTEGER.test(text) ? BigInt(text) : undefined);

export const parseReal = (text: string): number | undefined => (REAL.test(text) ? Number(text) : undefined);

/** C's `%.Pg`, with P from 1 to 47. */
export function formatGeneral(value: number, precision: number): string {
  if (Number.isNaN(value)) return "nan";
  if (value < 0 || Object.is(value, -0)) return `-${formatGeneral(-value, precision)}`;
  if (value === Infinity) return "inf";
  const [digits, exponent] = significantDigits(value, precision);
  if (exponent < -4 || exponent >= precision) {
    return `${withPoint(digits, 1)}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
  }
  return exponent < 0 ? withPoint("0".repeat(-exponent) + digits, 1) : withPoint(digits, exponent + 1);
}

function significantDigits(value: number, count: number): [digits: string, exponent: number] {
  const split = (length: number): [string, number] => {
    const [mantissa, exponent] = value.toExponential(length - 1).split("e");
    return [mantissa.replace(".", ""), Number(exponent)];
  };
  // JavaScript rounds an exact half up, and C to the even digit.
  const [longer, exponent] = split(count + 1);
  const staysEven = /[02468]5$/.test(longer) && split(100)[0] === longer.padEnd(100, "0");
  return staysEven ? [longer.slice(0, -1), exponent] : split(count);
}

function withPoint(digits: string, whole: number): string {
  const fraction = digits.slice(whole).replace(/0+$/, "");
  return fraction === "" ? digits.slice(0, whole) : `${digits.slice(0, whole)}.${fraction}`;
}

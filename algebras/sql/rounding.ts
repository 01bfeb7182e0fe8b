/** As PostgreSQL rounds a double precision. */
export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return (rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded) + 0;
}

/** As PostgreSQL rounds a numeric. */
export const roundAway = (value: number): number => Math.sign(value) * Math.round(Math.abs(value)) + 0;

/** `digits / unit` as a whole number; halves go away from zero unless it `truncates`. */
export const divideWhole = (digits: bigint, unit: bigint, truncates = false): bigint =>
  (truncates ? digits : digits + (digits < 0n ? -unit : unit) / 2n) / unit;

/** A real holds any decimal of this many digits. */
export const DECIMAL_DIGITS = 15;

const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Rounds the decimal that the real stands for: 1.005 is a little less as a real, but goes up to 1.01. */
export function roundDecimal(value: number, places: number, truncates = false): number {
  if (!Number.isFinite(value)) return value;
  const scaled = Math.abs(value) * (POWERS_OF_TEN[places] ?? Number.NaN);
  const units = truncates ? Math.floor(scaled) : Math.round(scaled);
  const isClear = Math.abs(scaled - units - (truncates ? 0.5 : 0)) < 0.499 && scaled < 1e11;
  if (isClear) return (Math.sign(value) * units) / POWERS_OF_TEN[places] + 0;

  // Errors of arithmetic lie beyond the fifteenth digit, which counts only where the rounding gets that far.
  const needsAllDigits = Math.log10(Math.abs(value)) + places >= DECIMAL_DIGITS - 1;
  const [mantissa, exponent] = value.toExponential(needsAllDigits ? undefined : DECIMAL_DIGITS - 1).split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const dropped = fraction.length - Number(exponent) - places;
  if (dropped <= 0) return value + 0;
  if (dropped > 2 * DECIMAL_DIGITS) return 0;
  return Number(`${divideWhole(BigInt(whole + fraction), 10n ** BigInt(dropped), truncates)}e${-places}`);
}

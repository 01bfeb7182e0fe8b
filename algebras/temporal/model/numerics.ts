import type { Curve } from "./kinds.ts";

const NONE: readonly number[] = [];

/** The solutions of `a t² + b t + c = 0`, ascending. `scale` is the size of the numbers that c was computed from. */
export function quadraticZeros(a: number, b: number, c: number, scale = Math.abs(c)): readonly number[] {
  if (a === 0) return b === 0 ? NONE : [-c / b];
  const discriminant = b * b - 4 * a * c;
  // A parabola that misses zero, or dips below it, by no more than rounding errors touches it.
  if (Math.abs(discriminant) <= 4 * Number.EPSILON * (b * b + 4 * Math.abs(a) * scale)) return [-b / (2 * a)];
  if (!(discriminant > 0)) return NONE;
  // This form never subtracts nearly equal numbers.
  const q = -(b + (b < 0 ? -1 : 1) * Math.sqrt(discriminant)) / 2;
  return [Math.min(q / a, c / q), Math.max(q / a, c / q)];
}

/** The zeros between the bounds, ascending, of the polynomial with these coefficients, highest first. */
function polynomialZeros(coefficients: readonly number[], low: number, high: number): number[] {
  const degree = coefficients.length - 1;
  if (degree === 0) return [];
  const valueAt = (t: number) => coefficients.reduce((value, coefficient) => value * t + coefficient, 0);
  const noiseAt = (t: number) => coefficients.reduce((size, k) => size * Math.abs(t) + Math.abs(k), 0) * 1e-15;
  const signAt = (t: number) => (Math.abs(valueAt(t)) <= noiseAt(t) ? 0 : Math.sign(valueAt(t)));
  const derivative = coefficients.slice(0, -1).map((coefficient, i) => coefficient * (degree - i));
  // Between its turning points the polynomial is monotonic, so bisection finds the one zero that may be there.
  const turns = [low, ...polynomialZeros(derivative, low, high), high];
  return turns.flatMap((turn, i) => {
    const sign = signAt(turn);
    if (sign === 0) return [turn];
    if (i + 1 === turns.length || signAt(turns[i + 1]) !== -sign) return [];
    let [below, above] = [turn, turns[i + 1]];
    for (let step = 0; step < 64; step++) {
      const middle = (below + above) / 2;
      if (Math.sign(valueAt(middle)) === sign) below = middle;
      else above = middle;
    }
    return [below];
  });
}

/** When the two curves are equal, ascending; complete between the bounds. None if they are equal throughout. */
export function equalTimes(p: Curve, q: Curve, low: number, high: number): readonly number[] {
  if (p.root === q.root) return quadraticZeros(p.a - q.a, p.b - q.b, p.c - q.c, Math.abs(p.c) + Math.abs(q.c));
  if (q.root) return equalTimes(q, p, low, high);
  if (q.isConstant) return q.c < 0 ? NONE : quadraticZeros(p.a, p.b, p.c - q.c * q.c, Math.abs(p.c) + q.c * q.c);
  return whereRootEquals(p, q, low, high);
}

function whereRootEquals(p: Curve, q: Curve, low: number, high: number): readonly number[] {
  const { a, b, c } = q;
  const ofSquares =
    a === 0
      ? quadraticZeros(p.a - b * b, p.b - 2 * b * c, p.c - c * c, Math.abs(p.c) + c * c)
      : polynomialZeros([a * a, 2 * a * b, b * b + 2 * a * c - p.a, 2 * b * c - p.b, c * c - p.c], low, high);
  return ofSquares.filter((t) => q.at(t) >= 0);
}

/** The integral from 0 to `days`. */
export function integral(curve: Curve, days: number): number {
  const { a, b, c } = curve;
  if (!curve.root) return ((a / 3) * days * days + (b / 2) * days + c) * days;
  if (curve.isConstant) return curve.at(0) * days;
  const kinks = [curve.vertex, ...quadraticZeros(a, b, c)].filter((t) => t > 0 && t < days).sort((s, t) => s - t);
  return [...kinks, days].reduce((sum, end, i) => sum + tanhSinh(curve, i === 0 ? 0 : kinks[i - 1], end), 0);
}

const STEP = 1 / 16;
let nodes: (readonly [position: number, weight: number])[] | undefined;

/** The closed forms for a root cancel badly when `a` is small. This rule is exact to rounding between kinks. */
function tanhSinh(curve: Curve, low: number, high: number): number {
  nodes ??= Array.from({ length: 105 }, (_, i) => {
    const x = (i - 52) * STEP;
    const inner = (Math.PI / 2) * Math.sinh(x);
    return [(1 + Math.tanh(inner)) / 2, (STEP * (Math.PI / 4) * Math.cosh(x)) / Math.cosh(inner) ** 2];
  });
  let sum = 0;
  for (const [position, weight] of nodes) sum += weight * curve.at(low + (high - low) * position);
  return sum * (high - low);
}

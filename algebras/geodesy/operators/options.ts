import { type DataType, type Signature, signature } from "../../../core/index.ts";

type Accepted = Signature["args"][number];
type ValueOf<A> = A extends DataType<infer T> ? T : A extends readonly DataType<infer T>[] ? T : never;
type Values<A extends readonly Accepted[]> = { -readonly [I in keyof A]: ValueOf<A[I]> };
type Returned<R> = R extends { readonly element: DataType<infer T> } ? Iterable<T> | undefined : ValueOf<R> | undefined;

/** An overload for each choice of the optional arguments, which keep their order. One that is left out is undefined. */
export function withOptions<
  const A extends readonly Accepted[],
  const O extends readonly Accepted[],
  R extends Signature["result"],
>(
  required: A,
  optional: O,
  result: R,
  run: (...values: [...Values<A>, ...Partial<Values<O>>]) => Returned<R>,
): Signature[] {
  const call = run as (...values: unknown[]) => never;
  return Array.from({ length: 2 ** optional.length }, (_, choice) => {
    const chosen = optional.flatMap((_, i) => (choice & (1 << i) ? [i] : []));
    const args = [...required, ...chosen.map((i) => optional[i])];
    if (chosen.every((position, i) => position === i)) return signature(args, result, call);
    const places = [
      ...required.keys(),
      ...optional.map((_, i) => (chosen.includes(i) ? required.length + chosen.indexOf(i) : -1)),
    ];
    return signature(args, result, (...values) => call(...places.map((place) => values[place])));
  });
}

/** The overload, and the same with its first two arguments exchanged. */
export function eitherWay(overload: Signature): Signature[] {
  const [first, second, ...rest] = overload.args;
  const run = (b: never, a: never, ...more: never[]) => overload.run(a, b, ...more);
  return [overload, { ...overload, args: [second, first, ...rest], run }];
}

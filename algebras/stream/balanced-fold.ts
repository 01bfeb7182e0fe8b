/** Combines neighbours as in a balanced tree, in order. `whenEmpty` gives the result for no values. */
export function balancedFold<T>(values: Iterable<T>, combine: (left: T, right: T) => T, whenEmpty: () => T): T {
  // One partial result for each 1 in the binary number of elements so far.
  const partials: T[] = [];
  let count = 0;
  for (let value of values) {
    for (let carry = count++; carry % 2 === 1; carry = (carry - 1) / 2) value = combine(partials.pop() as T, value);
    partials.push(value);
  }
  return count === 0 ? whenEmpty() : partials.reduceRight((right, left) => combine(left, right));
}

export type Generated = (
  bound: readonly unknown[],
  fail: (error: unknown, site: number) => unknown,
  ...operands: unknown[]
) => unknown;

const MAX_REMEMBERED = 2000;

// Queries of one shape share their source, so a later one starts with the machine code of an earlier one.
const functionsBySource = new Map<string, Generated>();

/**
 * Generated code calls this rather than writing `undefined`. V8 leaves out a call that has never happened,
 * and so keeps numbers unboxed for as long as all are defined.
 */
const nothing = (): undefined => undefined;

/** The function for this code, in which the bound values are named b0, b1, and so on. */
export function generate(boundCount: number, setUp: readonly string[], body: string): Generated {
  const constants = Array.from({ length: boundCount }, (_, i) => `const b${i} = bound[${i}];`);
  const source = `"use strict";
    return function kernel(bound, fail, count, vectors, batches, out, groups) {
      ${constants.join(" ")}
      let site = -1;
      try {
        ${setUp.join("\n")}
        ${body}
      } catch (error) { throw fail(error, site); }
    };`;
  let generated = functionsBySource.get(source);
  if (!generated) {
    generated = new Function("nothing", source)(nothing) as Generated;
    if (functionsBySource.size >= MAX_REMEMBERED) functionsBySource.clear();
    functionsBySource.set(source, generated);
  }
  return generated;
}

import { createRequire } from "node:module";
import type { Packr } from "msgpackr";
import { isList, type NestedList, RealAtom, StringAtom, TextAtom } from "../../language/nested-list.ts";

let packr: Packr | undefined;

function codec(): Packr {
  if (!packr) {
    const library = createRequire(import.meta.url)("msgpackr") as typeof import("msgpackr");
    packr = new library.Packr({ useRecords: false, mapsAsObjects: true, moreTypes: true, copyBuffers: true });
  }
  return packr;
}

/** Numbers, strings, arrays, plain objects and typed arrays as bytes. */
export const packPlain = (data: unknown): Uint8Array => codec().pack(data);

export const unpackPlain = (bytes: Uint8Array): unknown => codec().unpack(bytes);

/** A nested list as plain data. */
export function listToPlain(list: NestedList): unknown {
  if (isList(list)) return list.map(listToPlain);
  if (typeof list !== "object") return list;
  // MessagePack would write negative zero as the integer 0.
  return { [list.atom]: Object.is(list.value, -0) ? "-0" : list.value };
}

export function listFromPlain(plain: unknown): NestedList {
  if (Array.isArray(plain)) return plain.map(listFromPlain);
  if (typeof plain !== "object") return plain as NestedList;
  const { real, string, text } = plain as { real?: number | string; string?: string; text: string };
  if (real !== undefined) return new RealAtom(Number(real));
  return string === undefined ? new TextAtom(text) : new StringAtom(string);
}

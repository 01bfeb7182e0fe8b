import { Packr } from "msgpackr";
import { isList, type NestedList, RealAtom, StringAtom, TextAtom } from "../../language/nested-list.ts";

const packr = new Packr({ useRecords: false, mapsAsObjects: true, moreTypes: true, copyBuffers: true });

/** Numbers, strings, arrays, plain objects and typed arrays as bytes. */
export const packPlain = (data: unknown): Uint8Array => packr.pack(data);

export const unpackPlain = (bytes: Uint8Array): unknown => packr.unpack(bytes);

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

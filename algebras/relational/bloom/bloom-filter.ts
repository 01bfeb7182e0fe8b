import { type DataType, dataType, isList, mix, StringAtom, TextAtom, UserError } from "../../../core/index.ts";

/** 128 MiB. */
const MAX_BITS = 2 ** 30;
const MAX_PROBES = 32;

/** Part of the stored form, as is the way in which values are hashed. */
const FORMAT = 1;

export interface Bloom {
  /** Which values it may be asked about: see `domainOf`. */
  readonly domain: string;
  /** The bits that each value sets. */
  readonly probes: number;
  readonly bits: Int32Array;
}

/** The types of one domain hash equal values alike. */
export function domainOf({ layout, name }: DataType): string {
  if (layout === "string") return "string";
  return layout === "int" || layout === "real" ? "number" : name;
}

/** A filter of the size at which `count` values give false positives at that rate. */
export function emptyBloom(domain: string, count: number, rate: number): Bloom {
  if (!(rate > 0 && rate < 1)) throw new UserError(`the false-positive rate must lie between 0 and 1, but is ${rate}`);
  const probes = Math.min(Math.max(Math.round(-Math.log2(rate)), 1), MAX_PROBES);
  const size = Math.ceil((-probes * Math.max(count, 1)) / Math.log1p(-(rate ** (1 / probes))));
  if (size > MAX_BITS) {
    throw new UserError(`a Bloom filter for ${count} values at the rate ${rate} would exceed the limit of 128 MiB`);
  }
  return { domain, probes, bits: new Int32Array(Math.ceil(size / 32)) };
}

/** Scales a hash to a position among the bits. */
const positionOf = (hash: number, words: number): number => ((hash >>> 0) * words * 2 ** -27) | 0;

export function addHashes({ bits, probes }: Bloom, hashes: Int32Array): void {
  for (let row = 0; row < hashes.length; row++) {
    const step = mix(hashes[row]) | 1;
    for (let probe = 0, hash = hashes[row]; probe < probes; probe++, hash = (hash + step) | 0) {
      const bit = positionOf(hash, bits.length);
      bits[bit >> 5] |= 1 << bit;
    }
  }
}

export function mayHold({ bits, probes }: Bloom, first: number): boolean {
  const step = mix(first) | 1;
  for (let probe = 0, hash = first; probe < probes; probe++, hash = (hash + step) | 0) {
    const bit = positionOf(hash, bits.length);
    if ((bits[bit >> 5] & (1 << bit)) === 0) return false;
  }
  return true;
}

/** Undefined if there is no filter among them. */
export function unite(filters: Iterable<Bloom | undefined>): Bloom | undefined {
  let union: Bloom | undefined;
  for (const filter of filters) {
    if (!filter) continue;
    union ??= { ...filter, bits: new Int32Array(filter.bits.length) };
    if (compareShapes(union, filter) !== 0) {
      const hint = "create them from values of one type, with the same count and rate";
      throw new UserError("only Bloom filters of one size and type can be united", { hint });
    }
    const [to, from] = [union.bits, filter.bits];
    for (let word = 0; word < to.length; word++) to[word] |= from[word];
  }
  return union;
}

const bytesOf = ({ bits }: Bloom): Buffer => Buffer.from(bits.buffer, bits.byteOffset, bits.byteLength);

const compareShapes = (a: Bloom, b: Bloom): number =>
  Number(a.domain > b.domain) - Number(a.domain < b.domain) || a.probes - b.probes || a.bits.length - b.bits.length;

function bloomOf(format: unknown, domain: string, probes: unknown, bytes: Uint8Array): Bloom | undefined {
  if (format !== FORMAT) throw new UserError(`a Bloom filter has the format ${format}, but only ${FORMAT} is known`);
  const probesFit = typeof probes === "number" && Number.isInteger(probes) && probes >= 1 && probes <= MAX_PROBES;
  if (!probesFit || bytes.length === 0 || bytes.length % 4 !== 0 || bytes.length > MAX_BITS / 8) return undefined;
  return { domain, probes, bits: new Int32Array(new Uint8Array(bytes).buffer) };
}

export const bloom = dataType<Bloom>({
  name: "bloom",
  help: "A Bloom filter: a compact set that may claim a value which it lacks, but never denies one that it has.",
  example: `(1 "number" 7 'AAAAAA==')`,
  fromList(list) {
    if (!isList(list) || list.length !== 4) return undefined;
    const [format, domain, probes, bits] = list;
    if (typeof format !== "number" || !(domain instanceof StringAtom) || !(bits instanceof TextAtom)) return undefined;
    const bytes = Buffer.from(bits.value, "base64");
    return bytes.toString("base64") === bits.value ? bloomOf(format, domain.value, probes, bytes) : undefined;
  },
  toList: (value) => [
    FORMAT,
    new StringAtom(value.domain),
    value.probes,
    new TextAtom(bytesOf(value).toString("base64")),
  ],
  toStored: (value) => [FORMAT, value.domain, value.probes, bytesOf(value)],
  fromStored: (stored) => bloomOf(...(stored as Parameters<typeof bloomOf>)) as Bloom,
  compare: (a, b) => compareShapes(a, b) || Buffer.compare(bytesOf(a), bytesOf(b)),
  hash: ({ bits }) => bits.reduce((hash, word) => mix(hash ^ word), 0) >>> 1,
  byteLength: ({ bits }) => bits.byteLength,
});

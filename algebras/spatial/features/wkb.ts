// Well-known binary, as ISO has it and as PostGIS extends it (EWKB). Heights and measures are dropped.
import { UserError } from "../../../core/index.ts";
import {
  checkedSingle,
  checkNesting,
  collection,
  type Figure,
  isCollection,
  KINDS,
  memberKind,
  type Path,
  single,
} from "./figure.ts";
import type { Located } from "./wkt.ts";

const [HAS_Z, HAS_M, HAS_SRID] = [0x80000000, 0x40000000, 0x20000000];
/** What the thousands of an ISO type add to x and y: nothing, Z, M, or both. */
const FURTHER_NUMBERS = [0, 1, 1, 2];

const notWkb = (reason: string) => new UserError(`this is no well-known binary (WKB): ${reason}`);

export function readWkb(bytes: Uint8Array): Located {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  let srid: number | undefined;
  function take(size: number): number {
    if (at + size > bytes.length) throw notWkb("it ends too early");
    at += size;
    return at - size;
  }
  function figure(depth: number): Figure {
    checkNesting(depth);
    const order = bytes[take(1)];
    if (order > 1) throw notWkb(`${order} is no byte order`);
    const word = () => view.getUint32(take(4), order === 1);
    const type = word();
    const code = type & 0x0fffffff;
    const [kind, further] = [KINDS[(code % 1000) - 1], FURTHER_NUMBERS[Math.floor(code / 1000)]];
    if (!kind || further === undefined) {
      throw new UserError(`geometries of WKB's type ${code} are not supported: only points, lines and polygons are`);
    }
    if (type & HAS_SRID) srid = word();
    const stride = 8 * (2 + Math.max(further, Number((type & HAS_Z) !== 0) + Number((type & HAS_M) !== 0)));
    function path(count: number): Path {
      const start = take(count * stride);
      const numbers = new Array<number>(2 * count);
      for (let i = 0; i < 2 * count; i++)
        numbers[i] = view.getFloat64(start + (i >> 1) * stride + (i & 1) * 8, order === 1);
      return numbers;
    }
    function repeated<T>(item: () => T): T[] {
      const items: T[] = [];
      for (let count = word(); count > 0; count--) items.push(item());
      return items;
    }
    if (isCollection(kind)) {
      const members = repeated(() => figure(depth + 1));
      const stranger = members.find((member) => member.kind !== (memberKind(kind) ?? member.kind));
      if (stranger) throw notWkb(`a ${kind} holds a ${stranger.kind}`);
      return collection(kind, members);
    }
    const paths = kind === "Polygon" ? repeated(() => path(word())) : [path(kind === "Point" ? 1 : word())];
    const isEmpty = kind === "Point" ? Number.isNaN(paths[0][0]) : paths.every(({ length }) => length === 0);
    return isEmpty ? single(kind, []) : checkedSingle(kind, paths);
  }
  const whole = figure(0);
  if (at < bytes.length) throw notWkb(`${bytes.length - at} bytes follow the geometry`);
  return { figure: whole, srid };
}

function sizeOf({ kind, paths, members }: Figure): number {
  if (kind === "Point") return 21;
  const perPath = kind === "Polygon" ? 4 : 0;
  const ofPaths = paths.reduce((size, path) => size + perPath + 8 * path.length, 0);
  return members.reduce((size, member) => size + sizeOf(member), 9 + ofPaths);
}

/** Little-endian. With an SRID it is EWKB. */
export function writeWkb(figure: Figure, srid?: number): Buffer {
  const bytes = Buffer.allocUnsafe(sizeOf(figure) + (srid === undefined ? 0 : 4));
  let at = 0;
  function word(value: number): void {
    at = bytes.writeUInt32LE(value, at);
  }
  function write({ kind, paths, members }: Figure, system?: number): void {
    bytes[at++] = 1;
    word(KINDS.indexOf(kind) + 1 + (system === undefined ? 0 : HAS_SRID));
    if (system !== undefined) word(system);
    if (kind === "LineString" && paths.length === 0) word(0);
    if (kind === "Polygon" || isCollection(kind)) word(paths.length + members.length);
    for (const path of kind === "Point" && paths.length === 0 ? [[Number.NaN, Number.NaN]] : paths) {
      if (kind !== "Point") word(path.length / 2);
      for (let i = 0; i < path.length; i++) at = bytes.writeDoubleLE(path[i], at);
    }
    for (const member of members) write(member);
  }
  write(figure, srid);
  return bytes;
}

// Well-known text, also with PostGIS's SRID in front. Heights and measures are dropped.
import { UserError } from "../../../core/index.ts";
import { step } from "../geometry/steps.ts";
import {
  checkedSingle,
  checkNesting,
  collection,
  type Figure,
  isCollection,
  KINDS,
  type Kind,
  memberKind,
  type Path,
  single,
} from "./figure.ts";

const SRID = /\s*SRID\s*=\s*(-?\d+)\s*;/iy;
const KIND = new RegExp(`\\s*(${KINDS.join("|")})(?:\\s*(?:ZM|Z|M))?(?![a-z])`, "iy");
const KIND_NAMED = new Map(KINDS.map((kind) => [kind.toUpperCase(), kind]));
const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?`;
const POSITION = new RegExp(String.raw`\s*(${NUMBER})\s+(${NUMBER})(?:\s+${NUMBER}){0,2}`, "iy");
const [EMPTY, OPEN, CLOSE, COMMA, END] = [/\s*EMPTY/iy, /\s*\(/y, /\s*\)/y, /\s*,/y, /\s*$/y];

class WktReader {
  #at = 0;

  constructor(private readonly text: string) {}

  take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.#at;
    const found = token.exec(this.text);
    if (found) this.#at = token.lastIndex;
    return found;
  }

  expect(token: RegExp, what: string): RegExpExecArray {
    const found = this.take(token);
    if (found) return found;
    const rest = this.text.slice(this.#at, this.#at + 24).trim();
    const place = rest === "" ? "the end" : `character ${this.#at + 1}, before ${JSON.stringify(rest)}`;
    throw new UserError(`this is no well-known text (WKT): expected ${what} at ${place}`);
  }

  figure(depth: number): Figure {
    checkNesting(depth);
    const [, name] = this.expect(KIND, "POINT, LINESTRING, POLYGON, one of these after MULTI, or GEOMETRYCOLLECTION");
    return this.#body(KIND_NAMED.get(name.toUpperCase()) as Kind, depth);
  }

  #body(kind: Kind, depth: number): Figure {
    if (this.take(EMPTY)) return single(kind, []);
    if (!isCollection(kind)) {
      return checkedSingle(kind, kind === "Polygon" ? this.#list(() => this.#path()) : [this.#path()]);
    }
    const inner = memberKind(kind);
    const members = this.#list(() => {
      // The points of a multipoint may go without brackets.
      const bare = inner === "Point" && this.take(POSITION);
      if (bare) return checkedSingle(inner, [[Number(bare[1]), Number(bare[2])]]);
      return inner ? this.#body(inner, depth) : this.figure(depth + 1);
    });
    return collection(kind, members);
  }

  #path(): Path {
    const path: number[] = [];
    this.#list(() => {
      const [, x, y] = this.expect(POSITION, "two numbers with a blank between them");
      path.push(Number(x), Number(y));
    });
    return path;
  }

  #list<T>(item: () => T): T[] {
    const items: T[] = [];
    this.expect(OPEN, '"("');
    do {
      step();
      items.push(item());
    } while (this.take(COMMA));
    this.expect(CLOSE, '"," or ")"');
    return items;
  }
}

export interface Located {
  readonly figure: Figure;
  /** The number of the coordinate system, if one was given. */
  readonly srid?: number | undefined;
}

export function readWkt(text: string): Located {
  const reader = new WktReader(text);
  const srid = reader.take(SRID)?.[1];
  const figure = reader.figure(0);
  reader.expect(END, "nothing more");
  return { figure, srid: srid === undefined ? undefined : Number(srid) };
}

/** Rounds to so many places after the point; without them, it keeps the number as it is. */
export const rounded = (value: number, places?: number): number =>
  places === undefined || places > 100 ? value : Number(value.toFixed(Math.max(places, 0)));

export function writeWkt(figure: Figure, places?: number): string {
  function pathText(path: Path): string {
    const positions: string[] = [];
    for (let at = 0; at < path.length; at += 2) {
      positions.push(`${rounded(path[at], places)} ${rounded(path[at + 1], places)}`);
    }
    return `(${positions})`;
  }
  function body({ kind, paths, members }: Figure): string {
    if (paths.length > 0) return kind === "Polygon" ? `(${paths.map(pathText)})` : pathText(paths[0]);
    return members.length > 0 ? `(${members.map(memberKind(kind) ? body : whole)})` : "EMPTY";
  }
  const whole = (each: Figure): string => each.kind.toUpperCase() + body(each).replace(/^E/, " E");
  return whole(figure);
}

// Geometries in the texts that other programs write.
import { UserError } from "../../../core/index.ts";
import { figureFromGeoJson } from "./geojson.ts";
import { readWkb } from "./wkb.ts";
import { type Located, readWkt } from "./wkt.ts";

/** PostgreSQL writes `\x` before bytes, and some other programs `0x`. */
export function readHexWkb(text: string): Located {
  const digits = text.trim().replace(/^[\\0]x/i, "");
  const bytes = Buffer.from(digits, "hex");
  if (2 * bytes.length !== digits.length) {
    throw new UserError("this is no well-known binary (WKB): expected pairs of hexadecimal digits");
  }
  return readWkb(bytes);
}

export function readGeoJson(text: string): Located {
  try {
    return { figure: figureFromGeoJson(JSON.parse(text)) };
  } catch (cause) {
    throw cause instanceof SyntaxError ? new UserError(`this is no GeoJSON: ${cause.message}`, { cause }) : cause;
  }
}

/** WKT, WKB in hexadecimal digits, or GeoJSON. */
export function readGeometryText(text: string): Located {
  if (/^\s*[\\0]/.test(text)) return readHexWkb(text);
  return /^\s*\{/.test(text) ? readGeoJson(text) : readWkt(text);
}

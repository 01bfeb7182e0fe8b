import { UserError } from "../../../core/index.ts";
import { strictDecoder } from "../io/chunks.ts";
import { excerpt } from "../io/files.ts";
import { library } from "../io/library.ts";

export interface Encoding {
  readonly name: string;
  /** Undefined for bytes that do not fit. */
  decode(bytes: Buffer): string | undefined;
}

/** One that `--encoding` takes. */
export function standardEncoding(label: string): Encoding {
  const decoder = strictDecoder(label);
  return {
    name: decoder.encoding,
    decode(bytes) {
      try {
        // Unless it decodes a stream, Node.js 20 takes windows-1252 for Latin-1.
        return decoder.decode(bytes, { stream: true }) + decoder.decode();
      } catch {
        return undefined;
      }
    },
  };
}

/** The numbers of Windows that are not simply the code page of that name. */
const NUMBERED: Record<string, string> = {
  10000: "macintosh",
  10007: "x-mac-cyrillic",
  20127: "us-ascii",
  20866: "koi8-r",
  20932: "euc-jp",
  21866: "koi8-u",
  51932: "euc-jp",
  51949: "cp949",
  54936: "gb18030",
  65001: "utf-8",
};

function labelOf(note: string): string {
  const number = /^(?:ANSI|OEM|CP|IBM|MS|DOS|WIN|WINDOWS)?[ _-]?(\d+)$/i.exec(note)?.[1];
  const iso = /^(?:ISO)?[ _-]?8859[ _-]?(\d+)$/i.exec(note)?.[1];
  if (iso || /^28(59\d|60\d)$/.test(number ?? "")) return `iso-8859-${iso ?? Number(number) - 28590}`;
  if (number === undefined) return note;
  return NUMBERED[number] ?? (/^(874|125\d)$/.test(number) ? `windows-${number}` : `cp${number}`);
}

/** A .cpg file names an encoding or gives the number of a code page. Node.js lacks those of DOS and East Asia. */
export function notedEncoding(note: string, path: string): Encoding {
  const label = labelOf(note);
  try {
    return standardEncoding(label);
  } catch {
    const iconv = library<typeof import("iconv-lite")>("iconv-lite");
    if (!iconv.encodingExists(label)) throw new UserError(`${path} names ${excerpt(note)}, which is no known encoding`);
    return {
      name: label,
      decode(bytes) {
        const text = iconv.decode(bytes, label);
        return text.includes("\ufffd") ? undefined : text;
      },
    };
  }
}

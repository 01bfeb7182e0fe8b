import { scalar, streamOf } from "../../core/index.ts";
import { chars, int, longint, parseInteger, parseReal, real, string, text } from "../standard/index.ts";
import { codePointsOf } from "./code-points.ts";

const latin1 = (code: number): string | undefined => (code >= 0 && code <= 255 ? String.fromCharCode(code) : undefined);

export const conversionOperators = [
  scalar({
    name: "tostring",
    help: "The text as a string, with single quotes for its double ones.",
    example: ["tostring('abc')", '"abc"'],
    args: [text],
    result: string,
    run: (value) => value.replaceAll('"', "'"),
  }),
  scalar({
    name: "totext",
    help: "The string as a text.",
    example: ['totext("abc")', "'abc'"],
    args: [string],
    result: text,
    run: (value) => value,
  }),
  scalar({
    name: "str2int",
    help: "Reads an int; undefined if anything but white space surrounds it.",
    example: ['str2int(" +12")', "12"],
    args: [chars],
    result: int,
    run: parseInteger,
  }),
  scalar({
    name: "str2real",
    help: "Reads a real; undefined if anything but white space surrounds it.",
    example: ['str2real("2.5e-1")', "0.25"],
    args: [chars],
    result: real,
    run: parseReal,
  }),
  scalar({
    name: "char",
    help: "The character with a code from 1 to 255, as a string. Any other int gives one for each of its 4 bytes from the first that is not 0.",
    example: ["char(65)", '"A"'],
    args: [int],
    result: string,
    run: (code) => String.fromCharCode(...[24, 16, 8, 0].map((shift) => (code >>> shift) & 255)).replace(/^\0+/, ""),
  }),
  scalar({
    name: "chartext",
    aliases: ["charToText"],
    help: "The character with a code from 0 to 255, as a text.",
    example: ["chartext(65)", "'A'"],
    args: [int],
    result: text,
    run: latin1,
  }),
  scalar({
    name: "endl",
    help: "A line end.",
    example: ["endl() = char(10)", "TRUE"],
    args: [],
    result: string,
    run: () => "\n",
  }),
  scalar({
    name: "chars",
    help: "The Unicode code points of the characters.",
    example: ['chars("a€") consume', "((97) (8364))"],
    args: [string],
    result: streamOf(int),
    run: codePointsOf,
  }),
  scalar({
    name: "charCodes",
    help: 'The Unicode code points of the characters, for the encoding "ASCII" or "UTF-8"; else nothing.',
    example: ['charCodes("é", "UTF-8") consume', "((233))"],
    args: [chars, string],
    result: streamOf(longint),
    run: (value, encoding) => (encoding === "ASCII" || encoding === "UTF-8" ? codePointsOf(value).map(BigInt) : []),
  }),
  scalar({
    name: "md5",
    help: "The MD5 digest of the UTF-8 bytes, in hexadecimal.",
    example: ['md5("")', '"d41d8cd98f00b204e9800998ecf8427e"'],
    args: [chars],
    result: string,
    // An import would slow down the start of every run.
    run: (value) => process.getBuiltinModule("node:crypto").hash("md5", value),
  }),
];

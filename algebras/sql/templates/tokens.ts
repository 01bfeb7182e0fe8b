// The templates of to_char, to_date and to_timestamp, such as 'YYYY-MM-DD HH24:MI'.

import { preparedOnce } from "../prepared.ts";

export interface Token {
  /** The keyword in capitals; undefined for text that stands for itself. */
  readonly key: string | undefined;
  readonly text: string;
  /** FM: without padding. */
  readonly isTight: boolean;
  /** TH or th: with an ordinal's ending. */
  readonly ordinal: string | undefined;
}

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");
export const DAY_NAMES = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
export const ROMAN_MONTHS = "I II III IV V VI VII VIII IX X XI XII".split(" ");

/** Each comes before those that it begins with. */
const KEYWORDS =
  `A.D. A.M. AD AM B.C. BC CC DAY DDD DD DY D FF1 FF2 FF3 FF4 FF5 FF6 FX HH24 HH12 HH IDDD ID IW IYYY IYY IY I J MI MM
  MONTH MON MS OF P.M. PM Q RM SSSSS SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y`.split(/\s+/);
const SPELLINGS = ["Day", "Dy", "Month", "Mon", ...KEYWORDS.flatMap((key) => [key, key.toLowerCase()])];
const TOKEN = new RegExp(
  String.raw`(FM|fm|TM|tm)?(${SPELLINGS.join("|").replaceAll(".", "\\.")})(TH|th)?|"((?:\\.|[^"])*)"?|\\(")|FM|fm|(.)`,
  "gsu",
);

const tokensOf = (template: string): Token[] =>
  Array.from(template.matchAll(TOKEN), ([, prefix, keyword, ordinal, quoted, quote, other]) => ({
    key: keyword?.toUpperCase(),
    text: keyword ?? quoted?.replace(/\\(.)/gsu, "$1") ?? quote ?? other ?? "",
    isTight: prefix !== undefined,
    ordinal,
  }));

export const byTokens = <T>(prepare: (tokens: Token[]) => T) => preparedOnce((template) => prepare(tokensOf(template)));

/** `like` is TH or th. */
export function ordinalEnding(digits: string, like: string): string {
  const ending = (digits.at(-2) !== "1" && ["th", "st", "nd", "rd"][Number(digits.at(-1))]) || "th";
  return like === "TH" ? ending.toUpperCase() : ending;
}

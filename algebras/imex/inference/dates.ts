import { HOUR, MINUTE, parseInstant } from "../../datetime/index.ts";

/** Each gives the instant that a text spells, or null. A time with a zone becomes UTC. */
export type DateParser = (text: string) => number | null;

const MONTHS = "january february march april may june july august september october november december".split(" ");
const YEAR = String.raw`(?<year>\d{4})`;
const MONTH = String.raw`(?<month>\d\d?)`;
const DAY = String.raw`(?<day>\d\d?)`;
const NAME = String.raw`(?<month>[a-z]{3,9})\.?`;
const CLOCK = String.raw`(?<hour>[01]?\d|2[0-3])(?<rest>:[0-5]\d(?::[0-5]\d(?:\.\d{1,9})?)?)(?: ?(?<half>[ap])m)?`;
const ZONE = String.raw`z|utc|gmt|(?<sign>[+-])(?<zoneHours>[01]\d)(?::?(?<zoneMinutes>[0-5]\d))?`;

function instantOf(parts: Record<string, string | undefined>): number | null {
  const { year, month = "", day, hour, rest, half, sign, zoneHours = 0, zoneMinutes = 0 } = parts;
  const monthNumber = Number(month) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  if (half && Number(hour) > 12) return null;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const local = parseInstant(`${year}-${monthNumber}-${day}${hour ? ` ${hours}${rest}` : ""}`);
  const offset = Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE;
  return local === undefined ? null : local + (sign === "-" ? offset : -offset);
}

function dateParser(...dates: string[]): DateParser {
  let patterns: RegExp[] | undefined;
  return (text) => {
    patterns ??= dates.map((date) => new RegExp(`^${date}(?:(?:,? |[T-])${CLOCK}(?: ?(?:${ZONE}))?)?$`, "i"));
    for (const pattern of patterns) {
      const parts = pattern.exec(text)?.groups;
      if (parts) return instantOf(parts);
    }
    return null;
  };
}

/** The spellings that can mean only one day. Nobody writes the month first with dots. */
const anyPlainDate = dateParser(
  String.raw`${YEAR}([-/.])${MONTH}\2${DAY}`,
  String.raw`${DAY}\.${MONTH}\.${YEAR}`,
  String.raw`${DAY}\.?[ -]${NAME}[ -]${YEAR}`,
  `${NAME} ${DAY},? ${YEAR}`,
);

/** What programs mostly write. */
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,3})?Z?)?$/;

export const plainDate: DateParser = (text) =>
  ISO_DATE.test(text) ? (parseInstant(text.replace("T", " ").replace("Z", "")) ?? null) : anyPlainDate(text);

export const dayFirstDate = dateParser(String.raw`${DAY}([-/])${MONTH}\2${YEAR}`);
export const monthFirstDate = dateParser(String.raw`${MONTH}([-/])${DAY}\2${YEAR}`);

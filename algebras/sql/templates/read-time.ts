import { UserError } from "../../../core/index.ts";
import { DAY, END_OF_TIME, existingMidnight, HOUR, MINUTE, midnightOf, SECOND, yearOf } from "../../datetime/index.ts";
import { daysSinceMonday, JULIAN_DAY_OF_ORIGIN } from "../dates.ts";
import { byTokens, DAY_NAMES, MONTH_NAMES, ROMAN_MONTHS, type Token } from "./tokens.ts";

type Slot =
  | "year"
  | "month"
  | "day"
  | "dayOfYear"
  | "week"
  | "isoWeek"
  | "isoDay"
  | "isoDayOfYear"
  | "weekOfMonth"
  | "julian"
  | "hour"
  | "dial"
  | "half"
  | "minute"
  | "second"
  | "seconds"
  | "fraction"
  | "era"
  | "zoneSign"
  | "zoneHours"
  | "zoneMinutes"
  | "unused";
type Fields = Partial<Record<Slot, number>>;

/** For each keyword, where its number goes and how many digits it has if another follows at once. */
const NUMBERS: Record<string, readonly [Slot, number]> = {
  ...Object.fromEntries("YYYY YYY YY Y IYYY IYY IY I".split(" ").map((key) => [key, ["year", key.length]])),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((digits) => [`FF${digits}`, ["fraction", digits]])),
  MM: ["month", 2],
  DD: ["day", 2],
  DDD: ["dayOfYear", 3],
  WW: ["week", 2],
  W: ["weekOfMonth", 1],
  IW: ["isoWeek", 2],
  ID: ["isoDay", 1],
  IDDD: ["isoDayOfYear", 3],
  J: ["julian", 7],
  HH24: ["hour", 2],
  HH12: ["dial", 2],
  HH: ["dial", 2],
  MI: ["minute", 2],
  SS: ["second", 2],
  SSSS: ["seconds", 4],
  SSSSS: ["seconds", 5],
  MS: ["fraction", 3],
  US: ["fraction", 6],
  TZH: ["zoneHours", 2],
  TZM: ["zoneMinutes", 2],
  D: ["unused", 1],
  Q: ["unused", 1],
};

const lower = (names: readonly string[], length?: number) => names.map((name) => name.slice(0, length).toLowerCase());
/** The number of a name is its place, counted from 1. */
const NAMES: Record<string, readonly [Slot, readonly string[]]> = {
  MONTH: ["month", lower(MONTH_NAMES)],
  MON: ["month", lower(MONTH_NAMES, 3)],
  RM: ["month", lower(ROMAN_MONTHS)],
  DAY: ["unused", lower(DAY_NAMES)],
  DY: ["unused", lower(DAY_NAMES, 3)],
  ...Object.fromEntries(
    ["AM PM", "A.M. P.M.", "AD BC", "A.D. B.C."].flatMap((pair) =>
      pair.split(" ").map((key, _, both) => [key, [pair.includes("M") ? "half" : "era", lower(both)]]),
    ),
  ),
};

const isSeparator = (character: string) => /^[ -/:-@[-`{-~\s]$/.test(character);
const isDigit = (code: number) => code >= 48 && code <= 57;

/** A year of fewer than four digits is the one nearest to 2020. */
const fullYear = (year: number) =>
  year < 70 ? year + 2000 : year < 100 ? year + 1900 : year < 520 ? year + 2000 : year < 1000 ? year + 1000 : year;

class Reader {
  readonly fields: Fields = {};
  #at = 0;

  constructor(private readonly text: string) {}

  fail(problem: string): never {
    throw new UserError(`'${this.text}' does not fit the template: ${problem}`);
  }

  /** As in PostgreSQL, any separator stands for any other, and fields that the text lacks at its end are left out. */
  read(steps: readonly Step[]): void {
    for (const step of steps) {
      while (step.key && this.text[this.#at] === " ") this.#at++;
      if (this.#at >= this.text.length) return;
      if (step.key === undefined) this.#skip(step);
      else if (step.key in NAMES) this.#name(step, ...NAMES[step.key]);
      else this.#number(step, ...NUMBERS[step.key]);
      while (step.key && this.text[this.#at] === " " && !step.isLastBeforeText) this.#at++;
    }
  }

  #skip({ text, separates }: Step): void {
    if (!separates) this.#at += text.length;
    else if (isSeparator(this.text[this.#at])) this.#at++;
  }

  #set(slot: Slot, value: number, { text }: Token): void {
    if (slot !== "unused" && (this.fields[slot] ?? value) !== value) this.fail(`it has two values for ${text}`);
    this.fields[slot] = value;
  }

  #name(token: Token, slot: Slot, names: readonly string[]): void {
    const rest = this.text.slice(this.#at, this.#at + 9).toLowerCase();
    const found = names.findLastIndex((name) => rest.startsWith(name));
    if (found < 0) this.fail(`'${rest}' is no ${token.text}`);
    this.#at += names[found].length;
    this.#set(slot, found + 1, token);
  }

  #number(step: Step, slot: Slot, width: number): void {
    const { text } = this;
    if (slot === "zoneHours") {
      if ("+-".includes(text[this.#at])) this.#at++;
      this.fields.zoneSign = text[this.#at - 1] === "-" ? -1 : 1;
    }
    const start = this.#at;
    const end = step.isFixed || slot === "zoneHours" ? start + width : text.length;
    while (this.#at < end && isDigit(text.charCodeAt(this.#at))) this.#at++;
    const digits = this.#at - start;
    if (digits < (step.isFixed ? width : 1)) this.fail(`'${text.slice(start, start + width)}' is no ${step.text}`);
    const value = Number(text.slice(start, this.#at));
    if (slot === "fraction")
      this.#set(slot, (value * SECOND) / 10 ** Math.min(digits, Math.max(width, step.key === "MS" ? 3 : 6)), step);
    else this.#set(slot, slot === "year" && width < 4 && digits < 4 ? fullYear(value) : value, step);
    if (step.ordinal) this.#at += 2;
  }
}

interface Step extends Token {
  /** Another number follows at once. */
  readonly isFixed: boolean;
  readonly separates: boolean;
  /** The blanks after it may belong to text in the template. */
  readonly isLastBeforeText: boolean;
}

/** NaN if there is no such day. */
function dayIn(fields: Fields): number {
  const { year: written = 0, era, month, day, week, weekOfMonth, isoWeek, isoDay = 1, julian } = fields;
  if (julian !== undefined) return (julian - JULIAN_DAY_OF_ORIGIN) * DAY;
  const year = written === 0 ? -1 : era === 2 ? -written : written;
  const isoDayOfYear = fields.isoDayOfYear ?? (isoWeek && 7 * (isoWeek - 1) + isoDay);
  const fourth = midnightOf(year, 1, 4);
  if (isoDayOfYear) return fourth + (isoDayOfYear - 1 - daysSinceMonday(fourth)) * DAY;
  const dayOfYear = fields.dayOfYear ?? (week && 7 * week - 6);
  if (!dayOfYear || (month && day))
    return existingMidnight(year, month || 1, day || (weekOfMonth ? 7 * weekOfMonth - 6 : 1));
  const midnight = midnightOf(year, 1, 1) + (dayOfYear - 1) * DAY;
  return yearOf(midnight) === year ? midnight : Number.NaN;
}

/** NaN if no clock shows it. */
function timeIn({ hour, dial, half, minute = 0, second = 0, seconds = 0, fraction = 0 }: Fields): number {
  const onDial = dial ?? (half && hour);
  if (onDial !== undefined && (onDial < 1 || onDial > 12)) return Number.NaN;
  const hours = onDial === undefined ? (hour ?? 0) : (onDial % 12) + (half === 2 ? 12 : 0);
  const time = hours * HOUR + minute * MINUTE + (second + seconds) * SECOND;
  return minute < 60 && second < 60 && fraction < SECOND && time < DAY ? time + Math.round(fraction) : Number.NaN;
}

export const instantReader = byTokens((tokens) => {
  const known = tokens.filter(({ key, text }) => key !== "FX" && text !== "");
  const odd = known.find(({ key }) => key && !(key in NUMBERS || key in NAMES));
  if (odd) throw new UserError(`${odd.text} in a template for reading is not supported`);
  const steps = known.map((token, i): Step => {
    const { key, text = "" } = known[i + 1] ?? {};
    return {
      ...token,
      isFixed:
        !token.isTight && !token.ordinal && (key ? key in NUMBERS && key !== "TZH" : isDigit(text.charCodeAt(0))),
      separates: isSeparator(token.text),
      isLastBeforeText: !key && (text === " " || !isSeparator(text)),
    };
  });
  return (text: string, withTime: boolean): number => {
    const reader = new Reader(text);
    reader.read(steps);
    const { fields } = reader;
    const [midnight, time] = [dayIn(fields), timeIn(fields)];
    if (!(Math.abs(midnight) < END_OF_TIME)) reader.fail("there is no such date");
    if (Number.isNaN(time)) reader.fail("there is no such time");
    const { zoneSign = 1, zoneHours = 0, zoneMinutes = 0 } = fields;
    if (zoneHours > 15 || zoneMinutes > 59) reader.fail("there is no such zone");
    return withTime ? midnight + time - zoneSign * (zoneHours * HOUR + zoneMinutes * MINUTE) : midnight;
  };
});

import { UserError } from "../../../core/index.ts";
import { DAY, HOUR, MINUTE, SECOND, timeOfDay } from "../../datetime/index.ts";
import { FRACTIONAL_FIELDS, WHOLE_FIELDS } from "../dates.ts";
import { byTokens, DAY_NAMES, MONTH_NAMES, ordinalEnding, ROMAN_MONTHS, type Token } from "./tokens.ts";

type Field = (value: number) => number;
type Writer = (value: number) => string;
/** For each keyword, its number and the digits that it is padded to. */
type Numbers = Record<string, readonly [Field, number]>;

const field = (name: string) => WHOLE_FIELDS.get(name) as Field;
const whole = (value: number) => Math.trunc(value) + 0;

function clockNumbers(timeOf: Field): Numbers {
  const hours: Field = (value) => whole(timeOf(value) / HOUR);
  const fraction = (digits: number) =>
    [(value: number) => whole(((timeOf(value) % SECOND) * 10 ** digits) / SECOND), digits] as const;
  const [onDial, seconds] = [
    (value: number) => hours(value) % 12 || 12,
    (value: number) => whole(timeOf(value) / SECOND),
  ];
  return {
    HH24: [hours, 2],
    HH12: [onDial, 2],
    HH: [onDial, 2],
    MI: [(value) => whole(timeOf(value) / MINUTE) % 60, 2],
    SS: [(value) => seconds(value) % 60, 2],
    SSSS: [seconds, 1],
    SSSSS: [seconds, 1],
    MS: fraction(3),
    US: fraction(6),
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((digits) => [`FF${digits}`, fraction(digits)])),
  };
}

const yearNumbers = (keys: string, year: Field): Numbers =>
  Object.fromEntries(
    keys
      .split(" ")
      .map((key) => [
        key,
        [(value) => Math.abs(year(value)) % (key.length < 4 ? 10 ** key.length : Infinity), key.length],
      ]),
  );

const OF_INSTANT: Numbers = {
  ...clockNumbers(timeOfDay),
  ...yearNumbers("YYYY YYY YY Y", field("year")),
  ...yearNumbers("IYYY IYY IY I", field("isoyear")),
  CC: [field("century"), 2],
  Q: [field("quarter"), 1],
  MM: [field("month"), 2],
  WW: [(moment) => Math.ceil(field("doy")(moment) / 7), 2],
  IW: [field("week"), 2],
  W: [(moment) => Math.ceil(field("day")(moment) / 7), 1],
  DDD: [field("doy"), 3],
  IDDD: [(moment) => 7 * (field("week")(moment) - 1) + field("isodow")(moment), 3],
  DD: [field("day"), 2],
  D: [(moment) => field("dow")(moment) + 1, 1],
  ID: [field("isodow"), 1],
  J: [(moment) => Math.floor((FRACTIONAL_FIELDS.get("julian") as Field)(moment)), 1],
};

const OF_DURATION: Numbers = {
  ...clockNumbers((length) => length % DAY),
  ...yearNumbers("YYYY YYY YY Y", () => 0),
  MM: [() => 0, 2],
  DD: [(length) => whole(length / DAY), 2],
  DDD: [(length) => whole(length / DAY), 3],
};

function numberWriter([number, digits]: Numbers[string], { key = "", isTight, ordinal }: Token): Writer {
  const isFraction = /^(MS|US|FF)/.test(key);
  const width = isTight && !isFraction ? 0 : digits;
  const countsSign = isFraction || key[0] === "D";
  function write(amount: number): string {
    const padded = String(Math.abs(amount)).padStart(amount < 0 && countsSign ? width - 1 : width, "0");
    return (amount < 0 ? "-" : "") + padded + (ordinal ? ordinalEnding(padded, ordinal) : "");
  }
  const known = new Map<number, string>();
  return (value) => {
    const amount = number(value);
    const text = known.get(amount);
    if (text !== undefined || known.size >= MAX_KNOWN) return text ?? write(amount);
    return known.set(amount, write(amount)).get(amount) as string;
  };
}

/** Enough for all values of most fields. */
const MAX_KNOWN = 1000;

/** In the letter case of the keyword, and padded to the longest. */
function nameWriter(names: readonly string[], index: Field, { key, text, isTight }: Token): Writer {
  const width = isTight ? 0 : Math.max(...names.map(({ length }) => length));
  const cased = (name: string) => (text === key ? name.toUpperCase() : text[0] < "a" ? name : name.toLowerCase());
  const written = names.map((name) => cased(name).padEnd(width));
  return (value) => written[index(value)];
}

const short = (names: readonly string[]) => names.map((name) => name.slice(0, 3));
const month: Field = (moment) => field("month")(moment) - 1;
const half: Field = (value) => Number(timeOfDay(value) >= DAY / 2);
const era: Field = (moment) => Number(field("year")(moment) < 0);

const NAMES: Record<string, readonly [readonly string[], Field]> = {
  MONTH: [MONTH_NAMES, month],
  MON: [short(MONTH_NAMES), month],
  RM: [ROMAN_MONTHS, month],
  DAY: [DAY_NAMES, field("dow")],
  DY: [short(DAY_NAMES), field("dow")],
  ...Object.fromEntries(
    (
      [
        ["AM PM", half],
        ["A.M. P.M.", half],
        ["AD BC", era],
        ["A.D. B.C.", era],
      ] as const
    ).flatMap(([pair, index]) => pair.split(" ").map((key, _, both) => [key, [both, index]])),
  ),
  ...Object.fromEntries(
    Object.entries({ TZ: "UTC", OF: "+00", TZH: "+00", TZM: "00" }).map(([key, text]) => [key, [[text], () => 0]]),
  ),
};

function writerFor(token: Token, numbers: Numbers): Writer {
  const { key, text } = token;
  if (key === undefined || key === "FX") return () => (key ? "" : text);
  if (key in numbers) return numberWriter(numbers[key], token);
  if (numbers === OF_DURATION && !/^[AP]\.?M/.test(key)) throw new UserError(`an interval has no ${text}`);
  if (key in NAMES) return nameWriter(...NAMES[key], token);
  const year = numberWriter(numbers.YYYY, { ...token, isTight: false });
  return (moment) => year(moment).replace(/\d{3}(?!\d)/, ",$&");
}

const writing = (numbers: Numbers) =>
  byTokens((tokens): Writer => {
    const writers = tokens.filter(({ text }) => text !== "").map((token) => writerFor(token, numbers));
    return (value) => {
      let text = "";
      for (const write of writers) text += write(value);
      return text;
    };
  });

export const [instantWriter, durationWriter] = [writing(OF_INSTANT), writing(OF_DURATION)];

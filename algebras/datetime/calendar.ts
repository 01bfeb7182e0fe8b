// Dates as days since the origin, 2000-01-03. They are Julian before 1582-10-15, and the year -1 precedes the year 1.
// Years are counted from March inside, which puts the leap day last.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Some 137,000 years from the origin, so that the difference of any two instants is a safe integer. */
export const END_OF_TIME = 50_000_000 * DAY;
export const BEGIN_OF_TIME = -END_OF_TIME;
export const MAX_DURATION = END_OF_TIME - BEGIN_OF_TIME;

const FIRST_GREGORIAN_DAY = -152_386;
/** From the first of March before the year 1 to the origin, in either calendar. */
const GREGORIAN_DAYS_TO_ORIGIN = 730_427;
const JULIAN_DAYS_TO_ORIGIN = 730_429;
/** Whole leap cycles that keep all numbers positive, so that truncating divides like rounding down. */
const SHIFT_YEARS = 160_000;
const SHIFT_DAYS = (SHIFT_YEARS / 4) * 1461;

/** A date as one small integer, which orders like the dates. */
const packDate = (year: number, month: number, day: number): number => year * 512 + month * 32 + day;
const FIRST_GREGORIAN_DATE = packDate(1582, 10, 15);

/** Pairs of a day and its date. Data mostly spans few days, and the divisions take ten times as long as a look. */
const knownDates = new Int32Array(2 * 4096);

function packedDateOf(days: number): number {
  const at = (days << 1) & (knownDates.length - 1);
  if (knownDates[at] !== days || knownDates[at + 1] === 0) {
    knownDates[at] = days;
    knownDates[at + 1] = computeDate(days);
  }
  return knownDates[at + 1];
}

function computeDate(days: number): number {
  let julianDays = days + JULIAN_DAYS_TO_ORIGIN;
  if (days >= FIRST_GREGORIAN_DAY) {
    // With the leap days that it skips put back, the Gregorian calendar is the Julian one.
    const centuries = ((4 * (days + GREGORIAN_DAYS_TO_ORIGIN) + 3) / 146_097) | 0;
    julianDays = days + GREGORIAN_DAYS_TO_ORIGIN + centuries - (centuries >> 2);
  }
  const quarters = 4 * (julianDays + SHIFT_DAYS) + 3;
  const years = (quarters / 1461) | 0;
  const dayOfYear = (quarters - years * 1461) >> 2;
  const sinceMarch = ((5 * dayOfYear + 2) / 153) | 0;
  const day = dayOfYear - (((153 * sinceMarch + 2) / 5) | 0) + 1;
  const wraps = +(sinceMarch >= 10);
  const year = years - SHIFT_YEARS + wraps;
  return packDate(year > 0 ? year : year - 1, sinceMarch + 3 - 12 * wraps, day);
}

/** Too large or too small a month or day carries over. */
function daysOf(year: number, month: number, day: number): number {
  const months = (year < 0 ? year + 1 : year) * 12 + month - 3;
  const years = Math.floor(months / 12);
  const sinceMarch = months - years * 12;
  const firstOfMonth = years * 365 + Math.floor(years / 4) + Math.floor((153 * sinceMarch + 2) / 5);
  const isJulian = packDate(years, sinceMarch + 3, Math.min(Math.max(day, 0), 31)) < FIRST_GREGORIAN_DATE;
  if (isJulian) return firstOfMonth + day - 1 - JULIAN_DAYS_TO_ORIGIN;
  return firstOfMonth - Math.floor(years / 100) + Math.floor(years / 400) + day - 1 - GREGORIAN_DAYS_TO_ORIGIN;
}

/** The days in an instant or duration, rounded down. */
export const wholeDays = (ms: number): number => Math.floor(ms / DAY) | 0;
/** What remains after `wholeDays`. */
export const timeOfDay = (ms: number): number => (ms - wholeDays(ms) * DAY) | 0;

export const yearOf = (instant: number): number => packedDateOf(wholeDays(instant)) >> 9;
export const monthOf = (instant: number): number => (packedDateOf(wholeDays(instant)) >> 5) & 15;
export const dayOf = (instant: number): number => packedDateOf(wholeDays(instant)) & 31;
export const hourOf = (ms: number): number => (timeOfDay(ms) / HOUR) | 0;
export const minuteOf = (ms: number): number => ((timeOfDay(ms) / MINUTE) | 0) % 60;
export const secondOf = (ms: number): number => ((timeOfDay(ms) / SECOND) | 0) % 60;
export const millisecondOf = (ms: number): number => timeOfDay(ms) % SECOND;

export const millisecondsOf = (hours: number, minutes: number, seconds: number, ms: number): number =>
  hours * HOUR + minutes * MINUTE + seconds * SECOND + ms;

/** Midnight of the date, with carrying over. May lie outside the range of instants. */
export const midnightOf = (year: number, month: number, day: number): number => daysOf(year, month, day) * DAY;

export function startOfMonth(instant: number): number {
  const days = wholeDays(instant);
  // Only the month of the calendar's reform has a gap.
  if (days > FIRST_GREGORIAN_DAY + 31) return (days + 1 - (packedDateOf(days) & 31)) * DAY;
  return midnightOf(yearOf(instant), monthOf(instant), 1);
}

/** Midnight of the date, or NaN if there is no such date. */
export function existingMidnight(year: number, month: number, day: number): number {
  if (!(month >= 1 && month <= 12 && day >= 1 && day <= 31 && Math.abs(year) < SHIFT_YEARS)) return Number.NaN;
  const days = daysOf(year, month, day);
  return (day <= 28 && year > 1582) || packedDateOf(days) === packDate(year, month, day) ? days * DAY : Number.NaN;
}

/** The milliseconds of an instant in the time of JavaScript and Unix, less those in ours. */
export const UNIX_TIME_OF_ORIGIN = 10_959 * DAY;

/** What the clock on the wall shows. */
export function localNow(): number {
  const now = new Date();
  return now.getTime() - now.getTimezoneOffset() * MINUTE - UNIX_TIME_OF_ORIGIN;
}

import { scalar, UserError } from "../../core/index.ts";
import { DAY, HOUR, instant, MINUTE, SECOND, UNIX_TIME_OF_ORIGIN, wholeDays } from "../datetime/index.ts";
import { bool, chars } from "../standard/index.ts";
import { preparedOnce } from "./prepared.ts";

/** How far the zone's clocks are ahead of UTC at a moment, which is given in UTC. */
type Zone = (moment: number) => number;

/** Such as `+02`, `-0530` or `+05:30`. */
export function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes = 0, seconds = 0] = /^([-+])(\d\d?)(?::?(\d\d)(?::(\d\d))?)?$/.exec(text) ?? [];
  if (!sign || Number(hours) > 15 || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  return Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND) + 0;
}

/** Asking takes microseconds. No zone changes twice in a day, so a day that ends as it began has one offset. */
function remembering(zone: Zone): Zone {
  const atMidnight = new Map<number, number>();
  const offsetOn = (day: number) => {
    if (atMidnight.size > MAX_DAYS) atMidnight.clear();
    return atMidnight.get(day) ?? (atMidnight.set(day, zone(day * DAY)).get(day) as number);
  };
  return (moment) => {
    const offset = offsetOn(wholeDays(moment));
    return offset === offsetOn(wholeDays(moment) + 1) ? offset : zone(moment);
  };
}

const MAX_DAYS = 100_000;

function regionNamed(name: string): Zone | undefined {
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
    return remembering((moment) => offsetIn(format.format(moment + UNIX_TIME_OF_ORIGIN).split("GMT")[1]) ?? 0);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

const zones = new Map<string, Zone>(["utc", "gmt", "z", "zulu"].map((name) => [name, () => 0]));

/** Abbreviations such as CST are left out, since they mean different zones to different people. */
export function zoneNamed(name: string): Zone {
  const key = name.toLowerCase();
  const zone = zones.get(key) ?? (name.includes("/") ? regionNamed(name) : undefined);
  if (!zone) {
    throw new UserError(`the time zone ${name} is not supported`, {
      hint: "write UTC, a name such as Europe/Berlin, or an offset",
    });
  }
  zones.set(key, zone);
  return zone;
}

/** A time that the clocks skip or show twice is read with the smaller offset, as in PostgreSQL. */
export function toUtc(local: number, zone: Zone): number {
  const offsets = [zone(local - DAY), zone(local + DAY)].sort((a, b) => a - b);
  return local - (offsets.find((offset) => zone(local - offset) === offset) ?? offsets[0]);
}

/** In the name of a zone, as in `UTC+2`, POSIX counts the hours to the west. */
const zoneOrPosixOffset = preparedOnce((name): Zone => {
  const west = offsetIn(/^(?:utc|gmt)?([-+]\d\d?(?::\d\d)?)$/i.exec(name)?.[1] ?? "");
  return west === undefined ? zoneNamed(name) : () => -west;
});

export const zoneOperators = [
  scalar({
    name: "sqltimezone",
    help: "With TRUE, the time in that zone for one in UTC; with FALSE, the time in UTC for one in that zone.",
    example: ['sqltimezone(theInstant(2024, 7, 1), "Europe/Berlin", TRUE)', '"2024-07-01-02:00"'],
    args: [instant, chars, bool],
    result: instant,
    run(moment, name, isUtc) {
      const zone = zoneOrPosixOffset(name);
      return isUtc ? moment + zone(moment) : toUtc(moment, zone);
    },
  }),
];

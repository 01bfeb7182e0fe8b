// Seeded texts of intervals, timestamps, numbers and patterns, among them some that are wrong.
import { Random } from "../../bench/random.ts";

const UNITS =
  "millennium century decade year yr y month mons week w day days d hour hrs h minute min m second secs s ms".split(
    " ",
  );
const QUALIFIERS = [
  ..."year,month,day,hour,minute,second,second(1),year to month,day to hour,day to minute,day to second".split(","),
  ..."hour to minute,hour to second,minute to second,day to second(0)".split(","),
];
const ZONES = "Z,+02,-08,+05:30,-0330, UTC, +1, Europe/Berlin, America/New_York,+16".split(",");
const MONTHS = ["Jan", "February", "mar", "SEP", "Sept", "December"];

export class LiteralMaker {
  constructor(seed) {
    this.random = new Random(seed);
  }

  pick = (choices) => this.random.pick(choices);
  oneOf = (...makers) => this.pick(makers)();
  maybe = (text, probability = 0.5) => (this.random.fraction() < probability ? text : "");
  some = (least, most, make) => Array.from({ length: this.random.int(least, most) }, make);
  digits = (least, most) => this.some(least, most, () => this.pick([..."01234555567899"])).join("");
  two = (most) => String(this.random.int(0, most)).padStart(this.pick([1, 2, 2, 2]), "0");
  sign = () => this.pick(["", "", "", "-", "+"]);
  amount = () => `${this.random.int(0, 40)}${this.pick(["", "", "", ".5", ".25", ".125"])}`;
  seconds = () => `${this.two(61)}${this.maybe(`.${this.digits(1, 3)}`, 0.4)}`;

  intervalText() {
    const term = () => `${this.sign()}${this.amount()}${this.pick([" ", " ", ""])}${this.pick(UNITS)}`;
    const clock = () =>
      `${this.sign()}${this.two(40)}:${this.oneOf(
        () => this.two(63),
        this.seconds,
        () => `${this.two(62)}:${this.seconds()}`,
      )}`;
    const months = () => `${this.sign()}${this.two(9)}-${this.two(12)}`;
    const bare = () => this.sign() + this.amount();
    const designated = (letters) =>
      [...letters].map((letter) => this.maybe(this.maybe("-", 0.1) + this.amount() + letter)).join("");
    return this.oneOf(
      () => this.maybe("@ ", 0.1) + this.some(1, 3, term).join(" ") + this.maybe(" ago", 0.15),
      () => `${term()} ${clock()}`,
      () => `${bare()} ${clock()}`,
      () => `${months()} ${this.maybe(`${bare()} `)}${this.maybe(clock())}`,
      () => this.some(1, 2, () => this.oneOf(bare, bare, clock, months, term)).join(" "),
      () => `P${designated("YMWD")}${this.maybe(`T${designated("HMS")}`)}`,
      () =>
        `P000${this.digits(1, 1)}-${this.two(11)}-${this.two(30)}${this.maybe(`T${this.two(23)}:${this.two(59)}:${this.two(59)}`)}`,
    );
  }

  interval = () => `interval '${this.intervalText()}' ${this.maybe(this.pick(QUALIFIERS), 0.35)}`;

  timestampText() {
    const year = this.pick([1600, 1900, 1969, 1999, 2000, 2020, 2021, 2100]);
    const [month, day] = [this.two(13), this.pick([this.two(32), "28", "29", "30", "31", "01"])];
    const padded = (part) => part.padStart(2, "0");
    const name = this.pick(MONTHS);
    const date = this.pick([
      ...new Array(5).fill(`${year}-${month}-${day}`),
      `${year}/${month}/${day}`,
      `${month}/${day}/${year}`,
      `${year}${padded(month)}${padded(day)}`,
      `${name} ${day}, ${year}`,
      `${day} ${name} ${year}`,
      `${day}-${name}-${year}`,
      `${year}-${name}-${day}`,
    ]);
    const time = `${this.two(25)}:${this.two(61)}${this.maybe(`:${this.seconds()}`, 0.7)}`;
    const rest = this.pick([time, time, time, time, `${time} ${this.pick(["AM", "pm"])} `, "24:00:00", "23:59:60"]);
    const separator = /^\d+-\d+-/.test(date) && !/m $/i.test(rest) ? this.pick([" ", "T"]) : " ";
    return date + this.maybe(separator + rest + this.maybe(this.pick(ZONES), 0.4), 0.8);
  }

  decimal = () =>
    `${this.maybe("-", 0.3)}${this.digits(1, 4)}.${this.digits(0, 3)}${this.maybe("5")}${this.maybe(`e${this.random.int(-3, 3)}`, 0.1)}`;
  word = () => this.some(0, 4, () => this.pick([..."aAbBßΣσςİiéÉ😀 _%X"])).join("");
  pattern = () => this.some(0, 4, () => this.pick([..."aAbΣσİié😀__%%%"].concat("X_", "X%", "XX"))).join("");
}

/** Each unit of time with the other spellings that PostgreSQL takes. */
const SPELLINGS = {
  millennium: "millenniums millennia mil mils",
  century: "centuries cent c",
  decade: "decades dec decs",
  year: "years yr yrs y",
  quarter: "quarters qtr",
  month: "months mon mons",
  week: "weeks w",
  day: "days d",
  hour: "hours hr hrs h",
  minute: "minutes min mins m",
  second: "seconds sec secs s",
  millisecond: "milliseconds millisecon msecond mseconds msec msecs ms",
  microsecond: "microseconds microsecon usecond useconds usec usecs us",
};

export type Unit = keyof typeof SPELLINGS;

const UNITS = new Map(
  Object.entries(SPELLINGS).flatMap(([unit, others]) =>
    [unit, ...others.split(" ")].map((spelling) => [spelling, unit as Unit] as const),
  ),
);

export const unitNamed = (spelling: string): Unit | undefined => UNITS.get(spelling.toLowerCase());

// Every operator that holds rows or states, on relations of ten times the budget. The tests walk it at a small budget.

/** What a process may take beyond its budget. */
export const OVERHEAD_MB = 200;

export interface Walk {
  /** Commands that make the relations, each of which is measured too. */
  readonly making: Readonly<Record<string, string>>;
  readonly using: Readonly<Record<string, string>>;
}

const NARROW_BYTES = 100;
const WIDE_BYTES = 50_000;
const UNITS = 2000;
const TRIP_BYTES = 48 * UNITS;

const numbers = (rows: number): string =>
  `intstream(1, ${rows}) namedtransformstream[N] extend[K: (.N * 1000003) mod ${rows}] extend[G: .K div 2]`;

/** Makes sure that every string of the stream is read. */
const read = (stream: string, text = ".S"): string => `query ${stream} extend[L: length(${text})] sum[L];`;

function onStrings(name: string): Record<string, string> {
  const [a, b] = [`${name} feed`, `${name} feed {b}`];
  const both = ".S + .S_b";
  const work = {
    sort: read(`${a} sortby[K] addcounter[C, 1] filter[.C > 0]`),
    "sort by strings": read(`${a} sortby[S] addcounter[C, 1] filter[.C > 0]`),
    "hash join": read(`${a} ${b} hashjoin[K, N_b]`, both),
    "merge join": read(`${a} ${b} sortmergejoin[K, N_b]`, both),
    "spatial join": read(`${a} ${b} spatialjoin[P, P_b]`, both),
    product: read(`intstream(1, 2) namedtransformstream[I] ${a} product`),
    "loop join": read(`intstream(1, 2) namedtransformstream[I] loopjoin[${a}]`),
    "least string per group": `select count(*), min(m) from (select g, min(s) m from ${name} group by g) t;`,
    "string states": read(`${a} groupby2[G; S: fun(t: TUPLE, s: string) attr(t, S) :: ""]`),
    "grouping by strings": `select count(*), max(c) from (select s, count(*) c from ${name} group by s) t;`,
    "distinct count": `select count(distinct s) from ${name};`,
    "set difference": `select count(*) from (select s from ${name} except select s from ${name} where k > 9) t;`,
    "first in order": read(`${a} sortby[K] head[100]`),
    tail: read(`${a} tail[100]`),
    "B-tree": `let ${name}_s = ${name} createbtree[S];`,
    "hash index": `query ${name} createhash[S] exactmatchS["none"] count;`,
    "R-tree": `query ${name} creatertree[P] windowintersectsS[rectangle2(0, 9, 0, 9)] count;`,
    "index scan": read(`${name} createbtree[N] ${name} rightrange[0]`),
    "printed result": `query ${a} project[S] consume;`,
    update: `query ${a} ${name} updatedirect[S: .S + "u"] count;`,
  };
  return Object.fromEntries(Object.entries(work).map(([what, command]) => [`${what}, ${name}`, command]));
}

export function memoryWalk(budgetMegabytes: number): Walk {
  const rowsOf = (bytes: number): number => Math.round((10 * budgetMegabytes * 2 ** 20) / bytes);
  const strings = (bytes: number, pad: number): string =>
    `${numbers(rowsOf(bytes))} extend[P: makepoint(.K * 1.0, .G * 1.0), S: num2string(.K) + "${"x".repeat(pad)}"] consume`;
  const trip = `fun(t: TUPLE) intstream(1, ${UNITS}) namedtransformstream[I]
    projectextend[; T: theInstant(2024, 1, 1) + create_duration(0, 1000 * .I), P: makepoint(.I * 1.0, (.I mod 2) + attr(t, N))]
    approximate[T, P]`;
  const units = (stream: string) => `query ${stream} extend[U: no_components(.Trip)] sum[U];`;
  return {
    making: {
      "storing, narrow": `let narrow = ${strings(NARROW_BYTES, 64)};`,
      "storing, wide": `let wide = ${strings(WIDE_BYTES, WIDE_BYTES)};`,
      "storing, trips": `let trips = ${numbers(rowsOf(TRIP_BYTES))} extend[Trip: ${trip}] consume;`,
    },
    using: {
      ...onStrings("narrow"),
      ...onStrings("wide"),
      "sort, trips": units("trips feed sortby[K] addcounter[C, 1] filter[.C > 0]"),
      "hash join, trips": units("trips feed project[N] {b} trips feed hashjoin[N_b, K]"),
      "streams of values, trips": "query trips feed extendstream[U: units(.Trip)] project[U] consume count;",
      "computed values, trips": "query trips feed projectextend[; Path: trajectory(.Trip)] consume count;",
    },
  };
}

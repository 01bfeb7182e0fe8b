import { ANALYTICS } from "../analytics/workload.ts";
import { eachVersus, type Suite, withMean } from "../suite.ts";
import { chosen, duckdbTimings, oneProcessTimings, type Workload } from "../workload.ts";
import { forEach } from "./workloads.ts";

/** Stands for a value of every visit. It is small, yet changes if a row gets the value of another. */
const checksumOf = (value: string): string =>
  `select count(v) as n, sum(v * (V_ID % 7)) as weighted from (select V_ID, ${value} as v from VISITS) w;`;

const BY_USER = "partition by V_USER order by V_TIME, V_ID";
const BY_SHOP = "partition by V_SHOP order by V_TIME, V_ID";
const BY_TIME = "order by V_TIME, V_ID";
const slidingMax = (rows: number) => checksumOf(`max(V_AMOUNT) over (${BY_TIME} rows ${rows - 1} preceding)`);

const QUERIES = {
  "rank-by-shop": checksumOf("rank() over (partition by V_SHOP order by V_AMOUNT desc)"),
  "rank-by-city": checksumOf("dense_rank() over (partition by V_CITY order by V_SECONDS)"),
  "rank-all": checksumOf("rank() over (order by V_AMOUNT)"),
  "lag-by-user": checksumOf(`V_SECONDS - lag(V_SECONDS) over (${BY_USER})`),
  "moving-sum": checksumOf(`sum(V_AMOUNT) over (${BY_SHOP} rows 99 preceding)`),
  "moving-week": checksumOf(
    "sum(V_SECONDS) over (partition by V_SHOP order by V_TIME range interval '7 days' preceding)",
  ),
  "max-10": slidingMax(10),
  "max-10000": slidingMax(10_000),
  "median-1000": "select V_SHOP, median(V_AMOUNT) as middle from VISITS group by V_SHOP;",
  "median-1M": `select count(*) as n, sum(middle) as total
    from (select median(V_AMOUNT) as middle from VISITS group by V_CAMPAIGN) g;`,
};

const WINDOWS: Workload = { ...ANALYTICS, name: "windows", title: "Windows", queries: () => QUERIES };

export const windows: Suite = {
  name: "windows",
  help: "ranks, lag, moving aggregates and medians over 10 million rows, against DuckDB on all cores",
  run: forEach([WINDOWS], (bench, workload) => {
    const { own } = oneProcessTimings(bench, workload, workload.title, chosen(bench, workload));
    const rows = withMean(eachVersus(own, duckdbTimings(bench, workload), { atMost: 1.5 }));
    const frames = Object.entries(own).flatMap(([work, { ms, problem }]) => {
      const short = work.includes("10000") && own[work.replace("10000", "10")];
      return short ? { work, value: ms, baseline: short.ms, atMost: 2, atLeast: 0.5, problem } : [];
    });
    return [
      { title: "Windows on all cores", subject: "Terzo", baseline: "DuckDB", rows },
      { title: "A sliding max by the size of its frame", subject: "10,000 rows", baseline: "10 rows", rows: frames },
    ];
  }),
};

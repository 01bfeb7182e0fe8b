import { OVERHEAD_MB } from "../memory-walk.ts";
import { type Row, type Suite, versus } from "../suite.ts";
import { attributesOf } from "../tpch/tables.ts";
import { TPCH } from "../tpch/workload.ts";
import { inTerzo } from "../workload.ts";

const BUDGET_MB = 128;
const BUDGET = `${BUDGET_MB}M`;
const RESIDENT_LIMIT_MB = (BUDGET_MB * 2 ** 20) / 1e6 + OVERHEAD_MB;
const ALL_ATTRIBUTES = attributesOf("LINEITEM").map(([name]) => name);

/** Keeps a few whole rows, by a test that no rewrite can move below the operator that is measured. */
const sampled = (stream: string, number: string): string =>
  `query ${stream} filter[((.L_PARTKEY + ${number}) mod 10007) = 0] consume;`;

const BOUNDED_IN_TIME = {
  sort: sampled("LINEITEM feed sortby[L_SHIPDATE, L_ORDERKEY, L_LINENUMBER] addcounter[Place, 1]", ".Place"),
  join: sampled("ORDERS feed LINEITEM feed hashjoin[O_ORDERKEY, L_ORDERKEY, 99991]", ".O_CUSTKEY"),
  group: sampled(`LINEITEM feed groupby2[${ALL_ATTRIBUTES}; Rows: fun(t: TUPLE, n: int) n + 1 :: 0]`, ".Rows"),
};

function oneKeyJoins(rows: number): Record<string, string> {
  const many = `LINEITEM feed head[${rows}] extend[ManyKey: 1]`;
  const few = "intstream(1, 10) namedtransformstream[Number] extend[FewKey: 1]";
  return {
    "one key, many to few": sampled(`${many} ${few} hashjoin[ManyKey, FewKey, 99991]`, ".Number"),
    "one key, few to many": sampled(`${few} ${many} hashjoin[FewKey, ManyKey, 99991]`, ".Number"),
  };
}

export const spill: Suite = {
  name: "spill",
  help: `sorting, joining and grouping all 16 columns of LINEITEM under --memory ${BUDGET}`,
  async run(bench) {
    const free = inTerzo(bench, TPCH);
    const bounded = free.with("--memory", BUDGET);
    const times: Row[] = [];
    const memory: Row[] = [];
    const queries = { ...BOUNDED_IN_TIME, ...oneKeyJoins(Math.round(3e6 * bench.options.scale)) };
    for (const [work, query] of Object.entries(queries)) {
      bench.note(`${work} with and without a memory budget`);
      const [spilling, unconstrained] = [bounded, free].map((terzo) => terzo.time({ query }, 1).query);
      const row = versus(
        work,
        spilling,
        unconstrained,
        work in BOUNDED_IN_TIME ? { atMost: work === "sort" ? 2.5 : 3 } : {},
      );
      times.push(row);
      memory.push({ ...row, value: bounded.peakMegabytes, baseline: RESIDENT_LIMIT_MB, atMost: 1 });
    }
    return [
      { title: "Spilling: time", subject: `--memory ${BUDGET}`, baseline: "Unconstrained", rows: times },
      { title: "Spilling: memory", subject: "Peak resident", baseline: "Limit", unit: "MB", rows: memory },
    ];
  },
};

import { findSparkSubmit } from "../../cluster/spark/installation.ts";
import { SPARK_CORES, timeInSpark } from "../spark.ts";
import { eachVersus, type Suite, withMean } from "../suite.ts";
import { TPCH } from "../tpch/workload.ts";
import { chosen, inTerzo, terzoTimings } from "../workload.ts";

const JOIN = "join that shuffles LINEITEM and ORDERS";
const SMALL_JOB = "job on 10 rows";

// Terzo's tables are spread by their order key, so a shuffle on that would move nothing between servers.
// This key makes the same pairs, and sends half of the rows to the other server.
const TERZO_JOIN = `query
  LINEITEM hadoopMap[DLF, FALSE; . feed projectextend[L_EXTENDEDPRICE; ItemKey: .L_ORDERKEY + (.L_ORDERKEY div 2)]]
  ORDERS hadoopMap[DLF, FALSE; . feed projectextend[O_TOTALPRICE; OrderKey: .O_ORDERKEY + (.O_ORDERKEY div 2)]]
  hadoopReduce2[ItemKey, OrderKey, DLF; . .. innerjoin[ItemKey; OrderKey; TRUE]
    projectextend[; Share: .L_EXTENDEDPRICE / .O_TOTALPRICE] sum[Share] feed namedtransformstream[Share]]
  collect[] sum[Share];`;
const SPARK_JOIN = `select sum(l_extendedprice / o_totalprice)
  from lineitem join orders on l_orderkey + l_orderkey div 2 = o_orderkey + o_orderkey div 2`;

export const spark: Suite = {
  name: "spark",
  help: "SQL, a shuffle join and a small job on 2 data servers, against Spark on 2 cores (if it is installed)",
  async run(bench) {
    if (!findSparkSubmit()) {
      bench.note("skipped, since neither SPARK_HOME nor the path leads to spark-submit");
      return [];
    }
    const manyRuns = 10 * bench.options.runs;
    const terzo = inTerzo(bench, TPCH, { servers: SPARK_CORES });
    terzo.run(["let_ TEN = intstream(1, 10) namedtransformstream[No] spread[; No, TRUE;] hadoopMap[; . consume];"]);
    const sql = terzoTimings(bench, TPCH, { servers: SPARK_CORES });
    const join = terzo.time({ [JOIN]: TERZO_JOIN }, bench.fewRuns);
    const smallJob = terzo.time(
      { [SMALL_JOB]: "query TEN hadoopMap[DLF; . feed projectextend[; Twice: .No * 2]] collect[] consume;" },
      manyRuns,
    );

    const { version, timings } = timeInSpark(bench, [
      {
        preparation: [],
        queries: chosen(bench, TPCH),
        runs: bench.options.runs,
      },
      {
        preparation: ["set spark.sql.autoBroadcastJoinThreshold = -1"],
        queries: { [JOIN]: SPARK_JOIN },
        runs: bench.fewRuns,
      },
      {
        preparation: [`cache table ten as select id as no from range(1, 11, 1, ${SPARK_CORES})`],
        queries: { [SMALL_JOB]: "select no * 2 from ten" },
        runs: manyRuns,
      },
    ]);
    const columns = { subject: `${SPARK_CORES} servers`, baseline: `Spark ${version}` };
    const jobs = [
      ...eachVersus(join, timings, { atMost: 1 / 2 }),
      ...eachVersus(smallJob, timings, { atMost: 1 / 10 }),
    ];
    return [
      { title: "SQL against Spark", ...columns, rows: withMean(eachVersus(sql, timings), { atMost: 1 / 3 }) },
      { title: "Jobs against Spark", ...columns, rows: jobs },
    ];
  },
};

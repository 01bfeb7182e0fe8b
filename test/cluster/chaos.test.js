import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "../../bench/random.ts";
import { damage, defineNums, Master } from "../support/cluster.js";
import { effort } from "../support/effort.js";

const FAULTS = Number(process.env.CHAOS_FAULTS ?? effort(2, 6));
const SEED = Number(process.env.CHAOS_SEED ?? 1);
const ROWS = 150_000;
const TOTAL = (ROWS * (ROWS + 1)) / 2;

/** Each sums No over all rows, so a row that is lost or doubled shows. */
const QUERIES = [
  "nums feed spread[2; Tag, 5, TRUE;] hadoopMap[; . consume] hadoopMap[DLF; . feed] collect[] sum[No]",
  "files hadoopMap[DLF, FALSE; . extend[K: randint(50)]] hadoopReduce[K, DLF, 5; . sortby[Tag]] collect[] sum[No]",
  "files hadoopMap[DLF; . extend[K: randint(50)]] hadoopReduce[K; . consume] hadoopMap[DLF; . feed] collect[] sum[No]",
  "files rels hadoopReduce2[No, No, DLF, 4; . .. feed {o} hashjoin[No, No_o] project[No]] collect[] sum[No]",
  "rels hadoopMap[DLF; . feed para(files) {f} hashjoin[No, No_f] project[No]] collect[] sum[No]",
  "files hadoopMap[DLF; . filter[.Grp < 7] extend[Twice: .No * 2] sortby[Tag]] collect[] sum[No]",
  "files hadoopReduce[Tag, DLF, 4; . extend[K: .No mod 9]] hadoopReduce[K, DLF; . project[No]] collect[] sum[No]",
  "files collect[] sortby[Tag] sum[No]",
];
const SET_UP = ["let files = nums feed spread[2; No, 6, TRUE;]", "let rels = files hadoopMap[; . consume]"];

/** A fault may come too late for its victim. */
function inflict(fault) {
  try {
    fault();
    return true;
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return false;
    throw error;
  }
}

const TITLE = `${FAULTS} faults at random moments give no wrong answer, with %i threads per server`;

test.each(process.env.CHAOS_FAULTS ? [1, 3] : effort([3], [1, 3]))(
  TITLE,
  { timeout: 120_000 + FAULTS * 10_000 },
  async (threads) => {
    const random = new Random(SEED + threads - 1);
    const below = (count) => random.int(0, count - 1);
    const pick = (items) => random.pick(items);
    const master = await Master.start({
      servers: 3,
      flags: ["--threads", String(threads)],
      env: { TERZO_PATIENCE_MS: "1000", ...(threads > 1 && { TERZO_TEST_MORSEL_ROWS: "2000" }) },
    });
    onTestFinished(() => master.remove());
    await master.run(defineNums(ROWS), ...SET_UP);
    const durations = new Map();
    for (const query of QUERIES) durations.set(query, (await master.attempt(`query ${query}`)).ms);

    const tally = {};
    for (let faults = 0; faults < FAULTS; ) {
      const [query, pid, kind] = [
        pick(QUERIES),
        pick(await master.pids()),
        pick(["kill", "freeze", "pause", "damage", "remove"]),
      ];
      const running = master.attempt(`query ${query}`);
      await sleep((below(100) / 150) * durations.get(query));
      const pieces = master.pieces();
      const piece = pick(pieces.filter((path) => below(4) === 0 || path.includes("/temp/"))) ?? pick(pieces);
      const spoils = kind === "damage" || kind === "remove";
      const struck = inflict(() => {
        if (spoils) (kind === "damage" ? damage : rmSync)(piece);
        else process.kill(pid, kind === "kill" ? "SIGKILL" : "SIGSTOP");
      });
      if (kind === "pause") await sleep(below(1500)).then(() => inflict(() => process.kill(pid, "SIGCONT")));

      // What was spoilt after this query had read it is met by the next.
      const records = [await running, ...(spoils ? [await master.attempt(`query ${pick(QUERIES)}`)] : [])];
      for (const { ok, result, error, internal } of records) {
        const story = `${kind} ${spoils ? piece : pid} during ${query}: ${error}`;
        if (ok) expect(result, story).toBe(`(int ${TOTAL})`);
        else
          expect([spoils, internal, error], story).toEqual([true, undefined, expect.stringMatching(/data server \d/)]);
      }
      if (spoils) await master.run("delete files", "delete rels", ...SET_UP);
      if (kind === "freeze") inflict(() => process.kill(pid, "SIGKILL"));
      if (!struck) continue;
      faults++;
      const outcome = `${kind}: ${records.every(({ ok }) => ok) ? "right answer" : "clear error"}`;
      tally[outcome] = (tally[outcome] ?? 0) + 1;
    }
    if (process.env.CHAOS_FAULTS) console.table(tally);
  },
);

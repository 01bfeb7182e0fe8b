import type { Suite } from "../suite.ts";
import { berlinmod } from "./berlinmod.ts";
import { load } from "./load.ts";
import { plans } from "./plans.ts";
import { plugin } from "./plugin.ts";
import { servers } from "./servers.ts";
import { spark } from "./spark.ts";
import { spill } from "./spill.ts";
import { sql, sqlServers } from "./sql.ts";
import { startup } from "./startup.ts";
import { tenfold, tenfoldBounded } from "./tenfold.ts";
import { transfer } from "./transfer.ts";

/** In the order in which they run. */
export const SUITES: readonly Suite[] = [
  startup,
  load,
  plans,
  sql,
  servers,
  sqlServers,
  transfer,
  spark,
  berlinmod,
  plugin,
  spill,
  tenfold,
  tenfoldBounded,
];

import type { Suite } from "../suite.ts";
import { berlinmod, berlinmodThreads } from "./berlinmod.ts";
import { berlinmodGenerator } from "./berlinmod-generator.ts";
import { changes } from "./changes.ts";
import { webConsole } from "./console.ts";
import { files } from "./files.ts";
import { sqlServers, threads } from "./gains.ts";
import { gps, gpsGrowth } from "./gps.ts";
import { load } from "./load.ts";
import { memory } from "./memory.ts";
import { inMemory, plans } from "./plans.ts";
import { plugin } from "./plugin.ts";
import { regions } from "./regions.ts";
import { projectedCores, projectedServers, serial, serialServers } from "./scaling.ts";
import { server } from "./server.ts";
import { servers } from "./servers.ts";
import { size } from "./size.ts";
import { spark } from "./spark.ts";
import { spill } from "./spill.ts";
import { analytics, sql } from "./sql.ts";
import { startup } from "./startup.ts";
import { tenfold, tenfoldBounded } from "./tenfold.ts";
import { transfer } from "./transfer.ts";
import { windows } from "./windows.ts";

/** In the order in which they run. */
export const SUITES: readonly Suite[] = [
  startup,
  load,
  size,
  files,
  changes,
  plans,
  sql,
  inMemory,
  analytics,
  windows,
  threads,
  serial,
  projectedCores,
  servers,
  sqlServers,
  serialServers,
  projectedServers,
  transfer,
  spark,
  server,
  berlinmod,
  berlinmodThreads,
  berlinmodGenerator,
  regions,
  gps,
  gpsGrowth,
  plugin,
  webConsole,
  spill,
  memory,
  tenfold,
  tenfoldBounded,
];

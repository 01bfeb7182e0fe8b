import type { Workload } from "../workload.ts";
import { ANALYTICS_SCHEMA, generateAnalytics } from "./generate.ts";
import { analyticsQueries } from "./queries.ts";

export const ANALYTICS: Workload = {
  name: "analytics",
  title: "Analytics",
  prefix: "analytics",
  schema: ANALYTICS_SCHEMA,
  generate: generateAnalytics,
  queries: analyticsQueries,
};

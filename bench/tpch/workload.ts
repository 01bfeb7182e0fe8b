import { readFileSync } from "node:fs";
import type { Bench } from "../bench.ts";
import { chosen, oneProcessTimings, type Workload } from "../workload.ts";
import { generateTpch } from "./generate.ts";
import { TPCH_SCHEMA } from "./tables.ts";

export const QUERY_NAMES = Array.from({ length: 22 }, (_, index) => `Q${index + 1}`);

export function sqlOf(name: string): string {
  const sql = readFileSync(new URL(`queries/${name.toLowerCase()}.sql`, import.meta.url), "utf8");
  return sql.trim().replace(/;?$/, ";");
}

/** The plans `let Qn = ...;` of a script, as queries. */
export function plansIn(script: string | URL): Record<string, string> {
  const plans = [...readFileSync(script, "utf8").matchAll(/^let (Q\d+) = (.*?);\s*?$/gms)];
  if (plans.length === 0) throw new Error(`${script} holds no plan of the form let Q1 = ...;`);
  return Object.fromEntries(plans.map(([, name, plan]) => [name, `query ${plan};`]));
}

export const TPCH: Workload = {
  name: "tpch",
  title: "TPC-H",
  prefix: "sf",
  schema: TPCH_SCHEMA,
  generate: generateTpch,
  queries: () => Object.fromEntries(QUERY_NAMES.map((name) => [name, sqlOf(name)])),
};

export const handPlans = (bench: Bench) => chosen(bench, TPCH, plansIn(bench.options.plans));

export const planTimings = (bench: Bench) => oneProcessTimings(bench, TPCH, "the hand plans", handPlans(bench));

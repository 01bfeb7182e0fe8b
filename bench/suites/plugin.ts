import { fileURLToPath } from "node:url";
import { type Suite, versus } from "../suite.ts";
import { TPCH } from "../tpch/workload.ts";
import { inTerzo } from "../workload.ts";

const sumOf = (product: string): string => `query LINEITEM feed projectextend[; Product: ${product}] sum[Product];`;

export const plugin: Suite = {
  name: "plugin",
  help: "a plug-in's scalar operator, against the same one built in",
  async run(bench) {
    const terzo = inTerzo(bench, TPCH).with("--algebra", fileURLToPath(new URL("plugin-algebra.js", import.meta.url)));
    const time = (product: string) => terzo.time({ sum: sumOf(product) }, 3 * bench.options.runs).sum;
    const [pluggedIn, builtIn] = ["times(.L_EXTENDEDPRICE, .L_TAX)", ".L_EXTENDEDPRICE * .L_TAX"].map(time);
    const rows = [versus("a product of reals", pluggedIn, builtIn, { atMost: 1.5 })];
    return [{ title: "A plug-in's operator", subject: "Plug-in", baseline: "Built in", rows }];
  },
};

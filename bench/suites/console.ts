import type { Page } from "playwright-core";
import type { News } from "../../server/console/protocol.ts";
import { launchChromium, runAll, setText, startConsole } from "../console-driver.ts";
import { median, type Row, type Suite } from "../suite.ts";
import { TERZO } from "../terzo.ts";

const PLAYING_MS = 3000;

/** Each trip winds through its own part of a square of 30 km, with a fix every ten seconds. */
const DATA = `create database bench;
open database bench;
let Numbers = intstream(1, 1000000) namedtransformstream[No]
  extend[Name: "row " + num2string(.No), Share: rng_keyed(1, .No), Day: theInstant(2024) + create_duration(.No mod 365, 0)] consume;
let Places = intstream(1, 100000) namedtransformstream[No]
  extend[Place: makepoint(30000 * rng_keyed(2, .No), 30000 * rng_keyed(3, .No))] consume;
let Trips = intstream(1, 1000) namedtransformstream[No] extend[X: 20000 * rng_keyed(4, .No), Y: 20000 * rng_keyed(5, .No)]
  extend[Trip: fun(t: TUPLE) intstream(0, 1000) namedtransformstream[I]
    extend[When: theInstant(2024) + create_duration(0, 10000 * .I),
      Where: makepoint(attr(t, X) + (5000 * sin((.I / 170) + attr(t, No))) + (30 * (.I mod 2)),
        attr(t, Y) + (5000 * cos((.I / 110) + attr(t, X))))] maketrip[When, Where]] consume;
query Trips feed extend[Units: no_components(.Trip)] sum[Units];`;

/** In the page: the time of the frame after the first in which the expression holds. */
const whenShown = (holds: string) => `new Promise((resolve) => (function look() {
  requestAnimationFrame(${holds} ? () => resolve(Date.now()) : look);
})())`;

/** In the page: the times between frames. */
const FRAME_GAPS = `new Promise((resolve) => {
  const times = [performance.now()];
  requestAnimationFrame(function note() {
    if (times.push(performance.now()) && times.at(-1) - times[0] < ${PLAYING_MS}) requestAnimationFrame(note);
    else resolve(times.slice(1).map((time, i) => time - times[i]));
  });
})`;

const textOf = (selector: string) => `document.querySelector('${selector}')?.textContent`;
const drawn = (id: number) =>
  `${textOf(".layer:has(select) label")}?.startsWith("${id} ") && document.querySelector(".map[aria-busy=false]")`;

async function measure(page: Page, news: () => Promise<News>, runs: number): Promise<Row[]> {
  await runAll(page, DATA);
  const units = await page.locator(".grid td").textContent();
  const problem = units === "1000000" ? undefined : `the trips have ${units} units`;
  let id = 1;
  /** From the end of the query, by the engine's clock. The first run counts like the others. */
  async function timed(work: string, query: string, holds: (id: number) => string, baseline: number): Promise<Row> {
    const times: number[] = [];
    await setText(page, query);
    for (let run = 0; run < runs; run++) {
      const shown = page.evaluate<number>(whenShown(holds(++id)));
      await page.getByRole("button", { name: "Run all" }).click();
      times.push((await shown) - Number((await news()).results.at(-1)?.at));
    }
    return { work, value: Math.max(...times), baseline, atMost: 1, problem };
  }
  const inTable = (id: number) => `${textOf(".is-current .tab")}.startsWith("${id} ") && ${textOf(".grid td")} === "1"`;
  const rows = [
    await timed("first rows of a million, slowest run", "query Numbers feed consume", inTable, 500),
    await timed("map of 100,000 points, slowest run", "query Places", drawn, 3000),
    await timed("map of 1,000 trips with a million units, slowest run", "query Trips", drawn, 3000),
  ];
  await page.getByRole("button", { name: "Play", exact: true }).click();
  const gaps = await page.evaluate<number[]>(FRAME_GAPS);
  return [
    ...rows,
    { work: "playing those trips: median time between frames", value: median(gaps), baseline: 50, atMost: 1, problem },
    {
      work: "playing those trips: longest time between frames",
      value: Math.max(...gaps),
      baseline: 200,
      atMost: 1,
      problem,
    },
  ];
}

export const webConsole: Suite = {
  name: "console",
  help: "the web console's table and map in Chromium, without a graphics card",
  optional: true,
  async run(bench) {
    const browser = await launchChromium();
    const served = await startConsole(TERZO, bench.folder());
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(120_000);
      await page.goto(served.url);
      const news = async () => (await served.post("news", { after: 0 })).json() as Promise<News>;
      const rows = await measure(page, news, bench.options.runs);
      return [{ title: "The console", subject: "Console", baseline: "Limit", rows }];
    } finally {
      await Promise.all([browser.close(), served.stop()]);
    }
  },
};

import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, expect, test } from "vitest";
import { runAll, setText, untilDrawn, untilRun } from "../../bench/console-driver.ts";
import { eventually, usePage } from "./page.js";

const tileRequests = [];
const tiles = createServer(({ url, headers }, response) => {
  tileRequests.push({ url, referer: headers.referer });
  response.writeHead(200, { "Content-Type": "image/svg+xml" });
  response.end(
    '<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"><path d="M1 1h254v254H1z" fill="tan"/></svg>',
  );
});
afterAll(() => tiles.close());

const it = usePage(async () => {
  await once(tiles.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${tiles.address().port}/{z}/{x}/{y}.svg`;
  const plugIn = "test/console/fixtures/beacons.js";
  return ["--servers", "2", "--algebra", plugIn, "--tiles", address, "--tiles-credit", "<i>Mock</i> tiles"];
});

/** Of a point that is so many of the map's widths and heights from its middle. */
async function positionOf(across = 0, down = 0) {
  const { width, height } = await it.page.locator(".surface").boundingBox();
  return { x: Math.round(width * (0.5 + across)), y: Math.round(height * (0.5 + down)) };
}
const clickMap = async (...place) => it.page.locator(".surface").click({ position: await positionOf(...place) });

const [STILL, MOVING] = [0, 1];
const pixelOf = async (canvas, ...place) =>
  it.page
    .locator(".canvases canvas")
    .nth(canvas)
    .evaluate(
      (element, { x, y }) => [...element.getContext("2d").getImageData(x, y, 1, 1).data],
      await positionOf(...place),
    );

test("results are layers, and picking on the map and in the table go together", async () => {
  const { page } = it;
  await runAll(
    page,
    `create database d;\nopen database d;
let areas = intstream(1, 1) namedtransformstream[No] extend[Name: "park", Area: circle(makepoint(1000, 1000), 500.0, 32)] consume;
let spots = intstream(-300, 300) namedtransformstream[No] filter[(.No = 0) or (abs(.No) > 100)]
  extend[Side: ifthenelse(.No < 0, "west", "east"), Place: makepoint(1000 + .No, 1000 + .No)] consume;
query areas;\nquery spots;`,
  );
  await untilDrawn(page, "2 spots · Place");
  await clickMap();
  await eventually(it.selectedRow).toEqual(["0", "east", expect.stringContaining("1000")]);
  await eventually(async () => (await pixelOf(MOVING))[3]).toBe(255);
  await page.getByRole("gridcell", { name: "-101", exact: true }).click();
  await eventually(async () => (await pixelOf(MOVING))[3]).toBe(0);
  await page.keyboard.press("ArrowDown");
  await eventually(async () => (await pixelOf(MOVING))[3]).toBe(255);

  const plain = await pixelOf(STILL, -0.15, 0.125);
  await page.getByLabel("Colour 2 spots · Place by").selectOption("Side");
  await eventually(() => page.locator(".legend li").allTextContents()).toEqual(["east", "west"]);
  await clickMap(0.2, 0.2);
  await eventually(async () => (await it.selectedRow())[1]).toBe("park");
  await it.picture("layers");
  await page.getByRole("checkbox", { name: "1 areas · Area" }).uncheck();
  await eventually(() => pixelOf(STILL, -0.15, 0.125)).not.toEqual(plain);
  expect(tileRequests).toEqual([]);
});

test("the time slider moves and plays trips", async () => {
  const { page } = it;
  await runAll(
    page,
    'query [const mpoint value ((("2024-05-01-08:00" "2024-05-01-10:00" TRUE TRUE) (0.0 0.0 2000.0 0.0)))];',
  );
  await untilDrawn(page, "Value");
  const time = () => page.locator(".player time").textContent();
  expect(await time()).toBe("2024-05-01 09:00:00");
  await eventually(async () => (await pixelOf(MOVING))[3]).toBe(255);
  await page.getByRole("slider", { name: "Time" }).press("Home");
  await eventually(time).toBe("2024-05-01 08:00:00");
  await eventually(async () => (await pixelOf(MOVING))[3]).toBe(0);
  await page.getByLabel("Speed").selectOption("6 h/s");
  await it.button("Play").click();
  await eventually(time).toBe("2024-05-01 10:00:00");
  await eventually(async () => (await pixelOf(MOVING))[3]).toBeGreaterThan(0);
  await page.getByLabel("Trails").selectOption("No trails");
  await eventually(async () => (await pixelOf(MOVING))[3]).toBe(0);
});

test("a plug-in's type lies on tiles, which learn nothing of the token, or on the world's outline", async () => {
  const { page } = it;
  await runAll(page, "query intstream(-5, 5) transformstream extend[Light: beaconAt(.Elem * 30.0)] consume;");
  await untilDrawn(page, "Light");
  await page.getByRole("note").getByText("<i>Mock</i> tiles").waitFor();
  await eventually(() => tileRequests[0]).toEqual({
    url: expect.stringMatching(/^\/\d+\/\d+\/\d+\.svg$/),
    referer: `${new URL(it.served.url).origin}/`,
  });
  await page.getByRole("checkbox", { name: "Tiles" }).uncheck();
  // The Sahara and the South Atlantic.
  await eventually(() => pixelOf(STILL, 0.03, -0.05)).toEqual([0xfb, 0xfb, 0xf9, 255]);
  expect(await pixelOf(STILL, -0.04, 0.04)).toEqual([0xe2, 0xea, 0xf2, 255]);
  await clickMap();
  await eventually(async () => (await it.selectedRow())[0]).toBe("0");
  await it.picture("world");
});

test("too many points are thinned out, and the map says so", async () => {
  await runAll(
    it.page,
    "query intstream(1, 300000) transformstream extend[Many: makepoint(.Elem mod 601, .Elem div 601)] consume;",
  );
  await untilDrawn(it.page, "Many");
  await it.page.getByRole("note").getByText("Simplified to one row in 2.").waitFor();
});

test("the catalog shows where pieces lie, and a job its tasks on each server", async () => {
  const { page } = it;
  await it.button("Jobs").click();
  await page.getByRole("heading", { name: "No job yet" }).waitFor();
  await runAll(
    page,
    `let numbers = intstream(1, 20000) namedtransformstream[No] extend[Key: .No mod 7] spread[; No, TRUE;];
query numbers hadoopReduce[Key, DLF, 4; . sortby[Key] groupby[Key; Size: group count]] collect[] count;`,
  );
  await page.locator(".object summary", { hasText: "numbers" }).click();
  expect(await page.locator(".placement li").allTextContents()).toEqual([
    expect.stringMatching(/^Server 1.*1 piece · 10,000 rows/),
    expect.stringMatching(/^Server 2.*1 piece · 10,000 rows/),
  ]);
  await eventually(() => page.locator(".task.is-done").count()).toBe(6);
  expect(await page.locator(".servers li").allTextContents()).toEqual(["Server 1 up", "Server 2 up"]);
  expect(await page.locator(".task").first().getAttribute("title")).toMatch(/read 10,000 rows \(.*B\), wrote/);
  await it.picture("jobs");
  await untilRun(page, () => it.button("Show numbers").click());
  await page.getByText("1,000 rows", { exact: true }).waitFor();
});

test("a task whose server dies shows as a retry", async () => {
  const { page } = it;
  await runAll(page, "query SEC2SERVERS feed filter[.Server = 2] extract[Pid];");
  const [[, pid]] = await it.rows();
  // It is halted first, so that it cannot finish its task.
  process.kill(Number(pid), "SIGSTOP");
  await setText(page, "query numbers hadoopMap[DLF; . filter[.Key = 1]] collect[] count;");
  await untilRun(page, async () => {
    await it.button("Run").click();
    const task = page.locator(".timeline .server", { hasText: "Server 2" }).locator(".is-running");
    await task.waitFor().finally(() => process.kill(Number(pid), "SIGKILL"));
  });
  expect(await it.rows()).toEqual([["1", "2858"]]);
  await eventually(() => page.locator(".task.is-failed").count()).toBeGreaterThan(0);
  await eventually(() => page.getByRole("table", { name: "Stages" }).locator("td.error").count()).toBe(1);
  await it.picture("retry");
});

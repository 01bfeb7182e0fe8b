import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runAll, setText, untilDrawn, untilRun } from "../../bench/console-driver.ts";
import { eventually, usePage } from "./page.js";

const it = usePage();
const editorText = () => it.page.locator(".cm-line").allTextContents();
const status = () => it.page.getByRole("status", { name: "Status" }).textContent();

test("an empty home offers a sample, whose queries all run", async () => {
  const { page } = it;
  await page.getByRole("heading", { name: "Welcome to Terzo" }).waitFor();
  await it.picture("welcome");
  await it.button("Load the sample").click();
  await page.locator('main[data-runs-ended="2"]').waitFor({ timeout: 110_000 });
  await untilDrawn(page, /trips/);
  expect(await page.locator(".object summary .cut").allTextContents()).toEqual([
    "districts",
    "streets",
    "trips",
    "vehicles",
  ]);
  await page.locator(".object summary", { hasText: "trips" }).click();
  await page.locator(".catalog").getByRole("button", { name: "Trip mpoint" }).waitFor();
  await page.getByLabel(/Colour .*trips/).selectOption("Km");
  await page.getByRole("list", { name: "Legend" }).waitFor();
  await it.picture("sample");
  await untilRun(page, () => it.button("Run all").click());
  expect(await page.locator(".tabs .badge").count()).toBe(0);
  await untilDrawn(page, /Place/);
  await it.picture("sample-all");
});

test("the editor highlights, completes and explains both languages", async () => {
  const { page } = it;
  await setText(page, "select count(*) from trips where model = 'BMW';\nquery trips feed fil");
  expect(await page.locator(".token-keyword").allTextContents()).toEqual(["select", "from", "where", "query"]);
  await page.keyboard.type("te");
  await page.getByRole("option", { name: /^filter\s*operator/ }).waitFor();
  await it.picture("completion");
  await eventually(async () => {
    await page.keyboard.press("Tab");
    return (await editorText())[1];
  }).toBe("query trips feed filter");
  await eventually(() => page.getByRole("complementary", { name: "Help" }).textContent()).toMatch(/^_ filter\[/);
  await page.keyboard.press("F1");
  await page.locator(".help-entries").getByText("stream(").first().waitFor();
  await page.keyboard.type("[.Lic");
  await page.getByRole("option", { name: /^Licence\s*string/ }).waitFor();
  await page.keyboard.press("F1");
  await page.keyboard.press("Escape");
});

test("an error is marked where it is, and ends the run", async () => {
  const { page } = it;
  await runAll(page, "query 1;\n\nquery trips feed\n# a comment\n  fliter[.Km > 1] count;\nlet never = 1;");
  await eventually(() => page.locator(".cm-lintRange-error").allTextContents()).toEqual(["fliter"]);
  expect(await page.locator(".messages li").last().textContent()).toMatch(/none named fliter.*did you mean filter/);
  await it.picture("error");
  await runAll(page, "query 1;\nselect nosuch from trips;");
  await eventually(() => page.locator(".cm-lintRange-error").allTextContents()).toEqual(["nosuch"]);
  expect(await page.locator(".catalog").textContent()).not.toContain("never");
});

test("the selection runs, or else the command at the cursor", async () => {
  const { page } = it;
  await setText(page, "query 1 + 1;\nquery 6 * 7");
  await untilRun(page, () => page.keyboard.press("ControlOrMeta+Enter"));
  expect(await it.rows()).toEqual([["1", "42"]]);
  for (const key of ["ControlOrMeta+Home", "Shift+End", "Shift+ArrowLeft", "Shift+ArrowLeft"])
    await page.keyboard.press(key);
  for (const key of ["Shift+ArrowLeft", "Shift+ArrowLeft"]) await page.keyboard.press(key);
  await untilRun(page, () => it.button("Run selection").click());
  expect(await it.rows()).toEqual([["1", "1"]]);
});

test("text and history survive a reload, and a long query can still be cancelled then", async () => {
  const { page } = it;
  const endless = "query intstream(1, 1000000000000) transformstream filter[(.Elem mod 7) = 9] count";
  await setText(page, endless);
  await it.button("Run").click();
  await eventually(status).toContain("intstream");
  // The map then waits for the shapes of five layers, which must not take up the browser's connections.
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.reload();
  await eventually(editorText).toEqual([endless]);
  await eventually(() => asked.join()).toContain("api/shapes");
  await it.button("Cancel").hover();
  expect(asked.filter((url) => url.includes("api/shapes"))).toHaveLength(1);
  await it.button("Cancel").click();
  await eventually(status).toContain("Cancelled");
  await it.button("History").click();
  expect((await page.locator(".history code").allTextContents()).slice(0, 3)).toEqual([
    endless,
    "query 1",
    "query 6 * 7",
  ]);
  await it.picture("history");
});

test("a table scrolls through a million rows, sorts them, and is charted", async () => {
  const { page } = it;
  await runAll(page, "query intstream(1, 1000000) namedtransformstream[No] extend[Wave: sin(.No / 50000)] consume;");
  await page.getByText("1,000,000 rows", { exact: true }).waitFor();
  await page.locator(".grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await eventually(async () => (await it.rows()).at(-1).slice(0, 2)).toEqual(["1,000,000", "1000000"]);
  await page.getByRole("grid").press("Home");
  await page.keyboard.press("ArrowDown");
  await eventually(async () => (await it.selectedRow())[0]).toBe("2");
  await page.getByTitle("Sort by No").click();
  await page.getByTitle("Sort by No").click();
  await eventually(async () => (await it.rows())[0].slice(0, 2)).toEqual(["1", "1000000"]);

  await it.button("Chart").click();
  await page.getByRole("img", { name: "A scatter chart of Wave by No" }).waitFor();
  await page.getByLabel("Kind").selectOption("Line");
  await page.getByRole("img", { name: "A line chart of Wave by No" }).waitFor();
  await page.getByText("Simplified: one in 200 of 1,000,000 rows.").waitFor();
  await it.picture("line");
  await runAll(page, "select start, km from trips;");
  await page.getByRole("img", { name: "A scatter chart of Km by Start" }).waitFor();
  await it.picture("scatter");
  await runAll(page, "select model, count(*) as n from trips group by model order by n desc;");
  await page.getByRole("img", { name: "A bar chart of N by Model" }).waitFor();
  await it.picture("bars");
});

test("a plan is a tree with each operator's rows", async () => {
  const { page } = it;
  await setText(page, "let x = vehicles feed filter[.Moid <= 10] trips feed {t} hashjoin[Licence, Licence_t] count;");
  await untilRun(page, () => it.button("Analyze").click());
  const steps = page.getByRole("table", { name: "Plan" }).locator("tbody tr");
  expect(await steps.first().textContent()).toMatch(/^count/);
  const filter = steps.filter({ hasText: /^filter/ });
  expect(await filter.locator("td").nth(1).textContent()).toBe("10");
  expect(await filter.locator(".twig").count()).toBe(2);
  await it.picture("plan");
});

test("the catalog follows SQL's changes, and shows an object's rows", async () => {
  const { page } = it;
  await runAll(
    page,
    "create table pets (name text);\ninsert into pets values ('Rex'), (null);\ncreate view named as select name from pets;",
  );
  expect(await page.locator(".messages li").nth(-2).textContent()).toMatch(/^insert.*2 rows/);
  expect(await page.locator(".object summary").allTextContents()).toEqual(
    expect.arrayContaining(["namedview", "pets2"]),
  );
  await untilRun(page, () => it.button("Show named").click());
  expect((await it.rows()).flat()).toEqual(["1", "Rex", "2", "undefined"]);
});

test("a dropped file becomes a table after a preview, stays text, and can be downloaded", async () => {
  const { page } = it;
  const markup = "<img src=x onerror=alert(1)>";
  const content = `Towns of note\nname;people;founded\n${markup};190000;03/04/2020\n=Pisa;90000;05/06/2021\n`;
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "<b>it's.csv"));
    return transfer;
  }, content);
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  const dialog = page.getByRole("dialog", { name: "Import <b>it's.csv" });
  const headings = () => dialog.locator("th").allTextContents();
  await eventually(headings).toEqual(["Name string", "People int", "Founded string"]);
  expect((await dialog.getByRole("note").allTextContents()).join()).toContain("03/04/2020");
  await it.picture("import");
  await dialog.getByLabel("Options").fill("dates=dmy");
  await page.keyboard.press("Enter");
  await eventually(headings).toContain("Founded instant");
  await dialog.getByLabel("Table").fill("Towns");
  await untilRun(page, () => it.button("Import").click());
  expect(await it.rows()).toEqual([
    ["1", markup, "190000", "2020-04-03"],
    ["2", "=Pisa", "90000", "2021-06-05"],
  ]);
  await page.getByRole("gridcell", { name: markup }).dblclick();
  await eventually(() => page.locator("dialog pre").allTextContents()).toEqual([markup]);
  expect(await page.locator("img:not([class^=cm-]), b").count()).toBe(0);
  await page.keyboard.press("Escape");

  await page.getByTitle("Sort by People").click();
  const [download] = await Promise.all([page.waitForEvent("download"), it.button("CSV").click()]);
  expect(download.suggestedFilename()).toMatch(/^result-\d+\.csv$/);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^Name,People,Founded\n'=Pisa,90000,.*\n<img/);
});

test("when the engine goes away the page says so, and the text is there for the next", async () => {
  const { page } = it;
  const saved = page.waitForResponse((response) => response.request().postData()?.includes("# not yet run"));
  await setText(page, "# not yet run");
  await saved;
  await it.served.stop("SIGKILL");
  await page.getByRole("alert").getByText("The engine has gone away.").waitFor();
  expect(await editorText()).toEqual(["# not yet run"]);
  expect(await it.button("Run").isDisabled()).toBe(true);
  await page.setViewportSize({ width: 1024, height: 600 });
  await it.picture("gone");
  it.served = await it.start();
  await page.goto(it.served.url);
  await eventually(editorText).toEqual(["# not yet run"]);
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium, startConsole } from "../../bench/console-driver.ts";
import { TERZO } from "../support/terzo.js";

const PATIENCE_MS = Number(process.env.CONSOLE_PATIENCE_MS ?? 60_000);

/** Refused requests, and the style attributes that Chromium itself tries to set when a selection is typed over. */
const HARMLESS = /^Failed to load resource|^Applying inline style.*style attributes/;

/** Waits for a value that the page comes to. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** One console with one page on it, for all tests of a file. No test may leave an error in the browser. */
export function usePage(optionsOf = () => []) {
  const it = { problems: [] };
  beforeAll(async () => {
    it.folder = mkdtempSync(join(tmpdir(), "terzo-page-"));
    it.start = async () =>
      startConsole(TERZO, join(it.folder, "home"), await optionsOf(), { ...process.env, TMPDIR: it.folder });
    [it.browser, it.served] = await Promise.all([launchChromium(), it.start()]);
    it.page = await it.browser.newPage({ viewport: { width: 1280, height: 720 } });
    it.page.setDefaultTimeout(PATIENCE_MS);
    it.page.on("pageerror", (error) => it.problems.push(error.stack));
    it.page.on("console", (message) => {
      if (message.type() === "error" && !HARMLESS.test(message.text())) it.problems.push(message.text());
    });
    await it.page.goto(it.served.url);
  });
  afterEach(async ({ task }) => {
    if (task.result.state === "fail") await it.picture(`failed-${task.name.replace(/\W+/g, "-").slice(0, 30)}`);
    expect(it.problems.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await Promise.all([it.browser?.close(), it.served?.stop()]);
    rmSync(it.folder, { recursive: true, force: true });
  });

  it.button = (name) => it.page.getByRole("button", { name, exact: true });
  /** The table's rows in view, each with its number first. */
  it.rows = () =>
    it.page
      .locator(".grid tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  it.selectedRow = () => it.page.locator("tr[aria-selected=true] td").allTextContents();
  /** With CONSOLE_PICTURES set to a folder, saves the page there in both themes. */
  it.picture = async (name) => {
    for (const colorScheme of process.env.CONSOLE_PICTURES ? ["dark", "light"] : []) {
      await it.page.emulateMedia({ colorScheme });
      await it.page.locator(`html[data-theme=${colorScheme}] .map[aria-busy=false]`).waitFor({ state: "attached" });
      await it.page.waitForTimeout(200);
      await it.page.screenshot({ path: join(process.env.CONSOLE_PICTURES, `${name}-${colorScheme}.png`) });
    }
  };
  return it;
}

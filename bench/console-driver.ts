// A real `terzo console`, and Chromium on its page. The console's tests use them too.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { Browser, Page } from "playwright-core";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

export const findChromium = (): string | undefined =>
  process.env.CHROMIUM ||
  BROWSERS.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

/** It can reach nothing but loopback. */
export async function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("this needs Chromium: install it, or name its program in CHROMIUM");
  const { chromium } = await import("playwright-core");
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}

/** Resolves once it is ready. `program` is a dist/terzo.js. */
export async function startConsole(program: string, home: string, options: readonly string[] = [], env = process.env) {
  const child = spawn(process.execPath, [program, "console", "--home", home, "--no-open", ...options], { env });
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const ended = once(child, "close").then(([status]) => ({ status: status as number | null, errors }));
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended.then(() => [""])]);
  const url = /^console at (\S+)$/.exec(line)?.[1];
  if (!url) throw new Error(`the console did not start: ${line}${errors}`);
  const { origin, search } = new URL(url);
  const post = (name: string, argument: object = {}) =>
    fetch(`${origin}/api/${name}${search}`, { method: "POST", body: JSON.stringify(argument) });
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return ended;
  };
  return { url, post, stop };
}

export async function setText(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Commands" }).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Does what starts a run, and waits until the page has heard of its end. */
export async function untilRun(page: Page, start: () => Promise<unknown>): Promise<void> {
  const [response] = await Promise.all([page.waitForResponse(/api\/(run|importFile)\b/), start()]);
  await page.locator(`main[data-runs-ended="${await response.json()}"]`).waitFor();
}

export async function runAll(page: Page, text: string): Promise<void> {
  await setText(page, text);
  await untilRun(page, () => page.keyboard.press("ControlOrMeta+Shift+Enter"));
}

/** Waits until the map has painted the layer of that name. */
export async function untilDrawn(page: Page, layer: string | RegExp): Promise<void> {
  await page.getByRole("checkbox", { name: layer, checked: true }).waitFor();
  await page.locator(".map[aria-busy=false]").waitFor();
}

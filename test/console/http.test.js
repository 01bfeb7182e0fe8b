import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startConsole } from "../../bench/console-driver.ts";
import { TERZO, workFolder } from "../support/terzo.js";

const folder = mkdtempSync(join(tmpdir(), "terzo-http-"));
const [home, temporary, opened] = ["home", "temporary", "opened"].map((name) => join(folder, name));
let served;
let address;

beforeAll(async () => {
  mkdirSync(temporary);
  const browser = join(folder, "browser");
  writeFileSync(browser, `#!/bin/sh\nprintf %s "$1" > "${opened}.part" && mv "${opened}.part" "${opened}"\n`, {
    mode: 0o755,
  });
  served = await startConsole(TERZO, home, ["--open"], { ...process.env, TMPDIR: temporary, BROWSER: browser });
  address = new URL(served.url);
});
afterAll(async () => {
  await served.stop();
  rmSync(folder, { recursive: true });
});

/** With the headers as given, which `fetch` would not allow. */
async function statusOf(path, { method = "GET", headers } = {}) {
  const [response] = await once(request(address.origin + path, { method, headers }).end(), "response");
  return response.resume().statusCode;
}

const call = async (name, argument) => (await served.post(name, argument)).json();

/** Gives all news once the run is over. */
async function run(text) {
  const number = await call("run", { text });
  for (let news = { cursor: 0 }; news.runsEnded !== number; ) news = await call("news", { after: news.cursor });
  return call("news", { after: 0 });
}

test("every request needs the token, and the console's own host and origin", async () => {
  const { search, port, hostname, origin } = address;
  expect(hostname).toBe("127.0.0.1");
  for (const path of ["/", "/page.js", "/page.css", "/world.json", "/download", "/upload", "/api/setup", "/nothing"]) {
    for (const query of ["", "?token=", search.slice(0, -1), `${search.slice(0, -1)}x`])
      expect(await statusOf(path + query, { method: path === "/api/setup" ? "POST" : "GET" })).toBe(401);
  }
  const statusWith = (headers) => statusOf(`/${search}`, { headers });
  for (const host of [`example.test:${port}`, "127.0.0.1", `localhost.example.test:${port}`])
    expect(await statusWith({ host })).toBe(403);
  for (const foreign of ["null", "http://example.test", "http://127.0.0.1:1", `${origin}.example.test`])
    expect(await statusWith({ origin: foreign })).toBe(403);
  expect(await statusWith({ origin })).toBe(200);
  expect(await statusWith({ host: `localhost:${port}` })).toBe(200);
});

test("the page may load nothing from elsewhere, and take no text as HTML", async () => {
  const { headers } = await fetch(served.url);
  const policy = headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'; require-trusted-types-for/);
  expect(policy).not.toMatch(/unsafe|http|\*/);
  expect(headers.get("set-cookie")).toBeNull();
});

test("the browser's command line has an address that works once", async () => {
  await expect.poll(() => readdirSync(folder), { timeout: 60_000 }).toContain("opened");
  const once = readFileSync(opened, "utf8");
  expect(once).not.toBe(served.url);
  expect((await fetch(once)).url).toBe(served.url);
  expect((await fetch(once)).status).toBe(401);
});

test("a result outlasts its table, and is sorted, paged and written in every format", async () => {
  const { results } = await run(`create database d;\nopen database d;
let r = intstream(1, 20000) namedtransformstream[No] extend[Rest: .No mod 3, Place: makepoint(1, 2)] consume;
query r;\ndelete r;\nclose database;`);
  const sorted = { result: results[0].id, order: { column: 1, descending: true } };
  const { rows, cells } = await call("page", { ...sorted, start: 19_999 });
  expect([rows, cells[0].slice(0, 2)]).toEqual([[19_997], ["19998", "0"]]);
  expect(await call("position", { ...sorted, row: 4 })).toBe(1);
  expect(await call("values", { ...sorted, column: 0, step: 2, count: 3 })).toEqual([2, 8, 14]);
  const starts = {
    csv: /^No,Rest,Place\n2,2,/,
    json: /^\{"No":2,"Rest":2,/,
    parquet: /^PAR1/,
    geojson: /^\{"type":"FeatureCollection"/,
    nested: /^\(\(rel .*\n {2}\(2 2 /,
  };
  for (const [format, start] of Object.entries(starts)) {
    const { file } = await call("download", { ...sorted, format });
    const content = await (await fetch(`${address.origin}/download${address.search}&file=${file}`)).text();
    expect(content.slice(0, 200)).toMatch(start);
    if (format === "json") expect(content.split("\n")).toHaveLength(20_001);
  }
  await call("close", sorted);
  expect(await call("page", { ...sorted, start: 0 })).toMatchObject({ message: "this result is no longer kept" });
});

test("names and arguments from the page never become paths or commands", async () => {
  const upload = "0123456789abcdef";
  const put = (query) =>
    fetch(`${address.origin}/upload${address.search}&${new URLSearchParams(query)}`, { method: "PUT", body: "a\n1\n" });
  expect((await put({ upload: "../..", file: "a.csv" })).status).toBe(400);
  const file = "../../$(HOME)'*.csv";
  expect((await put({ upload, file })).status).toBe(204);
  expect(readdirSync(temporary, { recursive: true }).filter((name) => name.endsWith(".csv"))).toEqual([
    expect.stringMatching(/^terzo-console-\w+\/upload-\w+\/[\w.]+$/),
  ]);
  expect(await call("preview", { upload, file, options: "" })).toMatchObject({ cells: [["1"]] });
  expect((await call("preview", { upload, file, options: "') count" })).message).toContain("')");
  expect((await served.post("importFile", { upload, file, options: "", table: "a = 1; delete b" })).status).toBe(400);
  expect((await served.post("page", { result: "1" })).status).toBe(400);
  expect((await served.post("constructor")).status).toBe(404);
  expect(await statusOf(`/download${address.search}&file=../../home`)).toBe(400);
});

test("wrong options and a port in use are refused", async () => {
  const { terzo } = workFolder();
  const refusal = async (...options) => {
    const { status, stderr } = await terzo("console", "--no-open", ...options);
    return `${status} ${stderr}`;
  };
  expect(await refusal("--port", address.port)).toMatch(/^2 .*cannot listen on port \d+: it is in use/);
  expect(await refusal("--tiles", "http://127.0.0.1;script-src/{z}/{x}/{y}")).toMatch(/^2 .*--tiles takes/);
});

test("SIGTERM cancels the running command and leaves no temporary files", async () => {
  await call("saveNotes", { savedAt: 1, text: "query 1", history: [] });
  await run("open database d");
  await call("run", { text: "query intstream(1, 1000000000000) transformstream filter[(.Elem mod 7) = 9] count" });
  expect(await call("run", { text: "query 1" })).toMatchObject({ message: "a command is still running" });
  expect(await served.stop()).toEqual({ status: 0, errors: "" });
  expect(readdirSync(temporary)).toEqual([]);
  expect(JSON.parse(readFileSync(join(home, "console.json"), "utf8"))).toMatchObject({ version: 1, text: "query 1" });
});

// Installs Terzo into an empty project, as a user does, and runs a new algebra there on three data servers.
// Then it opens the console.
// It installs the packed checkout, or what the argument names, such as git+file:///path/to/terzo.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createJiti } from "jiti";

const checkout = resolve(import.meta.dirname, "..");
const project = mkdtempSync(join(tmpdir(), "terzo-package-"));
const env = { ...process.env, TERZO_HOME: join(project, "home") };

const run = (program, args, cwd = project) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const terzo = (...args) => run(join(project, "node_modules/.bin/terzo"), args);
const write = (name, content) => writeFileSync(join(project, name), content);

function packed() {
  run("npm", ["pack", "--loglevel=error", "--pack-destination", project], checkout);
  return `./${readdirSync(project).find((file) => file.endsWith(".tgz"))}`;
}

// 300 rows with 10 different spans, spread by number so that equal spans lie on different servers.
const PARALLEL = `#setup parallel
create database d;
open database d;
let spread_f = intstream(1, 300) namedtransformstream[No]
  extend[S: spanOf(0.5, (.No mod 10) + 1.0)] spread[; No, TRUE;];
let local_f = spread_f hadoopMap[DLO; . consume];
let index_f = local_f hadoopMap[DLO; . createbtree[S]];

#testcase all servers take part
#yields (int 3)
query hadoopMapAll(para(local_f) count) filter[.Result = 100] count;

#testcase spread with a span as the key
#yields (int 45150)
query spread_f collect[] spread[; S, TRUE;] collect[] sum[No];

#testcase shuffled with a span as the key
#yields (int 10)
query spread_f hadoopReduce[S, DLF, 3; . sortby[S] groupby[S; Size: group count]] collect[] filter[.Size = 30] count;

#testcase indexed and collected
#yields ((rel (tuple ((No int) (S span)))) ((2 (0.5 3.0)) (12 (0.5 3.0))))
query index_f hadoopMap[DLF; . para(local_f) exactmatch[spanOf(0.5, 3.0)]] collect[] sortby[No] head[2] consume;
`;

const PROGRAM = `import { open } from "terzo";
const db = await open({ database: "d", servers: 3, algebras: ["./spans"] });
console.log(await db.run("query local_f hadoopMap[DLF; . feed] collect[] extend[X: .No * 1.0] extent[X]"));
await db.close();
`;

/** Loads the sample in Chromium. Without one, only fetches the page's files. */
async function openConsole() {
  const driver = await createJiti(import.meta.url).import("../bench/console-driver.ts");
  const served = await driver.startConsole(join(project, "node_modules/.bin/terzo"), join(project, "empty"));
  let browser;
  try {
    const { origin, search } = new URL(served.url);
    for (const file of ["", "page.js", "page.css", "world.json"])
      assert.equal((await fetch(`${origin}/${file}${search}`)).status, 200);
    if (!driver.findChromium()) return console.log("no Chromium: the console's page was fetched, but not shown");
    browser = await driver.launchChromium();
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(served.url);
    await page.getByRole("button", { name: "Load the sample" }).click();
    await driver.untilDrawn(page, /trips/);
  } finally {
    await Promise.all([browser?.close(), served.stop()]);
  }
}

try {
  const source = process.argv[2] ?? packed();
  write("package.json", '{ "private": true }');
  run("npm", ["install", "--no-audit", "--no-fund", "--loglevel=error", source]);

  terzo("algebra", "new", "spans");
  run(join(checkout, "node_modules/.bin/tsc"), ["-p", "spans"]);
  assert.match(terzo("test", "--algebra", "spans"), /^[1-9]\d* passed, 0 failed/);

  write("parallel.test", PARALLEL);
  const options = ["--algebra", "spans", "--servers", "3", "--home", env.TERZO_HOME];
  assert.equal(terzo("test", "parallel.test", ...options), "4 passed, 0 failed\n");

  write("program.mjs", PROGRAM);
  assert.equal(run(process.execPath, ["program.mjs"]), "(1.0 300.0)\n");
  await openConsole();
  console.log(`${source} installs and runs`);
} catch (error) {
  console.error(error.stdout ?? "", error.message);
  process.exitCode = 1;
} finally {
  rmSync(project, { recursive: true, force: true });
}

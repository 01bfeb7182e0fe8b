// Writes the home and the answers in fixtures/. Only the release may write them, never today's code:
//
//     git worktree add ../release 524d10a && (cd ../release && npm ci)
//     node test/release/record.js ../release

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { answersPath, archive, build, install, SCENARIOS, unpackHome } from "./scenarios.js";

async function record(name, run) {
  const folder = mkdtempSync(join(tmpdir(), "terzo-release-"));
  try {
    writeFileSync(answersPath(name), await run(install(resolve(process.argv[2]), folder), folder));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

await record("build", async (terzo, folder) => {
  const answers = await build(terzo);
  archive(folder, (path) => /^home|^\w+\.dump$/.test(path));
  return answers;
});
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  await record(name, (terzo, folder) => {
    unpackHome(folder);
    return scenario(terzo);
  });
}

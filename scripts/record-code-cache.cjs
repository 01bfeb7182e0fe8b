// Preloaded into each thread of a run of terzo by bundle.mjs. Saves the bytecode that the run has compiled.
const { writeFileSync } = require("node:fs");
const { parentPort } = require("node:worker_threads");
const { bundles } = require("../dist/load-bundle.js");

function save() {
  for (const { script, cacheFile } of bundles.values()) writeFileSync(cacheFile, script.createCachedData());
}

// The executor's thread is stopped without an exit event.
parentPort?.on("message", (request) => request.method === "close" && save());
process.on("exit", save);

import { describe } from "vitest";
import { testCorpus } from "./corpus.js";

const batches = (rows) => ({ TERZO_TEST_BATCH_ROWS: String(rows) });
const morsels = (rows) => ({ TERZO_TEST_MORSEL_ROWS: String(rows) });

/** No setting may change an answer. */
const SETTINGS = {
  "rewrites off": { first: 'set "Rewrites" = FALSE' },
  "tiny memory": { options: { memory: "1M" } },
  "tiny batches": { env: batches(4) },
  "small batches, tiny memory, rewrites off": {
    env: batches(128),
    options: { memory: "1M" },
    first: 'set "Rewrites" = FALSE',
  },
  "one thread": { options: { threads: 1 } },
  "three threads": { options: { threads: 3 }, env: morsels(3) },
  "five threads, small batches, little memory": {
    options: { threads: 5, memory: "4M" },
    env: { ...morsels(50), ...batches(128) },
  },
  "one server": { options: { servers: 1 }, only: "parallel" },
  "three servers": { options: { servers: 3, memory: "4M" }, env: batches(1024), only: "parallel" },
};

describe.each(Object.keys(SETTINGS))("%s", (name) => testCorpus(SETTINGS[name]));

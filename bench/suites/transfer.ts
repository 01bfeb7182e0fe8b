import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Dealer } from "zeromq";
import { LocalFleet } from "../../cluster/local-fleet.ts";
import { CHUNK_BYTES, psfsProtocol } from "../../psfs/protocol.ts";
import { Link } from "../../psfs/rpc.ts";
import { Network } from "../../psfs/sockets.ts";
import { download, upload } from "../../psfs/transfer.ts";
import { millisecondsOf, type Suite, warmMedian } from "../suite.ts";

const CHUNKS = 256;
const PATIENCE_MS = 60_000;
/** As a scan of a piece asks for it. */
const [FETCH_BYTES, FETCHES_UNDER_WAY] = [2 * CHUNK_BYTES, 3];
const owner = { home: "bench", database: "BENCH" };

/** Answers each message with all the chunks, from one buffer in memory. */
const BARE_SENDER = `
  const socket = new (require("zeromq").Dealer)({ sendHighWaterMark: 8 });
  const chunk = require("node:crypto").randomBytes(${CHUNK_BYTES});
  process.on("disconnect", () => process.exit());
  socket.bind(process.argv[1]).then(async () => {
    for await (const _ of socket) for (let i = 0; i < ${CHUNKS}; i++) await socket.send(chunk);
  });`;

async function bareMilliseconds(address: string, runs: number): Promise<number> {
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const sender = spawn(process.execPath, ["-e", BARE_SENDER, address], { cwd, stdio: ["ignore", 2, 2, "ipc"] });
  const socket = new Dealer({ linger: 0, receiveTimeout: PATIENCE_MS });
  socket.connect(address);
  const receiveAll = async () => {
    await socket.send("");
    for (let i = 0; i < CHUNKS; i++) await socket.receive();
  };
  try {
    return await warmMedian(runs, () => millisecondsOf(receiveAll));
  } finally {
    socket.close();
    if (sender.kill("SIGKILL")) await once(sender, "exit");
  }
}

async function fetchAll(link: Link<typeof psfsProtocol>): Promise<void> {
  let offset = 0;
  const lane = async () => {
    while (offset < CHUNKS * CHUNK_BYTES) {
      const range = { offset, length: FETCH_BYTES };
      offset += FETCH_BYTES;
      const bytes = await download(link, owner, "piece", [range]);
      if (typeof bytes === "string") throw new Error(`the piece is ${bytes}`);
    }
  };
  await Promise.all(Array.from({ length: FETCHES_UNDER_WAY }, lane));
}

export const transfer: Suite = {
  name: "transfer",
  help: "a large piece from a data server's folder, beside bare ZeroMQ from memory",
  async run(bench) {
    const { runs } = bench.options;
    const folder = bench.folder();
    const settings = { algebras: [], origin: folder, memory: 64 << 20, patienceMs: PATIENCE_MS };
    const entry = new URL("../../dist/data-server.js", import.meta.url);
    const fleet = new LocalFleet({ size: 1, entry, folder, settings, patienceMs: PATIENCE_MS });
    const [spare, address] = fleet.open();
    const link = new Link(new Network(PATIENCE_MS), address, psfsProtocol);
    try {
      await fleet.restart(1);
      writeFileSync(join(folder, "piece"), randomBytes(CHUNKS * CHUNK_BYTES));
      await upload(link, owner, "piece", join(folder, "piece"));
      const rate = (ms: number) => (CHUNKS * CHUNK_BYTES) / 1000 / ms;
      const value = rate(await warmMedian(runs, () => millisecondsOf(() => fetchAll(link))));
      const baseline = rate(await bareMilliseconds(spare, runs));
      const rows = [{ work: `${CHUNKS} MiB between two processes`, value, baseline, atLeast: 0.5 }];
      return [{ title: "Transfer of a piece", subject: "PSFS", baseline: "ZeroMQ", unit: "MB/s", rows }];
    } finally {
      link.reset();
      await fleet.close();
      rmSync(folder, { recursive: true });
    }
  },
};

// A program that prints the rates of PSFS and of bare ZeroMQ as JSON. Arguments: a work folder, and the number of runs.

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Dealer } from "zeromq";
import { tuneForTasks } from "../api/v8-tuning.ts";
import { LocalFleet } from "../cluster/master/local-fleet.ts";
import { CHUNK_BYTES, psfsProtocol } from "../psfs/protocol.ts";
import { Link } from "../psfs/rpc.ts";
import { Network } from "../psfs/sockets.ts";
import { download, upload } from "../psfs/transfer.ts";
import { inRounds, millisecondsOf } from "./suite.ts";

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

async function receiveAll(socket: Dealer): Promise<void> {
  await socket.send("");
  for (let i = 0; i < CHUNKS; i++) await socket.receive();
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

async function measure(folder: string, runs: number): Promise<void> {
  const settings = { algebras: [], origin: folder, memory: 64 << 20, patienceMs: PATIENCE_MS };
  const entry = pathToFileURL("dist/data-server.js");
  const fleet = new LocalFleet({ size: 1, entry, folder, settings, patienceMs: PATIENCE_MS });
  const [spare, address] = fleet.open();
  const link = new Link(new Network(PATIENCE_MS), address, psfsProtocol);
  const sender = spawn(process.execPath, ["-e", BARE_SENDER, spare], { stdio: ["ignore", 2, 2, "ipc"] });
  const bare = new Dealer({ linger: 0, receiveTimeout: PATIENCE_MS });
  try {
    bare.connect(spare);
    await fleet.restart(1);
    writeFileSync(join(folder, "piece"), randomBytes(CHUNKS * CHUNK_BYTES));
    await upload(link, owner, "piece", join(folder, "piece"));
    tuneForTasks(1);
    const times = await inRounds(
      runs,
      [() => fetchAll(link), () => receiveAll(bare)].map((work) => () => millisecondsOf(work)),
    );
    console.log(JSON.stringify(times.map(({ ms }) => (CHUNKS * CHUNK_BYTES) / 1000 / ms)));
  } finally {
    bare.close();
    if (sender.kill("SIGKILL")) await once(sender, "exit");
    link.reset();
    await fleet.close();
  }
}

void measure(process.argv[2], Number(process.argv[3]));

import { pack, unpack } from "msgpackr";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { serverProtocol } from "../../../cluster/protocol.ts";
import { readKeys } from "../../../psfs/keys.ts";
import { PROTOCOL_VERSION, serve } from "../../../psfs/rpc.ts";
import { Network } from "../../../psfs/sockets.ts";
import { defineNums, eventually } from "../../support/cluster.js";
import { endlessJob, GATE, gateIn, ListedCluster } from "../../support/services.js";

const ROWS = 20_000;
const TOTAL = (ROWS * (ROWS + 1)) / 2;
const SHUFFLE = "spreadNums hadoopReduce[Tag, DLF, 5; .] collect[] sum[No]";

let cluster;
let master;

beforeAll(async () => {
  cluster = await ListedCluster.create({ size: 2 });
  await Promise.all([cluster.startServer(1, ...GATE), cluster.startServer(2, "--slots", "2", ...GATE)]);
  master = await cluster.startMaster({ flags: GATE });
  await master.run(defineNums(ROWS), "let spreadNums = nums feed spread[; No, TRUE;]");
});
afterAll(() => cluster.remove());

/** Opens a further session, with an flist `two` that has a row on each server. */
async function secondMaster() {
  const other = await cluster.startMaster({ flags: GATE });
  await other.run("let two = intstream(1, 2) namedtransformstream[No] spread[; No, TRUE;]");
  return other;
}

const tasksOn = async (server) => Number((await cluster.status()).output.split("\n")[server + 1].split("|")[5]);

test("a shuffle runs over TCP, and tasks can write to the master", async () => {
  expect(await master.number(SHUFFLE)).toBe(TOTAL);
  await master.run(`query spreadNums hadoopMap[; . head[3] fconsume["Sent", '';; 0, 1]]`);
  expect(master.stderr).toBe("");
});

test("status shows each server's version, slots, disk and algebras", async () => {
  const { status, output } = await cluster.status();
  expect(status).toBe(0);
  expect(output).toMatch(/\| 2 +\| tcp:\S+ +\| up +\| \d+\.\d+\.\d+ +\| 0 +\| 2 +\| \S+MB +\| \S+[KM]B +\| \S+B +\|/);
  expect(output).toMatch(/servers 1, 2 has .*GateAlgebra/);
});

test("a second slot serves another session while the first is busy", async () => {
  const other = await secondMaster();
  const gate = gateIn(cluster.folder);
  const held = master.number(`spreadNums hadoopMap[DLF; . ${gate.filter}] collect[] sum[No]`);
  expect(await gate.reached()).toBe(cluster.servers[2].child.pid);
  expect(await other.number("two hadoopMap[DLF; .] collect[] sum[No]")).toBe(3);
  gate.open();
  expect(await held).toBe(TOTAL);
});

test("the tasks of a master that was killed give up their slots", async () => {
  const other = await secondMaster();
  other.child.stdin.write(`${endlessJob("two")};\n`);
  await eventually(async () => (await tasksOn(1)) === 1);
  await other.remove();
  await eventually(async () => (await tasksOn(1)) === 0);
  expect(await master.number(SHUFFLE)).toBe(TOTAL);
});

test("a server stops cleanly on SIGTERM, even in a task, and comes back with its data", async () => {
  const other = await secondMaster();
  other.child.stdin.write(`${endlessJob("two")};\n`);
  await eventually(async () => (await tasksOn(1)) === 1);
  expect(await cluster.servers[1].stop()).toBe(0);
  await other.remove();
  expect(await cluster.status()).toMatchObject({ status: 1, output: expect.stringMatching(/Server 1 did not answer/) });
  await cluster.startServer(1, ...GATE);
  await master.pids();
  expect(await master.number(SHUFFLE)).toBe(TOTAL);
});

test("a server refuses an address that is in use", async () => {
  const twin = cluster.terzo(1, "server", "--cluster", cluster.file, "--number", "1", "--slots", "1");
  expect(await twin.ended).toBe(2);
  expect(twin.output).toMatch(/cannot listen on tcp:.*in use/);
});

const firstContact = async (target, flags) =>
  (await target.startMaster({ flags })).error("query hadoopMapAll(1) count");

test("algebras that only one side has are named", async () => {
  const flags = ["--algebra", GATE[1].replace("gate.mjs", "faults.mjs")];
  expect(await firstContact(cluster, flags)).toMatch(
    /^data server 1 at tcp:\S+ lacks FaultAlgebra, and has GateAlgebra, which the master lacks$/,
  );
});

async function answerAsLaterProtocol(socket) {
  for await (const [peer, frame] of socket) await socket.send([peer, pack([PROTOCOL_VERSION + 1, unpack(frame)[1]])]);
}
const answerAsOtherRelease = (socket) =>
  serve(socket, serverProtocol, { hello: () => ({ id: "a", release: "0.0.0", algebras: [], slots: 1, pid: 1 }) });

test.each([
  [`speaks protocol version ${PROTOCOL_VERSION + 1}, not ${PROTOCOL_VERSION}`, answerAsLaterProtocol],
  ["runs Terzo 0.0.0, not", answerAsOtherRelease],
])("the master says that a server %s", async (message, answer) => {
  const odd = await ListedCluster.create({ size: 1 });
  const socket = await new Network(1000, readKeys(odd.keyFile)).bind(odd.addresses[1]);
  onTestFinished(() => odd.remove().then(() => socket.close()));
  void answer(socket);
  expect(await firstContact(odd, [])).toContain(`data server 1 at ${odd.addresses[1]} ${message}`);
});

import { existsSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { pack, unpack } from "msgpackr";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { curveKeyPair, Dealer } from "zeromq";
import { encode } from "../../../cluster/program.ts";
import { serverProtocol } from "../../../cluster/protocol.ts";
import { listToPlain } from "../../../core/host.ts";
import { newKeys, readKeys, writeKeys } from "../../../psfs/keys.ts";
import { Link, PROTOCOL_VERSION } from "../../../psfs/rpc.ts";
import { MAX_FRAME_BYTES, Network } from "../../../psfs/sockets.ts";
import { filesIn } from "../../support/cluster.js";
import { ListedCluster } from "../../support/services.js";

const owner = { home: "h", database: "D" };
const SECRET = Buffer.from("the content of a piece");

let cluster;
let keys;
let master;

const curve = ({ publicKey, secretKey }, curveServerKey = keys.listener.publicKey) => ({
  curveServerKey,
  curvePublicKey: publicKey,
  curveSecretKey: secretKey,
});

const request = (name, body, ...payload) => [pack([PROTOCOL_VERSION, 1, name, body]), ...payload];
const write = (id) => request("write", { owner, id, offset: 0 }, SECRET);
const read = (id) => request("read", { owner, id, ranges: [{ offset: 0, length: 100 }] });

/** A task that leaves the piece ID-1. */
function run(id, program = { list: encode(listToPlain(42)), type: "int", inputs: [], output: { form: "value" } }) {
  const packed = encode({ database: "D", encoding: "utf-8", ...program });
  return request("run", { id, owner, node: 1, addresses: cluster.addresses, program: packed, inputs: [] });
}

/** Sends messages over a new connection. Gives the frames of the first answer, or "dropped". */
async function exchange(node, options, ...messages) {
  const socket = new Dealer({ ...options, linger: 0 });
  const dropped = new Promise((resolve) => socket.events.on("disconnect", () => resolve("dropped")));
  try {
    socket.connect(cluster.addresses[node]);
    for (const frames of messages) await socket.send(frames);
    return await Promise.race([dropped, firstAnswer(socket)]);
  } finally {
    socket.close();
  }
}

/** Messages with the id 0 only check that the caller is still there. */
async function firstAnswer(socket) {
  for await (const frames of socket) if (unpack(frames[0])[1] !== 0) return frames;
}

const withKey = (node, ...messages) => exchange(node, curve(keys.caller), ...messages);
const piecesNamed = (id) =>
  [cluster.folder, master.home].flatMap(filesIn).filter((path) => path.includes(`/temp/${id}`));

beforeAll(async () => {
  cluster = await ListedCluster.create({ size: 1 });
  keys = readKeys(cluster.keyFile);
  await cluster.startServers();
  master = await cluster.startMaster();
  await master.pids();
  for (const node of [0, 1]) await withKey(node, write("secret"));
});
afterAll(() => cluster.remove());

test("with the key, the very same requests run a task and read and write pieces", async () => {
  for (const node of [0, 1]) expect((await withKey(node, read("secret")))[1]).toEqual(SECRET);
  expect(unpack((await withKey(1, run("admitted")))[0])[3].kind).toBe("done");
  expect(piecesNamed("admitted")).toHaveLength(1);
});

describe.each([
  ["no key", () => ({})],
  ["a password", () => ({ plainUsername: "terzo", plainPassword: "terzo" })],
  ["its own key and the server's public key", () => curve(curveKeyPair())],
  ["both public keys but no secret one", () => curve({ ...curveKeyPair(), publicKey: keys.caller.publicKey })],
  ["another cluster's keys", () => curve(curveKeyPair(), curveKeyPair().publicKey)],
])("a client with %s", (_, options) => {
  test("cannot run a task", async () => {
    expect(await exchange(1, options(), run("stranger"))).toBe("dropped");
    await withKey(1, run("later"));
    expect(piecesNamed("stranger")).toEqual([]);
  });

  test.each([
    ["the master", 0],
    ["a data server", 1],
  ])("can neither read nor write a piece on %s", async (_, node) => {
    expect(await exchange(node, options(), read("secret"))).toBe("dropped");
    expect(await exchange(node, options(), write("stranger"))).toBe("dropped");
    expect((await withKey(node, read("secret")))[1]).toEqual(SECRET);
    expect(piecesNamed("stranger")).toEqual([]);
  });
});

test("a master with another key file is told so", async () => {
  const TERZO_KEY_FILE = join(cluster.folder, "other.key");
  writeKeys(TERZO_KEY_FILE, { ...keys, caller: newKeys().caller });
  const stranger = await cluster.startMaster({ env: { TERZO_KEY_FILE } });
  await stranger.error("query hadoopMapAll(1) count");
  expect(await stranger.run("query SEC2SERVERS feed extract[Problem]")).toContain("key file differs");
});

test("there is no TCP without keys", async () => {
  const network = new Network(1000);
  await expect(network.bind("tcp://127.0.0.1:*")).rejects.toThrow("without the keys");
  const link = new Link(network, cluster.addresses[1], serverProtocol);
  await expect(link.request("load", undefined)).rejects.toThrow("without the keys");
});

describe("the server is unharmed by", () => {
  const expectUnharmed = async () => {
    expect(await master.number("hadoopMapAll(20 + 1) sum[Result]")).toBe(21);
    expect(await master.number("SEC2SERVERS feed extract[Outages]")).toBe(0);
  };

  test("bytes that are not ZeroMQ's", async () => {
    const socket = connect(Number(cluster.addresses[1].split(":")[2]), "127.0.0.1");
    onTestFinished(() => socket.destroy());
    await new Promise((resolve) =>
      socket.on("error", resolve).on("close", resolve).resume().end("GET / HTTP/1.1\r\n\r\n"),
    );
    await expectUnharmed();
  });

  test("an oversized message", async () => {
    const [header] = write("huge");
    expect(await withKey(1, [header, Buffer.alloc(MAX_FRAME_BYTES + 1)])).toBe("dropped");
    expect(piecesNamed("huge")).toEqual([]);
    await expectUnharmed();
  });

  test("headers that do not decode, nest deeply or claim huge lengths", async () => {
    const noise = fc.sample(fc.uint8Array({ maxLength: 40 }), { seed: 8, numRuns: 300 });
    const crafted = [
      Buffer.alloc(200_000, 0x91),
      Buffer.from("dd01ffffff".repeat(5000), "hex"),
      Buffer.from("c6ffffffff", "hex"),
    ];
    expect((await withKey(1, ...noise, ...crafted, read("secret")))[1]).toEqual(SECRET);
    await expectUnharmed();
  });

  test("requests and tasks of the wrong shape", async () => {
    const bodies = fc.sample(fc.jsonValue({ maxDepth: 2 }), { seed: 8, numRuns: Object.keys(serverProtocol).length });
    for (const [i, name] of Object.keys(serverProtocol).entries()) {
      expect(unpack((await withKey(1, request(name, [bodies[i]])))[0])[2].message).toContain("malformed message");
    }
    for (const program of [7, { list: 1, inputs: [], output: {} }]) {
      expect(unpack((await withKey(1, run("odd", program)))[0])[3].kind).toBe("error");
    }
    await expectUnharmed();
  });
});

test.skipIf(!existsSync("/proc/self"))("no key shows in a command line, an environment or a log", () => {
  const children = [master.child, cluster.servers[1].child];
  const seen = children.flatMap(({ pid }) =>
    ["cmdline", "environ"].map((part) => readFileSync(`/proc/${pid}/${part}`)),
  );
  const text = [...seen, master.stderr, cluster.servers[1].output].join();
  for (const key of [keys.listener, keys.caller].flatMap(Object.values)) expect(text.includes(key)).toBe(false);
});

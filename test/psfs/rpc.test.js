import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pack, unpack } from "msgpackr";
import { expect, onTestFinished, test } from "vitest";
import { Dealer } from "zeromq";
import { Folder } from "../../psfs/folder.ts";
import { CHUNK_BYTES, psfsHandlers, psfsProtocol } from "../../psfs/protocol.ts";
import { Link, PROTOCOL_VERSION, serve, Unreachable } from "../../psfs/rpc.ts";
import { MAX_FRAME_BYTES, Network } from "../../psfs/sockets.ts";
import { download, upload } from "../../psfs/transfer.ts";

const owner = { home: "h", database: "D" };

async function node({ answers = true, patienceMs = 20_000 } = {}) {
  const root = mkdtempSync(join(tmpdir(), "terzo-psfs-"));
  const [network, address] = [new Network(patienceMs), `ipc://${root}/socket`];
  const socket = await network.bind(address);
  if (answers) void serve(socket, psfsProtocol, psfsHandlers(new Folder(root)));
  const link = new Link(network, address, psfsProtocol);
  onTestFinished(() => {
    link.reset();
    socket.close();
    rmSync(root, { recursive: true });
  });
  return { root, address, socket, link };
}

test("a file of several chunks arrives whole, and any ranges of it come back", async () => {
  const { root, link } = await node();
  const content = randomBytes(6 * CHUNK_BYTES + 17);
  writeFileSync(join(root, "source"), content);
  await upload(link, owner, "p", join(root, "source"));
  const ranges = [
    { offset: 5, length: 2 * CHUNK_BYTES + 1 },
    { offset: content.length - 3, length: 3 },
  ];
  const expected = Buffer.concat(ranges.map(({ offset, length }) => content.subarray(offset, offset + length)));
  expect(expected.equals(await download(link, owner, "p", ranges))).toBe(true);
  expect(await download(link, owner, "p", [{ offset: content.length - 3, length: 4 }])).toBe("damaged");
  expect(await download(link, owner, "q", ranges)).toBe("missing");
});

test("malformed requests are refused, and the node goes on", async () => {
  const { address, link } = await node();
  await expect(link.request("read", { owner, id: "../node.json", ranges: [] })).rejects.toThrow(/id is not valid/);
  await expect(link.request("read", { owner, id: "p", ranges: [{ offset: 0, length: 2 ** 30 }] })).rejects.toThrow(
    /ranges is not valid/,
  );
  await expect(link.request("write", { owner, id: "p", offset: 8 }, Buffer.of(1))).rejects.toThrow(/does not continue/);
  await expect(link.request("write", { owner, id: "p", offset: 0 }, Buffer.alloc(MAX_FRAME_BYTES + 1))).rejects.toThrow(
    Unreachable,
  );

  const raw = new Dealer({ linger: 0 });
  onTestFinished(() => raw.close());
  raw.connect(address);
  const errorFor = async (header) => {
    await raw.send(pack(header));
    return unpack((await raw.receive())[0])[2].message;
  };
  await raw.send(Buffer.from([0xc1, 0xdd, 0xff]));
  expect(await errorFor([PROTOCOL_VERSION + 1, 1])).toMatch(/protocol version/);
  expect(await errorFor([PROTOCOL_VERSION, 2, "constructor", {}])).toMatch(/no such request/);
  expect(await link.request("list", { owner })).toEqual({ kept: [], databases: ["D"] });
});

test("a request fails if the peer stays silent or goes away", async () => {
  const silent = await node({ answers: false, patienceMs: 100 });
  await expect(silent.link.request("list", { owner })).rejects.toThrow(/did not answer/);
  const leaving = await node({ answers: false });
  void leaving.socket.receive().then(() => leaving.socket.close());
  await expect(leaving.link.request("list", { owner })).rejects.toThrow(/closed the connection/);
});

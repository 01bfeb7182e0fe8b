// A data server answers damaged messages with a result or a user error, and goes on. FUZZ_SEED=N tries others.

import fc from "fast-check";
import { pack, unpack } from "msgpackr";
import { afterAll, beforeAll, expect, test } from "vitest";
import { encode, encodePlan } from "../../cluster/program.ts";
import { serverProtocol } from "../../cluster/protocol.ts";
import { checkExpression, parseExpression, toPlainError } from "../../core/host.ts";
import { readKeys } from "../../psfs/keys.ts";
import { Link, PROTOCOL_VERSION, Unreachable } from "../../psfs/rpc.ts";
import { Network } from "../../psfs/sockets.ts";
import { effort } from "../support/effort.js";
import { damaged, SEED } from "../support/fuzzing.js";
import { ListedCluster } from "../support/services.js";
import { openSession } from "../support/session.js";

const ODD_VALUES = [
  undefined,
  null,
  true,
  0,
  1,
  -1,
  0.5,
  2 ** 53 - 1,
  Number.NaN,
  "",
  "p",
  "int",
  "a/b",
  "\0",
  "x".repeat(300),
  [],
  [[]],
  {},
  Uint8Array.of(1),
];

const owner = { home: "h", database: "D" };
const [id, file] = ["s-1-p", { path: "folder", name: "Name" }];
const REQUESTS = [
  ["write", { owner, id, offset: 0 }],
  ["read", { owner, id, ranges: [{ offset: 0, length: 4 }] }],
  ["install", { owner, id, file }],
  ["installInWork", { owner, id, name: "Name" }],
  ["pin", { owner, id: "s-1-q", file }],
  ["alias", { owner, aliases: [{ id, file: { ...file, writer: 1 } }] }],
  ["keep", { owner, ids: [id] }],
  ["list", { owner }],
  ["remove", { owner, kept: [id], databases: ["E"] }],
  ["hello", { session: "s" }],
  ["cancel", { id }],
  ["finish", { owner, scope: { session: "s", command: 1 } }],
];

const isContainer = (value) => typeof value === "object" && value !== null && !(value instanceof Uint8Array);
const pathsIn = (value) => [
  [],
  ...(isContainer(value) ? Object.entries(value) : []).flatMap(([key, part]) =>
    pathsIn(part).map((path) => [key, ...path]),
  ),
];

function replaced(value, [key, ...rest], odd) {
  if (key === undefined) return odd;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replaced(value[key], rest, odd) });
}

/** The value with an odd one in the place of one of its parts. */
const withOddPart = (value) =>
  fc
    .tuple(fc.constantFrom(...pathsIn(value)), fc.constantFrom(...ODD_VALUES))
    .map(([path, odd]) => replaced(value, path, odd));
const sample = (arbitrary, numRuns) => fc.sample(fc.noBias(arbitrary), { seed: SEED, numRuns });

let cluster;
let network;
let link;
beforeAll(async () => {
  cluster = await ListedCluster.create({ size: 1 });
  await cluster.startServer(1);
  network = new Network(20_000, readKeys(cluster.keyFile));
  link = new Link(network, cluster.addresses[1], serverProtocol);
});
afterAll(() => {
  link.reset();
  return cluster.remove();
});

async function expectNoFault(requests) {
  const faults = new Map();
  let answered = 0;
  for (const [name, body] of requests) {
    const failure = await link.request(name, body, Uint8Array.of(1, 2, 3, 4)).then(
      (reply) => (reply?.kind === "lost" ? { kind: "internal", message: reply.reason } : reply?.error),
      (error) => (error instanceof Unreachable ? Promise.reject(error) : toPlainError(error)),
    );
    if (!failure) answered++;
    else if (failure.kind === "internal") faults.set(`${name}: ${failure.message.slice(0, 60)}`, failure.stack);
  }
  expect([...faults]).toEqual([]);
  expect(answered).toBeGreaterThan(0);
}

test("damaged requests", () => {
  const requests = REQUESTS.map(([name, body]) =>
    fc.tuple(fc.constant(name), fc.oneof(fc.constant(body), withOddPart(body))),
  );
  return expectNoFault(sample(fc.oneof(...requests), effort(300, 3000)));
});

test("damaged tasks", async () => {
  const db = await openSession();
  const text = "intstream(1, 9) namedtransformstream[N] filter[.N > 2]";
  const checked = checkExpression(parseExpression(text, db.context.registry), db.context);
  const plan = unpack(encodePlan(checked, db.context));
  await db.close();
  const inputs = [{ label: "r", type: checked.type, form: "stream" }];
  const output = { form: "buckets", key: "N", count: 2 };
  const program = { plan, type: checked.type, inputs, output, database: "D", encoding: "utf-8" };
  const piece = { id, nodes: [1], rows: 1, bytes: 4 };
  const tasks = sample(withOddPart({ program, node: 1, inputs: [[piece]] }), effort(150, 1500))
    // A stream that long is sound, but never ends.
    .filter((task) => !JSON.stringify(task ?? "").includes(`"value":${2 ** 53 - 1}`))
    .map((task, i) => {
      const packed = isContainer(task?.program) ? { ...task.program, plan: encode(task.program.plan) } : task?.program;
      return ["run", { ...task, id: `s-2-t${i}`, owner, addresses: [undefined, undefined], program: encode(packed) }];
    });
  await expectNoFault(tasks);
});

test("damaged bytes", async () => {
  const headers = fc
    .constantFrom(...REQUESTS.filter(([, body]) => !body.file && !body.aliases))
    .map((request) => [...pack([PROTOCOL_VERSION, 1, ...request])]);
  const socket = network.connect(cluster.addresses[1], () => {});
  const LAST = 4711;
  for (const bytes of sample(damaged(headers, fc.nat(255)), effort(300, 900)))
    await socket.send([Uint8Array.from(bytes)]);
  await socket.send([pack([PROTOCOL_VERSION, LAST, "ping", undefined])]);
  const failures = [];
  for await (const [frame] of socket) {
    const [, answered, error] = unpack(frame);
    if (error) failures.push(error);
    if (answered === LAST) break;
  }
  socket.close();
  expect(failures).not.toEqual([]);
  expect(failures.filter(({ kind }) => kind !== "user")).toEqual([]);
  expect(await link.request("hello", { session: "s" })).toMatchObject({ pid: cluster.servers[1].child.pid });
});

// Each node has a network namespace, and a further one holds the bridge between them. None has a way out.

import { execFileSync, spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { defineNums, eventually } from "../support/cluster.js";
import { GATE, gateIn, ListedCluster } from "../support/services.js";

const SERVERS = 3;
const ROWS = 50_000;

const ip = (words) => execFileSync("ip", words.split(" "));
const namespaceOf = (node) => `terzo-${process.pid}-${node}`;
const hostOf = (node) => `192.0.2.${node + 1}`;
const HUB = namespaceOf("hub");

function obstacle() {
  if (process.platform !== "linux" || process.getuid() !== 0) return "only root on Linux can make network namespaces";
  const { error, status, stderr } = spawnSync("ip", ["netns", "add", HUB]);
  if (error) return "the program ip (iproute2) is missing";
  return status === 0 ? undefined : `this system allows no network namespaces: ${stderr}`;
}

function layCables() {
  onTestFinished(() => ip(`netns delete ${HUB}`));
  ip(`-n ${HUB} link add switch up type bridge`);
  for (let node = 0; node <= SERVERS; node++) {
    const namespace = namespaceOf(node);
    ip(`netns add ${namespace}`);
    onTestFinished(() => ip(`netns delete ${namespace}`));
    ip(`-n ${HUB} link add port${node} up master switch type veth peer name cable netns ${namespace}`);
    ip(`-n ${namespace} address add ${hostOf(node)}/24 dev cable`);
    for (const device of ["cable", "lo"]) ip(`-n ${namespace} link set ${device} up`);
  }
}

test("a shuffle join is finished from the copies when a server is cut off in mid-job", async ({ skip }) => {
  const reason = obstacle();
  skip(reason !== undefined, reason);
  layCables();
  const wrapperOf = (node) => ["ip", "netns", "exec", namespaceOf(node)];
  const cluster = await ListedCluster.create({ size: SERVERS, hostOf, wrapperOf, env: { TERZO_PATIENCE_MS: "4000" } });
  onTestFinished(() => cluster.remove());
  await cluster.startServers(...GATE);
  const master = await cluster.startMaster({ flags: GATE });
  await master.run(
    defineNums(ROWS),
    "let lefts = nums feed spread[2; Tag, TRUE;]",
    "let rights = nums feed projectextend[Grp; Half: .No div 2] spread[2; Grp, TRUE;]",
  );
  const expected = await master.number(
    "nums feed project[No] nums feed projectextend[Grp; Half: .No div 2] hashjoin[No, Half, 99] extend[P: .No * .Grp] sum[P]",
  );
  const join = (filter) => `lefts hadoopMap[DLF, FALSE; . project[No]] rights
    hadoopReduce2[No, Half, DLF; . ${filter} .. hashjoin[No, Half, 99] projectextend[; P: .No * .Grp]] collect[] sum[P]`;

  // The gate is reached in a reduce task, so the server is lost with that task and with its share of the shuffle.
  const gate = gateIn(cluster.folder);
  const answer = master.number(join(gate.filter));
  const pid = await gate.reached();
  const victim = cluster.servers.findIndex((server) => server?.child.pid === pid);
  ip(`-n ${HUB} link set port${victim} nomaster`);
  gate.open();
  expect(await answer).toBe(expected);
  const serversUp = () => master.number(`SEC2SERVERS feed filter[.State = "up"] count`);
  expect(await serversUp()).toBe(SERVERS - 1);
  expect(await master.number(`SEC2TASKS feed filter[.Attempts > 1] filter[.Server # ${victim}] count`)).toBeGreaterThan(
    1,
  );

  ip(`-n ${HUB} link set port${victim} master switch`);
  await eventually(async () => (await serversUp()) === SERVERS);
  expect(await master.number(join(""))).toBe(expected);
});

import { chmodSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catalogText, parseCatalog } from "../../cluster/catalog.ts";
import { workFolder } from "../support/terzo.js";

const HEAD = "[Cluster]\nMaster = m:/m:1\n";

test("a catalog of Parallel SECONDO is read, with its comments and other sections", () => {
  const text = `# three machines\r
    [Hadoop]
    core-site.xml:fs.default.name = hdfs://old:49000
    [Cluster]
    Master  = old:/data:11234
    Master  = one:/data/a:11234   # the last counts
    Slaves += one:/data/a:11234\r
    Slaves += [::1]:/with blank/b/:12234
    [Options]
    NS4Master = true`;
  const first = { host: "one", directory: "/data/a", port: 11234 };
  const catalog = parseCatalog(text, "f");
  expect(catalog).toEqual({
    master: first,
    servers: [first, { host: "[::1]", directory: "/with blank/b", port: 12234 }],
  });
  expect(parseCatalog(catalogText(catalog), "f")).toEqual(catalog);
});

test.each([
  [HEAD, "f has no Slaves line"],
  ["[Cluster]\nSlaves += a:/a:1", "f has no Master line"],
  [`${HEAD}Slave += a:/a:1`, "f:3: expected Master = ... or Slaves += ..."],
  [`${HEAD}Slaves += a:relative:1`, "f:3: expected ADDRESS:/DIRECTORY:PORT"],
  [`${HEAD}Slaves += *:/a:1`, "f:3: expected ADDRESS:/DIRECTORY:PORT"],
  [`${HEAD}Slaves += [no]:/a:1`, "f:3: expected ADDRESS:/DIRECTORY:PORT"],
  [`${HEAD}Slaves += a:/a:65536`, "f:3: a port is 1 to 65535"],
  [`${HEAD}Slaves += a:/a:1\nSlaves += A:/b:1`, "f:4: data server 1 has the port 1 on a too"],
  [`${HEAD}Slaves += a:/a:1\nSlaves += a:/a/:2`, "f:4: data server 1 has the directory /a on a too"],
])("%j is refused", (text, message) => {
  expect(() => parseCatalog(text, "f")).toThrow(message);
});

test("cluster init writes a catalog and private keys, shows no key, and overwrites nothing", async () => {
  const { terzo, read, path } = workFolder();
  const init = () => terzo("cluster", "init", "c.ini", "--server", "127.0.0.1:/a:7", "--server", "127.0.0.1:/b:8");
  const { status, stdout } = await init();
  expect(status).toBe(0);
  expect(parseCatalog(read("c.ini"), "c.ini").servers.map(({ port }) => port)).toEqual([7, 8]);
  expect(statSync(join(path, "c.key")).mode & 0o777).toBe(0o600);
  const keys = read("c.key");
  expect(stdout).not.toContain(JSON.parse(keys).caller.secretKey);
  expect(await init()).toMatchObject({ status: 2, stderr: expect.stringContaining("c.ini exists already") });
  expect((await terzo("cluster", "init", "c.ini")).stderr).toContain("c.key exists already");
  expect(read("c.key")).toBe(keys);
});

test("a key file that is missing, open to others or damaged is refused without being quoted", async () => {
  const { terzo, read, path } = workFolder({
    "c.ini": "[Cluster]\nMaster = 127.0.0.1:/m:1\nSlaves += 127.0.0.1:/a:2\n",
  });
  const complaint = async () => (await terzo("run", "--cluster", "c.ini", "-e", "list databases")).stderr;
  expect(await complaint()).toMatch(/cannot read the key file .*c\.key/);
  await terzo("cluster", "init", "c.ini");
  expect(await complaint()).toBe("");
  expect((await terzo("server", "--cluster", "c.ini", "--number", "2")).stderr).toContain("lists only 1 data server");
  const keyFile = join(path, "c.key");
  chmodSync(keyFile, 0o640);
  expect(await complaint()).toContain("is open to other users");
  chmodSync(keyFile, 0o600);
  writeFileSync(keyFile, read("c.key").replace('"secretKey": "', '"secretKey": '));
  expect(await complaint()).toBe(`terzo: error: ${keyFile} is not a key file of format version 1\n`);
});

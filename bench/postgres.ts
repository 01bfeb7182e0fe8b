// A PostgreSQL server for one test file or benchmark, in a temporary folder and on a Unix socket there.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";

const DEBIAN_FOLDER = "/usr/lib/postgresql";

export interface PostgresOptions {
  /** The extension postgis is created. */
  readonly postgis?: boolean;
  /** Of the server. They win over the defaults, which suit small tests. */
  readonly settings?: Readonly<Record<string, string | number>>;
  readonly types?: pg.CustomTypesConfig;
  /** It also listens on a free port of loopback, and asks for a password there. */
  readonly tcp?: boolean;
}

export interface Postgres {
  readonly client: pg.Client;
  /** The server can read the files that are put here. */
  readonly folder: string;
  /** For further clients. */
  readonly address: pg.ClientConfig;
  stop(): Promise<void>;
}

/** From POSTGRES_BIN, or from Debian's newest version. */
function program(name: string): string {
  if (process.env.POSTGRES_BIN) return join(process.env.POSTGRES_BIN, name);
  const [version] = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER).sort((a, b) => Number(b) - Number(a)) : [];
  if (!version) throw new Error("install Debian's postgresql, or set POSTGRES_BIN to the folder that has initdb");
  return join(DEBIAN_FOLDER, version, "bin", name);
}

/** PostgreSQL refuses to run as root. */
function unprivileged(): { uid: number; gid: number } | undefined {
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined;
}

const LOOPBACK = "127.0.0.1";

/** PostgreSQL cannot pick one itself. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, LOOPBACK);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

const DEFAULTS = { listen_addresses: "", fsync: "off", jit: "off", timezone: "UTC", max_parallel_workers: 0 };

/** Strings sort by character code, as in Terzo. */
export async function startPostgres({ postgis, settings, types, tcp }: PostgresOptions = {}): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), "terzo-postgres-"));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH } };
  const locale = ["--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8"];
  execFileSync(
    program("initdb"),
    ["-D", "data", "-U", "judge", "--auth-local=trust", "--auth-host=scram-sha-256", "--no-sync", ...locale],
    options,
  );
  const flags = Object.entries({ ...DEFAULTS, ...(tcp && { listen_addresses: LOOPBACK }), ...settings }).flatMap(
    ([name, value]) => ["-c", `${name}=${value}`],
  );
  const port = tcp ? await freePort() : 5432;
  const args = ["-D", "data", "-k", folder, "-p", String(port), ...flags];
  const server = spawn(program("postgres"), args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(server, "close");
  let log = "";
  await new Promise<void>((resolve, reject) => {
    server.stderr.on("data", (text) => {
      log = (log + text).slice(-2000);
      if (log.includes("ready to accept connections")) resolve();
    });
    ended.then(() => reject(new Error(`PostgreSQL has ended: ${log}`)), reject);
  });
  const password = crypto.randomUUID();
  const address = { host: tcp ? LOOPBACK : folder, port, user: "judge", password, database: "postgres" };
  const client = new pg.Client({ ...address, host: folder, types });
  await client.connect();
  if (tcp) await client.query(`alter role judge password '${password}'`);
  const stop = async () => {
    await client.end();
    server.kill("SIGQUIT");
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    if (postgis) await client.query("create extension postgis");
  } catch (cause) {
    await stop();
    throw new Error("this needs PostGIS: install Debian's postgresql-postgis", { cause });
  }
  return { client, folder, address, stop };
}

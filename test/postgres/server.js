// A PostgreSQL server of the test's own, in a temporary folder and on a Unix socket there.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";

const DEBIAN_FOLDER = "/usr/lib/postgresql";

/** From POSTGRES_BIN, or from Debian's newest version. */
function program(name) {
  if (process.env.POSTGRES_BIN) return join(process.env.POSTGRES_BIN, name);
  const [version] = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER).sort((a, b) => b - a) : [];
  if (!version) throw new Error("install Debian's postgresql, or set POSTGRES_BIN to the folder that has initdb");
  return join(DEBIAN_FOLDER, version, "bin", name);
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
}

/** Gives a connected client, and `stop`. Strings sort by character code, as in Terzo. */
export async function startPostgres(clientOptions) {
  const folder = mkdtempSync(join(tmpdir(), "terzo-postgres-"));
  const user = unprivileged();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH } };
  const locale = ["--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8"];
  execFileSync(program("initdb"), ["-D", "data", "-U", "judge", "--auth=trust", "--no-sync", ...locale], options);
  const settings = ["listen_addresses=", "fsync=off", "jit=off", "timezone=UTC", "max_parallel_workers=0"];
  const args = ["-D", "data", "-k", folder, "-p", "5432", ...settings.flatMap((setting) => ["-c", setting])];
  const server = spawn(program("postgres"), args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(server, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    server.stderr.on("data", (text) => {
      log = (log + text).slice(-2000);
      if (log.includes("ready to accept connections")) resolve();
    });
    ended.then(() => reject(new Error(`PostgreSQL has ended: ${log}`)), reject);
  });
  const client = new pg.Client({ host: folder, port: 5432, user: "judge", database: "postgres", ...clientOptions });
  await client.connect();
  return {
    client,
    async stop() {
      await client.end();
      server.kill("SIGQUIT");
      await ended;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

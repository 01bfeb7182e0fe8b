import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { startPostgres } from "../postgres.ts";
import { inRounds, millisecondsOf, type Row, type Suite, type Target } from "../suite.ts";
import { TERZO } from "../terzo.ts";

const ROWS = 1_000_000;
const LOOKUP_MS = 700;
const WARM_UP_MS = 3000;
const COLUMNS = "id bigint, amount double precision, name text, at timestamp";
const LOOKUP = { name: "lookup", text: "select amount, name from items where id = $1" };
/** Takes both many seconds. */
const SCAN = "select count(*) from items a, items b where b.id < 2000 and a.amount + b.amount < 0.5 * a.id";
const CHUNK_BYTES = 64 << 10;

type Connect = () => Promise<pg.Client>;
type Measure = (connect: Connect) => () => Promise<number>;

const nameOf = (id: number): string => `customer ${(id * 7919) % 100_003}`;

function csvOfItems(): Buffer {
  const lines = Array.from({ length: ROWS }, (_, id) => {
    const at = new Date(1.7e12 + 37_000 * id).toISOString().slice(0, 19).replace("T", " ");
    return `${id},${((id * 31) % 100_000) / 100},${nameOf(id)},${at}\n`;
  });
  return Buffer.from(lines.join(""));
}

/** node-postgres leaves the data of a copy to whoever asks for one. */
function copyIn(client: pg.Client, table: string, data: Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    const query = new pg.Query(`copy ${table} from stdin (format csv)`, (error) => (error ? reject(error) : resolve()));
    const handleCopyInResponse = (connection: { sendCopyFromChunk(chunk: Buffer): void; endCopyFrom(): void }) => {
      for (let at = 0; at < data.length; at += CHUNK_BYTES)
        connection.sendCopyFromChunk(data.subarray(at, at + CHUNK_BYTES));
      connection.endCopyFrom();
    };
    client.query(Object.assign(query, { handleCopyInResponse }));
  });
}

/** Gives the time of each. */
async function lookUp(client: pg.Client, forMs: number, pauseMs = 0): Promise<number[]> {
  const times: number[] = [];
  for (const end = performance.now() + forMs; performance.now() < end; ) {
    const [id, start] = [Math.floor(Math.random() * ROWS), performance.now()];
    const { rows } = await client.query({ ...LOOKUP, values: [id] });
    times.push(performance.now() - start);
    if (rows.length !== 1 || rows[0].name !== nameOf(id)) throw new Error(`the lookup of ${id} is wrong`);
    if (pauseMs) await sleep(pauseMs);
  }
  return times;
}

async function withClients<T>(connect: Connect, count: number, use: (clients: pg.Client[]) => Promise<T>): Promise<T> {
  const clients = await Promise.all(Array.from({ length: count }, connect));
  try {
    return await use(clients);
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

const lookupsPerSecond = (connect: Connect, count: number) => () =>
  withClients(connect, count, async (clients) => {
    const times = await Promise.all(clients.map((client) => lookUp(client, LOOKUP_MS)));
    return (1000 * times.flat().length) / LOOKUP_MS;
  });

const slowLookup = (connect: Connect) => () =>
  withClients(connect, 3, async ([client, ...scanners]) => {
    const scanMs = 3 * LOOKUP_MS;
    for (const scanner of scanners) await scanner.query(`set statement_timeout = ${scanMs + 200}`);
    const scans = scanners.map((scanner) =>
      scanner.query(SCAN).then(
        () => "finished",
        (error) => error.code,
      ),
    );
    const times = (await lookUp(client, scanMs, 5)).sort((a, b) => a - b);
    if ((await Promise.all(scans)).some((end) => end !== "57014")) throw new Error("a scan did not last");
    return times[Math.floor(0.99 * times.length)];
  });

/** The client keeps the values as text, so that its own time hides as little as it can. */
const fetching = (connect: Connect, digests: Set<string>) => () =>
  withClients(connect, 1, async ([client]) => {
    const types = { getTypeParser: () => String } as unknown as pg.CustomTypesConfig;
    const query = new pg.Query({ text: "select * from items", rowMode: "array", types } as pg.QueryConfig);
    let [rows, characters] = [0, 0];
    query.on("row", (row: string[]) => {
      rows++;
      for (const value of row) characters += value.length;
    });
    const ms = await millisecondsOf(() => once(client.query(query), "end"));
    digests.add(`${rows} ${characters}`);
    return ms;
  });

const copying = (connect: Connect, data: Buffer) => () =>
  withClients(connect, 1, async ([client]) => {
    await client.query(`create table copied (${COLUMNS})`);
    const ms = await millisecondsOf(() => copyIn(client, "copied", data));
    const { rows } = await client.query("select count(*) as n from copied");
    if (Number(rows[0].n) !== ROWS) throw new Error("the copy has lost rows");
    await client.query("drop table copied");
    return ms;
  });

const connector =
  (config: pg.ClientConfig): Connect =>
  async () => {
    const client = new pg.Client(config);
    await client.connect();
    return client;
  };

async function startTerzo(home: string) {
  const password = crypto.randomUUID();
  const child = spawn(process.execPath, [TERZO, "listen", "--home", home, "--port", "0"], {
    env: { ...process.env, TERZO_PASSWORD: password },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  const [line] = await Promise.race([once(child.stdout, "data"), ended]);
  const port = Number(/:(\d+)\n/.exec(String(line))?.[1]);
  if (!port) throw new Error("terzo listen has not started");
  const stop = () => child.kill() && ended;
  return { connect: connector({ host: "127.0.0.1", port, user: "terzo", password, database: "terzo" }), stop };
}

export const server: Suite = {
  name: "server",
  help: "lookups, fetching and copying through node-postgres, beside PostgreSQL",
  optional: true,
  async run(bench) {
    const settings = { fsync: "on", shared_buffers: "1GB", max_wal_size: "4GB", max_parallel_workers: 8 };
    const postgres = await startPostgres({ settings, tcp: true });
    const terzo = await startTerzo(join(bench.folder(), "home"));
    try {
      const both = [terzo.connect, connector(postgres.address)];
      const data = csvOfItems();
      for (const [i, connect] of both.entries()) {
        await withClients(connect, 1, async ([client]) => {
          await client.query(`create table items (${COLUMNS})`);
          await copyIn(client, "items", data);
          await client.query("alter table items add primary key (id)");
          if (i > 0) await client.query("vacuum analyze items");
        });
      }
      const compare = async (work: string, measure: Measure, target: Target): Promise<Row> => {
        const [own, peer] = await inRounds(bench.options.runs, both.map(measure));
        return { work, value: own.ms, baseline: peer.ms, ...target };
      };
      for (const connect of both)
        await withClients(connect, 4, (all) => Promise.all(all.map((each) => lookUp(each, WARM_UP_MS))));
      const rates = [
        await compare("1 client", (connect) => lookupsPerSecond(connect, 1), { atLeast: 1 / 3 }),
        await compare("16 clients", (connect) => lookupsPerSecond(connect, 16), { atLeast: 1 / 3 }),
      ];
      const digests = new Set<string>();
      const fetched = await compare("fetch", (connect) => fetching(connect, digests), { atMost: 1.5 });
      const times = [
        { ...fetched, problem: digests.size > 1 ? "the rows differ" : undefined },
        await compare("copy in", (connect) => copying(connect, data), { atMost: 1.5 }),
      ];
      const loaded = await compare("99th percentile", slowLookup, {});
      const slow = [loaded, { ...loaded, work: "the same, against 100 ms instead", baseline: 100, atMost: 1 }];
      const names = { subject: "Terzo", baseline: "PostgreSQL" };
      return [
        { title: "Prepared lookups by key", ...names, unit: "1/s", rows: rates },
        { title: "A million rows over the connection", ...names, rows: times },
        { title: "A lookup while two long scans run", ...names, rows: slow },
      ];
    } finally {
      await terzo.stop();
      await postgres.stop();
    }
  },
};

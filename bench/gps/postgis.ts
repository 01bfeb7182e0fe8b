// PostgreSQL runs neither COPY nor window functions in parallel, so each core gets a connection and a share of the work.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import type { Answer } from "../answers.ts";
import type { Bench } from "../bench.ts";
import { ALL_CORES } from "../cores.ts";
import { type Postgres, startPostgres } from "../postgres.ts";
import { median, millisecondsOf, type Timing } from "../suite.ts";
import { FROM_RAW_FILE, POSTGIS_TABLES, WORKS } from "./works.ts";

const SETTINGS = {
  shared_buffers: "4GB",
  work_mem: "1GB",
  maintenance_work_mem: "1GB",
  random_page_cost: 1.1,
  wal_level: "minimal",
  max_wal_senders: 0,
  max_wal_size: "8GB",
  autovacuum: "off",
};

/** Work that takes longer is not repeated. */
const LONG_MS = 5000;

export class PostGis {
  readonly #made = new Set<string>();

  private constructor(
    private readonly bench: Bench,
    private readonly server: Postgres,
    private readonly clients: readonly pg.Client[],
  ) {}

  static async start(bench: Bench, files: string): Promise<PostGis> {
    const server = await startPostgres({ postgis: true, settings: SETTINGS });
    const { client, folder } = server;
    const { host, port, user, database } = client;
    const clients = Array.from({ length: ALL_CORES }, () => new pg.Client({ host, port, user, database }));
    await Promise.all(clients.map((each) => each.connect()));
    for (const name of ["fixes.csv", "zones.csv", "stations.csv"]) copyFileSync(join(files, name), join(folder, name));
    await client.query(`
      create unlogged table raw (vehicle int, time timestamp, lon float8, lat float8);
      create table raw_zones (zone int, outline geometry);
      create table raw_stations (station int, lon float8, lat float8);
      copy raw_zones from '../zones.csv' csv header;
      copy raw_stations from '../stations.csv' csv header`);
    return new PostGis(bench, server, clients);
  }

  async version(): Promise<string> {
    return (await this.server.client.query("select postgis_lib_version() as version")).rows[0].version;
  }

  /** Making tables and indexes does not count, but for the work that starts from the raw file. */
  async time(name: string): Promise<Timing> {
    const { needs, postgis } = WORKS[name];
    if (name !== FROM_RAW_FILE) await this.#prepare(needs);
    this.bench.note(`${name} in PostGIS`);
    const times: number[] = [];
    let answer: Answer = [];
    const work = async () => {
      if (name === FROM_RAW_FILE) await this.#load();
      answer = await this.#onAllCores((core) => postgis((column) => `${column} % ${ALL_CORES} = ${core}`));
    };
    do times.push(await millisecondsOf(work));
    while (times[0] < LONG_MS && times.length < this.bench.fewRuns);
    return { ms: median(times), answer };
  }

  async stop(): Promise<void> {
    await Promise.all(this.clients.map((client) => client.end()));
    await this.server.stop();
  }

  async #prepare(tables: readonly (keyof typeof POSTGIS_TABLES)[]): Promise<void> {
    if (!this.#made.has("raw")) await this.#load();
    for (const table of tables.filter((each) => !this.#made.has(each))) {
      this.bench.note(`preparing ${table} in PostGIS`);
      for (const statement of POSTGIS_TABLES[table]) await this.server.client.query(statement);
      this.#made.add(table);
    }
    await this.server.client.query("vacuum analyze");
  }

  async #load(): Promise<void> {
    await this.server.client.query("truncate raw");
    const part = (core: number) => `split --number=l/${core + 1}/${ALL_CORES} ../fixes.csv`;
    await this.#onAllCores((core) => `copy raw from program '${part(core)}' (format csv, header ${core === 0})`);
    this.#made.add("raw");
  }

  async #onAllCores(statement: (core: number) => string): Promise<Answer> {
    const results = this.clients.map((client, core) => client.query({ text: statement(core), rowMode: "array" }));
    return (await Promise.all(results)).flatMap(({ rows }) => rows.map((row) => row.map(Number)));
  }
}

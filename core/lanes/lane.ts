import { receiveMessageOnPort } from "node:worker_threads";
import { CacheMirror } from "../pool/cache-mirror.ts";
import { threadPool } from "../pool/pool.ts";
import type { Engine } from "../scopes/engine.ts";
import type { Database } from "../storage/database.ts";
import { databaseHome } from "../storage/home.ts";
import { Bridge } from "../threads/bridge.ts";
import { LanePool } from "./lane-pool.ts";
import type { DatabaseNews, FromLane, LaneLink, ToLane } from "./protocol.ts";
import { type Arbiter, LaneHome } from "./replicas.ts";

/** Joins an engine to the hub. The engine runs one command at a time, and others' commits show only between those. */
export class Lane {
  readonly #mirror: CacheMirror;
  readonly #pool: LanePool;
  readonly #home: LaneHome;
  readonly #news: DatabaseNews[] = [];
  readonly #forgotten = new Set<string>();
  readonly #discarded = new Map<string, string[]>();
  #isAtWork = false;

  /** The engine must be new, with the budget that the link names. */
  constructor(
    private readonly engine: Engine,
    private readonly link: LaneLink,
    arbiter: Arbiter,
  ) {
    const mirror = new CacheMirror(engine.context, (message) => link.port.postMessage(message));
    const pool = new LanePool(link, () => this.#hearAll());
    engine.memory.budget.join(link.thread, link.ledger, link.poolSize, {
      // Asked for each column that is loaded, so that a long scan hears of evictions.
      mayShare() {
        pool.poll();
        return mirror.mayShare();
      },
      areaOf: (blob) => mirror.areaOf(blob),
      forget: (blob) => {
        mirror.forget(blob);
        this.#forgotten.add(blob);
      },
    });
    [this.#mirror, this.#pool] = [mirror, pool];
    this.#home = new LaneHome(engine, link.home, {
      hub: new Bridge(link.hub),
      arbiter,
      catchUp: () => this.#catchUp(),
      discard: (database, blob) => {
        this.#forgotten.delete(blob);
        if (!this.#discarded.get(database)?.push(blob)) this.#discarded.set(database, [blob]);
      },
    });
    engine.provide(threadPool, () => pool);
    engine.provide(databaseHome, () => this.#home);
    link.port.on("message", (message: ToLane) => {
      this.#hear(message);
      if (!this.#isAtWork) this.rest();
    });
  }

  /** False once it has been deleted. */
  isCurrent(database: Database): boolean {
    return this.#home.isCurrent(database);
  }

  /** Before a command. */
  work(): void {
    this.#isAtWork = true;
    this.#catchUp();
  }

  /** After a command: the lane reads nothing until the next. */
  rest(): void {
    this.#isAtWork = false;
    Atomics.store(this.link.marks, this.link.thread, 0n);
    this.#pool.poll();
    this.#follow();
    this.#report();
    this.engine.memory.cache.shrink();
  }

  #catchUp(): void {
    const { marks, thread } = this.link;
    // In this order: whatever is removed on the strength of the mark, the news of it has been sent before.
    Atomics.store(marks, thread, Atomics.load(marks, 0));
    this.#hearAll();
    this.#follow();
    this.#report();
  }

  #follow(): void {
    for (const news of this.#news.splice(0)) {
      this.#report();
      this.#home.follow(news);
      // The writer reports those, and other lanes may still be reading them.
      if (news.kind === "commit") this.#forgotten.clear();
    }
  }

  #report(): void {
    const send = (message: FromLane) => this.link.port.postMessage(message);
    if (this.#forgotten.size > 0) send({ kind: "forget", blobs: [...this.#forgotten] });
    for (const [database, blobs] of this.#discarded) send({ kind: "discard", database, blobs });
    this.#forgotten.clear();
    this.#discarded.clear();
  }

  #hearAll(): void {
    const { port } = this.link;
    for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) this.#hear(got.message);
  }

  #hear(message: ToLane): void {
    if (message.kind === "cache") this.#mirror.apply(message.changes);
    else if (message.kind === "helper") this.#pool.connect(message.thread, message.port);
    else this.#news.push(message);
  }
}

import { randomInt } from "node:crypto";
import { Cancelled, fromPlainError } from "../../core/front.ts";
import type { ServerFacts, SessionFacts } from "../../optimizer/pg-catalog/facts.ts";
import type { User } from "../access/users.ts";
import type { Chunk, MainCalls, Reply, Work } from "../lane/protocol.ts";
import type { LaneThread } from "../scheduling/lane-thread.ts";
import type { Lanes, Seat } from "../scheduling/lanes.ts";
import type { Turns } from "../scheduling/turns.ts";
import { Fatal, failure } from "../wire/failures.ts";
import { Savepoints } from "./savepoints.ts";
import type { Limits, Settings } from "./settings.ts";

/** What all sessions share. */
export interface Commons {
  readonly lanes: Lanes;
  readonly limits: Limits;
  readonly files: string | undefined;
  readonly spool: string;
  readonly sessions: Map<number, ClientSession>;
  /** By database: the turn to write, and the claim of one who deletes or restores it. */
  readonly turns: Turns<ClientSession>;
  readonly claims: Map<string, ClientSession>;
  userFacts(): ServerFacts["users"];
  /** After a turn in which pieces on data servers may have become garbage. */
  wrote(database: string): void;
}

export interface RunOptions {
  receive?(chunk: Chunk, taken?: () => void): void;
  readonly upload?: string;
}

/** Asking for the turn first spares planning these twice. Any other command that writes finds that out in its lane. */
const LIKELY_WRITE = /^(insert|update|delete\s+from|let|derive)\b/i;
const LONGEST_SHOWN_QUERY = 1024;

/** A client's session as the main thread sees it: its transaction, and its way to the turn and the lanes. */
export class ClientSession implements Seat {
  readonly secret = randomInt(-(2 ** 31), 2 ** 31);
  /** An implicit transaction holds the commands of one message, or those up to a Sync. */
  transaction: "none" | "implicit" | "explicit" | "failed" = "none";
  readonly savepoints = new Savepoints();
  lane: LaneThread | undefined;
  interrupt: (() => void) | undefined;
  #turn: string | undefined;
  /** Its transaction may have changes, which lie in its lane. */
  #hasChanges = false;
  #isStateful = false;
  /** Why the running command is to stop. */
  #stopped: Error | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  readonly #facts: { -readonly [K in keyof SessionFacts]?: SessionFacts[K] } = { connected: Date.now() };
  #isActive = false;

  constructor(
    readonly id: number,
    readonly user: Pick<User, "name" | "readOnly">,
    public database: string | undefined,
    readonly settings: Settings,
    private readonly commons: Commons,
    /** Ends the connection. */
    readonly terminate: (reason: Fatal) => void,
    address?: string,
  ) {
    this.#facts.address = address;
  }

  get facts(): SessionFacts {
    const idle = { none: "idle", failed: "idle in transaction (aborted)" }[this.transaction as string];
    return {
      connected: 0,
      ...this.#facts,
      id: this.id,
      user: this.user.name,
      database: this.database,
      application: this.settings.get("application_name"),
      state: this.#isActive ? "active" : (idle ?? "idle in transaction"),
      isWriter: this.#turn !== undefined,
    };
  }

  get isReadOnly(): boolean {
    const setting = this.transaction === "explicit" ? "transaction_read_only" : "default_transaction_read_only";
    return this.user.readOnly || this.settings.get(setting) === "on";
  }

  /** A command begins. */
  started(text: string): void {
    this.#isActive = true;
    if (!(this.#stopped instanceof Fatal)) this.#stopped = undefined;
    this.#facts.query = text.length > LONGEST_SHOWN_QUERY ? structuredClone(text.slice(0, LONGEST_SHOWN_QUERY)) : text;
    this.#facts.queryStart = Date.now();
  }

  /** It waits for its client. */
  rest(): void {
    this.#isActive = false;
    this.#watchIdleness();
  }

  /** The client has sent or taken some data. */
  readonly progress = (): void => void this.#idleTimer?.refresh();

  /** Stops the running command, if there is one. After a `Fatal` reason no other runs. */
  cancel(reason: Error = new Cancelled()): void {
    if (this.#stopped instanceof Fatal || !(this.#isActive || reason instanceof Fatal)) return;
    this.#stopped = reason;
    this.interrupt?.();
  }

  checkCancelled(): void {
    if (this.#stopped) throw this.#stopped;
  }

  begin(kind: "implicit" | "explicit"): void {
    this.#facts.transactionStart ??= Date.now();
    this.transaction = kind;
  }

  /** If it fails, the transaction has ended all the same. */
  async commit(): Promise<void> {
    this.transaction = "none";
    this.savepoints.clear();
    try {
      if (this.#hasChanges) await this.run({ kind: "commit" });
    } finally {
      this.rollBack();
    }
  }

  /** An explicit transaction that `fails` takes no more commands until the client ends it. */
  rollBack(fails = false): void {
    const isBlock = this.transaction === "explicit" || this.transaction === "failed";
    if (fails && !this.savepoints.isEmpty) {
      this.transaction = "failed";
      return;
    }
    this.savepoints.clear();
    if (this.#hasChanges) {
      this.lane?.tell({ rollBack: this.id });
      if (!this.#isStateful) this.lane?.tenants.delete(this.id);
    }
    this.#hasChanges = false;
    this.transaction = fails && isBlock ? "failed" : "none";
    this.#facts.transactionStart = undefined;
    this.settings.endTransaction();
    this.#leaveTurn();
  }

  setSavepoint(name: string): void {
    const savepoint = this.savepoints.add(name, this.#hasChanges);
    if (savepoint >= 0) this.lane?.tell({ of: this.id, savepoint, action: "setSavepoint" });
  }

  returnTo(name: string): void {
    const savepoint = this.savepoints.returnTo(name);
    if (this.#hasChanges) this.lane?.tell({ of: this.id, savepoint, action: "returnTo" });
    this.transaction = "explicit";
  }

  /** Drops what it has in the lanes. No command may be running. */
  forget(): void {
    this.rollBack();
    this.#isStateful = false;
    this.commons.lanes.forget(this.id);
  }

  /** Its lane has ended, and with it what the session had there. */
  loseLane(lane: LaneThread): void {
    if (lane.tenants.has(this.id)) this.terminate(new Fatal("58000", "the thread that held this session has ended"));
  }

  /** Runs the work in a lane, after waiting for the turn to write if it needs that. */
  async run(work: Work, { receive = () => {}, upload }: RunOptions = {}): Promise<Reply> {
    const limit = work.kind === "commit" ? 0 : this.settings.milliseconds("statement_timeout");
    const timeout = () => this.cancel(failure("57014", "canceling statement due to statement timeout"));
    const timer = limit ? setTimeout(timeout, limit) : undefined;
    const writes = work.kind === "copy" || (work.kind === "run" && LIKELY_WRITE.test(work.text));
    this.#stopWatching();
    try {
      for (let wanted = writes && !this.isReadOnly ? this.database : undefined; ; ) {
        if (wanted) await this.takeTurn(wanted);
        this.checkCancelled();
        const access = { readOnly: this.isReadOnly, files: this.commons.files, upload };
        const inTransaction = this.transaction !== "none" || work.kind === "commit";
        const request = {
          session: this.id,
          database: this.database,
          access,
          inTransaction,
          hasSavepoints: !this.savepoints.isEmpty,
          turn: this.#turn,
          work,
        };
        const reply = await this.commons.lanes.run(this, { request, receive, calls: this.#calls });
        if (reply.last) receive(reply.last);
        if (reply.error) throw fromPlainError(reply.error);
        wanted = reply.wantsTurn;
        if (!wanted) return reply;
      }
    } catch (error) {
      throw error instanceof Cancelled ? (this.#stopped ?? error) : error;
    } finally {
      clearTimeout(timer);
      for (const [name, holder] of this.commons.claims) if (holder === this) this.commons.claims.delete(name);
      if (this.transaction === "none") this.#leaveTurn();
      this.#watchIdleness();
    }
  }

  settle({ database, inTransaction, isStateful, error, wantsTurn }: Reply): boolean {
    this.database = database;
    this.#isStateful ||= isStateful;
    this.#hasChanges = inTransaction && this.#turn !== undefined && !wantsTurn;
    // The executable language can begin and end a transaction within another command.
    if (inTransaction && this.transaction === "none") this.begin("explicit");
    else if (!inTransaction && !error && this.transaction === "explicit") this.rollBack();
    return this.#isStateful || this.#hasChanges;
  }

  /** Only if nobody has it. */
  tryTurn(database: string): boolean {
    if (this.#turn !== database) this.#leaveTurn();
    if (this.commons.turns.take(database, this)) this.#turn = database;
    return this.#turn === database;
  }

  async takeTurn(database: string): Promise<void> {
    if (this.tryTurn(database)) return;
    this.checkCancelled();
    const { turns } = this.commons;
    const [outer, limit] = [this.interrupt, this.settings.milliseconds("lock_timeout")];
    let timer: NodeJS.Timeout | undefined;
    this.#facts.isWaiting = true;
    try {
      await new Promise<void>((resolve, reject) => {
        const giveUp = (reason: Error) => {
          turns.leave(database, this);
          reject(reason);
        };
        turns.take(database, this, resolve);
        this.interrupt = () => giveUp(this.#stopped ?? new Cancelled());
        if (limit) timer = setTimeout(() => giveUp(this.#lockTimeout(database)), limit);
      });
      this.#turn = database;
    } finally {
      clearTimeout(timer);
      this.interrupt = outer;
      this.#facts.isWaiting = false;
    }
  }

  #lockTimeout(database: string): Error {
    const holder = this.commons.turns.holderOf(database);
    const hint = `session ${holder?.id} of ${holder?.user.name} is writing to ${database}; see pg_stat_activity`;
    return failure("55P03", "canceling statement due to lock timeout", hint);
  }

  #leaveTurn(): void {
    const database = this.#turn;
    this.#stopWatching();
    if (database === undefined) return;
    this.#turn = undefined;
    this.commons.turns.leave(database, this);
    if (this.id > 0) this.commons.wrote(database);
  }

  /** A transaction without the turn holds up nobody, so only the client's own limit applies to it. */
  #watchIdleness(): void {
    if (this.#idleTimer || this.transaction === "none") return;
    const own = this.settings.milliseconds("idle_in_transaction_session_timeout") || Infinity;
    const limit = Math.min(own, this.#turn ? this.commons.limits.idleMs : Infinity);
    const reason = "terminating connection due to idle-in-transaction timeout";
    if (limit < Infinity) this.#idleTimer = setTimeout(() => this.terminate(new Fatal("25P03", reason)), limit);
  }

  #stopWatching(): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
  }

  /** A read-only user sees only what is run under the same name. */
  #oversees({ user }: ClientSession): boolean {
    return !this.user.readOnly || user.name === this.user.name;
  }

  readonly #calls: MainCalls = {
    awaitTurn: async (database, mayLeave) => {
      if (!mayLeave) await this.takeTurn(database);
      return this.tryTurn(database);
    },
    claim: (database) => {
      const { sessions, claims } = this.commons;
      const isUsed = [...sessions.values()].some((other) => other !== this && other.database === database);
      if (isUsed || !this.tryTurn(database)) return false;
      claims.set(database, this);
      return true;
    },
    facts: () => ({
      session: this.id,
      user: this.user.name,
      settings: this.settings.all(),
      users: this.commons.userFacts(),
      sessions: Array.from(this.commons.sessions.values(), (other) =>
        this.#oversees(other) ? other.facts : { ...other.facts, query: undefined, address: undefined },
      ),
    }),
  };
}

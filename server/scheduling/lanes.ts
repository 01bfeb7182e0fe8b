import { Cancelled } from "../../core/front.ts";
import type { Reply } from "../lane/protocol.ts";
import { LaneThread, type Task } from "./lane-thread.ts";

/** A session's place among the lanes. */
export interface Seat {
  /** Where it ran last. */
  lane: LaneThread | undefined;
  /** Stops what it is waiting for or running. */
  interrupt: (() => void) | undefined;
  /** Whether it has to stay in that lane after this reply. */
  settle(reply: Reply): boolean;
}

interface Waiting {
  readonly seat: Seat;
  readonly task: Task;
  /** A query that could begin again, and is not yet known to be long. */
  length: "untried" | "long" | undefined;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

const LEAST_LANES = 3;
/** So many lanes are kept clear of long commands and tenants, as far as the limit allows. */
const SPARE_LANES = 2;
const BRIEF_MS = 10;
const LONG_MS = 50;
const TRIAL_MS = 100;
const RETIRING_MS = 60_000;
const MS_BETWEEN_REVIEWS = 25;

/**
 * Gives each command a lane to itself. More lanes start while long commands fill them. When no more may, the last one
 * is kept for short commands: a query that turns out to be long is stopped there, and waits for another.
 */
export class Lanes {
  /** By number, with gaps. */
  readonly #lanes: (LaneThread | undefined)[] = [];
  #waiting: Waiting[] = [];
  #reviews: NodeJS.Timeout | undefined;
  #canGrow = true;
  #allEnded: (() => void) | undefined;

  /** `start` has `ended` called when the lane's thread has ended. */
  constructor(
    private readonly most: number,
    /** More brief commands at once would only take the cores from each other. */
    private readonly mostBrief: number,
    private readonly start: (lane: LaneThread, ended: () => void) => Promise<void>,
    private readonly warn: (error: unknown) => void,
  ) {}

  get all(): LaneThread[] {
    return this.#lanes.filter((lane) => lane !== undefined);
  }

  async open(): Promise<void> {
    await Promise.all(Array.from({ length: LEAST_LANES }, () => this.#add()));
    this.#reviews = setInterval(() => this.#review(), MS_BETWEEN_REVIEWS);
  }

  run(seat: Seat, task: Task): Promise<Reply> {
    const { work, turn } = task.request;
    const isQuery = work.kind === "run" && !turn && /^\s*(select|with|values|table|query)\b/i.test(work.text);
    return new Promise((resolve, reject) => {
      const length = isQuery && !seat.lane?.tenants.has(task.request.session) ? "untried" : undefined;
      this.#queue({ seat, task, length, resolve, reject });
    });
  }

  /** Ends a session's part in all lanes. */
  forget(session: number): void {
    for (const lane of this.all) {
      if (lane.tenants.delete(session)) lane.tell({ forget: session });
    }
    this.#dispatch();
  }

  /** No command may be running. */
  close(): Promise<void> {
    clearInterval(this.#reviews);
    for (const lane of this.all) lane.tell("close");
    return new Promise((resolve) => {
      this.#allEnded = resolve;
      if (this.all.length === 0) resolve();
    });
  }

  #queue(waiting: Waiting): void {
    waiting.seat.interrupt = () => {
      this.#waiting = this.#waiting.filter((other) => other !== waiting);
      waiting.reject(new Cancelled());
    };
    this.#waiting.push(waiting);
    this.#dispatch();
  }

  #dispatch(): void {
    for (let i = 0; i < this.#waiting.length && this.#lanes.some((lane) => lane?.state === "idle"); ) {
      const lane = this.#laneFor(this.#waiting[i]);
      if (lane) void this.#runIn(lane, this.#waiting.splice(i, 1)[0]);
      else i++;
    }
  }

  #laneFor({ seat: { lane: last }, task, length }: Waiting): LaneThread | undefined {
    if (last?.tenants.has(task.request.session)) return last.state === "idle" ? last : undefined;
    const isFree = (lane: LaneThread | undefined) => lane?.state === "idle" && lane.tenants.size === 0;
    const justNow = performance.now() - BRIEF_MS;
    const brief = this.#lanes.filter((lane) => lane?.state === "busy" && lane.since > justNow);
    if (brief.length >= this.mostBrief && !task.request.turn) return undefined;
    // The first ones have run most, so V8 has compiled their code.
    const free = this.#lanes.find(isFree);
    if (free) return length === "long" && this.#isLast(free) ? undefined : free;
    // Rather than wait for tenants to leave, it shares their lane.
    const isInVain = this.#isFull && length !== "long" && this.#clear().length === 0;
    return isInVain ? this.#lanes.find((lane) => lane?.state === "idle") : undefined;
  }

  get #isFull(): boolean {
    return !this.#canGrow || this.all.length === this.most;
  }

  /** The lanes that will soon take a command. */
  #clear(): LaneThread[] {
    const longAgo = performance.now() - LONG_MS;
    return this.all.filter(({ state, since, tenants }) => tenants.size === 0 && (state !== "busy" || since > longAgo));
  }

  /** Whether it is all that is left for short commands, while others are at work. */
  #isLast(lane: LaneThread): boolean {
    if (!this.#isFull) return false;
    const others = this.all.filter((other) => other !== lane);
    return (
      others.some(({ state }) => state === "busy") &&
      others.every(({ state, tenants }) => state === "busy" || tenants.size > 0)
    );
  }

  async #runIn(lane: LaneThread, waiting: Waiting): Promise<void> {
    const { seat, task } = waiting;
    const { session } = task.request;
    let isInterrupted = false;
    seat.lane = lane;
    seat.interrupt = () => {
      isInterrupted = true;
      lane.cancel.set();
    };
    try {
      const isOnTrial = waiting.length === "untried" && this.#isLast(lane);
      const reply = await (isOnTrial ? this.#trial(lane, task) : lane.run(task));
      seat.interrupt = undefined;
      if (reply) {
        if (seat.settle(reply)) lane.tenants.add(session);
        else lane.tenants.delete(session);
        waiting.resolve(reply);
      } else {
        lane.tell({ forget: session });
        if (isInterrupted) throw new Cancelled();
        this.#queue({ ...waiting, length: "long" });
      }
    } catch (error) {
      seat.interrupt = undefined;
      waiting.reject(error);
    }
    lane.release();
    this.#dispatch();
  }

  /** Undefined if the query was stopped, or would have had an effect, before the client heard anything of it. */
  async #trial(lane: LaneThread, task: Task): Promise<Reply | undefined> {
    const { request } = task;
    let [isStopped, hasSpoken] = [false, false];
    const timer = setTimeout(() => {
      isStopped = true;
      lane.cancel.set();
    }, TRIAL_MS);
    const receive: Task["receive"] = (chunk, taken) => {
      clearTimeout(timer);
      hasSpoken ||= !isStopped;
      if (hasSpoken) task.receive(chunk, taken);
      // Dropped at once, so that the lane writes no file.
      else taken();
    };
    const access = { ...request.access, readOnly: true };
    const reply = await lane
      .run({ ...task, receive, request: { ...request, access } })
      .finally(() => clearTimeout(timer));
    const wouldWrite = reply.error?.code === "25006" && !request.access.readOnly;
    return !hasSpoken && (isStopped || wouldWrite) ? undefined : reply;
  }

  #add(): Promise<void> {
    const gap = this.#lanes.indexOf(undefined);
    const lane = new LaneThread(gap < 0 ? this.#lanes.length : gap);
    this.#lanes[lane.number] = lane;
    const ended = () => {
      this.#lanes[lane.number] = undefined;
      if (this.all.length === 0) this.#allEnded?.();
    };
    return this.start(lane, ended).then(() => this.#dispatch());
  }

  #review(): void {
    const { all } = this;
    const clear = this.#clear();
    const isShort = clear.length < SPARE_LANES || all.length < LEAST_LANES;
    if (isShort && !this.#isFull && all.every(({ state }) => state !== "starting")) {
      this.#add().catch((error) => {
        this.#canGrow = false;
        this.warn(error);
      });
    }
    const idlest = clear.findLast(({ state, since }) => state === "idle" && since < performance.now() - RETIRING_MS);
    if (idlest && clear.length > LEAST_LANES) {
      idlest.state = "ended";
      idlest.tell("close");
    }
    this.#dispatch();
  }
}

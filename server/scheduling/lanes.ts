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
  /** For a query that could begin again: how many trials it has outlasted. */
  readonly trials: number | undefined;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

const LEAST_LANES = 3;
/** So many lanes are kept clear of long commands and tenants, as far as the limit allows. */
const SPARE_LANES = 2;
const BRIEF_MS = 10;
const LONG_MS = 50;
/** A short query can miss the first on a busy machine. */
const TRIAL_MS = [100, 500, 2500];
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
  readonly #trials = new Set<{ readonly number: number; stop(): void }>();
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
      const trials = isQuery && !seat.lane?.tenants.has(task.request.session) ? 0 : undefined;
      this.#queue({ seat, task, trials, resolve, reject });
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
    const last = this.#waiting.findLastIndex(({ trials = 0 }) => trials <= (waiting.trials ?? 0));
    this.#waiting.splice(last + 1, 0, waiting);
    this.#dispatch();
  }

  #dispatch(): void {
    for (let i = 0; i < this.#waiting.length && this.#lanes.some((lane) => lane?.state === "idle"); ) {
      const lane = this.#laneFor(this.#waiting[i]);
      if (lane) void this.#runIn(lane, this.#waiting.splice(i, 1)[0]);
      else i++;
    }
    const [first] = this.#waiting;
    for (const trial of this.#trials) if (first && (first.trials ?? 0) < trial.number) trial.stop();
  }

  #laneFor({ seat: { lane: last }, task, trials }: Waiting): LaneThread | undefined {
    const isLong = trials === TRIAL_MS.length;
    if (last?.tenants.has(task.request.session)) return last.state === "idle" ? last : undefined;
    const isFree = (lane: LaneThread | undefined) => lane?.state === "idle" && lane.tenants.size === 0;
    const justNow = performance.now() - BRIEF_MS;
    const brief = this.#lanes.filter((lane) => lane?.state === "busy" && lane.since > justNow);
    if (brief.length >= this.mostBrief && !task.request.turn) return undefined;
    // The first ones have run most, so V8 has compiled their code.
    const free = this.#lanes.find(isFree);
    if (free) return isLong && this.#isLast(free) ? undefined : free;
    // Rather than wait for tenants to leave, it shares their lane.
    const isInVain = this.#isFull && !isLong && this.#clear().length === 0;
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
      const { trials } = waiting;
      const isOnTrial = trials !== undefined && trials < TRIAL_MS.length && this.#isLast(lane);
      const reply = await (isOnTrial ? this.#trial(lane, task, trials) : lane.run(task));
      seat.interrupt = undefined;
      if (typeof reply === "object") {
        if (seat.settle(reply)) lane.tenants.add(session);
        else lane.tenants.delete(session);
        waiting.resolve(reply);
      } else {
        lane.tell({ forget: session });
        if (isInterrupted) throw new Cancelled();
        this.#queue({ ...waiting, trials: reply });
      }
    } catch (error) {
      seat.interrupt = undefined;
      waiting.reject(error);
    }
    lane.release();
    this.#dispatch();
  }

  /**
   * Stops the query when its time is up or a newer one waits, unless its client has heard something of it. Gives the
   * number of its next trial then, and also if it would have had an effect.
   */
  async #trial(lane: LaneThread, task: Task, number: number): Promise<Reply | number> {
    const { request } = task;
    let next: number | undefined;
    let hasSpoken = false;
    const stop = (following = number): void => {
      if (hasSpoken) return;
      next ??= following;
      lane.cancel.set();
    };
    const receive: Task["receive"] = (chunk, taken) => {
      hasSpoken ||= next === undefined;
      if (hasSpoken) task.receive(chunk, taken);
      // Dropped at once, so that the lane writes no file.
      else taken();
    };
    const [trial, timer] = [{ number, stop }, setTimeout(stop, TRIAL_MS[number], number + 1)];
    this.#trials.add(trial);
    try {
      const access = { ...request.access, readOnly: true };
      const reply = await lane.run({ ...task, receive, request: { ...request, access } });
      const wouldWrite = reply.error?.code === "25006" && !request.access.readOnly;
      if (wouldWrite && !hasSpoken) return TRIAL_MS.length;
      return next ?? reply;
    } finally {
      clearTimeout(timer);
      this.#trials.delete(trial);
    }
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

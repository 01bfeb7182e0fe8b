import { describe, expect, test } from "vitest";
import { MAX_ATTEMPTS, Scheduler } from "../../../cluster/master/scheduler.ts";
import { runs } from "../../support/effort.js";

const piece = (id, nodes) => ({ id, nodes, rows: 1, bytes: 10 });
const done = (id, server, digest = "same") => ({ kind: "done", digest, outputs: [[0, piece(id, [server])]] });
const lost = { kind: "lost", reason: "closed the connection" };

function cluster(size) {
  const servers = Array.from({ length: size }, () => ({ state: "up" }));
  return { servers, scheduler: new Scheduler(servers) };
}

describe("stories", () => {
  test("a task moves to a copy, and the frozen server's late reply does not count", () => {
    const { servers, scheduler } = cluster(3);
    const task = scheduler.add({ home: 1, pinned: false, inputs: [piece("in", [1, 3])] });
    const first = scheduler.next(task).attempt;
    servers[0].state = "down";
    const second = scheduler.next(task).attempt;
    expect([first.server, second.server]).toEqual([1, 3]);
    expect(scheduler.report(second, done("b", 3))).toBe(true);
    expect(scheduler.report(first, done("a", 1))).toBe(false);
    expect(task.result.outputs.get(0).id).toBe("b");
  });

  test("a pinned task waits for its own server, and fails once that is gone", () => {
    const { servers, scheduler } = cluster(2);
    const task = scheduler.add({ home: 2, pinned: true, inputs: [] });
    servers[1].state = "down";
    expect(scheduler.next(task).kind).toBe("wait");
    servers[1].state = "gone";
    expect(scheduler.next(task).error.message).toMatch(/data server 2 cannot be reached/);
  });

  test("a lost task is tried four times, and a user's error once", () => {
    const { scheduler } = cluster(1);
    const attemptsUntilFailure = (outcome) => {
      const task = scheduler.add({ home: 1, pinned: false, inputs: [] });
      let attempts = 0;
      for (; scheduler.next(task).kind === "run"; attempts++) scheduler.report(scheduler.next(task).attempt, outcome);
      return attempts;
    };
    expect(attemptsUntilFailure(lost)).toBe(4);
    expect(attemptsUntilFailure({ kind: "error", error: { kind: "user", message: "no" } })).toBe(1);
  });
});

function generator(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % below;
  };
}

/**
 * A map, a shuffle, a reduce and a collect over numbered rows, on servers that crash, lose files, and answer late or
 * twice. An attempt of a volatile map sends the rows to other buckets, so mixing attempts loses or doubles rows.
 */
class Simulation {
  contents = new Map();
  disks = new Set();
  inFlight = [];
  collected = [];
  faults = 0;
  attempts = 0;

  constructor(seed) {
    this.random = generator(seed);
    const size = 1 + this.random(4);
    Object.assign(this, cluster(size));
    this.volatile = this.random(2) === 0;
    this.faultBudget = this.random(8);
    this.buckets = 1 + this.random(5);
    this.rows = Array.from({ length: size * 3 }, (_, row) => row);
    const copies = 1 + this.random(size);
    this.maps = this.servers.map((_, i) => {
      const nodes = Array.from({ length: copies }, (_, copy) => ((i + copy) % size) + 1);
      const input = this.store(`spread${i}`, nodes, this.rows.slice(i * 3, i * 3 + 3));
      return this.scheduler.add({ home: i + 1, pinned: this.random(5) === 0, inputs: [input] });
    });
    this.reduces = Array.from({ length: this.buckets }, (_, key) =>
      this.scheduler.add({ home: (key % size) + 1, pinned: false, inputs: this.maps.map((task) => ({ task, key })) }),
    );
  }

  store(id, nodes, rows) {
    this.contents.set(id, rows);
    for (const node of nodes) this.disks.add(`${id}@${node}`);
    return piece(id, nodes);
  }

  faultsOf({ id, nodes }) {
    const faults = nodes.map((node) => {
      if (this.servers[node - 1].state !== "up") return { node, cause: "unreachable" };
      return this.disks.has(`${id}@${node}`) ? undefined : { node, cause: "missing" };
    });
    return faults.includes(undefined) ? undefined : faults;
  }

  execute({ task, server, pieces }) {
    const inputs = pieces.filter(Boolean);
    const unreadable = inputs.find((input) => this.faultsOf(input));
    if (unreadable) return { kind: "unreadable", piece: unreadable.id, faults: this.faultsOf(unreadable) };
    const shift = this.volatile ? this.random(this.buckets) : 0;
    const parts = new Map();
    for (const row of inputs.flatMap(({ id }) => this.contents.get(id))) {
      const key = this.maps.includes(task) ? (row + shift) % this.buckets : 0;
      parts.set(key, [...(parts.get(key) ?? []), row]);
    }
    const attempt = ++this.attempts;
    const outputs = [...parts].map(([key, rows]) => [key, this.store(`${attempt}-${key}`, [server], rows)]);
    return { kind: "done", digest: JSON.stringify([...parts]), outputs };
  }

  /** Follows an obstacle or starts an attempt, sometimes beside one that is under way. */
  follow(step) {
    if (step.kind === "failed") this.error = step.error;
    if (step.kind === "needs") this.follow(this.scheduler.next(step.tasks[this.random(step.tasks.length)]));
    if (step.kind !== "run") return;
    const { attempt } = step;
    expect(this.servers[attempt.server - 1].state).toBe("up");
    if (attempt.task.spec.pinned) expect(attempt.server).toBe(attempt.task.spec.home);
    expect(attempt.task.losses).toBeLessThan(MAX_ATTEMPTS);
    const running = this.inFlight.some((flight) => flight.attempt.task === attempt.task);
    if (!running || this.random(8) === 0) this.inFlight.push({ attempt });
  }

  advanceOneAttempt() {
    const [flight] = this.inFlight.splice(this.random(this.inFlight.length), 1);
    const isReply = flight.outcome !== undefined;
    if (isReply) this.scheduler.report(flight.attempt, flight.outcome);
    flight.outcome ??= this.execute(flight.attempt);
    if (!isReply || (flight.outcome.kind === "done" && this.random(4) === 0)) this.inFlight.push(flight);
  }

  strike() {
    this.faults++;
    const server = 1 + this.random(this.servers.length);
    if (this.random(2) === 0) return this.disks.delete([...this.disks][this.random(this.disks.size || 1)]);
    this.servers[server - 1].state = "down";
    // The attempts stay in flight too, as those of a frozen server that wakes.
    for (const { attempt } of this.inFlight) if (attempt.server === server) this.scheduler.report(attempt, lost);
  }

  runJobOrCollect() {
    const open = this.reduces.filter((task) => this.scheduler.next(task).kind !== "done");
    if (!this.unread && open.length > 0) return this.follow(this.scheduler.next(open[this.random(open.length)]));
    if (!this.unread) for (const task of this.reduces) this.scheduler.seal(task);
    this.unread ??= this.reduces.flatMap((task) => [...task.result.outputs.values()]);
    const found = this.scheduler.expose(this.unread[0]);
    if (found.kind !== "found") return this.follow(found);
    const faults = this.faultsOf(found.piece);
    if (faults) {
      this.scheduler.handBack(found.piece);
      this.scheduler.distrust(found.piece.id, faults);
    } else {
      this.collected.push(...this.contents.get(found.piece.id));
      this.unread.shift();
    }
  }

  run() {
    for (let steps = 0; !this.error && this.unread?.length !== 0; steps++) {
      if (steps > 5000) throw new Error("the job hangs");
      const choice = this.random(20);
      const down = this.servers.find(({ state }) => state === "down");
      if (choice < 2 && this.faults < this.faultBudget) this.strike();
      else if (choice === 2 && down) down.state = this.random(3) === 0 ? "gone" : "up";
      else if (choice < 12 && this.inFlight.length > 0) this.advanceOneAttempt();
      else this.runJobOrCollect();
    }
    return this;
  }
}

const ORDERS = runs(5000);

test(`through ${ORDERS} orders of crash, delay and duplicate reply, every row arrives once or the job fails`, () => {
  let survived = 0;
  for (let seed = 1; seed <= ORDERS; seed++) {
    const { error, collected, rows, faults } = new Simulation(seed).run();
    if (error)
      expect([faults > 0, error.message], `seed ${seed}`).toEqual([true, expect.stringMatching(/data server/)]);
    else
      expect(
        collected.sort((a, b) => a - b),
        `seed ${seed}`,
      ).toEqual(rows);
    if (!error && faults > 0) survived++;
  }
  expect(survived).toBeGreaterThan(0.4 * ORDERS);
});

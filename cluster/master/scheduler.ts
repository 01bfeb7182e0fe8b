// Decides where each attempt at a task runs, which attempt counts, and what must be computed again.
// It has no sockets and no timers: it moves only when asked for a next step or told what happened.

import type { PlainError } from "../../core/front.ts";
import { type CopyFault, describeFaults, describeNode, type Piece } from "../../psfs/piece.ts";

export const MAX_ATTEMPTS = 4;

/** A server that is `down` is waited for; one that is `gone` is not, though it may still return. */
export type ServerState = "up" | "down" | "gone";

/** A given piece, or the output of a task under a key; the latter may turn out not to exist. */
export type Input = Piece | { readonly task: Task; readonly key: number };

export interface TaskSpec {
  /** Where it runs if it can. */
  readonly home: number;
  /** It reads or makes an object on its home, and would mean something else elsewhere. */
  readonly pinned: boolean;
  readonly inputs: readonly Input[];
}

export interface Result {
  /** The same for two attempts exactly if their outputs are. */
  readonly digest: string;
  readonly outputs: readonly (readonly [key: number, piece: Piece])[];
}

export type Outcome =
  | ({ readonly kind: "done" } & Result)
  | { readonly kind: "error"; readonly error: PlainError }
  | { readonly kind: "lost"; readonly reason: string }
  | { readonly kind: "unreadable"; readonly piece: string; readonly faults: readonly CopyFault[] };

export interface Attempt {
  readonly task: Task;
  readonly server: number;
  /** For each input, its piece with the copies that are worth trying. */
  readonly pieces: readonly (Piece | undefined)[];
  /** The task's `epoch` when the attempt began. */
  readonly epoch: number;
}

export type Obstacle =
  | { readonly kind: "wait" }
  | { readonly kind: "needs"; readonly tasks: readonly Task[] }
  | { readonly kind: "failed"; readonly error: PlainError };

export type Step = Obstacle | { readonly kind: "done" } | { readonly kind: "run"; readonly attempt: Attempt };
export type Found = Obstacle | { readonly kind: "found"; readonly piece: Piece | undefined };

export class Task {
  readonly consumers = new Set<Task>();
  result: { readonly digest: string; readonly outputs: ReadonlyMap<number, Piece> } | undefined;
  /** The result still counts, but a piece of it is lost and wanted. */
  redo = false;
  /** Grows whenever an input is replaced by one with other content. */
  epoch = 0;
  losses = 0;
  failure: PlainError | undefined;
  /** How many readers outside the scheduler rely on the content of the result. */
  exposures = 0;
  /** The number of outputs, once an flist describes them. */
  sealedOutputs: number | undefined;

  constructor(readonly spec: TaskSpec) {}
}

const userError = (message: string): PlainError => ({ kind: "user", message });
const failed = (message: string): Obstacle => ({ kind: "failed", error: userError(message) });

/** The tasks of one command. */
export class Scheduler {
  /** For every piece that was ever committed, the output that it was. */
  readonly #origins = new Map<string, { readonly task: Task; readonly key: number }>();
  readonly #badCopies = new Map<string, Map<number, CopyFault>>();

  /** `servers[n - 1]` is the state of server n, kept current by the caller. */
  constructor(private readonly servers: readonly { readonly state: ServerState }[]) {}

  add(spec: TaskSpec): Task {
    const task = new Task({ ...spec, inputs: spec.inputs.map((input) => this.#traced(input)) });
    for (const input of task.spec.inputs) if ("task" in input) input.task.consumers.add(task);
    return task;
  }

  /** What to do about a task. Several attempts at it may be under way at once; `busy` is a server that has one. */
  next(task: Task, busy?: number): Step {
    if (task.failure) return { kind: "failed", error: task.failure };
    if (task.result && !task.redo) return { kind: "done" };
    const found = task.spec.inputs.map((input) => this.#find(input));
    const failure = found.find(({ kind }) => kind === "failed");
    if (failure) return failure as Obstacle;
    const needed = found.flatMap((step) => (step.kind === "needs" ? step.tasks : []));
    if (needed.length > 0) return { kind: "needs", tasks: [...new Set(needed)] };
    if (found.some(({ kind }) => kind === "wait")) return { kind: "wait" };
    const pieces = found.map((step) => (step.kind === "found" ? step.piece : undefined));
    const server = this.#place(task.spec, pieces, busy);
    return typeof server === "number" ? { kind: "run", attempt: { task, server, pieces, epoch: task.epoch } } : server;
  }

  /** Takes note of how an attempt ended, and says whether it is the one that counts. */
  report(attempt: Attempt, outcome: Outcome): boolean {
    const { task, server } = attempt;
    if (task.failure || (task.result && !task.redo) || attempt.epoch !== task.epoch) return false;
    switch (outcome.kind) {
      case "done":
        return this.#commit(task, outcome);
      case "error":
        task.failure = { ...outcome.error, message: `on ${describeNode(server)}: ${outcome.error.message}` };
        return false;
      case "lost":
        this.#countLoss(task, `${describeNode(server)} ${outcome.reason}`);
        return false;
      case "unreadable":
        if (!this.distrust(outcome.piece, outcome.faults)) {
          this.#countLoss(task, describeFaults(`piece ${outcome.piece}`, outcome.faults));
        }
        return false;
    }
  }

  /** Rules out missing and damaged copies. False if that was no news, so that trying again is no progress. */
  distrust(piece: string, faults: readonly CopyFault[]): boolean {
    const bad = this.#badCopies.get(piece) ?? new Map<number, CopyFault>();
    const lasting = faults.filter(({ cause }) => cause !== "unreachable");
    for (const fault of lasting) bad.set(fault.node, fault);
    this.#badCopies.set(piece, bad);
    return lasting.length > 0;
  }

  /** From now on the task's outputs can be replaced, but none can appear or vanish. */
  seal(task: Task): void {
    task.sealedOutputs = task.result?.outputs.size;
    // Nobody will ask again for an output that is absent or has no file, so that is relied on from here.
    if (task.result && [...task.result.outputs.values()].every(({ nodes }) => nodes.length === 0)) task.exposures++;
  }

  /** The piece as it can be read now. Once found, its content is never replaced, unless it is handed back. */
  expose(piece: Piece): Found {
    const input = this.#traced(piece);
    const found = this.#find(input);
    if (found.kind === "found" && "task" in input) input.task.exposures++;
    return found;
  }

  /** Like `expose`, for a reader that has the piece's content already. False if that has been replaced. */
  exposeIfCurrent(piece: Piece): boolean {
    const origin = this.#origins.get(piece.id);
    if (!origin || origin.task.result?.outputs.get(origin.key)?.id !== piece.id) return false;
    origin.task.exposures++;
    return true;
  }

  /** Undoes `expose` for a reader that has used none of the piece. */
  handBack(piece: Piece): void {
    const origin = this.#origins.get(piece.id);
    if (origin) origin.task.exposures--;
  }

  #traced(input: Input): Input {
    return "task" in input ? input : (this.#origins.get(input.id) ?? input);
  }

  #stateOf(server: number): ServerState {
    return this.servers[server - 1]?.state ?? "gone";
  }

  #find(input: Input): Found {
    if (!("task" in input)) return this.#findCopies(input);
    const { task, key } = input;
    if (!task.result) return task.failure ? { kind: "failed", error: task.failure } : { kind: "needs", tasks: [task] };
    const piece = task.result.outputs.get(key);
    const found: Found = piece ? this.#findCopies(piece) : { kind: "found", piece };
    if (found.kind !== "failed") return found;
    if (!task.redo) this.#countLoss(task, found.error.message);
    task.redo = true;
    return task.failure ? { kind: "failed", error: task.failure } : { kind: "needs", tasks: [task] };
  }

  #findCopies(piece: Piece): Found {
    if (piece.nodes.length === 0) return { kind: "found", piece };
    const bad = this.#badCopies.get(piece.id);
    const sound = piece.nodes.filter((node) => !bad?.has(node));
    const nodes = sound.filter((node) => this.#stateOf(node) === "up");
    if (nodes.length > 0) return { kind: "found", piece: { ...piece, nodes } };
    if (sound.some((node) => this.#stateOf(node) === "down")) return { kind: "wait" };
    const faults = piece.nodes.map((node): CopyFault => bad?.get(node) ?? { node, cause: "unreachable" });
    return failed(describeFaults(`piece ${piece.id}`, faults));
  }

  #place({ home, pinned }: TaskSpec, pieces: readonly (Piece | undefined)[], busy?: number): number | Obstacle {
    if (this.#stateOf(home) === "up" && home !== busy) return home;
    // Counting on from the home spreads the work of several failed servers.
    const servers = pinned ? [home] : this.servers.map((_, i) => ((home + i) % this.servers.length) + 1);
    const held = (server: number) =>
      server === busy ? -1 : pieces.reduce((sum, piece) => sum + (piece?.nodes.includes(server) ? piece.bytes : 0), 0);
    const [best] = servers.filter((server) => this.#stateOf(server) === "up").sort((a, b) => held(b) - held(a));
    if (best !== undefined) return best;
    if (servers.some((server) => this.#stateOf(server) === "down")) return { kind: "wait" };
    return failed(
      pinned
        ? `${describeNode(home)} cannot be reached, and its task can run nowhere else`
        : "no data server can be reached",
    );
  }

  #countLoss(task: Task, reason: string): void {
    if (++task.losses >= MAX_ATTEMPTS)
      task.failure = userError(`a task was lost ${MAX_ATTEMPTS} times; at last ${reason}`);
  }

  #commit(task: Task, { digest, outputs }: Result): boolean {
    const differs = task.result !== undefined && task.result.digest !== digest;
    const outdated = differs ? downstreamOf(task) : [];
    const relied = differs && [task, ...outdated].some(({ exposures }) => exposures > 0);
    if (relied || outputs.length !== (task.sealedOutputs ?? outputs.length)) {
      const lost = `a result on ${describeNode(task.spec.home)} was lost after it had been used`;
      task.failure = userError(`${lost}, and its function gave other rows when run again`);
      return false;
    }
    for (const consumer of outdated) {
      consumer.result = undefined;
      consumer.redo = false;
      consumer.epoch++;
    }
    task.result = { digest, outputs: new Map(outputs) };
    task.redo = false;
    for (const [key, piece] of outputs) this.#origins.set(piece.id, { task, key });
    return true;
  }
}

/** Every task that reads this one's output, directly or not. */
function downstreamOf(task: Task): Task[] {
  const reached = new Set(task.consumers);
  for (const consumer of reached) for (const further of consumer.consumers) reached.add(further);
  return [...reached];
}

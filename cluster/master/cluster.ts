// The cluster as a query on the master sees it. Everything here blocks.

import bytes from "bytes";
import { type Bridge, Cancelled, type PendingCall } from "../../core/host.ts";
import {
  type Context,
  countedWarnings,
  type Schema,
  type Stream,
  service,
  type Type,
  UserError,
  unwrap,
} from "../../core/index.ts";
import type { FileOnNode } from "../../psfs/named-files.ts";
import { type Peers, PsfsNode, reached, waitForAll } from "../../psfs/node.ts";
import { type CopyFault, describeNode, MASTER, type Owner, type Piece, scopePrefix } from "../../psfs/piece.ts";
import { scanPieces, withPiece } from "../../psfs/piece-reader.ts";
import { writeStream, writeValuePiece } from "../../psfs/piece-writer.ts";
import { Unreadable } from "../../psfs/remote-source.ts";
import { labelOf } from "../algebra-labels.ts";
import type { CoordinatorHandlers, ServerStatus } from "./coordinator.ts";
import type { JobRecord } from "./history.ts";
import type { Job, JobResult } from "./job.ts";
import { pieceLedger } from "./ledger.ts";
import { type ClusterLink, noServers } from "./link.ts";
import { MAX_ATTEMPTS } from "./scheduler.ts";

/** A value up to this size travels inside each task. */
const SMALL_VALUE_BYTES = 4096;

export class Cluster {
  readonly size: number;
  readonly node: PsfsNode;
  /** The jobs that the command has started and not yet waited for. */
  readonly #unheard = new Set<PendingCall<unknown>>();
  #home: string | undefined;
  #owner: Owner | undefined;
  #isCommandAnnounced = false;
  #hasAliased = false;

  constructor(
    private readonly context: Context,
    private readonly link: ClusterLink,
    private readonly databaseName: () => string | undefined,
  ) {
    this.size = link.size;
    this.node = new PsfsNode(context, {
      folder: link.folder,
      number: MASTER,
      serverCount: link.size,
      owner: () => this.#ownerOfCommand(),
      prefix: () => this.#prefix(),
      peers: () => this.#coordinator as unknown as Peers,
    });
  }

  /** The servers' ids and addresses. The first command that asks starts them. */
  get roster(): readonly Pick<ServerStatus, "id" | "address">[] {
    void this.#coordinator;
    return this.link.roster;
  }

  get hasStarted(): boolean {
    return this.link.roster.length > 0;
  }

  status(): readonly ServerStatus[] {
    return this.size > 0 ? this.#coordinator.call("status") : [];
  }

  jobs(): readonly JobRecord[] {
    return this.link.bridge?.call("jobs") ?? [];
  }

  newName(): string {
    return this.link.newName();
  }

  /** Gives a function that waits for the job. `query` is the context of its command. */
  start(job: Job, query: Context): () => JobResult["outputs"] {
    const { console } = this.context;
    const total = job.stages.reduce((sum, { tasks }) => sum + tasks.length, 0);
    const [coordinator, number] = [this.#coordinator, this.link.newJobNumber()];
    const first = coordinator.start("runJob", number, job);
    this.#unheard.add(first);
    return () => {
      try {
        let state = this.#unheard.delete(first) ? first.wait() : 0;
        for (; typeof state === "number"; state = coordinator.call("awaitJob", number))
          console.progress(job.label, state, total);
        for (const { warning, line } of state.printed) console[warning ? "warn" : "print"](line);
        for (const [message, count] of state.counted) query.use(countedWarnings).add(message, count);
        return state.outputs;
      } catch (error) {
        // One of them may be what the servers have lost.
        if (!(error instanceof Cancelled)) this.link.broadcasts.clear();
        throw error;
      } finally {
        console.progress(job.label, total, total);
      }
    };
  }

  /** The piece as it can be read now, computed again if it was lost. */
  settled(piece: Piece): Piece {
    return this.#coordinator.call("locate", piece);
  }

  *collect(pieces: readonly Piece[], schema: Schema, attributes: readonly string[]): Stream {
    const haveFiles = pieces.some(({ nodes }) => nodes.length > 0);
    const carried = haveFiles ? this.#coordinator.call("locateCarried", pieces) : pieces;
    for (const [i, wanted] of pieces.entries()) {
      let delivered = 0;
      for (let tries = 1; ; tries++) {
        const piece = carried[i] ?? this.settled(wanted);
        let seen = 0;
        try {
          for (const batch of scanPieces(this.node, [piece], schema, attributes)) {
            seen += batch.length;
            if (seen > delivered) yield batch.slice(Math.max(0, batch.length - (seen - delivered)), batch.length);
            delivered = Math.max(delivered, seen);
          }
          break;
        } catch (error) {
          this.#recover(piece, error, tries, delivered === 0);
        }
      }
    }
  }

  /** The attribute value that a task left. */
  fetch(wanted: Piece, type: Type): unknown {
    for (let tries = 1; ; tries++) {
      const piece = this.settled(wanted);
      try {
        return withPiece(this.node, piece, type, (value) => value);
      } catch (error) {
        this.#recover(piece, error, tries, true);
      }
    }
  }

  /**
   * Sends a value of the master, or the tuples of a stream, to every server, unless they have it from an earlier job.
   * Equal values of one type have the same `version`; without one, the bytes are compared.
   */
  broadcast(
    label: string,
    type: Type,
    value: unknown,
    attributes: readonly string[] | undefined,
    version?: string,
  ): Piece {
    const { limit } = this.context.memory;
    const { broadcasts } = this.link;
    const keyOf = (content: string) => JSON.stringify([this.node.owner.database, type, attributes, content]);
    const unchanged = version && broadcasts.find(keyOf(version));
    if (unchanged) return unchanged;
    const element = unwrap(type, "stream");
    const options = { attributes, carried: SMALL_VALUE_BYTES, fileless: true };
    const { piece, digest } = element
      ? writeStream(this.node, this.context.registry.schemaOf(element), value as Stream, options)
      : writeValuePiece(this.node, type, value, options);
    if (piece.nodes.length === 0) return piece;
    if (piece.bytes <= limit) {
      const sent = broadcasts.find(keyOf(digest)) ?? this.distribute(piece);
      // Without a database, the folder of the pieces may go at any time.
      const isKnowable = (element !== undefined || version !== undefined) && this.databaseName() !== undefined;
      if (isKnowable && sent.nodes.length === this.size) broadcasts.add(keyOf(version ?? digest), sent);
      return sent;
    }
    throw new UserError(
      `${label} has ${bytes(piece.bytes)}, too much to send to servers that have ${bytes(limit)} of memory`,
      {
        hint: "spread it and use hadoopReduce2 or para, or raise --memory",
      },
    );
  }

  /** Moves a new piece of the master to all servers that can be reached. */
  distribute(piece: Piece): Piece {
    const servers = this.roster.map((_, i) => i + 1);
    const results = waitForAll(servers.map((server) => this.node.upload(server, piece.id)));
    const nodes = servers.filter((_, i) => "value" in results[i]);
    if (nodes.length === 0) reached(results[0]);
    return { ...piece, nodes, content: undefined };
  }

  /** Moves new pieces of the master to the servers that they name, each server taking one at a time. */
  deliver(pieces: readonly Piece[]): void {
    const queues = this.roster.map((_, i) => pieces.filter(({ nodes }) => nodes.includes(i + 1)));
    const rounds = Math.max(...queues.map(({ length }) => length));
    for (let round = 0; round < rounds; round++) {
      this.context.console.progress("spread", round, rounds);
      waitForAll(queues.flatMap((queue, i) => (queue[round] ? [this.node.upload(i + 1, queue[round].id)] : []))).map(
        reached,
      );
    }
    this.context.console.progress("spread", rounds, rounds);
  }

  alias(aliases: readonly (FileOnNode & { readonly id: string })[]): void {
    this.#hasAliased = true;
    const nodes = [...new Set(aliases.map(({ node }) => node))];
    const ask = (node: number) =>
      this.node.ask(node, "alias", { aliases: aliases.filter((each) => each.node === node) });
    waitForAll(nodes.map(ask)).map(reached);
  }

  /** Makes the pieces that this command made durable. Gives what each has become, by its old id. */
  keep(pieces: readonly Piece[]): Map<string, Piece> {
    const prefix = `${this.#prefix()}-`;
    const result = new Map<string, Piece>();
    const isNew = ({ id, nodes }: Piece) =>
      (this.link.broadcasts.handOver(id) || id.startsWith(prefix)) && nodes.length > 0;
    let open = [...new Map(pieces.filter(isNew).map((piece) => [piece.id, piece])).values()];
    for (let tries = 1; open.length > 0; tries++) {
      // A copy on a server that is away just now is worth waiting for.
      const current = open.map((piece) => {
        const found = this.settled(piece);
        return found.id === piece.id ? piece : { ...found, content: undefined };
      });
      const faultsOf = this.#keepCopies(current);
      open = open.filter((original, i) => {
        const [piece, faults] = [current[i], faultsOf(current[i])];
        const nodes = piece.nodes.filter((node) => !faults.some((fault) => fault.node === node));
        if (nodes.length === 0) this.#recover(piece, new Unreadable(piece.id, faults), tries, true);
        else
          for (const { node } of faults)
            this.context.console.warn(`${describeNode(node)} keeps no copy of piece ${piece.id}`);
        result.set(original.id, { ...piece, nodes });
        return nodes.length === 0;
      });
    }
    return result;
  }

  /** Stops what the command left running, and frees the pieces that it did not keep. */
  endCommand(): void {
    this.node.fileTypes.clear();
    for (const call of this.#unheard) call.abandon();
    this.#unheard.clear();
    if (!this.#owner) return;
    // The next command must not see the names of pieces that are about to go.
    if (this.#hasAliased) this.#tidy("finishNow");
    else if (this.#isCommandAnnounced) this.link.bridge?.notify("finish", this.link.broadcasts.survivors());
    this.#hasAliased = false;
    this.node.discardLeftovers(this.link.scope);
    this.link.nextCommand();
    this.#owner = undefined;
    this.#isCommandAnnounced = false;
  }

  leaveDatabase(): void {
    if (!this.hasStarted) return;
    this.link.passTo(this);
    this.link.broadcasts.clear();
    this.#tidy("leaveDatabase");
  }

  /** It goes on even if the user does not want to wait for it. */
  #tidy(step: "finishNow" | "leaveDatabase"): void {
    try {
      if (step === "finishNow") this.link.bridge?.call(step, this.link.broadcasts.survivors());
      else this.link.bridge?.call(step);
    } catch (error) {
      if (!(error instanceof Cancelled)) throw error;
    }
  }

  get #coordinator(): Bridge<CoordinatorHandlers> {
    const { bridge } = this.link;
    if (!bridge) throw noServers();
    if (this.#isCommandAnnounced) return bridge;
    const owner = this.#ownerOfCommand();
    if (this.hasStarted && this.link.roster.every(({ id }) => id)) bridge.notify("resume", owner, this.link.scope);
    else this.link.roster = bridge.call("start", owner, this.link.scope, this.context.registry.algebras.map(labelOf));
    this.#isCommandAnnounced = true;
    return bridge;
  }

  #prefix(): string {
    this.link.passTo(this);
    return scopePrefix(this.link.scope);
  }

  #ownerOfCommand(): Owner {
    this.link.passTo(this);
    this.#home ??= this.link.folder.readId();
    // A database's name begins with a letter.
    this.#owner ??= { home: this.#home, database: this.databaseName() ?? `_${this.link.scope.session}` };
    return this.#owner;
  }

  /** Returns if reading the piece is worth another try. */
  #recover(piece: Piece, error: unknown, tries: number, isUnused: boolean): void {
    if (!(error instanceof Unreadable) || tries >= MAX_ATTEMPTS + piece.nodes.length) throw error;
    this.#coordinator.call("complain", piece, error.faults, isUnused);
  }

  #keepCopies(pieces: readonly Piece[]): (piece: Piece) => CopyFault[] {
    if (!this.link.shared) this.context.use(pieceLedger).willKeep(pieces.map(({ id }) => id));
    const servers = [...new Set(pieces.flatMap(({ nodes }) => nodes))];
    const idsOn = (server: number) => pieces.filter(({ nodes }) => nodes.includes(server)).map(({ id }) => id);
    const answers = waitForAll(servers.map((server) => this.node.ask(server, "keep", { ids: idsOn(server) })));
    return ({ id, nodes }) =>
      nodes.flatMap((node): CopyFault[] => {
        const answer = answers[servers.indexOf(node)];
        if ("unreachable" in answer) return [{ node, cause: "unreachable" }];
        return answer.value.includes(id) ? [{ node, cause: "missing" }] : [];
      });
  }
}

export const cluster = service<Cluster>("cluster", () => {
  throw noServers();
});

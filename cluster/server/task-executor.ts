// Runs the tasks of one slot, in the slot's thread.

import { createHash } from "node:crypto";
import { Bridge, type Engine, evaluate, type Query, restrictTo, SessionScope, toPlainError } from "../../core/host.ts";
import { countedWarnings, type Stream, type Type, UserError, unwrap } from "../../core/index.ts";
import { Folder } from "../../psfs/folder.ts";
import { PsfsNode, psfsNode } from "../../psfs/node.ts";
import { OpenPieces } from "../../psfs/open-pieces.ts";
import { byHash, writeParts } from "../../psfs/partition.ts";
import type { PeerHandlers } from "../../psfs/peers.ts";
import { asUnreadable } from "../../psfs/piece-reader.ts";
import { type Written, writeStream, writeValuePiece } from "../../psfs/piece-writer.ts";
import { encode, type Program } from "../program.ts";
import type { DoneReport, Order, Report } from "../protocol.ts";
import { type PreparedProgram, PreparedPrograms } from "./prepared-programs.ts";
import type { SlotSetup } from "./slot.ts";
import { TaskInputs } from "./task-inputs.ts";

/** A result up to this size goes to the master with the report, which saves fetching it. */
const SMALL_RESULT_BYTES = 64 << 10;
const MOST_PRINTED_CHARACTERS = 1 << 20;

export class TaskExecutor {
  readonly open = new OpenPieces();
  readonly #programs = new PreparedPrograms();
  readonly #folder: Folder;
  readonly #peers: Bridge<PeerHandlers>;
  readonly #session: SessionScope;

  constructor(engine: Engine, setup: SlotSetup<unknown>) {
    this.#folder = new Folder(setup.folder);
    this.#peers = new Bridge(setup.peers);
    this.#session = new SessionScope(engine, { cancel: this.#peers.cancel, temporaryFolder: setup.scratch });
  }

  run(order: Order): Report {
    const started = performance.now();
    const printed: DoneReport["printed"] = [];
    let query: Query | undefined;
    try {
      const prepared = this.#programs.of(order.program);
      restrictTo(prepared.program.access);
      const inputs = new TaskInputs(prepared.program, order.inputs, this.open, () => (query as Query).use(psfsNode));
      query = this.#startQuery(order, prepared.program, inputs, printed);
      const { pieces, value } = this.#compute(prepared, query.use(psfsNode));
      const written = [...pieces];
      const statistics = written[0]?.[1].statistics;
      return {
        kind: "done",
        digest: createHash("sha1")
          .update(written.map(([key, { digest }]) => `${key} ${digest}`).join())
          .digest("base64"),
        outputs: written.map(([key, { piece }]) => [key, piece]),
        statistics: statistics && encode(statistics),
        indexed: inputs.indexedBy(value),
        printed,
        counted: query.use(countedWarnings).take(),
        ms: performance.now() - started,
      };
    } catch (error) {
      const unreadable = asUnreadable(error);
      const isInput = order.inputs.some((pieces) => pieces.some(({ id }) => id === unreadable?.piece));
      // An unexecuted map may come from another command than the one that fails.
      if (!unreadable || !isInput) return { kind: "error", error: { ...toPlainError(error), span: undefined } };
      this.open.forget(unreadable.piece);
      return { kind: "unreadable", piece: unreadable.piece, faults: [...unreadable.faults] };
    } finally {
      this.open.endTask();
      query?.end();
    }
  }

  #startQuery(order: Order, program: Program, objects: TaskInputs, printed: DoneReport["printed"]): Query {
    let room = MOST_PRINTED_CHARACTERS;
    const print = (warning: boolean) => (line: string) => {
      if (room < 0) return;
      room -= line.length + 1;
      printed.push(
        room < 0 ? { warning: true, line: `data server ${order.node} printed more than is shown` } : { warning, line },
      );
    };
    const query = this.#session.startQuery({
      objects,
      console: { print: print(false), warn: print(true), progress() {} },
      encoding: program.encoding,
    });
    const node: PsfsNode = new PsfsNode(query.context, {
      folder: this.#folder,
      number: order.node,
      serverCount: order.addresses.length - 1,
      owner: () => order.owner,
      prefix: () => order.id,
      peers: () => this.#peers,
    });
    query.provide(psfsNode, () => node);
    return query;
  }

  #compute(prepared: PreparedProgram, node: PsfsNode): { pieces: Map<number, Written>; value?: unknown } {
    const { context } = node;
    const { output } = prepared.program;
    const plan = prepared.planFor(context);
    if (output.form === "value") {
      const options = { statistics: true, carried: context.registry.dataType(plan.type) ? SMALL_RESULT_BYTES : 0 };
      const value = evaluate(plan, context);
      return { pieces: new Map([[0, writeValuePiece(node, plan.type, value, options)]]), value };
    }
    const schema = context.registry.schemaOf(unwrap(plan.type, "stream") as Type);
    const { attributes = schema.names } = output;
    const needed = new Set(output.form === "buckets" ? [...attributes, output.key] : attributes);
    const unknown = output.form === "buckets" && !schema.find(output.key);
    if (unknown) throw new UserError(`malformed message: the task's tuples have no attribute ${output.key}`);
    const stream = evaluate(plan, context, { needed }) as Stream;
    const inline = output.inline > 0 && { carried: output.inline, fileless: true };
    if (output.form === "stream") {
      const options = { ...output, carried: SMALL_RESULT_BYTES, ...inline };
      return { pieces: new Map([[0, writeStream(node, schema, stream, options)]]) };
    }
    const routed = byHash(stream, schema, schema.names.indexOf(output.key), output.count);
    return { pieces: writeParts(node, schema, routed, { attributes, ...inline }) };
  }
}

import type { Objects } from "../../core/host.ts";
import {
  Batch,
  type Schema,
  type Stream,
  type Table,
  type Type,
  tupleWithin,
  UserError,
  unwrap,
} from "../../core/index.ts";
import type { PsfsNode } from "../../psfs/node.ts";
import type { OpenPieces } from "../../psfs/open-pieces.ts";
import type { Piece } from "../../psfs/piece.ts";
import { scanPieces } from "../../psfs/piece-reader.ts";
import { inputName, type Program, type ProgramInput } from "../program.ts";

/** All the objects that a task's expression can name. Each is opened when first used. */
export class TaskInputs implements Objects {
  readonly databaseName: string;
  readonly #inputs: ReadonlyMap<string, { readonly input: ProgramInput; readonly pieces: readonly Piece[] }>;
  readonly #values = new Map<string, unknown>();

  constructor(
    program: Program,
    pieces: readonly (readonly Piece[])[],
    private readonly open: OpenPieces,
    private readonly node: () => PsfsNode,
  ) {
    this.databaseName = program.database;
    this.#inputs = new Map(program.inputs.map((input, i) => [inputName(i), { input, pieces: pieces[i] }]));
  }

  names(): string[] {
    return [];
  }

  typeOf(name: string): Type | undefined {
    return this.#inputs.get(name)?.input.type;
  }

  valueOf(name: string): unknown {
    const found = this.#inputs.get(name);
    if (!found) throw new UserError(`there is no object ${name}`);
    if (!this.#values.has(name)) this.#values.set(name, this.#load(found.input, found.pieces));
    return this.#values.get(name);
  }

  hasValue(name: string): boolean {
    return this.#inputs.has(name);
  }

  namedType(): undefined {
    return undefined;
  }

  #load(input: ProgramInput, pieces: readonly Piece[]): unknown {
    const self = this.node();
    if (input.form === "value" && pieces.length > 0) return this.open.value(self, pieces[0], input.type);
    if (input.form === "value" && !input.absentIsEmpty) {
      throw new UserError(`para(${input.label}) has no object on this server`, {
        hint: "hadoopMap2 takes a relation that a server lacks to be empty",
      });
    }
    const schema = self.context.registry.schemaOf(unwrap(input.type, "stream") ?? (tupleWithin(input.type) as Type));
    const stream = this.#stream(pieces, schema, input.attributes);
    return input.form === "stream" ? stream : self.context.store.table(schema, stream);
  }

  /** Stored pieces of this server are read like a relation. Others stream past once, and are set aside if read again. */
  #stream(pieces: readonly Piece[], schema: Schema, attributes: readonly string[] | undefined): Stream {
    const self = this.node();
    const { open } = this;
    const isStoredHere = ({ id, nodes }: Piece) => nodes.includes(self.number) && self.folder.isKept(self.owner, id);
    if (pieces.every(isStoredHere)) {
      return {
        *[Symbol.iterator]() {
          for (const piece of pieces) yield* cancellable(open.segment(self, piece, schema).scan(), self);
        },
      };
    }
    let readings = 0;
    let copy: Table | undefined;
    const fetch = () => scanPieces(self, pieces, schema, attributes);
    return {
      [Symbol.iterator]() {
        if (++readings === 1) return fetch()[Symbol.iterator]();
        copy ??= self.context.store.table(schema, fetch());
        return cancellable(copy.scan(), self)[Symbol.iterator]();
      },
    };
  }
}

/** Also drops tuple ids, which a piece does not have. */
function* cancellable(stream: Stream, { context }: PsfsNode): Stream {
  for (const batch of stream) {
    context.checkCancelled();
    yield new Batch(batch.length, batch.vectors);
  }
}

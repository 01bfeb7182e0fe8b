import type { Objects } from "../../core/host.ts";
import { Table, type Type, tupleWithin, UserError, unwrap } from "../../core/index.ts";
import type { PsfsNode } from "../../psfs/node.ts";
import type { OpenPieces } from "../../psfs/open-pieces.ts";
import type { Piece } from "../../psfs/piece.ts";
import { inputName, type Program, type ProgramInput } from "../program.ts";
import type { DoneReport } from "../protocol.ts";
import { streamOfPieces } from "./piece-streams.ts";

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

  /** The stored relation among the inputs of which this value is a complete index, if it is one. */
  indexedBy(value: unknown): DoneReport["indexed"] {
    const { origin } = (value ?? {}) as { origin?: { version?: string; attribute: string } };
    for (const [name, { input, pieces }] of origin?.version ? this.#inputs : []) {
      const table = input.form === "value" && pieces.length > 0 && this.#values.get(name);
      if (origin && table instanceof Table && table.version === origin.version)
        return { attribute: origin.attribute, piece: pieces[0].id };
    }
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
    const stream = streamOfPieces(self, this.open, pieces, schema, input.attributes);
    return input.form === "stream" ? stream : self.context.store.table(schema, stream);
  }
}

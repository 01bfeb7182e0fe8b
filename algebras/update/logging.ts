import {
  type Argument,
  type Binding,
  type Call,
  describeType,
  type Operator,
  operator,
  type Schema,
  type Stream,
  streamType,
} from "../../core/index.ts";
import { TOWNS } from "../relational/index.ts";
import { changedAttributes, targetOf, updatedAttributes } from "./target.ts";

export interface Change {
  readonly output: Schema;
  run(): Stream;
}

export interface ChangeDefinition extends Pick<Operator, "name" | "help" | "example" | "implicit" | "reads"> {
  readonly syntax: string;
  readonly signature: string;
  readonly arity: number;
  readonly touches: { readonly invalidates: readonly number[]; readonly reports?: "insert" | "delete" | "update" };
  bind(call: Call, args: readonly Argument[]): Change;
}

/** An operator that changes a relation as its output is pulled. */
export function changing(definition: ChangeDefinition): Operator {
  return operator({
    ...definition,
    effects: true,
    pulls: "onDemand",
    bind(call): Binding {
      const { output, run } = definition.bind(call, call.arity(definition.arity));
      return { type: streamType(output.type), run };
    },
  });
}

/** The operator, and its `save` variant, which takes a log after the relation and appends its output to that. */
export function withSaveVariant(plain: ChangeDefinition, create: string): Operator[] {
  const logAt = plain.touches.invalidates[0] + 1;
  const name = `${plain.name}save`;
  const saving = changing({
    ...plain,
    name,
    syntax: `_ ${plain.syntax}`,
    arity: plain.arity + 1,
    touches: { ...plain.touches, invalidates: [logAt - 1, logAt] },
    signature: plain.signature.replace("rel(T)", "rel(T) x rel(Log)"),
    help: `Like ${plain.name}, and appends its output to a log made by ${create}.`,
    example: [plain.example[0].replace(` ${plain.name}`, ` (${TOWNS} ${create}) ${name}`), plain.example[1]],
    bind(call, args) {
      const { output, run } = plain.bind(call, args.toSpliced(logAt, 1));
      const log = targetOf(call, args[logAt]);
      const logType = ["rel", output.type];
      if (!args[logAt].is(logType)) args[logAt].reject(describeType(logType), `${create} makes such a log`);
      return {
        output,
        *run() {
          const table = log.get();
          for (const batch of run()) {
            table.insert(batch, call.context.store);
            yield batch;
          }
        },
      };
    },
  });
  return [changing(plain), saving];
}

const logMaker = (name: string, logged: string, attributesOf: typeof changedAttributes): Operator =>
  operator({
    name,
    syntax: "_ op",
    signature: "rel(T) -> rel(Log)",
    help: `An empty relation for the output of ${logged}.`,
    example: [`${TOWNS} ${name} count`, "0"],
    bind(call) {
      const schema = call.schema(attributesOf(call.arity(1)[0].table().schema));
      return { type: ["rel", schema.type], run: () => call.context.store.table(schema, []) };
    },
  });

export const logMakers = [
  logMaker("createinsertrel", "insertions", changedAttributes),
  logMaker("createdeleterel", "deletions", changedAttributes),
  logMaker("createupdaterel", "updates", updatedAttributes),
];

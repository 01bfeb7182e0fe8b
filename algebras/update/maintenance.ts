import {
  type Argument,
  type Attribute,
  Batch,
  type Context,
  declaredBy,
  describeType,
  type Operator,
  operator,
  type Plan,
  sameType,
  type Type,
} from "../../core/index.ts";
import { type HasOrigin, isCurrent, TOWNS, withoutRepeats } from "../relational/index.ts";
import { changedAttributes, OLD, updatedAttributes } from "./target.ts";

/** Batches of two vectors: keys, which may be undefined, and tids. Removals come first, and their tids are distinct. */
export interface EntryChanges {
  readonly removed: Batch | undefined;
  readonly added: Batch | undefined;
}

export interface MaintainedKind<I extends HasOrigin> {
  /** The operators are named insert, delete and update, followed by this. */
  readonly name: string;
  /** For the examples: a relation, an index of it, and the indexed attribute. Default: towns by population. */
  readonly example?: { readonly relation: string; readonly index: string; readonly attribute: string };
  /** Rejects an argument that is no such index, and gives the tuple type of its relation. */
  tupleType(index: Argument): Type;
  /** Rejects, through `name`, an attribute that the index cannot hold. */
  checkKey(index: Argument, key: Attribute, name: Argument): void;
  change(index: I, changes: EntryChanges, key: Attribute, context: Context): void;
}

const VERBS = ["insert", "delete", "update"] as const;
type Verb = (typeof VERBS)[number];

/** The relation object whose changes of this kind the stream reports, all of them. */
function changedRelation(plan: Plan, verb: Verb, context: Context): Plan | undefined {
  if (plan.kind !== "call") return undefined;
  const { maintains, reports, invalidates: [changed] = [] } = declaredBy(plan, context).touches ?? {};
  if (maintains) return changedRelation(plan.args[0], verb, context);
  const relation = plan.args[changed];
  return reports === verb && relation?.kind === "object" ? relation : undefined;
}

const HELP: Record<Verb, string> = {
  insert: "Adds an entry for each inserted tuple to the index, and passes the tuple on.",
  delete: "Removes each deleted tuple's entry from the index, and passes the tuple on.",
  update: "Replaces each updated tuple's entry in the index, and passes the tuple on.",
};

function exampleOf(verb: Verb, { name, example }: MaintainedKind<never>): Operator["example"] {
  const towns = { relation: TOWNS, index: `${TOWNS} create${name}[Pop]`, attribute: "Pop" };
  const { relation, index, attribute } = example ?? towns;
  const change = { insert: "insert", delete: "deletedirect", update: `updatedirect[${attribute}: .${attribute}]` }[
    verb
  ];
  return [`${relation} feed head[1] ${relation} ${change} (${index}) ${verb}${name}[${attribute}] count`, "1"];
}

function maintainer<I extends HasOrigin>(verb: Verb, kind: MaintainedKind<I>): Operator {
  return operator({
    name: verb + kind.name,
    syntax: "_ _ op[_]",
    signature: `stream(Changes) x ${kind.name} x Attribute -> stream(Changes)`,
    help: HELP[verb],
    example: exampleOf(verb, kind),
    effects: true,
    pulls: "onDemand",
    touches: { maintains: [1] },
    bind(call) {
      const [source, indexArgument, name] = call.arity(3);
      const input = source.tuples();
      const schema = call.context.registry.schemaOf(kind.tupleType(indexArgument));
      const expected = call.schema((verb === "update" ? updatedAttributes : changedAttributes)(schema));
      if (!sameType(input.element, expected.type)) source.reject(`a stream of ${describeType(expected.type)}`);
      const key = name.attributeOf(schema);
      kind.checkKey(indexArgument, key, name);
      const getIndex = indexArgument.any() as () => I;
      const relation = changedRelation(source.plan, verb, call.context);
      const getTable = relation && call.argumentFor(relation).table().get;

      const tidAt = expected.attributes.length - 1;
      const entries = ({ length, vectors }: Batch, at: number) => new Batch(length, [vectors[at], vectors[tidAt]]);
      const removedAt = (expected.find(verb === "update" ? key.name + OLD : key.name) as Attribute).index;
      return {
        type: input.type,
        *run() {
          const [index, table] = [getIndex(), getTable?.()];
          // The index stays current for as long as it has seen every change of the relation.
          let seen = table && isCurrent(index, table, key.name) ? table.changedRows : Number.NaN;
          for (const batch of input.open()) {
            for (const part of verb === "insert" ? [batch] : withoutRepeats(batch, batch.vectors[tidAt])) {
              const removed = verb === "insert" ? undefined : entries(part, removedAt);
              const added = verb === "delete" ? undefined : entries(part, key.index);
              kind.change(index, { removed, added }, key, call.context);
            }
            seen += batch.length;
            index.origin &&= { ...index.origin, version: seen === table?.changedRows ? table.version : undefined };
            yield batch;
          }
        },
      };
    },
  });
}

/** The three operators that keep a kind of index in step with the output of inserts, deletes and updates. */
export function maintenanceOperators<I extends HasOrigin>(kind: MaintainedKind<I>): Operator[] {
  return VERBS.map((verb) => maintainer(verb, kind));
}

// What all kinds of index share: where their entries come from, and whether they still describe their relation.

import {
  type Argument,
  type Attribute,
  Batch,
  type Call,
  type Context,
  copiesIn,
  declaredBy,
  isCall,
  type Plan,
  type Stream,
  scanTable,
  type Table,
  type Type,
} from "../../../core/index.ts";
import { soleTidAttribute, TID } from "./tuple-ids.ts";

/** An index has an entry for each defined value of the attribute in that version of the relation, and no others. */
export interface IndexOrigin {
  readonly identity: string;
  /** Undefined once the index has been changed out of step with the relation. */
  readonly version: string | undefined;
  readonly attribute: string;
}

export interface HasOrigin {
  /** Undefined if the entries were filtered or computed. */
  origin: IndexOrigin | undefined;
}

/** Whether a search of the index finds what a scan of the table's attribute would. */
export const isCurrent = ({ origin }: HasOrigin, table: Table, attribute: string): boolean =>
  origin?.attribute === attribute && origin.version === table.version;

export interface IndexInput {
  /** The tuple type of the indexed relation. */
  readonly tupleType: Type;
  readonly key: Attribute;
  /** Of some rows, two vectors: keys, which may be undefined, and tids. */
  entriesOf(rows: Batch): Batch;
  open(): {
    readonly rows: Stream;
    readonly origin: IndexOrigin | undefined;
    /** Set if the entries are those of a scan, by ascending tid. */
    readonly table: Table | undefined;
  };
}

const originOf = ({ identity, version }: Table, key: Attribute): IndexOrigin => ({
  identity,
  version,
  attribute: key.name,
});

/** The relation object of which the stream has all tuples, with the key as it is there and their ids as `id`. */
function wholeRelationIn(plan: Plan, key: string, id: string | undefined, context: Context): Plan | undefined {
  if (plan.kind === "object") return id === undefined && context.registry.hasKind(plan.type, "REL") ? plan : undefined;
  if (plan.kind !== "call" || !declaredBy(plan, context).keeps?.everyTuple) return undefined;
  const idBelow = isCall(plan as Plan, "addtupleid") ? undefined : id;
  const areKept = [key, idBelow].every((name) => name === undefined || copiesIn(plan, context).get(name) === name);
  return areKept ? wholeRelationIn(plan.args[0], key, idBelow, context) : undefined;
}

/** The arguments of an operator that builds an index: a relation or a stream with one tid attribute, and the key. */
export function indexInput(call: Call, source: Argument, name: Argument): IndexInput {
  if (source.hasKind("REL")) {
    const { schema, get } = source.table();
    const key = name.attributeOf(schema);
    return {
      tupleType: schema.type,
      key,
      entriesOf({ length, vectors, ids }) {
        call.context.checkCancelled();
        return new Batch(length, [vectors[key.index], ids]);
      },
      open() {
        const table = get();
        return { rows: scanTable(call.context, table), origin: originOf(table, key), table };
      },
    };
  }
  const input = source.tuples();
  const id = soleTidAttribute(source, input.schema);
  const key = name.attributeOf(input.schema);
  const relation =
    id.name === TID.name && key !== id ? wholeRelationIn(source.plan, key.name, id.name, call.context) : undefined;
  const whole = relation && call.argumentFor(relation).table();
  return {
    tupleType: call.schema(input.schema.attributes.filter((attribute) => attribute !== id)).type,
    key,
    entriesOf: ({ length, vectors }) => new Batch(length, [vectors[key.index], vectors[id.index]]),
    open: () => ({
      rows: input.open(),
      origin: whole && originOf(whole.get(), key),
      table: undefined,
    }),
  };
}

// What SQL's insert, update and delete end in. Their rows are complete before the table changes, so no part of a
// statement sees its effects.

import {
  Batch,
  type Call,
  describeType,
  isStream,
  mapBatches,
  type Operator,
  operator,
  sameType,
  service,
  type Table,
  UserError,
  undefinedRows,
} from "../../core/index.ts";
import { TOWNS, tid, withoutRepeats } from "../relational/index.ts";
import { int } from "../standard/index.ts";
import { targetOf } from "../update/index.ts";

/** The relation objects whose indexes are to follow this command's changes, whoever made them. */
export const changedBySql = service("relations changed by SQL", () => new Set<string>(), { scope: "query" });

export const assignment = service<(object: string, value: unknown) => void>("assignment to objects", () => {
  throw new UserError("objects cannot be changed here");
});

interface Change extends Pick<Operator, "name" | "help" | "example"> {
  readonly takes: { readonly tuple: boolean; readonly id: boolean };
  /** The batches have just the attributes that it takes. `whole` has the same rows, if it has no others. */
  apply(table: Table, changes: Iterable<Batch>, call: Call, whole: Table | undefined): void;
}

/** Those of the rows whose tid, the last attribute, names a tuple, each with that id. */
function* identified(table: Table, rows: Batch): Generator<Batch> {
  const ids = rows.vectors[rows.vectors.length - 1];
  for (const part of withoutRepeats(new Batch(rows.length, rows.vectors.slice(0, -1), ids), ids)) {
    const { found } = table.fetch(Array.from({ length: part.length }, (_, row) => (part.ids.get(row) as number) ?? 0));
    const present = found ? part.select(found) : part;
    yield new Batch(present.length, present.vectors, present.ids);
  }
}

const changing = ({ takes, apply, ...heading }: Change): Operator =>
  operator({
    ...heading,
    syntax: "_ _ op",
    signature: `rel(R + ${[takes.tuple && "T", takes.id && "tid"].filter(Boolean).join(" + ")}) x rel(T) -> int | rel(R)`,
    effects: true,
    touches: { reads: [0], invalidates: [1] },
    bind(call) {
      const [source, relation] = call.arity(2);
      const [rows, target] = [source.table(), targetOf(call, relation)];
      const wanted = [
        ...(takes.tuple ? target.schema.attributes.map(({ dataType }) => dataType) : []),
        ...(takes.id ? [tid] : []),
      ];
      const { attributes } = rows.schema;
      const returned = attributes.slice(0, Math.max(0, attributes.length - wanted.length));
      const taken = attributes.slice(returned.length);
      if (!wanted.every((type, i) => type === taken[i]?.dataType))
        source.reject(`a relation whose last attributes have the types ${wanted.map(({ name }) => name).join(", ")}`);
      const result = returned.length > 0 ? call.schema(returned) : undefined;
      const positions = (some: typeof attributes) => some.map(({ index }) => index);
      return {
        type: result ? ["rel", result.type] : int.name,
        run() {
          const { context } = call;
          const [given, table] = [rows.get().snapshot(), target.get()];
          const only = (some: typeof attributes) =>
            mapBatches(given.scan(), (batch) => {
              context.checkCancelled();
              return batch.pick(positions(some));
            });
          apply(table, only(taken), call, result ? undefined : given);
          if (relation.plan.kind === "object") context.use(changedBySql).add(relation.plan.name);
          return result ? context.store.table(result, only(returned)) : given.rowCount;
        },
      };
    },
  });

const GIVES = "Gives their number or, if they have more attributes before those, these.";
const BONN = `${TOWNS} feed filter[.Pop = 10] addid consume`;

const sqlinsert = changing({
  name: "sqlinsert",
  help: `Appends the rows of the first relation to the second. ${GIVES}`,
  example: [`${TOWNS} ${TOWNS} sqlinsert`, "3"],
  takes: { tuple: true, id: false },
  apply(table, changes, { context }, whole) {
    if (whole) table.insertAll(whole, context.store);
    else for (const batch of changes) table.insert(batch, context.store);
  },
});

const sqlupdate = changing({
  name: "sqlupdate",
  help: `Each row replaces the tuple with its tid in the second relation, or is appended if that is undefined. ${GIVES}`,
  example: [`${BONN} ${TOWNS} sqlupdate`, "1"],
  takes: { tuple: true, id: true },
  apply(table, changes, { context: { store } }) {
    for (const batch of changes) {
      for (const part of identified(table, batch)) table.update(part, store);
      const fresh = batch.select(undefinedRows(batch.vectors[batch.vectors.length - 1], batch.length));
      if (fresh.length > 0) table.insert(new Batch(fresh.length, fresh.vectors.slice(0, -1)), store);
    }
  },
});

const sqldelete = changing({
  name: "sqldelete",
  help: `Removes the tuples that the rows name by their tid from the second relation. ${GIVES}`,
  example: [`${BONN} ${TOWNS} sqldelete`, '(("Bonn" 10))'],
  takes: { tuple: false, id: true },
  apply(table, changes, { context }) {
    for (const batch of changes) for (const part of identified(table, batch)) table.delete(part, context.store);
  },
});

const sqlassign = operator({
  name: "sqlassign",
  syntax: "_ op[_, _]",
  signature: "stream(S) x V x V -> stream(S)",
  help: "Passes the stream on. At its end the first value, if it is an object, is replaced by the second. SQL changes an flist so.",
  example: ["intstream(1, 3) sqlassign[1, 2] count", "3"],
  effects: true,
  pulls: "all",
  touches: { replaces: [1], session: true },
  bind(call) {
    const [source, object, value] = call.arity(3);
    const input = source.stream();
    const { plan } = object;
    if (isStream(plan.type) || plan.kind === "function") object.reject("an object");
    if (!sameType(value.type, plan.type)) value.reject(describeType(plan.type));
    const get = value.any();
    return {
      type: input.type,
      *run() {
        const given = get();
        yield* input.open();
        if (plan.kind === "object") call.context.use(assignment)(plan.name, given);
      },
    };
  },
});

export const changeOperators = [sqlinsert, sqlupdate, sqldelete, sqlassign];

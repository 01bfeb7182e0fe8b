import { allocate, Batch, type Call, describeType, operator, type Stream } from "../../core/index.ts";
import { TOWNS } from "../relational/index.ts";
import { bool } from "../standard/index.ts";
import { type Change, type ChangeDefinition, changing, withSaveVariant } from "./logging.ts";
import { changedAttributes, type Target, targetOf, tuplesLike, withTid } from "./target.ts";

const insertion = (call: Call, target: Target, open: () => Stream): Change => ({
  output: call.schema(changedAttributes(target.schema)),
  *run() {
    const table = target.get();
    for (const batch of open()) yield withTid(table.insert(batch, call.context.store));
  },
});

/** `essence` is what must agree of two attribute names. */
const inserting = (name: string, help: string, essence: (name: string) => string): ChangeDefinition => ({
  name,
  syntax: "_ _ op",
  signature: "stream(T) x rel(T) -> stream(T + TID)",
  help,
  example: [`${TOWNS} feed head[1] ${TOWNS} ${name} consume`, '(("Aue" 30 4))'],
  arity: 2,
  touches: { invalidates: [1], reports: "insert" },
  bind(call, [source, relation]) {
    const input = source.tuples();
    const target = targetOf(call, relation);
    const [given, wanted] = [input, target].map(({ schema }) =>
      schema.attributes.map((attribute) => `${essence(attribute.name)} ${attribute.dataType.name}`).join(),
    );
    if (given !== wanted) source.reject(`a stream of ${describeType(target.schema.type)}`);
    return insertion(call, target, input.open);
  },
});

const inserttuple: ChangeDefinition = {
  name: "inserttuple",
  syntax: "_ op[list]",
  signature: "rel(T) x (value, ...) -> stream(T + TID)",
  help: "Appends one tuple to the relation, and gives it with its id.",
  example: [`${TOWNS} inserttuple["Daun", 8] consume`, '(("Daun" 8 4))'],
  arity: 2,
  touches: { invalidates: [0], reports: "insert" },
  bind(call, [relation, list]) {
    const target = targetOf(call, relation);
    const { schema } = target;
    const items = list.items();
    if (items.length !== schema.attributes.length) {
      list.fail(`expected values for ${schema.names.join(", ")}, but found ${items.length}`);
    }
    const values = schema.attributes.map(({ dataType, index }) => items[index].value(dataType));
    return insertion(call, target, () => [Batch.ofRows(schema, [values.map((value) => value())])]);
  },
};

const filterinsert = operator({
  name: "filterinsert",
  syntax: "_ op[fun, _]",
  implicit: ["TUPLE"],
  signature: "stream(T) x (T -> bool) x rel(T) -> stream(T)",
  help: "Passes the tuples for which the predicate is TRUE, and appends the others to the relation.",
  example: [`${TOWNS} feed filterinsert[.Pop > 10, ${TOWNS}] count`, "2"],
  effects: true,
  pulls: "onDemand",
  touches: { invalidates: [2] },
  bind(call) {
    const [source, predicate, relation] = call.arity(3);
    const target = targetOf(call, relation);
    const input = tuplesLike(source, target.schema);
    const test = predicate.function([input.element], bool);
    return {
      type: input.type,
      *run() {
        const table = target.get();
        for (const batch of input.open()) {
          const passed = test.select(batch);
          const rejected = allocate.ints(batch.length - passed.length);
          for (let row = 0, next = 0; row < batch.length; row++) {
            if (passed[next] === row) next++;
            else rejected[row - next] = row;
          }
          table.insert(batch.select(rejected), call.context.store);
          yield batch.select(passed);
        }
      },
    };
  },
});

export const insertOperators = [
  ...withSaveVariant(
    inserting("insert", "Appends the tuples to the relation, and gives them with their ids.", (name) => name),
    "createinsertrel",
  ),
  changing(inserting("insert2", "Like insert, ignoring the case of attribute names.", (name) => name.toLowerCase())),
  changing(inserting("insert3", "Like insert, ignoring attribute names.", () => "")),
  ...withSaveVariant(inserttuple, "createinsertrel"),
  filterinsert,
];

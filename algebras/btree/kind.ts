// What the types btree and hash have in common.

import {
  type Argument,
  type Context,
  type DataType,
  describeType,
  fieldsOf,
  mapBatches,
  type Operator,
  operator,
  type Type,
  type TypeConstructor,
  unwrap,
} from "../../core/index.ts";
import { indexInput, TOWNS } from "../relational/index.ts";
import { maintenanceOperators } from "../update/index.ts";
import { definedEntries } from "./building.ts";
import { type Arrangement, PagedIndex } from "./paged-index.ts";

export interface IndexKind {
  readonly name: string;
  /** With its article: `a B-tree`. */
  readonly noun: string;
  readonly help: string;
  readonly arrangement: Arrangement;
}

export interface IndexArgument {
  readonly tupleType: Type;
  readonly keyType: DataType;
  get(): PagedIndex;
}

const keyTypeOf = (type: Type, { registry }: Context): DataType => registry.dataType(type[2]) as DataType;

export function indexArgument(
  index: Argument,
  kind: Pick<IndexKind, "name" | "noun">,
  context: Context,
): IndexArgument {
  const tupleType = unwrap(index.type, kind.name) ?? index.reject(kind.noun);
  return { tupleType, keyType: keyTypeOf(index.type, context), get: index.any() as () => PagedIndex };
}

/** A plug-in's type has an order and a hash, and need not say more to be a key. */
export function keyProblem(type: Type, { registry }: Context): string | undefined {
  const keyType = registry.dataType(type);
  if (keyType && (keyType.kinds.includes("INDEXABLE") || registry.isPlugIn(keyType))) return undefined;
  return `${describeType(type)} cannot be a key, since it is not of kind INDEXABLE`;
}

export const indexConstructor = ({ name, noun, help, arrangement }: IndexKind): TypeConstructor<PagedIndex> => ({
  name,
  help,
  example: `${name}(tuple([Name: string, Age: int]), int)`,
  checkParameters: (parameters, context) =>
    parameters.length === 2 && fieldsOf(parameters[0])
      ? keyProblem(parameters[1], context)
      : `${noun} takes two parameters, a tuple type and a key type`,
  describe: ({ state, keyType }) => `${noun} of ${state.size} entries with keys of type ${keyType.name}`,
  persistence: {
    save: (index, _type, context) => index.save(context),
    load: (saved, type, context) => PagedIndex.load(arrangement, keyTypeOf(type, context), saved),
    revision: (index) => index.revision,
    hold: (index) => index.hold(),
  },
});

function creator({ name, noun, arrangement }: IndexKind): Operator {
  return operator({
    name: `create${name}`,
    syntax: "_ op[_]",
    signature: [`rel(T) x Attribute -> ${name}(T, Key)`, `stream(T + tid) x Attribute -> ${name}(T, Key)`],
    help: `Builds ${noun} from the attribute's defined values to tuple ids.`,
    example: [`${TOWNS} create${name}[Name] exactmatchS["Bonn"] count`, "1"],
    pulls: "all",
    reads: ({ args }) => {
      const fields = fieldsOf(args[0].type[1]) ?? [];
      return fields.filter(([field, type]) => type === "tid" || field === args[1].type).map(([field]) => field);
    },
    bind(call) {
      const [source, attribute] = call.arity(2);
      const { tupleType, key, entriesOf, open } = indexInput(call, source, attribute);
      const problem = keyProblem(key.dataType.name, call.context);
      if (problem) attribute.fail(problem);
      return {
        type: [name, tupleType, key.dataType.name],
        run() {
          const { rows, origin, table } = open();
          // Helpers would load all attributes of a relation in order to hand its rows over.
          const entries = mapBatches(table?.scan() ?? rows, (batch) => definedEntries(entriesOf(batch)));
          const order = { byId: !!table, byKey: !!table?.statistics().attributes[key.index].ascending };
          const state = arrangement.build(key.dataType, entries, call.context, order);
          return new PagedIndex(arrangement, state, origin);
        },
      };
    },
  });
}

/** The operators that create and maintain the index. */
export const indexOperators = (kind: IndexKind): Operator[] => [
  creator(kind),
  ...maintenanceOperators<PagedIndex>({
    name: kind.name,
    tupleType: (index) => unwrap(index.type, kind.name) ?? index.reject(kind.noun),
    checkKey({ type }, { name, dataType }, attribute) {
      if (dataType.name !== type[2]) attribute.fail(`the keys are of type ${type[2]}, but ${name} is ${dataType.name}`);
    },
    change: (index, changes, _key, context) => index.change(changes, context),
  }),
];

import type { Flist } from "../../../algebras/hadoop/index.ts";
import {
  COMMAND_FORMS,
  constructorName,
  messageOf,
  type ObjectEntry,
  operatorEntries,
  type Registry,
  type Session,
  sessionEditor,
  typeEntries,
} from "../../../core/host.ts";
import { type Context, describeType, fieldsOf, Table, type Type, tupleWithin, unwrap } from "../../../core/index.ts";
import type { ViewDefinition } from "../../../optimizer/tables/definition.ts";
import type { Catalog, HelpEntry, ObjectInfo, Vocabulary } from "../protocol.ts";

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

function sizesOf(name: string, type: Type, { objects }: Context): Partial<ObjectInfo> {
  if (!objects.hasValue(name)) return {};
  if (unwrap(type, "flist") !== undefined) {
    const pieces = (objects.valueOf(name) as Flist).rows.flatMap(({ row, cells }) =>
      cells.map(({ column, piece }) => ({ row, column, servers: piece.nodes, rows: piece.rows, bytes: piece.bytes })),
    );
    return { pieces, rows: sum(pieces.map(({ rows }) => rows)), bytes: sum(pieces.map(({ bytes }) => bytes)) };
  }
  // Other values may take long to load.
  const value = /^\w?rel$/.test(constructorName(type) ?? "") ? objects.valueOf(name) : undefined;
  if (!(value instanceof Table)) return {};
  return { rows: value.rowCount, bytes: sum(value.parts.layers.flat().map((run) => run.blob?.size ?? run.heldBytes)) };
}

function objectInfo(name: string, context: Context): ObjectInfo {
  const { type, definition } = context.use(sessionEditor).entry(name) as ObjectEntry;
  if (definition?.kind === "view") {
    const { columns } = definition as unknown as ViewDefinition;
    return { name, kind: "view", type: "view", attributes: columns.map((column) => [column.name, column.type]) };
  }
  const fields = fieldsOf(tupleWithin(unwrap(type, "flist") ?? type)) ?? [];
  const attributes = fields.map(([attribute, field]) => [attribute, describeType(field)] as const);
  const info = { name, kind: constructorName(type) ?? "", type: describeType(type), attributes };
  try {
    // Throws for an object whose algebra is not loaded.
    context.objects.typeOf(name);
    return { ...info, ...sizesOf(name, type, context) };
  } catch (error) {
    return { ...info, problem: messageOf(error) };
  }
}

export const objectNames = (context: Context): string[] => context.use(sessionEditor).view?.objectNames() ?? [];

export const catalogOf = (session: Session): Promise<Catalog> =>
  session.inQuery((context) => ({
    databases: session.databaseNames(),
    open: session.databaseName,
    inTransaction: session.inTransaction,
    objects: objectNames(context).map((name) => objectInfo(name, context)),
  }));

export function vocabularyOf(registry: Registry): Vocabulary {
  const operators = operatorEntries(registry).map(
    ({ name, syntax, meaning, signatures, example }): HelpEntry => ({
      ...{ name, kind: "operator", syntax },
      ...{ meaning, signatures, example },
    }),
  );
  const types = typeEntries(registry.algebras).map(
    ({ name, meaning, exampleType, exampleValue }): HelpEntry => ({
      ...{ name, kind: "type", syntax: name, meaning, signatures: [] },
      example: exampleValue ? `[const ${name} value ${exampleValue}]` : exampleType,
    }),
  );
  const words = COMMAND_FORMS.flatMap((form) => form.words).filter((word) => /^[a-z]\w*$/.test(word));
  return { entries: [...operators, ...types], commandWords: [...new Set(words)] };
}

// The views of `information_schema`. Their rows follow from the definitions when a query is planned.

import type { Context } from "../../core/index.ts";
import type { Bound, Scope } from "../binding/scope.ts";
import { newColumn } from "../logical/expressions.ts";
import { mostCharacters } from "./definition.ts";
import { allDescriptions, type Description, standardTypeOf } from "./description.ts";

const SCHEMA = "public";
const INT_COLUMNS = /position|length|precision|scale/;

type Row = readonly (string | number | undefined)[];

interface View {
  readonly columns: string;
  /** `place` is the catalog and the schema. */
  rowsOf(table: Description, place: Row, context: Context): Row[];
}

const [TABLE, CONSTRAINT] = ["table", "constraint"].map((of) => `${of}_catalog ${of}_schema ${of}_name`);
const yesIf = (holds: boolean): string => (holds ? "YES" : "NO");
const keysOf = ({ indexes }: Description) => indexes.filter(({ constraint }) => constraint);

const VIEWS: Record<string, View> = {
  tables: {
    columns: `${TABLE} table_type is_insertable_into`,
    rowsOf: ({ name, kind }, place) => [
      [...place, name, kind === "view" ? "VIEW" : "BASE TABLE", yesIf(kind !== "view")],
    ],
  },
  columns: {
    columns: `${TABLE} column_name ordinal_position column_default is_nullable data_type character_maximum_length numeric_precision numeric_scale udt_name`,
    rowsOf: ({ name, columns }, place) =>
      columns.map((column, i) => {
        const { type } = column;
        const [precision, scale = precision && 0] = type?.name === "numeric" ? type.modifiers : [];
        const about = [column.default, yesIf(!column.notNull), standardTypeOf(column), mostCharacters(type)];
        return [...place, name, column.name, i + 1, ...about, precision, scale, type?.name ?? column.dataType];
      }),
  },
  views: {
    columns: `${TABLE} view_definition`,
    rowsOf: ({ object, name, kind }, place, { objects }) =>
      kind === "view" ? [[...place, name, objects.valueOf(object) as string]] : [],
  },
  table_constraints: {
    columns: `${CONSTRAINT} ${TABLE} constraint_type`,
    rowsOf: (table, place) =>
      [...keysOf(table), ...table.checks.map(({ name }) => ({ name, constraint: "check" }))].map(
        ({ name, constraint }) => [...[...place, name], ...[...place, table.name, constraint?.toUpperCase()]],
      ),
  },
  key_column_usage: {
    columns: `${CONSTRAINT} ${TABLE} column_name ordinal_position`,
    rowsOf: (table, place) =>
      keysOf(table).flatMap(({ name, keys }) =>
        keys.map(({ attribute }, i) => {
          const column = table.columns.find((each) => each.attribute === attribute);
          return [...place, name, ...place, table.name, column?.name, i + 1];
        }),
      ),
  },
  check_constraints: {
    columns: `${CONSTRAINT} check_clause`,
    rowsOf: ({ checks }, place) => checks.map(({ name, sql }) => [...place, name, sql]),
  },
};

/** Rows that the planner has at hand. Columns are strings unless their name says otherwise. */
function listed(names: string, rows: readonly Row[]): Bound {
  const columns = names.split(" ").map((name) => newColumn(name, INT_COLUMNS.test(name) ? "int" : "string"));
  return {
    relation: { kind: "values", columns, rows },
    fields: columns.map((column) => ({ name: column.name, column })),
  };
}

export function informationView(name: string, { catalog, context, text }: Scope, location: number | undefined): Bound {
  const place = [context.objects.databaseName.toLowerCase(), SCHEMA];
  if (name === "schemata") return listed("catalog_name schema_name", [place, [place[0], "information_schema"]]);
  if (!Object.hasOwn(VIEWS, name))
    text.refuse(location, `information_schema.${name}`, `there are schemata, ${Object.keys(VIEWS).join(", ")}`);
  const { columns, rowsOf } = VIEWS[name];
  return listed(
    columns,
    allDescriptions(catalog, context).flatMap((table) => rowsOf(table, place, context)),
  );
}

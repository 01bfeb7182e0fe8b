import { join } from "node:path";

/** What each type of a definition is in Terzo and in SQL. Spark has no VARCHAR without a length, and DuckDB knows STRING too. */
const TYPES = {
  int: { terzo: "int", sql: "INTEGER" },
  real: { terzo: "real", sql: "DOUBLE" },
  string: { terzo: "string", sql: "STRING" },
  text: { terzo: "text", sql: "STRING" },
  date: { terzo: "instant", sql: "DATE" },
  timestamp: { terzo: "instant", sql: "TIMESTAMP" },
};

/** The files have no header, and `|` between fields. */
export const fileOf = (table: string, folder: string): string => join(folder, `${table.toLowerCase()}.tbl`);

export interface Schema<Table extends string = string> {
  readonly tables: readonly Table[];
  attributesOf(table: Table): [name: string, type: string][];
  sqlColumns(table: Table): string;
  terzoLoad(table: Table, folder: string): string;
  /** One relation on each data server, spread by the first attribute. */
  terzoSpread(table: Table, folder: string, servers: number): string;
  duckdbLoad(table: Table, folder: string): string;
}

/** The commands that load generated files into each engine, from definitions such as `{ T: "A int, B date" }`. */
export function schemaOf<Table extends string>(definitions: Readonly<Record<Table, string>>): Schema<Table> {
  const columnsOf = (table: Table) =>
    definitions[table].split(/,\s+/).map((column) => {
      const [name, type] = column.split(" ");
      return { name, ...TYPES[type as keyof typeof TYPES] };
    });

  const attributesOf = (table: Table): [string, string][] => columnsOf(table).map(({ name, terzo }) => [name, terzo]);

  const sqlColumns = (table: Table): string =>
    columnsOf(table)
      .map(({ name, sql }) => `${name} ${sql}`)
      .join(", ");

  function terzoImport(table: Table, folder: string): string {
    const attributes = attributesOf(table).map(([name, type]) => `${name}: ${type}`);
    const file = fileOf(table, folder).replace(/['\\]/g, "\\$&");
    return `[const rel(tuple([${attributes.join(", ")}])) value ()] csvimport['${file}', 0, "", "|"]`;
  }

  return {
    tables: Object.keys(definitions) as Table[],
    attributesOf,
    sqlColumns,

    terzoLoad(table, folder) {
      return `let ${table} = ${terzoImport(table, folder)} consume;`;
    },

    terzoSpread(table, folder, servers) {
      const [[key]] = attributesOf(table);
      return `let ${table} = ${terzoImport(table, folder)} spread[; ${key}, ${servers}, TRUE;] hadoopMap[DLO; . consume];`;
    },

    duckdbLoad(table, folder) {
      const file = fileOf(table, folder).replaceAll("'", "''");
      return `CREATE TABLE ${table} (${sqlColumns(table)});
        COPY ${table} FROM '${file}' (DELIMITER '|', HEADER false, AUTO_DETECT false);`;
    },
  };
}

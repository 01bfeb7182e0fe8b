import { join } from "node:path";

export type AttributeType = "int" | "real" | "string" | "text" | "instant";

const DEFINITIONS = {
  REGION: "R_REGIONKEY int, R_NAME string, R_COMMENT text",
  NATION: "N_NATIONKEY int, N_NAME string, N_REGIONKEY int, N_COMMENT text",
  SUPPLIER: `S_SUPPKEY int, S_NAME string, S_ADDRESS string, S_NATIONKEY int, S_PHONE string, S_ACCTBAL real,
    S_COMMENT text`,
  CUSTOMER: `C_CUSTKEY int, C_NAME string, C_ADDRESS string, C_NATIONKEY int, C_PHONE string, C_ACCTBAL real,
    C_MKTSEGMENT string, C_COMMENT text`,
  PART: `P_PARTKEY int, P_NAME text, P_MFGR string, P_BRAND string, P_TYPE string, P_SIZE int, P_CONTAINER string,
    P_RETAILPRICE real, P_COMMENT string`,
  PARTSUPP: "PS_PARTKEY int, PS_SUPPKEY int, PS_AVAILQTY int, PS_SUPPLYCOST real, PS_COMMENT text",
  ORDERS: `O_ORDERKEY int, O_CUSTKEY int, O_ORDERSTATUS string, O_TOTALPRICE real, O_ORDERDATE instant,
    O_ORDERPRIORITY string, O_CLERK string, O_SHIPPRIORITY int, O_COMMENT text`,
  LINEITEM: `L_ORDERKEY int, L_PARTKEY int, L_SUPPKEY int, L_LINENUMBER int, L_QUANTITY real, L_EXTENDEDPRICE real,
    L_DISCOUNT real, L_TAX real, L_RETURNFLAG string, L_LINESTATUS string, L_SHIPDATE instant, L_COMMITDATE instant,
    L_RECEIPTDATE instant, L_SHIPINSTRUCT string, L_SHIPMODE string, L_COMMENT string`,
};

export type TableName = keyof typeof DEFINITIONS;

export const TABLES = Object.keys(DEFINITIONS) as TableName[];

export function attributesOf(table: TableName): [name: string, type: AttributeType][] {
  return DEFINITIONS[table].split(/,\s+/).map((attribute) => attribute.split(" ") as [string, AttributeType]);
}

/** The files have no header, and `|` between fields. */
export const fileOf = (table: TableName, folder: string): string => join(folder, `${table.toLowerCase()}.tbl`);

function terzoImport(table: TableName, folder: string): string {
  const attributes = attributesOf(table).map(([name, type]) => `${name}: ${type}`);
  const file = fileOf(table, folder).replace(/['\\]/g, "\\$&");
  return `[const rel(tuple([${attributes.join(", ")}])) value ()] csvimport['${file}', 0, "", "|"]`;
}

/** The command that loads a table into Terzo's open database. */
export function terzoLoad(table: TableName, folder: string): string {
  return `let ${table} = ${terzoImport(table, folder)} consume;`;
}

/** The command that loads a table as one relation on each data server, spread by its first attribute. */
export function terzoSpread(table: TableName, folder: string, servers: number): string {
  const [[key]] = attributesOf(table);
  return `let ${table} = ${terzoImport(table, folder)} spread[; ${key}, ${servers}, TRUE;] hadoopMap[DLO; . consume];`;
}

const SQL_TYPES = { int: "INTEGER", real: "DOUBLE", string: "STRING", text: "STRING", instant: "DATE" };

/** The columns of a table, as SQL declares them. Spark has no VARCHAR without a length, and DuckDB knows STRING too. */
export function sqlColumns(table: TableName): string {
  return attributesOf(table)
    .map(([name, type]) => `${name} ${SQL_TYPES[type]}`)
    .join(", ");
}

/** The statement that loads a table into DuckDB. */
export function duckdbLoad(table: TableName, folder: string): string {
  const file = fileOf(table, folder).replaceAll("'", "''");
  return `CREATE TABLE ${table} (${sqlColumns(table)});
    COPY ${table} FROM '${file}' (DELIMITER '|', HEADER false, AUTO_DETECT false);`;
}

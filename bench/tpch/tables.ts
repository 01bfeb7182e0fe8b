import { schemaOf } from "../schema.ts";

export { fileOf } from "../schema.ts";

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
  ORDERS: `O_ORDERKEY int, O_CUSTKEY int, O_ORDERSTATUS string, O_TOTALPRICE real, O_ORDERDATE date,
    O_ORDERPRIORITY string, O_CLERK string, O_SHIPPRIORITY int, O_COMMENT text`,
  LINEITEM: `L_ORDERKEY int, L_PARTKEY int, L_SUPPKEY int, L_LINENUMBER int, L_QUANTITY real, L_EXTENDEDPRICE real,
    L_DISCOUNT real, L_TAX real, L_RETURNFLAG string, L_LINESTATUS string, L_SHIPDATE date, L_COMMITDATE date,
    L_RECEIPTDATE date, L_SHIPINSTRUCT string, L_SHIPMODE string, L_COMMENT string`,
};

export type TableName = keyof typeof DEFINITIONS;

export const TPCH_SCHEMA = schemaOf(DEFINITIONS);

export const { tables: TABLES, attributesOf, sqlColumns, terzoLoad, terzoSpread, duckdbLoad } = TPCH_SCHEMA;

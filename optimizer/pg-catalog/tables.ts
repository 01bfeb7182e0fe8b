// The tables of `pg_catalog` that PostgreSQL's clients read. Their rows are made when a query is planned.

import { UNIX_TIME_OF_ORIGIN } from "../../algebras/datetime/index.ts";
import { databaseHome } from "../../core/host.ts";
import type { Bound, Scope } from "../binding/scope.ts";
import { newColumn } from "../logical/expressions.ts";
import { planOnce } from "../plan-draft.ts";
import { serverFacts } from "./facts.ts";
import { CATALOG_OID, oidOf, PUBLIC_OID, relationsIn } from "./relations.ts";
import { PG_TYPES, pgTypeFor } from "./types.ts";

interface CatalogTable {
  /** Each is a name and, unless it is a string, a colon and its type. */
  readonly columns: string;
  rows(scope: Scope): (readonly unknown[])[];
}

/** Objects have no owners, so all are this role's. */
export const OWNER = { oid: 10, name: "terzo" };
export const UTF8 = 6;
const METHODS = { heap: 2, btree: 403, hash: 405, rtree: 783 };

const instantOf = (unixMs: number | undefined) => unixMs && unixMs - UNIX_TIME_OF_ORIGIN;
const facts = ({ context }: Scope) => context.use(serverFacts)();
const relationsOfKind = (scope: Scope, kind: string) => relationsIn(scope).filter((each) => each.kind === kind);

export const rolesIn = (scope: Scope) =>
  facts(scope).users.map((user) => ({
    ...user,
    oid: user.name === OWNER.name ? OWNER.oid : oidOf(`role ${user.name}`),
  }));

const TABLES: Record<string, CatalogTable> = {
  pg_database: {
    columns: `oid:int datname datdba:int encoding:int datlocprovider datistemplate:bool datallowconn:bool
      datconnlimit:int datcollate datctype daticulocale datlocale daticurules datacl:vector(string)`,
    rows: ({ context }) =>
      context
        .use(databaseHome)
        .databaseNames()
        .map((name) => [
          oidOf(`database ${name}`),
          name.toLowerCase(),
          OWNER.oid,
          UTF8,
          "c",
          false,
          true,
          -1,
          "C",
          "C",
        ]),
  },
  pg_namespace: {
    columns: "oid:int nspname nspowner:int nspacl:vector(string)",
    rows: () => [
      [CATALOG_OID, "pg_catalog", OWNER.oid],
      [PUBLIC_OID, "public", OWNER.oid],
      [oidOf("information_schema"), "information_schema", OWNER.oid],
    ],
  },
  pg_am: {
    columns: "oid:int amname amtype",
    rows: () => Object.entries(METHODS).map(([name, oid]) => [oid, name, name === "heap" ? "t" : "i"]),
  },
  pg_class: {
    columns: `oid:int relname relnamespace:int relowner:int relkind relam:int relnatts:int relhasindex:bool relchecks:int
      relpersistence reltablespace:int relispartition:bool relrowsecurity:bool relacl:vector(string) reloptions:vector(string)`,
    rows: (scope) =>
      relationsIn(scope).map(({ oid, name, kind, columns, table, index }) => [
        ...[
          oid,
          name,
          PUBLIC_OID,
          OWNER.oid,
          kind,
          kind === "v" ? 0 : METHODS[index?.method ?? "heap"],
          columns.length,
        ],
        ...[!index && table.indexes.length > 0, index ? 0 : table.checks.length, "p", 0, false, false],
      ]),
  },
  pg_attribute: {
    columns: `attrelid:int attname attnum:int atttypid:int attlen:int attnotnull:bool atthasdef:bool atttypmod:int
      attisdropped:bool attidentity attgenerated attcollation:int`,
    rows: (scope) =>
      relationsIn(scope).flatMap(({ oid, columns }) =>
        columns.map((column, i) => {
          const type = pgTypeFor(column.dataType, column.type?.name);
          const rules = [Boolean(column.notNull), column.default !== undefined];
          return [oid, column.heading, i + 1, type.oid, type.size, ...rules, -1, false, "", "", 0];
        }),
      ),
  },
  pg_index: {
    columns: "indexrelid:int indrelid:int indnatts:int indisunique:bool indisprimary:bool indisvalid:bool",
    rows: (scope) =>
      relationsOfKind(scope, "i").map(({ oid, tableOid, columns, index }) => [
        ...[oid, tableOid, columns.length],
        ...[index?.unique, index?.constraint === "primary key", true],
      ]),
  },
  pg_type: {
    columns: `oid:int typname typlen:int typelem:int typarray:int typnamespace:int typowner:int typtype typdelim
      typrelid:int typbasetype:int typtypmod:int typnotnull:bool`,
    rows: () =>
      Object.values(PG_TYPES)
        .flatMap(({ oid, name, size, array }) => [
          [oid, name, size, 0, array],
          [array, `_${name}`, -1, oid, 0],
        ])
        .map((row) => [...row, CATALOG_OID, OWNER.oid, "b", ",", 0, 0, -1, false]),
  },
  pg_tables: {
    columns: "schemaname tablename tableowner hasindexes:bool",
    rows: (scope) =>
      relationsOfKind(scope, "r").map(({ name, table }) => ["public", name, OWNER.name, table.indexes.length > 0]),
  },
  pg_views: {
    columns: "schemaname viewname viewowner definition",
    rows: (scope) =>
      relationsOfKind(scope, "v").map(({ name, table }) => [
        "public",
        name,
        OWNER.name,
        scope.context.objects.valueOf(table.object),
      ]),
  },
  pg_roles: {
    columns: "oid:int rolname rolcreatedb:bool rolcanlogin:bool rolsuper:bool",
    rows: (scope) => rolesIn(scope).map(({ oid, name, readOnly }) => [oid, name, !readOnly, true, false]),
  },
  pg_settings: { columns: "name setting", rows: (scope) => [...facts(scope).settings] },
  pg_stat_activity: {
    columns: `pid:int datname usename application_name client_addr backend_start:instant xact_start:instant
      query_start:instant wait_event_type state query is_writer:bool`,
    rows: (scope) =>
      facts(scope).sessions.map((session) => [
        ...[session.id, session.database?.toLowerCase(), session.user, session.application, session.address],
        ...[session.connected, session.transactionStart, session.queryStart].map(instantOf),
        ...[session.isWaiting ? "Lock" : undefined, session.state, session.query, session.isWriter],
      ]),
  },
};

export const isCatalogTable = (name: string): boolean => Object.hasOwn(TABLES, name);

export function catalogTable(name: string, scope: Scope, location: number | undefined): Bound {
  if (!isCatalogTable(name))
    scope.text.fail(
      location,
      `there is no relation pg_catalog.${name}`,
      `there are ${Object.keys(TABLES).join(", ")}`,
      "42P01",
    );
  planOnce(scope.context);
  const columns = TABLES[name].columns.split(/\s+/).map((column) => {
    const [own, type = "string"] = column.split(":");
    return { ...newColumn(own, type), ...(type === "instant" && { declared: { name: "timestamptz" } as const }) };
  });
  const rows = TABLES[name].rows(scope).map((row) => columns.map((_, i) => row[i]));
  return {
    relation: { kind: "values", columns, rows },
    fields: columns.map((column) => ({ name: column.name, column })),
  };
}

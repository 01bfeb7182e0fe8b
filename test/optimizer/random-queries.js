// Seeded tables and queries, within what Terzo and DuckDB must agree on.
import { Random } from "../../bench/random.ts";

const VALUES = {
  int: [-3, 0, 0, 1, 1, 2, 2, 3, 4, 5, 7],
  real: [-1.5, 0, 0.25, 1, 2, 2.5, 4],
  string: ["", "a", "ab", "abc", "b", "ba", "B_%", "é"],
  bool: [true, false],
  instant: ["1999-12-31", "2000-01-03", "2000-01-31", "2000-02-29", "2001-03-15"],
};
const SQL_TYPES = {
  int: "bigint",
  real: "double",
  string: "varchar",
  text: "varchar",
  bool: "boolean",
  instant: "timestamp",
};
const TYPES = ["int", "int", "int", "real", "string", "string", "bool", "instant"];
const COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">="];

const SHAPES = {
  r: { rows: 12, attributes: { A: "int", B: "int", X: "real", S: "string", D: "instant" } },
  s: { rows: 9, attributes: { A: "int", C: "int", S: "text", F: "bool" } },
  t: { rows: 6, attributes: { K: "int", B: "int", Y: "real", T: "string" }, sorted: true },
  u: { rows: 1, attributes: { A: "int", D: "instant" } },
  e: { rows: 0, attributes: { A: "int", X: "real", S: "string" } },
};

const kindOf = (type) => (type === "text" ? "string" : type);

function sqlLiteral(type, value) {
  if (value === null) return `cast(null as ${SQL_TYPES[type]})`;
  if (type === "real") return `cast(${value} as double)`;
  return type === "instant" ? `timestamp '${value}'` : typeof value === "string" ? `'${value}'` : `${value}`;
}

function listLiteral(type, value) {
  if (value === null) return "undefined";
  return type === "text" ? `'${value}'` : type === "bool" ? `${value}`.toUpperCase() : JSON.stringify(value);
}

/** For each table its name, its first attribute, a constant that is the relation, and SQL that makes it. */
export function randomTables(seed) {
  const random = new Random(seed);
  return Object.entries(SHAPES).map(([name, { rows: count, attributes, sorted }]) => {
    const entries = Object.entries(attributes);
    const rows = [];
    while (rows.length < count) {
      const fresh = entries.map(([, type]) => (random.fraction() < 0.2 ? null : random.pick(VALUES[kindOf(type)])));
      rows.push(
        rows.length > 0 && random.fraction() < 0.2
          ? random.pick(rows)
          : fresh.with(0, sorted ? rows.length >> 1 : fresh[0]),
      );
    }
    if (sorted) rows.sort((a, b) => a[0] - b[0]);
    const written = (literal, separator) =>
      rows.map((row) => `(${row.map((value, i) => literal(entries[i][1], value)).join(separator)})`);
    const insert = count > 0 ? `insert into ${name} values ${written(sqlLiteral, ", ")}` : "";
    return {
      name,
      key: entries[0][0],
      constant: `[const rel(tuple([${entries.map((entry) => entry.join(": "))}])) value (${written(listLiteral, " ").join(" ")})]`,
      sql: `create or replace table ${name} (${entries.map(([column, type]) => `${column} ${SQL_TYPES[type]}`)}); ${insert}`,
    };
  });
}

/** A scope is `{ own, outer, tables }`: columns `{ sql, type }` of this query and of the enclosing ones, and what `from` may name. */
export class QueryMaker {
  #random;
  #aliases = 0;

  constructor(seed) {
    this.#random = new Random(seed);
  }

  /** `ordered` says that the order of the rows is fully determined. */
  next() {
    const tables = Object.entries(SHAPES).map(([name, { attributes }]) => ({
      name,
      columns: Object.entries(attributes).map(([column, type]) => [column, kindOf(type)]),
    }));
    const scope = { own: [], outer: [], tables: [...tables.slice(0, 3), ...tables.slice(0, 3), ...tables] };
    const types = this.#types();
    const ordered = this.#chance(0.25);
    const sql = this.#chance(0.12) ? this.#withTable(types, scope) : this.#query(types, scope, 2);
    return { sql: ordered ? `select * from (${sql}) q ${this.#order(types)}` : sql, ordered };
  }

  #chance = (probability) => this.#random.fraction() < probability;
  #pick = (choices) => this.#random.pick(choices);
  #oneOf = (...makers) => this.#pick(makers)();
  #some = (least, most, make) => Array.from({ length: this.#random.int(least, most) }, make);
  #types = () => this.#some(1, 3, () => this.#pick(TYPES));
  #columnsFor = (types) => types.map((type, i) => [`c${i}`, type]);

  #order(types) {
    const keys = types.map(
      (_, i) => `${i + 1}${this.#pick(["", " desc"])}${this.#pick(["", "", " nulls first", " nulls last"])}`,
    );
    return `order by ${keys} ${this.#pick(["", "limit 1", "limit 3", "limit 2 offset 1", "offset 2"])}`;
  }

  #withTable(types, scope) {
    const own = this.#types();
    const table = { name: "w", columns: this.#columnsFor(own) };
    const tables = [...scope.tables, ...scope.tables.map(() => table)];
    return `with w as (${this.#query(own, scope, 1)}) ${this.#query(types, { ...scope, tables }, 2)}`;
  }

  #query(types, enclosing, depth) {
    const scope = { ...enclosing, own: [], outer: [...enclosing.own, ...enclosing.outer] };
    if (!this.#chance(0.12)) return this.#select(types, scope, depth);
    const operator = this.#pick([
      "union",
      "union all",
      "union all",
      "intersect",
      "except",
      "intersect all",
      "except all",
    ]);
    return `(${this.#select(types, scope, depth - 1)}) ${operator} (${this.#select(types, scope, depth - 1)})`;
  }

  #select(types, enclosing, depth) {
    const from = this.#from(enclosing, depth, this.#pick(depth >= 2 ? [1, 1, 2, 2, 3] : [1, 1, 1, 2]));
    const scope = { ...enclosing, own: from.columns };
    const conditions = Array.from({ length: this.#pick([0, 0, 0, 1, 1, 2]) }, () => this.#predicate(scope, 2, depth));
    if (scope.outer.length > 0 && this.#chance(0.7)) conditions.push(this.#link(scope.own, scope.outer));
    const where = conditions.length > 0 ? ` where ${conditions.join(" and ")}` : "";
    const list = (values) => values.map((value, i) => `${value} as c${i}`).join(", ");
    const rest = `from ${from.sql}${where}`;
    if (this.#chance(0.3)) return this.#grouped(types, scope, depth, list, rest);
    const values = types.map((type) => this.#value(type, scope, 2, depth));
    const order = depth < 2 && this.#chance(0.12) ? ` ${this.#order(types)}` : "";
    return `select ${this.#chance(0.15) ? "distinct " : ""}${list(values)} ${rest}${order}`;
  }

  #grouped(types, scope, depth, list, rest) {
    const keys = [...new Set(this.#some(0, 2, () => this.#pick(scope.own)))];
    const aggregates = [...types, "int"].map((type) => ({ sql: this.#aggregate(type, scope), type }));
    const groups = { ...scope, own: [...keys, ...aggregates] };
    const values = types.map((type, i) =>
      i === 0 && keys.length === 0 ? aggregates[0].sql : this.#value(type, groups, 1, 0),
    );
    const conditions = this.#some(0, 1, () =>
      this.#chance(0.7) ? this.#predicate(groups, 1, 0) : this.#predicate({ ...scope, own: keys }, 1, depth),
    );
    const by = keys.length > 0 ? ` group by ${keys.map(({ sql }) => sql)}` : "";
    return `select ${list(values)} ${rest}${by}${conditions.length > 0 ? ` having ${conditions[0]}` : ""}`;
  }

  #aggregate(type, { own }) {
    const ofType = (wanted) => own.filter((column) => column.type === wanted);
    const any = this.#pick(own).sql;
    const argument = (wanted) =>
      ofType(wanted).length > 0
        ? this.#pick(ofType(wanted)).sql
        : `case when ${any} is null then ${this.#literal(wanted)} end`;
    const distinct = this.#chance(0.25) ? "distinct " : "";
    const calls = [`min(${argument(type)})`, `max(${argument(type)})`];
    if (type === "int") calls.push("count(*)", `count(${distinct}${any})`, `sum(${distinct}${argument(type)})`);
    if (type === "real") calls.push(`sum(${distinct}${argument(type)})`, `round(avg(${argument("int")}) * 4) / 4`);
    const call = this.#pick(calls);
    return call.endsWith(")") && this.#chance(0.1) ? `${call} filter (where ${any} is not null)` : call;
  }

  #from(scope, depth, count) {
    if (count === 1) return this.#table(scope, depth);
    const isLeftDeep = this.#chance(0.7);
    const left = this.#from(scope, depth, isLeftDeep ? count - 1 : 1);
    const kind = this.#pick([
      "join",
      "join",
      "join",
      "left join",
      "left join",
      "right join",
      "full join",
      "cross join",
      "lateral",
    ]);
    if (kind === "lateral") {
      const right = this.#derived({ ...scope, own: left.columns }, depth);
      return { sql: `${left.sql} cross join lateral ${right.sql}`, columns: [...left.columns, ...right.columns] };
    }
    const isOuter = kind !== "join" && kind !== "cross join";
    const right = this.#from(isOuter ? { ...scope, outer: [] } : scope, depth, isLeftDeep ? 1 : count - 1);
    const columns = [...left.columns, ...right.columns];
    const link = () => this.#link(left.columns, right.columns);
    const more = () => this.#predicate({ ...scope, own: columns, outer: [] }, 1, 0);
    const on = this.#oneOf(
      link,
      link,
      () => `${link()} and ${more()}`,
      () => `${link()} and ${link()}`,
      () => `${link()} or ${link()}`,
      more,
    );
    const second =
      right.columns[0].sql.split(".")[0] === right.columns.at(-1).sql.split(".")[0] ? right.sql : `(${right.sql})`;
    return { sql: `${left.sql} ${kind} ${second}${kind === "cross join" ? "" : ` on ${on}`}`, columns };
  }

  #table(scope, depth) {
    if (depth > 0 && this.#chance(0.15))
      return this.#derived(this.#chance(0.3) ? scope : { ...scope, outer: [] }, depth);
    const { name, columns } = this.#pick(scope.tables);
    return this.#aliased(name, columns);
  }

  #derived(scope, depth) {
    const types = this.#types();
    return this.#aliased(`(${this.#query(types, scope, depth - 1)})`, this.#columnsFor(types));
  }

  #aliased(sql, columns) {
    const alias = `x${this.#aliases++}`;
    return { sql: `${sql} ${alias}`, columns: columns.map(([name, type]) => ({ sql: `${alias}.${name}`, type })) };
  }

  /** A comparison of one column from each list, mostly an equality. */
  #link(first, second) {
    const pairs = first.flatMap((a) => second.filter(({ type }) => type === a.type).map((b) => [a.sql, b.sql]));
    if (pairs.length === 0) return `(${this.#pick(first).sql} is null) = (${this.#pick(second).sql} is null)`;
    const [a, b] = this.#pick(pairs);
    return `(${a} ${this.#chance(0.7) ? "=" : this.#pick([...COMPARISONS, "is not distinct from"])} ${b})`;
  }

  #literal(type) {
    return sqlLiteral(type, this.#chance(0.06) ? null : this.#pick(VALUES[type]));
  }

  #predicate(scope, size, depth) {
    const type = this.#pick(scope.own.length > 0 ? scope.own : [{ type: "int" }]).type;
    const value = (wanted = type) => this.#value(wanted, scope, size - 1, 0);
    const smaller = () => this.#predicate(scope, size - 1, depth);
    const not = this.#pick(["", "not "]);
    const comparison = this.#pick(COMPARISONS);
    if (depth > 0 && this.#chance(0.3)) {
      const subquery = () => this.#query([type], scope, depth - 1);
      return `(${this.#oneOf(
        () => `${not}exists (${subquery()})`,
        () => `${value()} ${not}in (${subquery()})`,
        () => `${value()} ${comparison} ${this.#pick(["any", "all"])} (${subquery()})`,
        () => `${value()} ${comparison} ${this.#scalarSubquery(type, scope, depth)}`,
      )})`;
    }
    const simple = [
      () => `${value()} ${comparison} ${value()}`,
      () => `${value()} ${comparison} ${this.#literal(type)}`,
      () => `${value()} ${comparison} ${this.#literal(type)}`,
      () => `${value("int")} ${comparison} ${value("real")}`,
      () => `${value()} is ${not}null`,
      () => `${value()} ${not}in (${this.#some(1, 3, () => this.#literal(type))})`,
      () => `${value()} ${not}between ${this.#literal(type)} and ${value()}`,
      () => `${value()} is ${not}distinct from ${value()}`,
      () =>
        `${value("string")} ${not}${this.#pick(["like", "ilike"])} '${this.#pick(["a%", "%b", "%a%", "_", "a_%", "%a%c", "b%"])}'`,
    ];
    const compound = [
      () => `${smaller()} or ${smaller()}`,
      () => `${smaller()} or ${smaller()}`,
      () => `${smaller()} and ${smaller()}`,
      () => `not ${smaller()}`,
      () => `${smaller()} is ${not}${this.#pick(["true", "false"])}`,
      () => ((common) => `${common} and ${smaller()} or ${smaller()} and ${common}`)(smaller()),
    ];
    return `(${this.#oneOf(...simple, ...(size > 0 ? compound : []))})`;
  }

  #scalarSubquery(type, scope, depth) {
    const inner = this.#query([type], scope, depth - 1);
    return this.#oneOf(
      () => `(select ${this.#pick(["min", "max"])}(c0) from (${inner}) z)`,
      () => `(select c0 from (${inner}) z order by 1 desc limit 1)`,
      () =>
        type === "int"
          ? `(select count(*) from (${inner}) z)`
          : `(select max(c0) from (${inner}) z having count(*) > 1)`,
    );
  }

  #value(type, scope, size, depth) {
    if (depth > 0 && this.#chance(0.12))
      return type === "bool" ? this.#predicate(scope, 0, depth) : this.#scalarSubquery(type, scope, depth);
    const columns = (scope.outer.length > 0 && this.#chance(0.15) ? scope.outer : scope.own).filter(
      (column) => column.type === type,
    );
    if (size <= 0 || this.#chance(0.6))
      return columns.length > 0 && this.#chance(0.9) ? this.#pick(columns).sql : this.#literal(type);
    const value = (wanted = type) => this.#value(wanted, scope, size - 1, 0);
    const condition = () => this.#predicate(scope, size - 1, depth);
    const ofType = {
      int: [
        () => `${value()} ${this.#pick(["+", "-", "*"])} ${value()}`,
        () => `${value()} % 3`,
        () => `- (${value()})`,
        () => `abs(${value()})`,
        () => `length(${value("string")})`,
        () => `position(${value("string")} in ${value("string")})`,
        () =>
          `extract(${this.#pick(["year", "quarter", "month", "week", "day", "dow", "doy"])} from ${value("instant")})`,
        () => `cast(floor(${value("real")}) as bigint)`,
      ],
      real: [
        () => `${value()} ${this.#pick(["+", "-", "*"])} ${value(this.#pick(["int", "real"]))}`,
        () => `${value("int")} / 4`,
      ],
      string: [
        () => `${value()} || ${value()}`,
        () => `substring(${value()} from ${this.#random.int(1, 3)} for ${this.#random.int(0, 2)})`,
        () => `${this.#pick(["left", "right"])}(${value()}, ${this.#random.int(-1, 2)})`,
        () => `${this.#pick(["upper", "lower"])}(${value()})`,
        () => `trim(both 'a' from ${value()})`,
        () => `concat(${value()}, ${value("int")})`,
        () => `cast(${value("int")} as varchar)`,
      ],
      bool: [condition, condition],
      instant: [
        () =>
          `${value()} ${this.#pick(["+", "-"])} interval '${this.#pick(["1 day", "1 month", "1 year 2 days", "36 hours"])}'`,
        () => `date_trunc('${this.#pick(["year", "month", "week"])}', ${value()})`,
      ],
    };
    return `(${this.#oneOf(
      ...ofType[type],
      () => `case when ${condition()} then ${value()} ${this.#chance(0.7) ? `else ${value()} ` : ""}end`,
      () => `${this.#pick(["coalesce", "coalesce", "nullif", "least", "greatest"])}(${value()}, ${value()})`,
    )})`;
  }
}

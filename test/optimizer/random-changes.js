// Seeded sequences of statements that change two tables, within what Terzo and PostgreSQL must agree on.
import { Random } from "../../bench/random.ts";

const WORDS = ["''", "'a'", "'ab'", "'é'", "'b c'", "'it''s'"];

/** What differs between the tables of one engine and the other. */
export const SPREAD = /\s*with \(spread = '\w+'\)/g;

/**
 * PostgreSQL checks a key after each row, and Terzo after the statement. So a key only ever gets one constant or
 * values that no row has, for which that comes to the same.
 */
export class ChangeMaker {
  inTransaction = false;
  #fresh = 0;
  #random;

  constructor(seed, { spread = false, keys = 40 } = {}) {
    this.#random = new Random(seed);
    this.keys = keys;
    this.options = (key) => (spread ? ` with (spread = '${key}')` : "");
  }

  start() {
    const rows = `generate_series(1, ${this.keys}, 2) as g(n)`;
    return [
      "drop table if exists t, points cascade",
      `create table t (k int primary key, a int, b varchar(4) default 'ab', v int not null default 1 check (v < 50), x double precision, unique (a, b))${this.options(this.#pick("k", "k", "a"))}`,
      `insert into t (k, a, x) select n, n, n * 0.5 from ${rows}`,
      `create table points${this.#chance(0.5) ? this.options("p") : ""} as select n % 13 as p, n % 5 as q from ${rows}`,
    ];
  }

  /** Those that read every column, and those that an index can serve. */
  probes() {
    return [
      "select * from t",
      "select * from points",
      `select * from t where k = ${this.#key()} or k is null`,
      `select * from t where k in (${this.#key()}, ${this.#key()})`,
      `select k from t where a = ${this.#key()} and b ${this.#pick("=", ">=", "<")} ${this.#pick(...WORDS)}`,
      `select k from t where v = ${this.#number(4)} and k between ${this.#key()} and ${this.#key()}`,
    ];
  }

  next() {
    const kinds = [
      ...[this.#insert, this.#insert, this.#insertSelect, this.#ignore, this.#upsert, this.#upsert],
      ...[this.#update, this.#update, this.#updateKey, this.#updateFrom, this.#delete, this.#deleteUsing],
      ...[this.#changePoints, this.#transaction, this.#transaction, this.#define],
    ];
    return this.#pick(...kinds).call(this);
  }

  #pick = (...items) => this.#random.pick(items);
  #chance = (share) => this.#random.fraction() < share;
  #number = (below) => Math.floor(this.#random.fraction() * below);
  #key = () => this.#number(this.keys);
  #orNull = (value) => (this.#chance(0.15) ? "null" : value);
  #several = (make) => Array.from({ length: 1 + this.#number(4) }, make).join(", ");

  #row(isValid, key = this.#key()) {
    const odd = (usual, ...others) => (!isValid && this.#chance(0.05) ? this.#pick(...others) : usual);
    const b = odd(this.#orNull(this.#pick(...WORDS, "default")), "'too long'", "'abcd   '");
    const v = odd(this.#pick(this.#number(4), "default", "2.5", "'3'"), "null", 50);
    return `(${odd(key, "null")}, ${this.#orNull(this.#key())}, ${b}, ${v}, ${this.#orNull(this.#number(9))})`;
  }

  #where() {
    const low = this.#key();
    return this.#pick(
      `k = ${low}`,
      `k between ${low} and ${low + 5}`,
      `a = ${low} and b = 'ab'`,
      `v = ${this.#number(4)} and x > ${this.#number(9)}`,
      "a is null",
      `k % 7 = ${this.#number(7)}`,
      `k in (select p from points where q = ${this.#number(5)})`,
      `k < ${low} and not exists (select 1 from points where p = t.a)`,
      "x > (select avg(x) + 3 from t)",
    );
  }

  #returning(...more) {
    const items = ["t.*", "k, v + 1", "k, (select count(*) from t o where o.k < t.k)", "b || '!' as c", ...more];
    return this.#chance(0.6) ? ` returning ${this.#pick(...items)}` : "";
  }

  #insert() {
    const columns = this.#chance(0.2)
      ? `(x, k) values (1, ${this.#key()})`
      : `(k, a, b, v, x) values ${this.#several(() => this.#row(false))}`;
    return `insert into t ${columns}${this.#returning()}`;
  }

  #insertSelect() {
    const offset = this.#offset();
    return this.#pick(
      `insert into t (k, v) select k + ${offset}, v from t where k < ${this.keys} and ${this.#where()}`,
      `with c as (select p, count(*) n from points group by p) insert into t (k, x, b) select p + ${offset}, n, 'c' from c where p < 3`,
      `insert into t (k) select p from points where q = ${this.#number(5)} on conflict (k) do nothing`,
    ).concat(this.#returning());
  }

  #ignore() {
    const key = this.#pick("", "", "(k)", "(b, a)", "on constraint t_pkey");
    return `insert into t (k, a, b, v, x) values ${this.#several(() => this.#row(true))} on conflict ${key} do nothing${this.#returning()}`;
  }

  #upsert() {
    const hasWhere = this.#chance(0.4);
    const first = this.#key();
    const rows = this.#several((_, i) => this.#row(true, first + (hasWhere ? i : this.#number(6))));
    const set = this.#pick(
      "v = t.v + excluded.v",
      "(v, x) = (default, excluded.x)",
      "x = (select max(p) from points where q = excluded.v)",
    );
    const condition = hasWhere ? ` where ${this.#pick("t.x < excluded.x", "t.v <> 1")}` : "";
    return `insert into t (k, a, b, v, x) values ${rows} on conflict (${hasWhere ? "k" : this.#pick("k", "k", "a, b")}) do update set ${set}${condition}${this.#returning()}`;
  }

  #update() {
    const set = this.#pick(
      `v = v + ${this.#pick(1, 1, 30)}`,
      "v = x, x = v",
      "(v, x) = (default, null)",
      "x = (select sum(q) from points where p = t.k)",
      "x = (select q from points where p = t.k)",
      "x = (select max(x) from t) - x",
    );
    return `update t set ${set}${this.#chance(0.9) ? ` where ${this.#where()}` : ""}${this.#returning()}`;
  }

  #updateKey() {
    const set = this.#pick(
      `k = k + ${this.#offset()}`,
      `k = ${this.#key()}`,
      `a = ${this.#orNull(this.#key())}`,
      `b = ${this.#pick(...WORDS)}`,
    );
    return `update t set ${set} where k < ${this.keys} and ${this.#where()}${this.#returning()}`;
  }

  /** A row with several partners gets the values of any one, so they do not differ. */
  #updateFrom() {
    return this.#pick(
      `update t set x = g.n from (select p, count(*) n from points group by p) g where g.p = t.k${this.#returning("k, g.n")}`,
      `update t set v = v + 1, x = p from points where p = t.a and q < ${this.#number(5)}${this.#returning("k, p")}`,
      `update t set x = o.x from (select k + 2, x from t) o(n, x) where o.n = t.k${this.#returning()}`,
      `update t set v = 0 from points where t.k < p - 9${this.#returning()}`,
    );
  }

  #delete() {
    return `delete from t where ${this.#where()}${this.#returning()}`;
  }

  #deleteUsing() {
    return `delete from t using points where p = t.${this.#pick("k", "a")} and q = ${this.#number(5)}${this.#returning("p, q, k")}`;
  }

  #changePoints() {
    return this.#pick(
      `insert into points values ${this.#several(() => `(${this.#number(13)}, ${this.#orNull(this.#number(5))})`)}`,
      `update points set p = (p + 1) % 13 where q = ${this.#number(5)} returning *`,
      `delete from points using t where t.k = p and v = ${this.#number(4)} returning points.*`,
      "insert into points select k % 13, v from t where k < 6",
    );
  }

  #transaction() {
    this.inTransaction = !this.inTransaction;
    return this.inTransaction ? "begin" : this.#pick("commit", "rollback", "rollback");
  }

  #define() {
    return this.#pick(
      "create index if not exists by_v on t (v, k desc)",
      "create index by_v on t using hash (v)",
      "create unique index by_v on points (p, q)",
      "drop index by_v",
      "alter table t add column y int default 3",
      "alter table t add column z int not null",
      "alter table t drop column if exists y",
      "alter table t add constraint small check (x < 30)",
      "alter table t drop constraint small",
      "alter table t alter v set default 2",
      "alter table t alter b type varchar(5)",
      "truncate points",
    );
  }

  #offset() {
    return ++this.#fresh * 2 * this.keys;
  }
}

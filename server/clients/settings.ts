// What `set` changes and `show` shows.

import { failure } from "../wire/failures.ts";

export interface Limits {
  readonly connections: number;
  /** How long a writer waits for its turn. */
  readonly lockMs: number;
  /** How long a client may do nothing while it has that turn, or take nothing of a result. */
  readonly idleMs: number;
  readonly loginMs: number;
}

interface Setting {
  readonly name: string;
  readonly value: string;
  /** The client is told of it, and of every change. */
  readonly isReported?: boolean;
  /** Gives the value as it is kept, or undefined to refuse it. Missing for one that cannot be set. */
  accept?(value: string): string | undefined;
}

/** The release of PostgreSQL whose protocol and catalog clients are to assume. */
const SERVER_VERSION = 15;

const UNITS: Record<string, number> = { "": 1, ms: 1, s: 1000, min: 60_000, h: 3_600_000, d: 86_400_000 };
const LONGEST_MS = 2 ** 31 - 1;

function milliseconds(text: string): number {
  const [, number, unit] = /^\s*(\d+(?:\.\d+)?)\s*([a-z]*)\s*$/.exec(text) ?? [];
  return Math.ceil(Number(number) * UNITS[unit]);
}

function timeText(ms: number): string {
  const [unit, size] = Object.entries(UNITS).findLast(([, size]) => ms % size === 0) as [string, number];
  return ms === 0 ? "0" : `${ms / size}${unit}`;
}

const time = (name: string, ms: number): Setting => ({
  name,
  value: timeText(ms),
  accept: (text) => (milliseconds(text) <= LONGEST_MS ? timeText(milliseconds(text)) : undefined),
});

/** One that a client may set, but only to what it is. */
const fixed = (name: string, value: string, spellings: RegExp, isReported = false): Setting => ({
  name,
  value,
  isReported,
  accept: (text) => (spellings.test(text) ? value : undefined),
});

const free = (name: string, value: string, isReported = false): Setting => ({
  name,
  value,
  isReported,
  accept: (text) => text,
});

const ON = /^(on|true|yes|1)$/i;
const OFF = /^(off|false|no|0)$/i;
const flag = (text: string) => (ON.test(text) ? "on" : OFF.test(text) ? "off" : undefined);
const isolation = (text: string) =>
  /^(read (un)?committed|repeatable read|serializable)$/.exec(text.toLowerCase())?.[0];

function settingsFor({ lockMs, connections }: Limits, user: string, version: string): Setting[] {
  return [
    { name: "server_version", value: `${SERVER_VERSION}.0 (Terzo ${version})`, isReported: true },
    { name: "server_version_num", value: `${SERVER_VERSION}0000` },
    { name: "server_encoding", value: "UTF8", isReported: true },
    { name: "integer_datetimes", value: "on", isReported: true },
    { name: "is_superuser", value: "off", isReported: true },
    { name: "in_hot_standby", value: "off", isReported: true },
    { name: "session_authorization", value: user, isReported: true },
    { name: "max_connections", value: String(connections) },
    { name: "max_identifier_length", value: "63" },
    { name: "transaction_isolation", value: "read committed" },
    { name: "transaction_read_only", value: "off" },
    fixed("client_encoding", "UTF8", /^'?(utf-?8|unicode|sql_ascii)'?$/i, true),
    fixed("DateStyle", "ISO, MDY", /^iso(,\s*mdy)?$/i, true),
    fixed("IntervalStyle", "postgres", /^postgres$/i, true),
    fixed("TimeZone", "UTC", /^((etc\/)?(utc|gmt)|z|[-+]?0+(:00)?)$/i, true),
    fixed("standard_conforming_strings", "on", ON, true),
    fixed("search_path", "public", /\bpublic\b/),
    fixed("bytea_output", "hex", /^hex$/i),
    free("application_name", "", true),
    free("extra_float_digits", "1"),
    free("client_min_messages", "notice"),
    { name: "default_transaction_read_only", value: "off", isReported: true, accept: flag },
    { name: "default_transaction_isolation", value: "read committed", accept: isolation },
    time("statement_timeout", 0),
    time("lock_timeout", lockMs),
    time("idle_in_transaction_session_timeout", 0),
  ];
}

const MOST_OWN_SETTINGS = 100;
const LONGEST_VALUE = 1000;

/** One session's. Names match in any letter case; one with a dot is the client's own. */
export class Settings {
  readonly #known: Map<string, Setting>;
  readonly #values = new Map<string, string>();
  /** Until the end of the transaction. */
  readonly #local = new Map<string, string>();
  readonly #told = new Map<string, string>();
  #hasChanged = true;

  constructor(limits: Limits, user: string, version: string) {
    this.#known = new Map(settingsFor(limits, user, version).map((each) => [each.name.toLowerCase(), each]));
  }

  /** What a client asks for when it connects is what `reset` returns to. It is told what it has got instead. */
  wish(name: string, text: string): void {
    const setting = this.#known.get(name.toLowerCase());
    const value = setting?.accept?.(text.slice(0, LONGEST_VALUE));
    if (setting && value !== undefined) this.#known.set(name.toLowerCase(), { ...setting, value });
  }

  has(name: string): boolean {
    return this.#known.has(name.toLowerCase());
  }

  spelling(name: string): string {
    return this.#known.get(name.toLowerCase())?.name ?? name;
  }

  /** For a name in lower case. */
  get(name: string): string {
    return this.#local.get(name) ?? this.#values.get(name) ?? this.#known.get(name)?.value ?? "";
  }

  /** 0 for no limit. */
  milliseconds(name: string): number {
    const text = this.get(name);
    return text === "0" ? 0 : milliseconds(text);
  }

  all(): [name: string, value: string][] {
    return [...this.#known].map(([key, { name }]): [string, string] => [name, this.get(key)]).sort();
  }

  /** Without a text, it returns to its default. */
  set(name: string, text: string | undefined, isLocal = false): void {
    const key = name.toLowerCase();
    const mayAdd = key.includes(".") && this.#known.size < MOST_OWN_SETTINGS;
    const setting = this.#known.get(key) ?? (mayAdd ? free(key, "") : undefined);
    if (!setting) throw failure("42704", `there is no setting ${name}`, "show all lists them");
    if (!setting.accept) throw failure("55P02", `the setting ${name} cannot be changed`);
    const value = text === undefined ? setting.value : text.length > LONGEST_VALUE ? undefined : setting.accept(text);
    if (value === undefined)
      throw failure("22023", `the setting ${name} cannot be "${text?.slice(0, 60)}"`, `it is "${this.get(key)}"`);
    this.#known.set(key, setting);
    this.#local.delete(key);
    (isLocal ? this.#local : this.#values).set(key, value);
    this.#hasChanged = true;
  }

  /** For a setting that only the server changes. */
  setForTransaction(name: string, value: string): void {
    this.#local.set(name, value);
  }

  endTransaction(): void {
    if (this.#local.size === 0) return;
    this.#local.clear();
    this.#hasChanged = true;
  }

  resetAll(): void {
    this.#values.clear();
    this.#hasChanged = true;
  }

  /** The reported ones that the client has not heard of. */
  takeNews(): [name: string, value: string][] {
    if (!this.#hasChanged) return [];
    this.#hasChanged = false;
    const news = this.all().filter(
      ([name, value]) => this.#known.get(name.toLowerCase())?.isReported && this.#told.get(name) !== value,
    );
    for (const [name, value] of news) this.#told.set(name, value);
    return news;
  }
}

export interface OpenOptions {
  /** Where databases live. Default: $TERZO_HOME, else ~/.terzo. */
  readonly home?: string;
  /** A database to open, which is created if there is none. */
  readonly database?: string;
  /** How many local data servers to use. */
  readonly servers?: number;
  /** A file that lists running data servers, instead of `servers`. */
  readonly cluster?: string;
  /** Plug-ins: .ts or .js files, folders or installed packages. */
  readonly algebras?: readonly string[];
  /** The budget per process, in bytes. Default: a quarter of RAM in all. */
  readonly memory?: number;
  /** Per process. Default: the cores available, which local data servers divide among themselves. */
  readonly threads?: number;
  /** Of the files that commands read. Default: utf-8. */
  readonly encoding?: string;
  /** Takes what operators such as printstream print. Default: console.log. */
  print?(line: string): void;
  /** Default: console.warn. */
  warn?(message: string): void;
}

export interface CommandOptions {
  /** Aborting cancels the command, which then fails and changes nothing. */
  readonly signal?: AbortSignal;
}

export interface QueryOptions extends CommandOptions {
  /** The values of `$1`, `$2` and so on in SQL, and of `$$1`, `$$2` in the executable language. */
  readonly params?: readonly unknown[];
  /** The names of their types, such as `"real"`. Default: what the value or its place in the command shows. */
  readonly types?: readonly (string | null | undefined)[];
  /** How geometries and trips arrive in the result. Default: a point or rect as an array, any other as text. */
  readonly geometries?: "arrays" | "geojson";
}

export type PlainRow = Record<string, unknown>;

/** One session. A command that fails rejects with a UserError. */
export interface Connection {
  /**
   * Runs one command, of the executable language or SQL. Gives its result as a plain value, a relation as an array.
   * A change without `returning` gives the number of its rows.
   */
  run<T = unknown>(command: string, options?: QueryOptions): Promise<T>;
  /** Runs a query and gives its rows as they are asked for. No other command can run until the loop has ended. */
  rows<T = PlainRow>(query: string, options?: QueryOptions): AsyncIterable<T>;
  /** Creates a relation with attributes such as `{ Name: "string" }`, from all of the rows or none. Gives their number. */
  load(
    name: string,
    attributes: Readonly<Record<string, string>>,
    rows: Iterable<object> | AsyncIterable<object>,
    options?: CommandOptions,
  ): Promise<number>;
  /** Waits for the commands that were started, cancels `rows` and `load`, and stops the data servers. */
  close(): Promise<void>;
}

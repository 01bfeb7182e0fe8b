import type { Context, Objects } from "../algebra/context.ts";
import { UserError } from "../errors.ts";
import { Store } from "../storage/store.ts";
import { CancelFlag } from "../threads/cancel-flag.ts";
import type { Engine } from "./engine.ts";
import { Query, type Surroundings } from "./query.ts";
import { Scope } from "./scope.ts";

const NO_OBJECTS: Objects = {
  databaseName: "",
  names: () => [],
  typeOf: () => undefined,
  valueOf(name) {
    throw new UserError(`there is no object ${name} here`);
  },
  hasValue: () => false,
  namedType: () => undefined,
};

/** The surroundings are those of queries that bring none. By default there are no objects, and nothing is printed. */
export interface SessionSetup extends Partial<Surroundings> {
  /** For files that are written while no database is open. Default: the system's. */
  readonly temporaryFolder?: string;
}

/** What outlasts the queries of one user, or of one thread that works for others. They run one at a time. */
export class SessionScope extends Scope {
  /** A service may keep it: it always leads to the running query, if there is one. */
  readonly context: Context;
  readonly #surroundings: Surroundings;
  #running: Query | undefined;

  constructor(engine: Engine, setup: SessionSetup = {}) {
    super("session", engine, engine.memory.budget);
    const { objects = NO_OBJECTS, console = { print() {}, warn() {}, progress() {} } } = setup;
    const { encoding = "utf-8", cancel = new CancelFlag() } = setup;
    const surroundings = { objects, console, encoding, cancel };
    const now = () => this.#running?.context ?? surroundings;
    this.#surroundings = surroundings;
    this.context = {
      registry: engine.registry,
      memory: this.memory,
      store: new Store(engine.memory.budget, setup.temporaryFolder),
      get objects() {
        return now().objects;
      },
      get console() {
        return now().console;
      },
      get encoding() {
        return now().encoding;
      },
      checkCancelled: () => (this.#running?.cancel ?? cancel).check(),
      use: (service) => (this.#running?.context ?? this).use(service),
    };
    this.atEnd(() => this.context.store.close());
  }

  /** The caller must `end` it. */
  startQuery(surroundings?: Partial<Surroundings>): Query {
    if (this.#running) throw new Error("a query is still running in this session");
    const query = new Query(this, { ...this.#surroundings, ...surroundings });
    this.#running = query;
    query.atEnd(() => {
      this.#running = undefined;
    });
    return query;
  }
}

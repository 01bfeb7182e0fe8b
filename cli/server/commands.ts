// `terzo listen` and `terzo user`.

import type { Argv } from "yargs";
import { homeFolder } from "../../api/options.ts";
import { parseCount, parsed, parsePort, single } from "../arguments/option-values.ts";
import { optionsOf, sessionOptions } from "../arguments/session-options.ts";
import type { ExecutorThread } from "../executor.ts";

const MOST_CONNECTIONS = 10_000;
const MOST_SECONDS = 2_000_000;

/** Gives milliseconds. */
const seconds = (name: string, describe: string, otherwise: number) => ({
  ...parsed(describe, (text) => {
    if (/^\d+(\.\d+)?$/.test(text) && Number(text) > 0 && Number(text) <= MOST_SECONDS)
      return Math.ceil(1000 * Number(text));
    throw new Error(`--${name} takes a number of seconds above 0 and up to ${MOST_SECONDS}, not "${text}"`);
  }),
  default: String(otherwise),
});

const listenOptions = (parser: Argv) =>
  sessionOptions(parser)
    .hide("format")
    .hide("report")
    .check(({ report }) => report === undefined || "--report does not apply to a server")
    .options({
      port: { ...parsed("The port; 0 picks a free one", parsePort), default: "5432" },
      host: { ...single("The address; any but loopback needs TLS"), default: "127.0.0.1" },
      files: single("The one folder whose files commands may read and write (default: none)"),
      "tls-cert": { ...single("The server's certificate, as PEM"), implies: "tls-key" },
      "tls-key": { ...single("Its private key, as PEM"), implies: "tls-cert" },
      "max-connections": {
        ...parsed("How many clients may be logged in", parseCount("--max-connections", MOST_CONNECTIONS)),
        default: "200",
      },
      "lock-timeout": seconds("lock-timeout", "Seconds that a writer waits for its turn", 60),
      "idle-timeout": seconds(
        "idle-timeout",
        "Seconds that a client may idle as the writer, or leave a result unread",
        30,
      ),
      "login-timeout": seconds("login-timeout", "Seconds that a client has to log in", 10),
    });

const inHome = (parser: Argv) =>
  parser.option("home", single("Where databases live (default: $TERZO_HOME, else ~/.terzo)"));
const withName = (parser: Argv) => inHome(parser).positional("name", { type: "string", demandOption: true });

export function serverCommands<T>(parser: Argv<T>, executor: ExecutorThread): Argv<T> {
  const run = async (action: (commands: typeof import("./run.ts")) => Promise<void> | void): Promise<void> => {
    executor.end();
    const commands = await import("./run.ts");
    process.exitCode = await commands.exitStatusOf(async () => action(commands));
  };
  return parser
    .command("listen", "Serve the databases over PostgreSQL's protocol", listenOptions, (args) =>
      run(({ serve }) =>
        serve({
          engine: optionsOf(args),
          host: args.host as string,
          port: args.port as number,
          files: args.files,
          tls: args.tlsCert && args.tlsKey ? { certificate: args.tlsCert, key: args.tlsKey } : undefined,
          limits: {
            connections: args.maxConnections as number,
            lockMs: args.lockTimeout as number,
            idleMs: args.idleTimeout as number,
            loginMs: args.loginTimeout as number,
          },
        }),
      ),
    )
    .command("user", "Say who may log in to a server: terzo user add|remove|list", (inner) =>
      inner
        .demandCommand(1, "write: terzo user add NAME, terzo user remove NAME or terzo user list")
        .command(
          "add <name>",
          "Add a user, with a password from a prompt or standard input",
          (own) =>
            withName(own).option("read-only", {
              describe: "The user can change nothing",
              type: "boolean",
              default: false,
            }),
          ({ home, name, readOnly }) => run(({ addUser }) => addUser(homeFolder(home), name, readOnly)),
        )
        .command("remove <name>", "Remove a user", withName, ({ home, name }) =>
          run(({ removeUser }) => removeUser(homeFolder(home), name)),
        )
        .command("list", "List the users", inHome, ({ home }) => run(({ listUsers }) => listUsers(homeFolder(home)))),
    );
}

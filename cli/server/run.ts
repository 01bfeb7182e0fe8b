import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { visibleText } from "../../api/terminal-text.ts";
import { UserError } from "../../core/front.ts";
import manifest from "../../package.json" with { type: "json" };
import { Users } from "../../server/access/users.ts";
import { listen, type ServerOptions } from "../../server/server.ts";
import { reportFailure } from "../commands/with-session.ts";

export const exitStatusOf = (action: () => Promise<void>): Promise<number> => action().then(() => 0, reportFailure);

export async function serve(options: Omit<ServerOptions, "password" | "version" | "warn">): Promise<void> {
  const password = process.env.TERZO_PASSWORD || undefined;
  // Data servers and Spark have no need of it.
  delete process.env.TERZO_PASSWORD;
  // Only once each: a second signal ends the process, which the databases survive as they do any crash.
  const stopped = new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
  const warn = (message: string) => process.stderr.write(`terzo: ${visibleText(message)}\n`);
  const server = await listen({ ...options, password, version: manifest.version, warn });
  process.stdout.write(`listening on ${server.address}\n`);
  await Promise.race([stopped, server.failure]).finally(() => server.close());
}

async function askPassword(): Promise<string> {
  const { stdin: input, stderr } = process;
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input, output, terminal: input.isTTY, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (question: string): Promise<string> => {
    if (input.isTTY) stderr.write(question);
    const { value, done } = await lines.next();
    if (input.isTTY) stderr.write("\n");
    if (done)
      throw new UserError("no password was given", { hint: "type it, or give it as the first line of standard input" });
    return value;
  };
  try {
    const password = await ask("Password: ");
    if (input.isTTY && (await ask("Again: ")) !== password) throw new UserError("the two passwords differ");
    return password;
  } finally {
    reader.close();
  }
}

export async function addUser(home: string, name: string, readOnly: boolean): Promise<void> {
  const users = new Users(home);
  users.checkNew(name);
  users.add(name, await askPassword(), readOnly);
}

export function removeUser(home: string, name: string): void {
  new Users(home).remove(name);
}

export function listUsers(home: string): void {
  for (const { name, readOnly } of new Users(home).all())
    process.stdout.write(`${name}${readOnly ? "\tread-only" : ""}\n`);
}

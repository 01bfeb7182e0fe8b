// `terzo listen`: the main thread, which owns the sockets and hands commands to the lanes.

import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, BlockList, createServer, isIPv6, type Socket } from "node:net";
import { createSecureContext } from "node:tls";
import type { EngineOptions } from "../api/options.ts";
import { attempt, messageOf, UserError } from "../core/front.ts";
import { checkFilesFolder } from "./access/files-folder.ts";
import type { Encryption } from "./access/login.ts";
import { Users } from "./access/users.ts";
import { Reception } from "./clients/reception.ts";
import type { Limits } from "./clients/settings.ts";
import { Engines } from "./scheduling/engines.ts";

export interface ServerOptions {
  readonly engine: EngineOptions;
  readonly host: string;
  readonly port: number;
  readonly files: string | undefined;
  readonly tls: { readonly certificate: string; readonly key: string } | undefined;
  readonly limits: Limits;
  /** That of the user `terzo`. */
  readonly password: string | undefined;
  readonly version: string;
  /** For what goes wrong without being any one client's business. */
  warn(message: string): void;
}

export interface Server {
  readonly address: string;
  /** Rejects if the server cannot go on. */
  readonly failure: Promise<never>;
  /** Stops the running commands, and rolls back what is not committed. */
  close(): Promise<void>;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

const MS_BEFORE_KEEP_ALIVE = 60_000;

function encryptionFor({ tls, host }: ServerOptions, isLoopback: boolean): Encryption | undefined {
  if (!tls && isLoopback) return undefined;
  if (!tls) throw new UserError(`${host} can be reached from other machines, so it needs --tls-cert and --tls-key`);
  const [cert, key] = [tls.certificate, tls.key].map((path) => attempt(`read ${path}`, () => readFileSync(path)));
  const context = attempt("use the certificate and its key", () => createSecureContext({ cert, key }));
  return { context, isRequired: !isLoopback };
}

export async function listen(options: ServerOptions): Promise<Server> {
  const { engine, host, port, limits, warn } = options;
  const users = new Users(engine.home, options.password);
  if (users.all().length === 0) {
    throw new UserError("nobody could log in, since there is no user", {
      hint: "make one with: terzo user add NAME; or set TERZO_PASSWORD, the password of the user terzo",
    });
  }
  const refusing = (error: unknown): never => {
    throw new UserError(`cannot listen on port ${port} of ${host}: ${messageOf(error)}`);
  };
  const { address: ip } = await lookup(host).catch(refusing);
  const encryption = encryptionFor(options, LOOPBACK.check(ip, isIPv6(ip) ? "ipv6" : "ipv4"));
  const files = options.files === undefined ? undefined : checkFilesFolder(options.files, engine, options.tls);

  const early: Socket[] = [];
  let receive = (socket: Socket): unknown => early.push(socket.on("error", () => {}));
  const settings = { noDelay: true, keepAlive: true, keepAliveInitialDelay: MS_BEFORE_KEEP_ALIVE };
  const listener = createServer(settings, (socket) => receive(socket));
  await once(listener.listen(port, ip), "listening").catch(refusing);
  listener.on("error", (error) => warn(`cannot take a connection: ${error.message}`));
  const address = `postgres://${isIPv6(host) ? `[${host}]` : host}:${(listener.address() as AddressInfo).port}`;
  const engines = new Engines({ options: engine, address, files, limits, users, warn });
  let reception: Reception | undefined;
  const close = async (): Promise<void> => {
    listener.close();
    for (const socket of early) socket.destroy();
    await reception?.close();
    await engines.close();
  };
  try {
    await engines.open();
  } catch (error) {
    await close();
    throw error;
  }
  const open = new Reception(engines, users, encryption, options.version);
  [reception, receive] = [open, (socket) => open.receive(socket)];
  for (const socket of early.splice(0)) if (!socket.destroyed) receive(socket);
  return { address, failure: engines.failure, close };
}

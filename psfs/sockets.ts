// The only place where ZeroMQ sockets are made. File permissions guard ipc:// addresses, and keys all others.

import { lookup } from "node:dns/promises";
import { Dealer, Router } from "zeromq";
import { messageOf, UserError } from "../core/front.ts";
import { GuardedRouter } from "./guarded-router.ts";
import type { Keys } from "./keys.ts";

/** ZeroMQ drops the connection of a peer that sends a larger frame, before any of it is decoded. */
export const MAX_FRAME_BYTES = 32 << 20;

// Callers bound what is under way, so queues need no limit and a send never has to wait.
const COMMON = { linger: 0, sendHighWaterMark: 0, sendTimeout: 0, maxMessageSize: MAX_FRAME_BYTES };

/** The system ends connections to machines that have vanished. */
const KEEP_ALIVE = {
  tcpKeepalive: 1,
  tcpKeepaliveIdle: 60,
  tcpKeepaliveInterval: 10,
  tcpMaxRetransmitTimeout: 120_000,
};

const isLocal = (address: string): boolean => address.startsWith("ipc://");
const tcpOptions = (address: string) => ({ ...KEEP_ALIVE, ipv6: address.includes("[") });

/** An IPv6 host comes in brackets. Without a port, the system picks a free one on binding. */
export const tcpAddress = (host: string, port?: number): string => `tcp://${host}:${port ?? "*"}`;

/** ZeroMQ looks names up only when it connects. */
async function numeric(address: string): Promise<string> {
  const name = /^tcp:\/\/([^[]+):/.exec(address)?.[1];
  return name ? address.replace(`//${name}`, `//${(await lookup(name, 4)).address}`) : address;
}

export class Network {
  readonly #keys: Keys | undefined;

  constructor(
    /** How long a peer may leave pings unanswered before it counts as unreachable. */
    readonly patienceMs: number,
    keys?: Keys,
  ) {
    this.#keys = keys;
  }

  async bind(address: string): Promise<Router> {
    const options = { ...COMMON, mandatory: true };
    const socket = isLocal(address)
      ? new Router(options)
      : new GuardedRouter({ ...options, ...tcpOptions(address) }, this.#keysFor(address));
    try {
      await socket.bind(await numeric(address));
    } catch (cause) {
      socket.close();
      throw new UserError(`cannot listen on ${address}: ${messageOf(cause)}`, { cause });
    }
    return socket;
  }

  /** `onBreak` is called when an established connection ends. */
  connect(address: string, onBreak: (reason: string) => void): Dealer {
    const security = isLocal(address) ? {} : this.#callerOptions(address);
    const socket = new Dealer({ ...COMMON, ...security, reconnectInterval: 25, reconnectMaxInterval: 500 });
    let isAdmitted = isLocal(address);
    socket.events.on("handshake", () => {
      isAdmitted = true;
    });
    socket.events.on("disconnect", () =>
      onBreak(isAdmitted ? "closed the connection" : "broke off the handshake, as it does if its key file differs"),
    );
    try {
      socket.connect(address);
    } catch (cause) {
      socket.close();
      throw new UserError(`cannot connect to ${address}: ${messageOf(cause)}`, { cause });
    }
    return socket;
  }

  #callerOptions(address: string) {
    const { listener, caller } = this.#keysFor(address);
    return {
      ...tcpOptions(address),
      curveServerKey: listener.publicKey,
      curvePublicKey: caller.publicKey,
      curveSecretKey: caller.secretKey,
    };
  }

  #keysFor(address: string): Keys {
    if (this.#keys) return this.#keys;
    throw new UserError(`${address} cannot be used without the keys of a cluster`);
  }
}

// CURVE alone admits every client that knows the listener's public key. Who gets in is decided here (ZAP, RFC 27).

import { Context, Reply, Router, type SocketOptions } from "zeromq";
import type { Keys } from "./keys.ts";

const ZAP_ADDRESS = "inproc://zeromq.zap.01";
const Z85_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

/** ZAP gives keys as bytes, and the binding does not export ZeroMQ's decoder. */
function bytesOfKey(key: string): Buffer {
  const bytes = Buffer.alloc((key.length / 5) * 4);
  for (let word = 0; word < bytes.length / 4; word++) {
    const digits = [...key.slice(word * 5, word * 5 + 5)];
    bytes.writeUInt32BE(digits.reduce((value, digit) => value * 85 + Z85_DIGITS.indexOf(digit), 0) >>> 0, word * 4);
  }
  return bytes;
}

/** A listening socket that only holders of the cluster's keys can talk to. */
export class GuardedRouter extends Router {
  // A context has room for one handler, so each socket gets a context of its own.
  readonly #guard = new Reply({ context: this.context, linger: 0 });
  readonly #admitted: Buffer;

  constructor(options: SocketOptions<Router>, { listener, caller }: Keys) {
    super({
      ...options,
      context: new Context({ blocky: false }),
      curveServer: true,
      curveSecretKey: listener.secretKey,
      // Without these two, a missing handler would let everybody in.
      zapDomain: "terzo",
      zapEnforceDomain: true,
    });
    this.#admitted = bytesOfKey(caller.publicKey);
  }

  override async bind(address: string): Promise<void> {
    await this.#guard.bind(ZAP_ADDRESS);
    void this.#judgeCallers();
    await super.bind(address);
  }

  override close(): void {
    super.close();
    this.#guard.close();
  }

  async #judgeCallers(): Promise<void> {
    for await (const [version, request, , , , mechanism, key] of this.#guard) {
      const isKnown = String(mechanism) === "CURVE" && this.#admitted.equals(key);
      if (!this.#guard.closed) await this.#guard.send([version, request, isKnown ? "200" : "400", "", "", ""]);
    }
  }
}

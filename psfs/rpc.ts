// Requests and replies. A message is a msgpack header, and then at most one frame of raw bytes.

import { Packr } from "msgpackr";
import * as v from "valibot";
import type { Dealer, Router } from "zeromq";
import { fromPlainError, type PlainError, toPlainError, UserError } from "../core/front.ts";
import { bytes, checked, count } from "./shapes.ts";
import { MAX_FRAME_BYTES, type Network } from "./sockets.ts";

export { bytes, checked, count };

export const PROTOCOL_VERSION = 3;

/** The shapes of each request and of its reply, by name. */
export type Protocol = Record<string, { readonly request: v.GenericSchema; readonly reply: v.GenericSchema }>;
export type RequestOf<P extends Protocol, N extends keyof P> = v.InferOutput<P[N]["request"]>;
export type ReplyOf<P extends Protocol, N extends keyof P> = v.InferOutput<P[N]["reply"]>;
export type Handlers<P extends Protocol> = {
  [N in keyof P]: (
    request: RequestOf<P, N>,
    bytes: Uint8Array,
    caller: Caller,
  ) => ReplyOf<P, N> | Promise<ReplyOf<P, N>>;
};

export interface Caller {
  /** False once its connection has ended, so that no answer could reach it. */
  isThere(): Promise<boolean>;
}

export const nothing = v.void();
export const plainError: v.GenericSchema<PlainError> = v.object({
  kind: v.picklist(["user", "cancelled", "internal"]),
  message: v.string(),
  hint: v.optional(v.string()),
  stack: v.optional(v.string()),
});

// Every version must keep the first two fields, so that a mismatch can be named.
const anyHeader = v.looseTuple([count, count]);
const requestHeader = v.tuple([count, count, v.string(), v.unknown()]);
const replyHeader = v.tuple([count, count, v.optional(plainError), v.unknown()]);
const PING = "ping";
const PINGS_UNTIL_UNREACHABLE = 10;
const NO_BYTES = new Uint8Array();

const packr = new Packr({ useRecords: false, copyBuffers: true });

/** The peer has gone or fallen silent. Whether it acted on a request is unknown. */
export class Unreachable extends UserError {}

function encode(id: number, ...fields: unknown[]): Uint8Array {
  const header = packr.pack([PROTOCOL_VERSION, id, ...fields]);
  if (header.length <= MAX_FRAME_BYTES) return header;
  throw new UserError(`a message of ${header.length} bytes exceeds the limit of ${MAX_FRAME_BYTES}`);
}

function decode(frame: Uint8Array | undefined): v.InferOutput<typeof anyHeader> | undefined {
  try {
    return v.parse(anyHeader, packr.unpack(frame ?? NO_BYTES));
  } catch {
    return undefined;
  }
}

/** Answers requests, several at a time, until the socket is closed. */
export async function serve<P extends Protocol>(socket: Router, protocol: P, handlers: Handlers<P>): Promise<void> {
  // The send fails if the peer has left, and then nobody wants the answer.
  const deliver = async (frames: Uint8Array[]): Promise<boolean> =>
    !socket.closed &&
    socket.send(frames).then(
      () => true,
      () => false,
    );
  const handle = (peer: Buffer, header: unknown[], payload = NO_BYTES as Uint8Array): unknown => {
    if (header[0] !== PROTOCOL_VERSION) throw new UserError(`protocol version ${header[0]} is not ${PROTOCOL_VERSION}`);
    const [, , name, body] = checked(requestHeader, header);
    if (name === PING) return undefined;
    if (!Object.hasOwn(protocol, name)) throw new UserError("malformed message: no such request");
    return handlers[name](checked(protocol[name].request, body), payload, {
      isThere: () => deliver([peer, encode(0)]),
    });
  };
  const answer = async (peer: Buffer, header: [number, number, ...unknown[]], payload?: Buffer) => {
    let frames: Uint8Array[];
    try {
      const reply = await handle(peer, header, payload);
      frames = reply instanceof Uint8Array ? [encode(header[1]), reply] : [encode(header[1], undefined, reply)];
    } catch (error) {
      // What the file system refuses, such as a piece that was never sent, is no fault of the program.
      const isRefusal = error instanceof Error && "syscall" in error;
      frames = [encode(header[1], toPlainError(isRefusal ? new UserError(error.message) : error))];
    }
    await deliver([peer, ...frames]);
  };
  for await (const [peer, frame, payload] of socket) {
    const header = decode(frame);
    if (header) void answer(peer, header, payload);
  }
}

interface Waiting {
  readonly schema: v.GenericSchema;
  resolve(reply: never): void;
  reject(error: Error): void;
}

/** The way to one peer. Connects on demand, and pings while a reply is due, so that no request waits for ever. */
export class Link<P extends Protocol> {
  readonly #waiting = new Map<number, Waiting>();
  #socket: Dealer | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastId = 0;
  // Ticks are counted instead of time, so that a pause of this process does not condemn the peer.
  #silentTicks = 0;

  constructor(
    private readonly network: Network,
    readonly address: string,
    private readonly protocol: P,
  ) {}

  async request<N extends keyof P & string>(name: N, body: RequestOf<P, N>, payload?: Uint8Array) {
    const id = ++this.#lastId;
    const header = encode(id, name, body);
    return new Promise<ReplyOf<P, N>>((resolve, reject) => {
      this.#waiting.set(id, { schema: this.protocol[name].reply, resolve, reject });
      this.#send(payload ? [header, payload] : [header]);
    });
  }

  /** Keeps pinging until the peer is lost, and then calls `onLost` before any later request fails. */
  watch(onLost: (error: Error) => void): void {
    this.#socket ??= this.#open();
    this.#waiting.set(++this.#lastId, { schema: nothing, resolve: () => {}, reject: onLost });
  }

  /** Fails what is under way and drops what is still queued. The next request connects afresh. */
  reset(reason = "was disconnected"): void {
    clearInterval(this.#timer);
    this.#socket?.close();
    this.#socket = undefined;
    for (const { reject } of this.#waiting.values()) reject(new Unreachable(reason));
    this.#waiting.clear();
  }

  #send(frames: Uint8Array[]): void {
    this.#socket ??= this.#open();
    const socket = this.#socket;
    socket.send(frames).catch(() => this.#lose(socket, "refused the connection"));
  }

  #lose(socket: Dealer, reason: string): void {
    if (socket === this.#socket) this.reset(reason);
  }

  #open(): Dealer {
    const socket: Dealer = this.network.connect(this.address, (reason) => this.#lose(socket, reason));
    this.#silentTicks = 0;
    this.#timer = setInterval(() => this.#tick(), this.network.patienceMs / PINGS_UNTIL_UNREACHABLE).unref();
    void this.#receive(socket);
    return socket;
  }

  #tick(): void {
    if (this.#waiting.size === 0) this.#silentTicks = 0;
    else if (++this.#silentTicks <= PINGS_UNTIL_UNREACHABLE) this.#send([encode(0, PING)]);
    else this.reset(`did not answer for ${this.network.patienceMs / 1000} s`);
  }

  async #receive(socket: Dealer): Promise<void> {
    for await (const [frame, payload] of socket) {
      const header = decode(frame);
      if (!header) return this.#lose(socket, "sent a malformed message");
      this.#silentTicks = 0;
      const waiting = this.#waiting.get(header[1]);
      this.#waiting.delete(header[1]);
      try {
        waiting?.resolve(checked(waiting.schema, this.#bodyOf(header, payload)) as never);
      } catch (error) {
        waiting?.reject(error as Error);
      }
    }
  }

  #bodyOf(header: unknown[], payload: Uint8Array | undefined): unknown {
    if (header[0] !== PROTOCOL_VERSION) {
      throw new UserError(`speaks protocol version ${header[0]}, not ${PROTOCOL_VERSION}`);
    }
    const [, , error, body] = checked(replyHeader, header);
    if (error) throw fromPlainError(error);
    return payload ?? body;
  }
}

import type { Socket } from "node:net";
import { type SecureContext, TLSSocket } from "node:tls";
import { Fatal, violation } from "./failures.ts";
import { Fields } from "./fields.ts";

export interface Message {
  /** Empty for the first ones of a connection, which have none. */
  readonly letter: string;
  readonly fields: Fields;
}

/** Beyond what the next message needs, no more than this is read ahead. */
const READ_AHEAD_BYTES = 1 << 20;
const WRITE_BYTES = 64 << 10;
const TERMINATE = Buffer.from("X\0\0\0\x04", "latin1");
/** How long a last message may take to leave. */
const FAREWELL_MS = 1000;

export const gone = (): Fatal => new Fatal("08006", "the connection has ended");

/** A client's socket, as messages. What is sent is held back until `flush`, or until there is much of it. */
export class Channel {
  /** Of one message, in bytes. */
  limit = 0;
  /** Called when the client has gone without taking leave, so that work for it is in vain. */
  onLost: (() => void) | undefined;
  #socket: Socket;
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer[] = [];
  #received = 0;
  #needed = 0;
  #unsent: Uint8Array[] = [];
  #unsentBytes = 0;
  #hasEnded = false;
  #wake: (() => void) | undefined;

  /** A client that takes nothing for `patienceMs` is cut off. */
  constructor(
    socket: Socket,
    private readonly patienceMs: number,
  ) {
    this.#socket = this.#attach(socket);
  }

  get isEncrypted(): boolean {
    return this.#socket instanceof TLSSocket;
  }

  /** The letter of the next message, if that has begun to arrive. */
  get nextLetter(): string | undefined {
    const byte = this.#head[0] ?? this.#tail[0]?.[0];
    return byte === undefined ? undefined : String.fromCharCode(byte);
  }

  /** The body of the next message, if all of it is at hand. It is not taken. */
  peek(): Fields | undefined {
    const head = this.#head;
    const end = head.length >= 5 ? 1 + head.readInt32BE(1) : Infinity;
    return end <= head.length ? new Fields(head.subarray(5, end)) : undefined;
  }

  /** The next message, if it has arrived. */
  poll(hasLetter = true): Message | undefined {
    const start = Number(hasLetter);
    if (!this.#has(start + 4)) return undefined;
    const length = this.#head.readUInt32BE(start);
    if (length < 4) throw violation("a message has an impossible length");
    if (length > this.limit) throw new Fatal("08P01", `a message may have at most ${this.limit} bytes here`);
    if (!this.#has(start + length)) return undefined;
    const head = this.#head;
    this.#head = head.subarray(start + length);
    this.#received -= start + length;
    const letter = hasLetter ? String.fromCharCode(head[0]) : "";
    return { letter, fields: new Fields(head.subarray(start + 4, start + length)) };
  }

  /** Sends what is held back, if it has to wait. */
  async read(hasLetter = true): Promise<Message> {
    for (;;) {
      const message = this.poll(hasLetter);
      if (message) return message;
      if (this.#hasEnded) throw gone();
      this.flush();
      this.#socket.resume();
      await this.#change();
    }
  }

  send(bytes: Uint8Array): void {
    this.#unsent.push(bytes);
    this.#unsentBytes += bytes.length;
    if (this.#unsentBytes >= WRITE_BYTES) this.flush();
  }

  flush(): void {
    const unsent = this.#unsent;
    if (unsent.length === 0) return;
    if (this.#socket.writable) this.#socket.write(unsent.length === 1 ? unsent[0] : Buffer.concat(unsent));
    [this.#unsent, this.#unsentBytes] = [[], 0];
  }

  /** Whether the client is behind with reading. */
  get isFull(): boolean {
    return this.#socket.writableNeedDrain;
  }

  async drained(): Promise<void> {
    const timer = setTimeout(() => this.#socket.destroy(), this.patienceMs);
    while (this.isFull) await this.#change();
    clearTimeout(timer);
    if (this.#socket.destroyed) throw gone();
  }

  /** Answers a request for TLS. Anything sent before the handshake would pass for part of what is encrypted. */
  encrypt(secureContext: SecureContext): void {
    if (this.#received > 0) throw violation("data was sent before the TLS handshake");
    this.#socket.removeAllListeners("data").write("S");
    this.#socket = this.#attach(new TLSSocket(this.#socket, { isServer: true, secureContext }));
  }

  /** Nothing is read after this. */
  close(last?: Uint8Array): void {
    const socket = this.#socket;
    if (last) this.send(last);
    this.flush();
    [this.#head, this.#tail, this.#received] = [Buffer.alloc(0), [], 0];
    this.#end();
    if (socket.destroyed) return;
    const timer = setTimeout(() => socket.destroy(), FAREWELL_MS);
    socket.once("close", () => clearTimeout(timer));
    // Unread input would make the system reset the connection, and the client lose the last message.
    socket.removeAllListeners("data").resume().end();
  }

  #attach(socket: Socket): Socket {
    socket.on("data", (bytes: Buffer) => {
      this.#tail.push(bytes);
      this.#received += bytes.length;
      if (this.#received > this.#needed + READ_AHEAD_BYTES) socket.pause();
      if (this.#received >= this.#needed) this.#wake?.();
    });
    socket.on("drain", () => this.#wake?.());
    socket.on("error", () => socket.destroy());
    socket.on("end", () => this.#end());
    return socket.on("close", () => this.#end());
  }

  #end(): void {
    const last = this.#tail.at(-1) ?? this.#head;
    if (!this.#hasEnded && !last.subarray(-TERMINATE.length).equals(TERMINATE)) this.onLost?.();
    this.#hasEnded = true;
    this.#wake?.();
  }

  #has(length: number): boolean {
    this.#needed = length;
    if (this.#received < length) return false;
    if (this.#head.length >= length) return true;
    const [only, second] = this.#tail;
    this.#head = this.#head.length === 0 && !second ? only : Buffer.concat([this.#head, ...this.#tail]);
    this.#tail = [];
    return true;
  }

  #change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}

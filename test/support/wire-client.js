// A client that sends exactly the messages that a test wants.
import { createHash, createHmac, pbkdf2Sync } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";

export const int16 = (value) => Buffer.from([value >> 8, value]);
export const int32 = (value) => Buffer.from([value >> 24, value >> 16, value >> 8, value]);

/** Strings get their zero. */
export function message(letter, ...fields) {
  const body = Buffer.concat(fields.map((field) => (typeof field === "string" ? Buffer.from(`${field}\0`) : field)));
  return Buffer.concat([Buffer.from(letter), int32(body.length + 4), body]);
}

const list = (items, write) => Buffer.concat([int16(items.length), ...items.map(write)]);
const valueBytes = (value) =>
  value === null ? int32(-1) : Buffer.concat([int32(Buffer.byteLength(value)), Buffer.from(value)]);

export const startup = (user = "terzo", version = 3 << 16, ...more) =>
  message("", int32(version), "user", user, ...more, "");
export const query = (text) => message("Q", text);
export const parse = (text, name = "", oids = []) => message("P", name, text, list(oids, int32));
/** A value that is a buffer is sent as binary. */
export const bind = ({ portal = "", statement = "", values = [], formats = [] } = {}) =>
  message(
    "B",
    portal,
    statement,
    list(values, (value) => int16(Number(Buffer.isBuffer(value)))),
    list(values, valueBytes),
    list(formats, int16),
  );
export const describe = (kind, name = "") => message("D", Buffer.from(kind), name);
export const execute = (portal = "", most = 0) => message("E", portal, int32(most));
export const SYNC = message("S");
export const FLUSH = message("H");

const hmac = (key, text) => createHmac("sha256", key).update(text).digest();
const salted = new Map();

export class WireClient {
  #input = Buffer.alloc(0);
  #wake;

  static async open({ port }) {
    const client = new WireClient(connect({ host: "127.0.0.1", port, noDelay: true }));
    await once(client.socket, "connect");
    return client;
  }

  /** Logged in, and ready. */
  static async to({ address }) {
    const client = await WireClient.open(address);
    const { password } = address;
    client.send(startup());
    await client.next();
    const first = "n=,r=nonce";
    client.send(message("p", "SCRAM-SHA-256", int32(first.length + 3), Buffer.from(`n,,${first}`)));
    const challenge = (await client.next()).body.toString("utf8", 4);
    const [nonce, salt, rounds] = challenge.split(",").map((part) => part.slice(2));
    if (!salted.has(salt))
      salted.set(salt, pbkdf2Sync(password, Buffer.from(salt, "base64"), Number(rounds), 32, "sha256"));
    const key = hmac(salted.get(salt), "Client Key");
    const signature = hmac(createHash("sha256").update(key).digest(), `${first},${challenge},c=biws,r=${nonce}`);
    const proof = Buffer.from(key.map((byte, i) => byte ^ signature[i])).toString("base64");
    const greeting = await client.exchange(message("p", Buffer.from(`c=biws,r=${nonce},p=${proof}`)));
    client.key = greeting.find(({ letter }) => letter === "K")?.body;
    client.greeting = greeting;
    return client;
  }

  constructor(socket) {
    this.socket = socket.on("error", () => {});
    this.closed = new Promise((resolve) => socket.on("close", resolve)).then(() => this.#wake?.());
    socket.on("data", (bytes) => {
      this.#input = Buffer.concat([this.#input, bytes]);
      this.#wake?.();
    });
  }

  send(...messages) {
    this.socket.write(Buffer.concat(messages));
  }

  /** Undefined once the server has closed the connection. */
  async next() {
    while (this.#input.length < 5 || this.#input.length <= this.#input.readInt32BE(1)) {
      if (this.socket.destroyed) return undefined;
      await new Promise((resolve) => (this.#wake = resolve));
    }
    const end = 1 + this.#input.readInt32BE(1);
    const found = { letter: String.fromCharCode(this.#input[0]), body: this.#input.subarray(5, end) };
    this.#input = this.#input.subarray(end);
    return found;
  }

  /** The messages up to one of these letters, or to the end of the connection. */
  async through(letters = "Z") {
    const all = [];
    for (let found = await this.next(); found; found = await this.next()) {
      all.push(found);
      if (letters.includes(found.letter)) break;
    }
    return all;
  }

  exchange(...messages) {
    this.send(...messages);
    return this.through();
  }

  /** The answer up to the next ReadyForQuery, a line for each message. */
  async story(...messages) {
    return (await this.exchange(...messages)).map(told);
  }
}

export function cellsOf({ body }) {
  const cells = [];
  for (let at = 2; at < body.length; ) {
    const length = body.readInt32BE(at);
    cells.push(length < 0 ? null : body.subarray(at + 4, at + 4 + length));
    at += 4 + Math.max(length, 0);
  }
  return cells;
}

function headingsOf({ body }) {
  const headings = [];
  for (let at = 2; at < body.length; at = body.indexOf(0, at) + 19) {
    const end = body.indexOf(0, at);
    headings.push(`${body.toString("utf8", at, end)}:${body.readInt32BE(end + 7)}`);
  }
  return headings;
}

export function told(found) {
  const { letter, body } = found;
  const details = {
    D: () => cellsOf(found).map(String).join("|"),
    T: () => headingsOf(found).join(" "),
    t: () => Array.from({ length: body.readInt16BE() }, (_, i) => body.readInt32BE(2 + 4 * i)).join(" "),
    E: () => /\0C(\w+)/.exec(body)[1],
    N: () => /\0M([^\0]*)/.exec(body)[1],
    C: () => body.toString().slice(0, -1),
    S: () => body.toString().slice(0, -1).replace("\0", "="),
    Z: () => body.toString(),
    d: () => body.toString(),
  }[letter];
  return details ? `${letter} ${details()}` : letter;
}

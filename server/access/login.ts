// The start of a connection: TLS, the client's wishes, and its proof of a password.

import type { SecureContext } from "node:tls";
import type { Channel } from "../wire/channel.ts";
import { Fatal, violation } from "../wire/failures.ts";
import { decodeText, type Fields } from "../wire/fields.ts";
import { authentication, message } from "../wire/replies.ts";
import { challenge, decoyFor, MECHANISM } from "./scram.ts";
import type { User, Users } from "./users.ts";

const REQUESTS = { cancel: 80877102, tls: 80877103, gss: 80877104 };
const STEPS = { done: 0, offer: 10, challenge: 11, signature: 12 };
const MOST_LOGIN_BYTES = 10_000;

export interface Encryption {
  readonly context: SecureContext;
  readonly isRequired: boolean;
}

export type Greeting =
  | { readonly kind: "cancel"; readonly id: number; readonly secret: number }
  | { readonly kind: "login"; readonly name: string; readonly wishes: ReadonlyMap<string, string> };

/** Reads what the client has come for. */
export async function greet(channel: Channel, tls: Encryption | undefined): Promise<Greeting> {
  channel.limit = MOST_LOGIN_BYTES;
  for (const asked = new Set<number>(); ; ) {
    const { fields } = await channel.read(false);
    const code = fields.int32();
    if (code === REQUESTS.cancel) return { kind: "cancel", id: fields.int32(), secret: fields.int32() };
    if (code !== REQUESTS.tls && code !== REQUESTS.gss) {
      if (tls?.isRequired && !channel.isEncrypted)
        throw new Fatal("28000", "this server takes only connections with TLS", "connect with sslmode=verify-full");
      return startup(channel, code, fields);
    }
    if (asked.has(code) || channel.isEncrypted) throw violation("encryption was asked for twice");
    asked.add(code);
    if (code === REQUESTS.tls && tls) channel.encrypt(tls.context);
    else channel.send(Buffer.from("N"));
  }
}

function startup(channel: Channel, version: number, fields: Fields): Greeting {
  const [major, minor] = [version >>> 16, version & 0xffff];
  if (major !== 3) throw new Fatal("0A000", `this server speaks version 3.0 of the protocol, not ${major}.${minor}`);
  const wishes = new Map<string, string>();
  for (let name = fields.cString(); name !== ""; name = fields.cString()) wishes.set(name, fields.cString());
  fields.end();
  const extensions = [...wishes.keys()].filter((name) => name.startsWith("_pq_."));
  for (const name of extensions) wishes.delete(name);
  if (minor > 0 || extensions.length > 0) {
    const newest = 3 << 16;
    channel.send(
      message("v", (out) =>
        extensions.reduce((rest, name) => rest.cString(name), out.int32(newest).int32(extensions.length)),
      ),
    );
  }
  const name = wishes.get("user");
  if (!name) throw new Fatal("28000", "the client has named no user");
  return { kind: "login", name, wishes };
}

export async function authenticate(channel: Channel, name: string, users: Users): Promise<User> {
  const user = users.all().find((each) => each.name === name);
  const ask = async (step: number, data: string): Promise<Fields> => {
    channel.send(authentication(step, data));
    const { letter, fields } = await channel.read();
    if (letter !== "p") throw violation("expected a SCRAM message");
    return fields;
  };
  const first = await ask(STEPS.offer, `${MECHANISM}\0\0`);
  if (first.cString() !== MECHANISM) throw violation(`the one way to log in is ${MECHANISM}`);
  const { reply, finish } = challenge(decodeText(first.bytes(first.int32())), user?.verifier ?? decoyFor(name));
  const signature = finish(decodeText((await ask(STEPS.challenge, reply)).bytes()));
  if (!user || !signature) throw new Fatal("28P01", `password authentication failed for user "${name}"`);
  channel.send(authentication(STEPS.signature, signature));
  channel.send(authentication(STEPS.done));
  return user;
}

// SCRAM-SHA-256 (RFC 5802 and 7677), by which a client proves that it knows a password without sending it.

import { createHash, createHmac, pbkdf2Sync, randomBytes, timingSafeEqual } from "node:crypto";
import { violation } from "../wire/failures.ts";

export const MECHANISM = "SCRAM-SHA-256";
/** As in PostgreSQL. The client computes these on every connection. */
const ITERATIONS = 4096;
const SALT_BYTES = 16;

/** What a server keeps of a password. All but the count are in base 64. */
export interface Verifier {
  readonly iterations: number;
  readonly salt: string;
  readonly storedKey: string;
  readonly serverKey: string;
}

const hmac = (key: Buffer, text: string): Buffer => createHmac("sha256", key).update(text).digest();
const sha256 = (bytes: Buffer): Buffer => createHash("sha256").update(bytes).digest();
const decoded = (base64: string): Buffer => Buffer.from(base64, "base64");

/** The mappings of SASLprep, which clients apply too. */
const prepared = (password: string): string =>
  password
    .replace(/\p{Zs}|\u200b/gu, " ")
    .replace(/[\u00ad\u1806\u200c\u2060\ufeff]|\u200d|\u034f|[\u180b-\u180d]|[\ufe00-\ufe0f]/g, "")
    .normalize("NFKC");

export function verifierOf(password: string): Verifier {
  const salt = randomBytes(SALT_BYTES);
  const salted = pbkdf2Sync(prepared(password), salt, ITERATIONS, 32, "sha256");
  return {
    iterations: ITERATIONS,
    salt: salt.toString("base64"),
    storedKey: sha256(hmac(salted, "Client Key")).toString("base64"),
    serverKey: hmac(salted, "Server Key").toString("base64"),
  };
}

const DECOY_KEY = randomBytes(32);

/** For a name that is no user's. No password fits, and the exchange looks like any other. */
export const decoyFor = (name: string): Verifier => ({
  iterations: ITERATIONS,
  salt: hmac(DECOY_KEY, name).toString("base64", 0, SALT_BYTES),
  storedKey: randomBytes(32).toString("base64"),
  serverKey: "",
});

/** Takes the client's first message. `finish` takes its last, and gives the server's if the proof is right. */
export function challenge(first: string, verifier: Verifier) {
  const [, header, bare, clientNonce] = /^([ny],,)(n=[^,]*,r=([\x21-\x2b\x2d-\x7e]+)(?:,.*)?)$/s.exec(first) ?? [];
  if (!header) throw violation("the SCRAM message is malformed, or asks for channel binding");
  const nonce = clientNonce + randomBytes(18).toString("base64");
  const reply = `r=${nonce},s=${verifier.salt},i=${verifier.iterations}`;
  const finish = (last: string): string | undefined => {
    const [, signed, proof] = /^(.*),p=([\w+/]{43}=)$/s.exec(last) ?? [];
    if (!`${signed},`.startsWith(`c=${btoa(header)},r=${nonce},`)) throw violation("the SCRAM message is malformed");
    const [exchange, storedKey] = [`${bare},${reply},${signed}`, decoded(verifier.storedKey)];
    const signature = hmac(storedKey, exchange);
    const clientKey = Buffer.from(decoded(proof).map((byte, i) => byte ^ signature[i]));
    if (!timingSafeEqual(sha256(clientKey), storedKey)) return undefined;
    return `v=${hmac(decoded(verifier.serverKey), exchange).toString("base64")}`;
  };
  return { reply, finish };
}

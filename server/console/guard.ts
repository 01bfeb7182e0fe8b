// Whoever gets past this can run any command, and so read and write the user's files.

import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

export const newSecret = (): string => randomBytes(24).toString("hex");

function isSecret(given: string, secret: string | undefined): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret ?? "")];
  return secret !== undefined && a.length === b.length && timingSafeEqual(a, b);
}

const HEADERS = {
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  // The page's address holds the token, so a tile server is told no more than the origin.
  "Referrer-Policy": "strict-origin",
  "X-Content-Type-Options": "nosniff",
};

/** The page's own policy. Trusted types make the browser refuse any string that would be taken as HTML. */
export const pagePolicy = (styleNonce: string, tileOrigin = ""): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${styleNonce}'`,
    `img-src 'self' data: ${tileOrigin}`.trim(),
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");

/** There is no cookie, since a browser would send that to every other port of the machine too. */
export class Guard {
  readonly token = newSecret();
  #ticket: string | undefined;

  /** A token that leads to the page once. It is for a command line, which the machine's other users can see. */
  newTicket(): string {
    this.#ticket = newSecret();
    return this.#ticket;
  }

  /** Answers the request itself unless it may go on. */
  admits({ headers, url = "", socket }: IncomingMessage, response: ServerResponse): boolean {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const answer = (status: number, text: string, more = {}) => {
      response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8", Connection: "close", ...more });
      response.end(`${text}\n`);
      return false;
    };
    const port = socket.localPort === 80 ? "" : `:${socket.localPort}`;
    if (headers.host !== `127.0.0.1${port}` && headers.host !== `localhost${port}`)
      return answer(403, "The console answers only as 127.0.0.1 or localhost.");
    if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`)
      return answer(403, "The console answers only its own page.");
    const given = new URLSearchParams(/\?.*/s.exec(url)?.[0]).get("token") ?? "";
    if (isSecret(given, this.token)) return true;
    if (!isSecret(given, this.#ticket))
      return answer(401, "This needs the console's token. Open the address that `terzo console` printed.");
    this.#ticket = undefined;
    return answer(303, "", { Location: `/?token=${this.token}` });
  }
}

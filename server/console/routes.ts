import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as v from "valibot";
import { toPlainError } from "../../core/front.ts";
import { type Handlers, handlersOf, type Parts } from "./calls.ts";
import { newSecret, pagePolicy } from "./guard.ts";
import type { Failure } from "./protocol.ts";
import { TRANSFER_ID } from "./transfers.ts";

const MOST_BODY_MIB = 32;
const ASSETS = { "page.js": "text/javascript", "page.css": "text/css", "world.json": "application/json" };

const asset = (name: string) => readFile(new URL(`console/${name}`, import.meta.url), "utf8");

/** For requests that the guard has admitted. */
export function routes(parts: Parts, token: string) {
  const { transfers, setup } = parts;
  const handlers = handlersOf(parts);
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.get("/", async (c) => {
    const nonce = newSecret();
    c.header("Content-Security-Policy", pagePolicy(nonce, setup.tiles && new URL(setup.tiles.url).origin));
    return c.html((await asset("index.html")).replaceAll("TOKEN", token).replace("NONCE", nonce));
  });
  for (const [name, type] of Object.entries(ASSETS))
    app.get(`/${name}`, async (c) => c.body(await asset(name), 200, { "Content-Type": `${type}; charset=utf-8` }));

  const limit = bodyLimit({
    maxSize: MOST_BODY_MIB << 20,
    onError: (c) => c.json({ message: `the console takes at most ${MOST_BODY_MIB} MiB of text` }, 413),
  });
  app.post("/api/:name", limit, async (c) => {
    const name = c.req.param("name");
    if (!Object.hasOwn(handlers, name)) return c.notFound();
    const answer = await handlers[name as keyof Handlers](await c.req.json().catch(() => undefined));
    if (!(answer instanceof Float64Array))
      return c.body(JSON.stringify(answer), 200, { "Content-Type": "application/json" });
    return c.body(new Uint8Array(answer.buffer as ArrayBuffer), 200, { "Content-Type": "application/octet-stream" });
  });

  app.put("/upload", async (c) => {
    const { upload, file } = v.parse(v.object({ upload: TRANSFER_ID, file: v.string() }), c.req.query());
    await transfers.receive(upload, file, c.env.incoming);
    return c.body(null, 204);
  });

  app.get("/download", async (c) => {
    const download = await transfers.take(v.parse(TRANSFER_ID, c.req.query("file")));
    if (!download) return c.notFound();
    return c.body(Readable.toWeb(download.content) as ReadableStream, 200, {
      "Content-Type": "application/octet-stream",
      "Content-Disposition": "attachment",
      "Content-Length": `${download.size}`,
    });
  });

  app.onError((error, c) => {
    if (error instanceof v.ValiError) return c.json({ message: error.message } satisfies Failure, 400);
    const { kind, message, hint } = toPlainError(error);
    return c.json({ message, hint } satisfies Failure, kind === "internal" ? 500 : 422);
  });
  return app;
}

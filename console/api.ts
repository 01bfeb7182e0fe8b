import type { Calls, Failure } from "../server/console/protocol.ts";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** Every request carries the token. */
export const addressOf = (path: string, query: Record<string, string> = {}): string =>
  `${path}?${new URLSearchParams({ ...query, token })}`;

const GONE: Failure = { message: "the engine cannot be reached" };

export const failureOf = (error: unknown): Failure =>
  error instanceof Error ? { message: error.message } : (error as Failure);

/** Rejects with a `Failure`. */
export async function request(address: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(address, init).catch(() => Promise.reject(GONE));
  if (response.ok) return response;
  throw await response.json().catch(() => GONE);
}

/** These wait for the engine's thread, which may be busy for long. */
const QUEUED: readonly (keyof Calls)[] = [
  "page",
  "position",
  "cell",
  "values",
  "shapes",
  "close",
  "download",
  "preview",
];
let queue: Promise<unknown> = Promise.resolve();

export function call<Name extends keyof Calls>(
  name: Name,
  argument: Parameters<Calls[Name]>[0],
): Promise<ReturnType<Calls[Name]>> {
  const send = async () => {
    const response = await request(addressOf(`api/${name}`), { method: "POST", body: JSON.stringify(argument) });
    return name === "shapes" ? new Float64Array(await response.arrayBuffer()) : response.json();
  };
  if (!QUEUED.includes(name)) return send();
  // One at a time: a browser opens only six connections to a server, and Cancel must find one free.
  const answer = queue.then(send);
  queue = answer.catch(() => {});
  return answer;
}

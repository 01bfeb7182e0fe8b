// What the parts of the page share, and how it follows the engine.

import { batch, computed, signal } from "@preact/signals";
import type { Catalog, Message, News, Order, ResultHead, Running, Setup } from "../server/console/protocol.ts";
import { call, failureOf } from "./api.ts";

const MOST_MESSAGES = 2000;
const RETRY_MS = 2000;
/** Lets the news of a busy script come in bundles. */
const PAUSE_MS = 25;

export type View = "Map" | "Chart" | "Plan" | "Jobs";

export const setup = signal<Setup>();
export const isGone = signal(false);
export const running = signal<Running>();
export const runsEnded = signal(0);
export const catalog = signal<Catalog>();
export const messages = signal<readonly (Message & { readonly key: number })[]>([]);
export const results = signal<readonly ResultHead[]>([]);
export const currentId = signal<number>();
export const current = computed(() => results.value.find(({ id }) => id === currentId.value));
export const orders = signal<Readonly<Record<number, Order | undefined>>>({});
/** `row` counts in the unsorted result. */
export const selection = signal<{ readonly result: number; readonly row: number; readonly by: "table" | "map" }>();
/** What is shown below the editor, and beside it. */
export const lower = signal<"result" | "messages" | "history">("result");
export const view = signal<View>("Map");
export const notice = signal<{ readonly kind: "error" | "warning"; readonly text: string }>();

export const canRun = computed(() => !running.value && !isGone.value);

export function complain(error: unknown): undefined {
  const { message, hint } = failureOf(error);
  notice.value = { kind: "error", text: hint ? `${message}; ${hint}` : message };
}

export function showResult(id: number): void {
  currentId.value = id;
  lower.value = "result";
}

/** Gives the number of the run, unless it was refused. */
export const run = (text: string): Promise<number | undefined> => call("run", { text }).catch(complain);

export const cancel = (): Promise<unknown> => call("cancel", {}).catch(complain);

let lastKey = 0;

function take(news: News): void {
  const hasEnded = news.runsEnded > runsEnded.value;
  runsEnded.value = news.runsEnded;
  isGone.value = false;
  running.value = news.running;
  if (news.catalog) catalog.value = news.catalog;
  if (news.messages.length > 0)
    messages.value = [...messages.value, ...news.messages.map((each) => ({ ...each, key: ++lastKey }))].slice(
      -MOST_MESSAGES,
    );
  if (news.results.length > 0 || news.kept.length !== results.value.length)
    results.value = [...results.value, ...news.results].filter(({ id }) => news.kept.includes(id));
  const latest = news.results.at(-1);
  if (latest) showResult(latest.id);
  else if (!current.value) currentId.value = results.value.at(-1)?.id;
  if (latest?.kind === "text" && latest.plan) view.value = "Plan";
  else if (latest?.kind === "table" && view.value === "Plan")
    view.value = latest.columns.some(({ role }) => role === "shape") ? "Map" : "Chart";

  const last = messages.value.at(-1);
  if (!last || !hasEnded) return;
  const hasResult = results.value.some((result) => result.run === last.run);
  if (last.kind === "error" || !hasResult) lower.value = "messages";
}

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Never ends. */
export async function followEngine(): Promise<never> {
  for (let after = 0; ; ) {
    const news = await call("news", { after }).catch(() => undefined);
    if (news) {
      after = news.cursor;
      batch(() => take(news));
    } else {
      isGone.value = true;
      running.value = undefined;
      while (!(await call("cluster", {}).catch(() => undefined))) await sleep(RETRY_MS);
      isGone.value = false;
    }
    await sleep(PAUSE_MS);
    // Tabs in the background would use up the few connections that a browser opens to one server.
    if (document.hidden)
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

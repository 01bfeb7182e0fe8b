// Below the editor: the results, the messages and the history.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Message, ResultHead } from "../server/console/protocol.ts";
import { call } from "./api.ts";
import { append } from "./editor/editing.ts";
import { history } from "./editor/notes.ts";
import { clock, counted, duration } from "./format.ts";
import { complain, current, lower, messages, results, showResult } from "./state.ts";
import { ResultTable } from "./table/table.tsx";
import { Icon, IconButton, type IconName } from "./ui/icon.tsx";
import { Empty } from "./ui/parts.tsx";
import { Welcome } from "./welcome.tsx";

export const MESSAGE_ICONS: Record<Message["kind"], IconName> = {
  ...{ done: "check", printed: "text" },
  ...{ warning: "warning", error: "error", cancelled: "stop" },
};

/** A short name, by what the command reads. */
export function titleOf({ id, command }: ResultHead): string {
  const [, name] = /^(explain|help|list)\b/i.exec(command) ?? /(?:^query|\bfrom)[\s("]+([a-z]\w*)/i.exec(command) ?? [];
  return `${id} ${name ?? "result"}`;
}

function Messages() {
  const list = useRef<HTMLOListElement>(null);
  const all = messages.value;
  useLayoutEffect(() => list.current?.scrollTo({ top: list.current.scrollHeight }), [all]);
  if (all.length === 0) return <Empty icon="text" title="No messages yet" />;
  return (
    <ol class="scrolls messages" aria-label="Messages" ref={list}>
      {all.map(({ key, kind, text, hint, ms, rows }) => (
        <li key={key} class={kind}>
          <Icon name={MESSAGE_ICONS[kind]} />
          <div class="grow">
            <div class="text">{text}</div>
            {hint && <div class="muted">{hint}</div>}
          </div>
          {ms !== undefined && (
            <span class="muted">
              {rows !== undefined && `${counted(rows, "row")} · `}
              {duration(ms)}
            </span>
          )}
        </li>
      ))}
    </ol>
  );
}

function History() {
  if (history.value.length === 0) return <Empty icon="text" title="Nothing has been run yet" />;
  return (
    <ol class="scrolls history" aria-label="History">
      {history.value.map(({ text, at }) => (
        <li key={text}>
          <button type="button" class="quiet" title="Add it to the editor" onClick={() => append(text)}>
            <code class="cut grow">{text.slice(0, 300)}</code>
            <span class="muted">{`${new Date(at).toLocaleDateString("sv")} ${clock(at)}`}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}

function Result() {
  const result = current.value;
  if (!result) return <Welcome />;
  if (result.kind === "table") return <ResultTable key={result.id} result={result} />;
  return <pre class="scrolls value">{result.text}</pre>;
}

function Tabs() {
  const shown = lower.value === "result" ? (current.value?.id ?? "result") : lower.value;
  const strip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      ([{ target }]) => void target.querySelector(".is-current")?.scrollIntoView({ block: "nearest" }),
    );
    observer.observe(strip.current as Element);
    return () => observer.disconnect();
  }, [shown]);
  const lastRun = messages.value.at(-1)?.run;
  const problems = messages.value.filter(({ run, kind }) => run === lastRun && /warning|error/.test(kind));
  const tab = (name: typeof lower.value, label: string) => (
    <button
      type="button"
      class="tab"
      aria-current={shown === name}
      onClick={() => {
        lower.value = name;
      }}
    >
      {label}
      {name === "messages" && problems.length > 0 && (
        <span class={`badge ${problems.at(-1)?.kind}`}>{problems.length}</span>
      )}
    </button>
  );
  return (
    <div class="bar tabs">
      <div class="strip grow" ref={strip} onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}>
        {results.value.length === 0 && tab("result", "Result")}
        {results.value.map((result) => (
          <div key={result.id} class={shown === result.id ? "closable is-current" : "closable"}>
            <button
              type="button"
              class="tab"
              aria-current={shown === result.id}
              title={`${result.command}\n${clock(result.at)}`}
              onClick={() => showResult(result.id)}
            >
              {titleOf(result)}
            </button>
            <IconButton
              icon="close"
              label={`Close result ${result.id}`}
              onClick={() => call("close", { result: result.id }).catch(complain)}
            />
          </div>
        ))}
      </div>
      {tab("messages", "Messages")}
      {tab("history", "History")}
    </div>
  );
}

export const Output = () => (
  <section class="pane" aria-label="Output">
    <Tabs />
    {lower.value === "result" ? <Result /> : lower.value === "messages" ? <Messages /> : <History />}
  </section>
);

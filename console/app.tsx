import type { Signal } from "@preact/signals";
import type { Setup } from "../server/console/protocol.ts";
import { CatalogPane } from "./catalog/catalog.tsx";
import { Imports } from "./catalog/import.tsx";
import { ChartPane } from "./chart/chart.tsx";
import { Editor } from "./editor/editor.tsx";
import { duration, sentence } from "./format.ts";
import { MapPane } from "./map/map.tsx";
import { MESSAGE_ICONS, Output } from "./output.tsx";
import { JobsPane } from "./plan/jobs.tsx";
import { PlanPane } from "./plan/plan.tsx";
import { catalog, isGone, messages, notice, running, runsEnded, type View, view } from "./state.ts";
import { setting } from "./stored.ts";
import { isDark, switchTheme } from "./theme.ts";
import { Icon, IconButton, type IconName } from "./ui/icon.tsx";
import { Spinner, Splitter, useTicks } from "./ui/parts.tsx";

const showsCatalog = setting("catalog", innerWidth >= 1100);
const showsViews = setting("views", true);
const workShare = setting("work share", 50);
const editorShare = setting("editor share", 46);

const VIEW_ICONS: Record<View, IconName> = { Map: "map", Chart: "chart", Plan: "plan", Jobs: "jobs" };

const toggle = (shows: Signal<boolean>) => () => {
  shows.value = !shows.value;
};

function Header() {
  const { open, inTransaction } = catalog.value ?? {};
  return (
    <header class="top">
      <Icon name="logo" />
      <h1>Terzo</h1>
      {open && <span class="muted">{open}</span>}
      {inTransaction && <span class="badge warning">transaction</span>}
      <span class="grow" />
      <IconButton icon="left" label="Show or hide the catalog" onClick={toggle(showsCatalog)} />
      <IconButton icon="right" label="Show or hide the views" onClick={toggle(showsViews)} />
      <IconButton icon="theme" label={isDark.value ? "Light theme" : "Dark theme"} onClick={switchTheme} />
    </header>
  );
}

function Activity() {
  const now = running.value;
  const last = messages.value.at(-1);
  useTicks(now && 200);
  if (isGone.value) return <span class="error">Not connected</span>;
  if (now) {
    return (
      <>
        {now.fraction === undefined ? <Spinner /> : <progress aria-label="Progress" value={now.fraction} />}
        <span aria-hidden="true">{duration(Math.max(10, Date.now() - now.since))}</span>
        <span class="cut">{now.label}</span>
      </>
    );
  }
  if (!last) return <span>Ready</span>;
  return (
    <>
      <span class={last.kind}>
        <Icon name={MESSAGE_ICONS[last.kind]} />
      </span>
      <span class="cut">{last.text}</span>
      {last.ms !== undefined && <span>· {duration(last.ms)}</span>}
    </>
  );
}

function Views() {
  const shown = view.value;
  return (
    <section class="pane views" aria-label="Views">
      <div class="bar tabs">
        {(Object.keys(VIEW_ICONS) as View[]).map((name) => (
          <button
            type="button"
            class="tab"
            key={name}
            aria-current={shown === name}
            onClick={() => {
              view.value = name;
            }}
          >
            <Icon name={VIEW_ICONS[name]} />
            {name}
          </button>
        ))}
      </div>
      <MapPane isShown={shown === "Map" && showsViews.value} />
      {shown === "Chart" && <ChartPane />}
      {shown === "Plan" && <PlanPane />}
      {shown === "Jobs" && <JobsPane />}
    </section>
  );
}

function Notice() {
  if (!notice.value) return null;
  const { kind, text } = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class={`notice problem ${kind}`} role="alert">
      <Icon name={kind} />
      <div class="grow">{sentence(text)}</div>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

const Gone = () =>
  isGone.value && (
    <div class="problem error banner" role="alert">
      <Icon name="error" />
      <div>
        <strong>The engine has gone away.</strong> Your text is still here. Start <code>terzo console</code> again, and
        open the address that it prints.
      </div>
    </div>
  );

export const App = ({ setup }: { setup: Setup }) => (
  <>
    <Header />
    <Gone />
    <main
      data-runs-ended={runsEnded.value}
      style={{ "--work": `${workShare.value}%`, "--editor": `${editorShare.value}%` }}
    >
      {showsCatalog.value && <CatalogPane />}
      <div class={showsViews.value ? "columns" : "columns alone"}>
        <div class="work">
          <Editor vocabulary={setup.vocabulary} />
          <Splitter label="Height of the editor" share={editorShare} />
          <Output />
        </div>
        <Splitter label="Width of the editor" share={workShare} isUpright />
        <Views />
      </div>
    </main>
    <footer class="status">
      <output class="grow" aria-label="Status">
        <Activity />
      </output>
      <span class="cut" title="The home, where the databases live">
        {setup.home}
      </span>
    </footer>
    <Notice />
    <Imports />
  </>
);

import { useLayoutEffect, useRef } from "preact/hooks";
import type { HelpEntry, Vocabulary } from "../../server/console/protocol.ts";
import { cancel, canRun, running } from "../state.ts";
import { Icon } from "../ui/icon.tsx";
import { analyze, createEditor, hasSelection, runAll, runChosen, showsAllHelp, wordAtCursor } from "./editing.ts";

function Help({ entries }: Pick<Vocabulary, "entries">) {
  const word = wordAtCursor.value;
  // Of several operators with one name, that on relations is the likeliest to be meant.
  const onRelations = ({ signatures }: HelpEntry) => Number(/^(rel|stream\(tuple)/.test(signatures[0]));
  const found = entries.filter(({ name }) => name === word).sort((a, b) => onRelations(b) - onRelations(a));
  const isOpen = showsAllHelp.value;
  const toggle = () => {
    showsAllHelp.value = !isOpen;
  };
  return (
    <aside class="help" aria-label="Help">
      <button type="button" class="quiet" aria-expanded={isOpen} title="All its forms (F1)" onClick={toggle}>
        <Icon name="next" />
        {found[0] && <code>{found[0].syntax}</code>}
        <span class="cut">{found[0]?.meaning ?? "Put the cursor on an operator to see what it does."}</span>
      </button>
      {isOpen && found.length > 0 && (
        <div class="help-entries">
          {found.map(({ meaning, signatures, example }) => (
            <div key={signatures.join()}>
              <p>{meaning}</p>
              <pre>{signatures.join("\n")}</pre>
              <pre class="muted">{example}</pre>
            </div>
          ))}
        </div>
      )}
    </aside>
  );
}

function Toolbar() {
  const disabled = !canRun.value;
  return (
    <div class="bar">
      <button
        type="button"
        class="primary"
        disabled={disabled}
        onClick={runChosen}
        title="The selection, or the command at the cursor (Ctrl+Enter)"
      >
        <Icon name="play" />
        {hasSelection.value ? "Run selection" : "Run"}
      </button>
      <button type="button" disabled={disabled} onClick={runAll} title="All commands (Ctrl+Shift+Enter)">
        <Icon name="playAll" />
        Run all
      </button>
      <button
        type="button"
        disabled={disabled}
        onClick={analyze}
        title="Run the query at the cursor and measure its plan (Alt+Enter)"
      >
        <Icon name="plan" />
        Analyze
      </button>
      <span class="grow" />
      {running.value && (
        <button type="button" class="danger" onClick={cancel} title="Ctrl+.">
          <Icon name="stop" />
          Cancel
        </button>
      )}
    </div>
  );
}

export function Editor({ vocabulary }: { vocabulary: Vocabulary }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => createEditor(host.current as Element, vocabulary), []);
  return (
    <section class="pane" aria-label="Editor">
      <Toolbar />
      <div class="editor" ref={host} />
      <Help entries={vocabulary.entries} />
    </section>
  );
}

// The editor itself, and what the rest of the page can have it do.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionStatus,
  moveCompletionSelection,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { defaultKeymap, historyKeymap, history as undoHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { EditorState, Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import type { Vocabulary } from "../../server/console/protocol.ts";
import { clamp } from "../format.ts";
import { canRun, messages, run } from "../state.ts";
import { commandAt, isSql } from "./commands.ts";
import { completions } from "./completion.ts";
import { highlighting } from "./language.ts";
import { remember, text } from "./notes.ts";

export const wordAtCursor = signal("");
export const hasSelection = signal(false);
export const showsAllHelp = signal(false);

let editor: EditorView;
/** The latest run of the editor's text. A place in what was run, plus `shift`, is one in `doc`. */
const sent = signal<{ run: number; doc: Text; shift: number }>();

async function runRange(range: { from: number; to: number } | undefined, prefix = ""): Promise<void> {
  const { doc } = editor.state;
  const commands = range && doc.sliceString(range.from, range.to);
  if (!commands?.trim() || !canRun.value) return;
  remember(prefix + commands.trim());
  const number = await run(prefix + commands);
  if (number) sent.value = { run: number, doc, shift: (range?.from ?? 0) - prefix.length };
}

function chosen(state: EditorState) {
  const { main } = state.selection;
  return main.empty ? commandAt(state, main.head) : main;
}

export const runChosen = () => runRange(chosen(editor.state));
export const runAll = () => runRange({ from: 0, to: editor.state.doc.length });

/** Runs the command at the cursor under `explain analyze`. Of a `let`, only the expression is run. */
export function analyze(): void {
  const { state } = editor;
  const range = commandAt(state, state.selection.main.from);
  if (!range) return;
  const head = /^\s*(explain\s+(analyze\s+)?)?((let_?|derive)\s+\w+\s*=\s*|query\b)?/i;
  const from = range.from + (head.exec(state.sliceDoc(range.from, range.to))?.[0].length ?? 0);
  const prefix = isSql(state.sliceDoc(from, range.to)) ? "explain analyze " : "explain analyze query ";
  void runRange({ from, to: range.to }, prefix);
}

/** As a paragraph of its own at the end, with the cursor at its start. */
export function append(commands: string): void {
  const { doc } = editor.state;
  const gap = doc.length === 0 ? "" : "\n\n".slice(/\n{0,2}$/.exec(doc.toString())?.[0].length);
  const changes = { from: doc.length, insert: `${gap}${commands}\n` };
  editor.dispatch({ changes, selection: { anchor: doc.length + gap.length }, scrollIntoView: true });
  editor.focus();
}

export function insert(word: string): void {
  editor.dispatch(editor.state.replaceSelection(word));
  editor.focus();
}

function markProblems(): void {
  const [all, last] = [messages.value, sent.value];
  // Once the text has changed, the places are no longer known.
  if (!last?.doc.eq(editor.state.doc)) return;
  const { length } = last.doc;
  const marks = all.flatMap(({ run, kind, text, hint, place }): Diagnostic[] => {
    if (run !== last.run || !place || (kind !== "error" && kind !== "warning")) return [];
    const [from, to] = [place.from, place.to].map((at) => clamp(at + last.shift, 0, length));
    return [{ from, to, severity: kind, message: hint ? `${text}\n${hint}` : text }];
  });
  editor.dispatch(setDiagnostics(editor.state, marks));
  const error = marks.find(({ severity }) => severity === "error");
  if (error) editor.dispatch({ effects: EditorView.scrollIntoView(error.from) });
}

const bound = (key: string, action: () => unknown) => ({
  key,
  run: () => {
    action();
    return true;
  },
});

export function createEditor(parent: Element, vocabulary: Vocabulary): void {
  const toggleHelp = () => {
    showsAllHelp.value = !showsAllHelp.value;
  };
  editor = new EditorView({
    parent,
    doc: text.peek(),
    extensions: [
      EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? ""),
      EditorView.contentAttributes.of({ "aria-label": "Commands" }),
      EditorView.lineWrapping,
      [lineNumbers(), highlightActiveLineGutter(), drawSelection(), undoHistory(), bracketMatching(), closeBrackets()],
      placeholder("Write SQL or the executable language. Ctrl+Enter runs the command at the cursor."),
      highlighting(vocabulary),
      // Enter stays a line break, and Tab leaves the editor unless it completes a word.
      autocompletion({ override: [completions(vocabulary)], icons: false, selectOnOpen: false, interactionDelay: 0 }),
      keymap.of([
        ...[bound("Mod-Enter", runChosen), bound("Shift-Mod-Enter", runAll), bound("Alt-Enter", analyze)],
        ...[bound("F1", toggleHelp), { key: "Tab", run: complete }],
        ...[...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap],
      ]),
      EditorView.updateListener.of(({ state, docChanged }) => {
        const { head, empty } = state.selection.main;
        const word = state.wordAt(head);
        if (docChanged) text.value = state.doc.toString();
        wordAtCursor.value = word ? state.sliceDoc(word.from, word.to) : state.sliceDoc(Math.max(0, head - 1), head);
        hasSelection.value = !empty;
      }),
    ],
  });
  effect(markProblems);
  editor.focus();
}

/** With the first choice, unless another is selected. */
function complete(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  // While the choices are being renewed, it must not leave the editor either.
  return acceptCompletion(view) || completionStatus(view.state) !== null;
}

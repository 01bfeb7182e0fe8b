// The editor's text and history. The browser stores them at each key, and the engine a moment later.

import { effect, signal } from "@preact/signals";
import type { Notes, Setup } from "../../server/console/protocol.ts";
import { call } from "../api.ts";
import { complain, isGone } from "../state.ts";
import { readStored, writeStored } from "../stored.ts";

const MOST_HISTORY = 200;
const MOST_HISTORY_LENGTH = 1_000_000;
const SAVE_MS = 500;

export const text = signal("");
export const history = signal<Notes["history"]>([]);

/** The latest comes first. */
export function remember(commands: string): void {
  const all = [{ text: commands, at: Date.now() }, ...history.value.filter((past) => past.text !== commands)];
  let length = 0;
  history.value = all.slice(0, MOST_HISTORY).filter((past) => {
    const fits = length + past.text.length <= MOST_HISTORY_LENGTH;
    if (fits) length += past.text.length;
    return fits;
  });
}

export function keepNotes({ home, notes: theirs }: Setup): void {
  const name = `notes/${home}`;
  const ours = readStored<Notes>(name);
  const latest = ours && ours.savedAt >= (theirs?.savedAt ?? 0) ? ours : theirs;
  text.value = latest?.text ?? "";
  history.value = latest?.history ?? [];
  let saved = theirs ?? { text: "", history: history.value };
  effect(() => {
    const notes = { savedAt: Date.now(), text: text.value, history: history.value };
    if (notes.text === saved.text && notes.history === saved.history) return;
    saved = notes;
    writeStored(name, notes);
    const save = () => call("saveNotes", notes).catch((error) => isGone.value || complain(error));
    const timer = setTimeout(save, SAVE_MS);
    return () => clearTimeout(timer);
  });
}

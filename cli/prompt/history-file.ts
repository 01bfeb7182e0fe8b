import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { visibleText } from "../../api/terminal-text.ts";
import { messageOf, onOneLine } from "../../core/front.ts";

/** Earlier commands, each on one line, kept in the home for the next session. */
export class HistoryFile {
  static readonly SIZE = 1000;
  /** The newest first. Readline uses this very array. */
  readonly entries: string[] = [];
  #commands: string[] = [];
  readonly #path: string;
  #usable = true;

  constructor(home: string) {
    this.#path = join(home, "history.txt");
    this.#try(() => {
      mkdirSync(home, { recursive: true });
      const lines = existsSync(this.#path) ? readFileSync(this.#path, "utf8").split("\n").filter(Boolean) : [];
      const kept = lines.slice(-HistoryFile.SIZE);
      if (lines.length > 2 * HistoryFile.SIZE) writeFileSync(this.#path, `${kept.join("\n")}\n`);
      this.#commands = kept.reverse();
    });
    this.sync(this.entries);
  }

  add(command: string): void {
    const line = `${onOneLine(command)};`;
    if (line === this.#commands[0]) return;
    this.#commands = [line, ...this.#commands.slice(0, HistoryFile.SIZE - 1)];
    this.sync(this.entries);
    this.#try(() => appendFileSync(this.#path, `${line}\n`, { mode: 0o600 }));
  }

  /** Makes the array hold the commands and nothing else. */
  sync(entries: string[]): void {
    entries.splice(0, entries.length, ...this.#commands);
  }

  #try(action: () => void): void {
    try {
      if (this.#usable) action();
    } catch (error) {
      this.#usable = false;
      process.stderr.write(`warning: the history is not saved: ${visibleText(messageOf(error))}\n`);
    }
  }
}

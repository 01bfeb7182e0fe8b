import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { attempt, messageOf, UserError } from "../../core/front.ts";
import type { Notes } from "./protocol.ts";

const VERSION = 1;

export const NOTES = v.object({
  savedAt: v.number(),
  text: v.string(),
  history: v.array(v.object({ text: v.string(), at: v.number() })),
});

/** The editor's text and history, in the home: what a browser stores is out of reach once the port is another. */
export class NotesFile {
  readonly #path: string;

  constructor(private readonly home: string) {
    this.#path = join(home, "console.json");
  }

  read(): Notes | undefined {
    try {
      const stored = JSON.parse(readFileSync(this.#path, "utf8"));
      if (stored.version !== VERSION) throw new Error(`it has version ${stored.version}, not ${VERSION}`);
      return v.parse(NOTES, stored);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw new UserError(`cannot read ${this.#path}: ${messageOf(error)}`, {
        hint: "it holds the console's text and history; move it away to start without them",
      });
    }
  }

  write(notes: Notes): void {
    const partial = `${this.#path}.${process.pid}.partial`;
    attempt(`write ${this.#path}`, () => {
      mkdirSync(this.home, { recursive: true });
      writeFileSync(partial, JSON.stringify({ version: VERSION, ...notes }), { mode: 0o600, flush: true });
      renameSync(partial, this.#path);
    });
  }
}

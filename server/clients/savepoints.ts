import { failure } from "../wire/failures.ts";

const MOST_SAVEPOINTS = 1000;

/** The savepoints of a transaction. Each has its number in the lane, or -1 if nothing had been changed before it. */
export class Savepoints {
  readonly #all: { readonly name: string; readonly number: number }[] = [];

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  add(name: string, hasChanges: boolean): number {
    if (this.#all.length === MOST_SAVEPOINTS)
      throw failure("54000", `a transaction may have ${MOST_SAVEPOINTS} savepoints at a time`, "release some");
    const number = hasChanges ? (this.#all.at(-1)?.number ?? -1) + 1 : -1;
    this.#all.push({ name, number });
    return number;
  }

  /** Drops the later ones. */
  returnTo(name: string): number {
    const at = this.#all.findLastIndex((each) => each.name === name);
    if (at < 0) throw failure("3B001", `savepoint "${name}" does not exist`);
    this.#all.length = at + 1;
    return this.#all[at].number;
  }

  release(name: string): void {
    this.returnTo(name);
    this.#all.pop();
  }

  clear(): void {
    this.#all.length = 0;
  }
}

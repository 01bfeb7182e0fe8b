import type { Piece } from "../../psfs/piece.ts";

const MOST_PIECES = 64;
const MOST_BYTES = 512 << 20;

/** The master's values that lie on all servers from earlier jobs, by what tells their content. */
export class Broadcasts {
  /** The one that was used last comes last. */
  readonly #pieces = new Map<string, Piece>();

  find(key: string): Piece | undefined {
    const piece = this.#pieces.get(key);
    if (piece) this.add(key, piece);
    return piece;
  }

  add(key: string, piece: Piece): void {
    this.#pieces.delete(key);
    this.#pieces.set(key, piece);
  }

  /** For a piece that is to be stored, and so has another lifetime from now on. False if it is none of these. */
  handOver(id: string): boolean {
    const keys = [...this.#pieces].filter(([, piece]) => piece.id === id);
    for (const [key] of keys) this.#pieces.delete(key);
    return keys.length > 0;
  }

  clear(): void {
    this.#pieces.clear();
  }

  /** At the end of a command: forgets the oldest beyond the limits, and gives the ids of the rest. */
  survivors(): string[] {
    const ids = new Set<string>();
    let bytes = 0;
    for (const [key, piece] of [...this.#pieces].reverse()) {
      if (ids.has(piece.id)) continue;
      if (ids.size < MOST_PIECES && bytes + piece.bytes <= MOST_BYTES) {
        ids.add(piece.id);
        bytes += piece.bytes;
      } else this.#pieces.delete(key);
    }
    return [...ids];
  }
}

// Types come from a look at all rows, in order. But after the first rows, few stretches tell anything new, and any
// thread can find out whether one does.
import { BATCH_ROWS, Batch, type Context, partReader, type Stream, UserError } from "../../../core/index.ts";
import type { Stretch } from "../io/chunks.ts";
import type { FileTable } from "./file-reader.ts";

/** What is known of some text files. A stretch that adds nothing to it adds nothing to any later state either. */
export interface Look<S> {
  /** Plain data, from which another thread gets the same look. */
  readonly state: S;
  /** Changes whenever a row has told something new. */
  readonly fingerprint: unknown;
  add(stretch: Stretch): void;
  /** The rows, with the types known so far. With `check`, it adds them first, and calls that before converting any. */
  read(stretch: Stretch, needed: readonly boolean[], check?: () => void): Stream;
  /** Whether `findings` would read all rows. */
  readonly needsSecondLook?: boolean;
  findings(stretches: readonly Stretch[]): Pick<FileTable, "columns" | "warnings">;
}

type Numbered = Stretch & { readonly number: number };

const [CONFIRMED, REFUTED] = [1, 2];
/** A guess rests on the stretches that hold so many rows. */
const SAMPLED_ROWS = BATCH_ROWS / 2;

/** Gives the function that makes a table of some stretches, from a look that has seen none yet. */
export function textTables<S>(name: string, revive: (state: S, context: Context) => Look<S>) {
  /** Gives the number of each stretch that tells something new, as the length of a batch. */
  const findNews = partReader<S, Numbered>(`${name}.look`, (state, context) => {
    let look: Look<S> | undefined;
    return function* (stretch) {
      look ??= revive(state, context);
      if (!tellsMore(look, stretch)) return;
      look = undefined;
      yield new Batch(stretch.number, []);
    };
  });

  /** With `outcomes`, which all threads share, the types are a guess, and it notes how that fares in each stretch. */
  const readStretches = partReader<[S, readonly boolean[], Uint8Array | undefined], Numbered>(
    `${name}.read`,
    ([state, needed, outcomes], context) => {
      const look = revive(state, context);
      const { fingerprint } = look;
      if (!outcomes) return (stretch) => look.read(stretch, needed);
      return function* (stretch) {
        const check = () => {
          if (look.fingerprint === fingerprint) return;
          Atomics.store(outcomes, stretch.number, REFUTED);
          throw new UserError(`${stretch.path} does not go on as it begins`);
        };
        yield* look.read(stretch, needed, check);
        Atomics.compareExchange(outcomes, stretch.number, 0, CONFIRMED);
      };
    },
  );

  function addAll(look: Look<S>, parts: readonly Numbered[], from: number, context: Context): void {
    for (let at = from; at < parts.length; ) {
      if (tellsMore(look, parts[at++])) continue;
      const [news] = findNews(context, look.state, parts.slice(at), `looking at ${parts[0].path}`);
      at = news?.length ?? parts.length;
    }
  }

  return (look: Look<S>, stretches: readonly Stretch[], mayGuess: boolean, context: Context): FileTable => {
    const parts = stretches.map((stretch, number) => ({ ...stretch, number }));
    let seen = 0;
    for (let rows = 0; seen < parts.length && rows < SAMPLED_ROWS; rows += parts[seen++].rows) look.add(parts[seen]);
    const guesses = mayGuess && seen < parts.length && !look.needsSecondLook;
    if (!guesses) addAll(look, parts, seen, context);
    const { state } = look;
    const outcomes = guesses ? new Uint8Array(new SharedArrayBuffer(parts.length)) : undefined;
    const isConfirmed = () => outcomes?.every((outcome) => outcome === CONFIRMED) ?? true;
    return {
      ...look.findings(parts),
      read: (needed, context) =>
        readStretches(
          context,
          [state, needed, isConfirmed() ? undefined : outcomes],
          parts,
          `reading ${parts[0].path}`,
        ),
      outcome: outcomes && (() => (outcomes.includes(REFUTED) ? "refuted" : isConfirmed() ? "confirmed" : "open")),
    };
  };
}

function tellsMore(look: Look<unknown>, stretch: Stretch): boolean {
  const before = look.fingerprint;
  look.add(stretch);
  return look.fingerprint !== before;
}

// Moving strings. A unit holds the number of its string in a sorted list, which the timeline's kind keeps.

import { compareStrings } from "../../../core/index.ts";
import { INT } from "./kinds.ts";
import { type Kind, Timeline } from "./timeline.ts";

export class Words implements Kind<string> {
  readonly stride = INT.stride;
  readonly narrow = INT.narrow;
  readonly continues = INT.continues;
  readonly words: readonly string[];
  readonly #numbers: ReadonlyMap<string, number>;

  constructor(words: Iterable<string>) {
    this.words = [...new Set(words)].sort(compareStrings);
    this.#numbers = new Map(this.words.map((word, number) => [word, number]));
  }

  valueAt(numbers: Float64Array, at: number): string {
    return this.words[numbers[at + 2]];
  }

  /** -1 for a string that is not in the list. */
  constant(value: string): readonly number[] {
    return [this.#numbers.get(value) ?? -1];
  }
}

/** The kind for units with these values, which for all but strings is the one given. */
export const kindFor = <V>(kind: Kind<V>, values: () => Iterable<V>): Kind<V> =>
  kind instanceof Words ? (new Words(values() as Iterable<string>) as Kind as Kind<V>) : kind;

/** The same values in one kind, so that the numbers of strings compare as the strings do. */
export function aligned(timelines: Timeline[]): Timeline[] {
  const [first] = timelines;
  if (!(first?.kind instanceof Words) || timelines.every(({ kind }) => kind === first.kind)) return timelines;
  const wordsOf = ({ kind, numbers, start }: Timeline) => kind.valueAt(numbers, start, 0) as string;
  const common = new Words(timelines.flatMap(({ units }) => units.map(wordsOf)));
  return timelines.map(({ kind, numbers, start, end }) => {
    const copy = numbers.slice(start, end);
    for (let at = 0; at < copy.length; at += kind.stride)
      [copy[at + 2]] = common.constant(kind.valueAt(copy, at, 0) as string);
    return new Timeline(common, copy, 0, copy.length);
  });
}

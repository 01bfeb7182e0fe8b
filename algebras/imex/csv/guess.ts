import type { Column, DataType } from "../../../core/index.ts";
import { bool, int } from "../../standard/index.ts";
import { excerpt } from "../io/files.ts";
import { BadField, type Records } from "./records.ts";
import { type Convention, hasCodeExponent, isMissing, looksLikeCode, OPPOSITE, type Spelling } from "./spellings.ts";

/** So many fields decide whether a column that is no one type was meant to be. */
const SAMPLE_ROWS = 200;

const AMOUNT = /^\s*(-?\p{Sc}\s?-?\d[\d.,]*|-?\d[\d.,]*\s?[\p{Sc}%])\s*$/u;

export interface Verdict {
  /** Missing for strings. */
  readonly spelling?: Spelling;
  /** Why it stays a string, where the user may expect otherwise. */
  readonly doubt?: string | undefined;
}

/** A guess as plain data. */
export type GuessState = readonly [fitting: readonly number[], example: string | undefined, doubt: string | undefined];

/** Narrows down the spellings that fit every field of one column. */
export class ColumnGuess {
  #fitting: readonly Spelling[];
  /** The first field that is not missing, with its line. */
  #example: string | undefined;
  #doubt: string | undefined;

  /** `given` is the type that the user has asked for. */
  constructor(
    private readonly spellings: readonly Spelling[],
    private readonly given?: DataType,
    state?: GuessState,
  ) {
    this.#fitting = state?.[0].map((at) => spellings[at]) ?? spellings;
    [this.#example, this.#doubt] = [state?.[1], state?.[2]];
  }

  get state(): GuessState {
    return [this.#fitting.map((spelling) => this.spellings.indexOf(spelling)), this.#example, this.#doubt];
  }

  /** Gives the columns that it has read on the way. */
  add(records: Records, field: number): ReadonlyMap<Spelling, Column> {
    const columns = new Map<Spelling, Column>();
    const before = this.#fitting;
    const hadValues = this.#example !== undefined;
    for (let row = 0; row < records.count && this.#example === undefined; row++) {
      if (!records.isEmpty(row, field) && !isMissing(records.text(row, field)))
        this.#example = this.#describe(records, field, row);
    }
    if (this.#example === undefined && !this.given) return columns;
    const misfits = new Map<Spelling, number>();
    let plainInts = false;
    for (const spelling of before) {
      try {
        if (!(plainInts && spelling.coversInts)) columns.set(spelling, spelling.read(records, field));
        plainInts ||= spelling === this.spellings[0] && spelling.dataType === int;
      } catch (error) {
        if (!(error instanceof BadField)) throw error;
        misfits.set(spelling, error.row);
      }
    }
    this.#fitting = before.filter((spelling) => !misfits.has(spelling));
    if (this.#fitting.length === 0 && before.length > 0)
      this.#doubt = this.#outlier(records, field, misfits, hadValues);
    return columns;
  }

  /** Whether different fields may still become one number or instant. */
  get mayCollide(): boolean {
    return this.#fitting.some(({ dataType }) => dataType !== bool);
  }

  /** The convention that this column alone shows its file to follow. */
  get evidence(): Convention | undefined {
    const convention = this.#example === undefined ? undefined : this.#fitting[0]?.convention;
    return convention && !this.#fitting.some((other) => other.convention === OPPOSITE[convention])
      ? convention
      : undefined;
  }

  /** `followed` are the conventions known of the file; `usual` is taken where those say nothing. */
  verdict(followed: ReadonlySet<Convention | undefined>, usual?: Convention): Verdict {
    const inferred = this.#inferred(followed, usual);
    if (!this.given || !inferred.spelling) return inferred;
    const { convention } = inferred.spelling;
    const spelling = this.#fitting.find((other) => other.dataType === this.given && other.convention === convention);
    return spelling ? { spelling } : inferred;
  }

  #inferred(followed: ReadonlySet<Convention | undefined>, usual?: Convention): Verdict {
    const [first] = this.#fitting;
    if (!first || (this.#example === undefined && !this.given)) return { doubt: this.#doubt };
    if (!first.convention || this.evidence) return { spelling: first };
    const choices = [first.convention, OPPOSITE[first.convention]];
    const known = choices.filter((convention) => followed.has(convention));
    const chosen = known.length === 1 ? known[0] : usual;
    const spelling = this.#fitting.find(({ convention }) => convention === chosen);
    // A mistake would be a factor of 1000, so a mark groups thousands only where all signs agree on that.
    const safe =
      spelling?.dataType === int
        ? known.length === 1 && chosen === (usual ?? chosen)
        : known.length === 1 || first.dataType === int;
    if (spelling && safe) return { spelling };
    return { doubt: `${this.#example} can be read in two ways; give the option '${choices.join("' or '")}'` };
  }

  #describe(records: Records, field: number, row: number): string {
    return `${excerpt(records.text(row, field))} in ${records.place(row)}`;
  }

  /** Names the field that keeps a column from having the type of most of its fields. */
  #outlier(
    records: Records,
    field: number,
    misfits: ReadonlyMap<Spelling, number>,
    hadValues: boolean,
  ): string | undefined {
    const furthest = Math.max(...misfits.values());
    if (this.given) return `${this.#describe(records, field, furthest)} is no ${this.given.name}`;
    if (hasCodeExponent(records.text(furthest, field))) {
      return `${this.#describe(records, field, furthest)} looks like a code; the option 'types=' can make it a real`;
    }
    const length = Math.min(records.count, SAMPLE_ROWS);
    const sample = Array.from({ length }, (_, row) => records.text(row, field)).filter((text) => !isMissing(text));
    if (sample.length > 0 && sample.every((text) => AMOUNT.test(text))) return `${this.#example} has a unit`;
    const [[{ dataType }, row, fits]] = [...misfits]
      .map(([spelling, row]) => [spelling, row, sample.filter((text) => spelling.parse(text) !== null).length] as const)
      .sort((a, b) => b[2] - a[2] || b[1] - a[1]);
    const meant = hadValues || (fits > 0 && 2 * fits >= sample.length);
    if (!meant || looksLikeCode(records.text(row, field))) return undefined;
    return `${this.#describe(records, field, row)} is no ${dataType.name}`;
  }
}

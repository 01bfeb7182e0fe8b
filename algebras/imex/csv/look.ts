// What readcsv learns from the rows of its files.
import { type Column, type Context, type DataType, type Stream, UserError } from "../../../core/index.ts";
import { bool, string } from "../../standard/index.ts";
import type { Look } from "../inference/looks.ts";
import { attributeNames } from "../inference/names.ts";
import type { Stretch } from "../io/chunks.ts";
import { excerpt } from "../io/files.ts";
import { about, placeIn } from "../io/patterns.ts";
import { CollisionSearch, type SearchState } from "./collisions.ts";
import { batchesOf, type FieldSpec, isText } from "./columns.ts";
import { ColumnGuess, type GuessState, type Verdict } from "./guess.ts";
import { givenTypes, parseOptions } from "./options.ts";
import type { Records } from "./records.ts";
import { isBlank, rowsOf } from "./rows.ts";
import type { TableStart } from "./sniff.ts";
import { allSpellings, type Convention, OPPOSITE, type Spelling, spellingsOf } from "./spellings.ts";
import { optionalStrings } from "./strings.ts";
import { sharedStyles } from "./styles.ts";

/** So many fields in an unusual spelling are compared with all others, shared among the columns. */
const COMPARED_FIELDS = 1 << 19;
const TOTAL = /^\s*(grand )?(totals?|sum|summe|gesamt):?\s*$/i;

interface CsvFile extends TableStart {
  readonly path: string;
  /** The position of each column in this file. */
  readonly fields: readonly number[];
}

export interface CsvState {
  readonly files: readonly CsvFile[];
  readonly options: string;
  /** Missing before the first row. */
  readonly guesses?: readonly GuessState[];
  readonly searches?: readonly SearchState[];
  readonly width?: number;
  readonly totals?: ReadonlyMap<string, number>;
}

/** For each column, what a look at some records has made of it. */
type Parsed = readonly ReadonlyMap<Spelling, Column>[];

const totalAtEnd = (records: Records): number | undefined =>
  records.texts(records.count - 1).some((field) => TOTAL.test(field)) ? records.lines[records.count - 1] : undefined;

export class CsvLook implements Look<CsvState> {
  readonly #files: ReadonlyMap<string, CsvFile>;
  readonly #headings: readonly string[];
  readonly #names: readonly string[];
  readonly #hasHeader: boolean;
  readonly #given: readonly (DataType | undefined)[];
  readonly #guesses: readonly ColumnGuess[];
  readonly #searches: readonly CollisionSearch[];
  readonly #strings: readonly ReturnType<typeof optionalStrings>[];
  /** Columns at the end without a name or a value come from trailing separators. */
  #width: number;
  /** For files that are not cut, the line of a last row that looks like a total. */
  readonly #totals: Map<string, number>;

  constructor(
    private readonly origin: CsvState,
    private readonly context: Context,
  ) {
    const options = parseOptions(origin.options, context);
    const { headings } = origin.files[0];
    const excluded = new Set<Convention | undefined>(options.conventions.map((convention) => OPPOSITE[convention]));
    const inferable = allSpellings();
    this.#files = new Map(origin.files.map((file) => [file.path, file]));
    this.#headings = headings;
    this.#names = attributeNames(headings, context);
    this.#hasHeader = options.header;
    this.#given = givenTypes(options, this.#names, headings);
    this.#guesses = headings.map((_, column) => {
      const dataType = this.#given[column];
      const spellings = isText(dataType) ? [] : dataType ? spellingsOf(dataType) : inferable;
      const allowed = spellings.filter(({ convention }) => !excluded.has(convention));
      return new ColumnGuess(allowed, dataType, origin.guesses?.[column]);
    });
    const capacity = COMPARED_FIELDS / headings.length;
    this.#searches = headings.map((_, column) => new CollisionSearch(capacity, origin.searches?.[column]));
    this.#totals = new Map(origin.totals);
    this.#strings = headings.map(optionalStrings);
    this.#width = origin.width ?? Math.max(1, this.#given.length, headings.findLastIndex(Boolean) + 1);
  }

  get state(): CsvState {
    const [guesses, searches] = [this.#guesses.map(({ state }) => state), this.#searches.map(({ state }) => state)];
    return { ...this.origin, guesses, searches, width: this.#width, totals: this.#totals };
  }

  get fingerprint(): string {
    const { guesses, searches, width } = this.state;
    return JSON.stringify([guesses, searches?.map(([styles, odd]) => [styles, odd.size]), width, this.#totals.size]);
  }

  get needsSecondLook(): boolean {
    return this.#collidable(this.#verdicts()).length > 0;
  }

  add(stretch: Stretch): void {
    for (const _ of this.#added(stretch, () => {}));
  }

  read(stretch: Stretch, needed: readonly boolean[], check?: () => void): Stream {
    const file = this.#fileOf(stretch);
    let parsed: Parsed = [];
    const fields = this.#verdicts().map(({ spelling }, column): FieldSpec => {
      const read = (records: Records) =>
        (spelling && parsed[column]?.get(spelling)) ??
        (spelling?.read ?? this.#strings[column])(records, file.fields[column]);
      return {
        name: this.#label(column),
        expected: `a value of type ${spelling?.dataType.name}`,
        hint: "the file has changed since its types were inferred",
        read: needed[column] ? read : undefined,
      };
    });
    function* checked(rows: Iterable<Records>, check: () => void) {
      for (const records of rows) {
        check();
        yield records;
      }
      check();
    }
    const keep = (columns: Parsed) => {
      parsed = columns;
    };
    const rows = check ? checked(this.#added(stretch, keep), check) : this.#rows(stretch);
    return batchesOf(rows, { path: stretch.path, fields });
  }

  findings(stretches: readonly Stretch[]) {
    const { files } = this.origin;
    const verdicts = this.#verdicts();
    const totals = this.#totalsIn(stretches);
    const warnings = files.flatMap((file) => {
      const { path, title, dialect } = file;
      const total = totals.get(path);
      return [
        ...(title ? [`left out what stands above line ${dialect.skip + 1}, starting with ${excerpt(title)}`] : []),
        ...(total ? [`line ${total} looks like a total, and is read like any other row`] : []),
      ].map((warning) => about(path, files, warning));
    });
    for (const [column, { doubt }] of verdicts.entries()) {
      const label = `column ${this.#label(column)}`;
      if (doubt && this.#given[column])
        throw new UserError(`${files.length > 1 ? "" : `${files[0].path}, `}${label}: ${doubt}`);
      if (doubt) warnings.push(`${label} is read as strings, since ${doubt}`);
    }
    this.#findCollisions(stretches, verdicts);
    for (const [column, { found }] of this.#searches.entries()) {
      const remedy = `the option 'types=${this.#names[column]}:string' keeps them apart`;
      if (found) warnings.push(`in column ${this.#label(column)}, ${found} become the same value; ${remedy}`);
    }
    const asData = verdicts.flatMap(({ spelling }, at) =>
      spelling ? [spelling.parse(this.#headings[at]) ?? null] : [],
    );
    if (asData.length > 0 && !asData.includes(null)) {
      const line = files[0].dialect.skip + 1;
      warnings.push(`line ${line} is taken for the header, but looks like data; if it is, give the option 'header=no'`);
    }
    const columns = verdicts.map(({ spelling }, column) => ({
      heading: this.#headings[column],
      dataType: this.#given[column] ?? spelling?.dataType ?? string,
    }));
    return { columns, warnings };
  }

  #fileOf({ path }: Stretch): CsvFile {
    return this.#files.get(path) as CsvFile;
  }

  #label(column: number): string {
    return this.#headings[column] ? excerpt(this.#headings[column]) : String(column + 1);
  }

  *#rows(stretch: Stretch): Generator<Records> {
    for (const records of rowsOf(stretch, this.#fileOf(stretch), this.#hasHeader, this.context)) {
      records.locate = (place) => placeIn(stretch.path, this.origin.files, place);
      yield records;
    }
  }

  *#added(stretch: Stretch, keep: (parsed: Parsed) => void): Generator<Records> {
    let total: number | undefined;
    for (const records of this.#rows(stretch)) {
      total = totalAtEnd(records);
      keep(this.#add(records, this.#fileOf(stretch)));
      yield records;
    }
    if (total && !stretch.range) this.#totals.set(stretch.path, total);
  }

  #add(records: Records, { fields }: CsvFile): Parsed {
    for (let row = 0; row < records.count && this.#width < records.width; row++) {
      while (!isBlank(records, row, this.#width)) this.#width++;
    }
    return this.#guesses.map((guess, column) => {
      const parsed = guess.add(records, fields[column]);
      if (guess.mayCollide && !this.#given[column]) {
        const known = [...parsed.values()].map((each) => sharedStyles.get(each)).find(Boolean);
        this.#searches[column].add(records, fields[column], known ?? 0);
      }
      return parsed;
    });
  }

  #verdicts(): Verdict[] {
    const followed = new Set(this.#guesses.map((guess) => guess.evidence));
    // Semicolons separate fields where the comma is the decimal mark.
    const usual = this.origin.files.some(({ dialect }) => dialect.separators.includes(";")) ? undefined : "decimal=.";
    return this.#guesses.slice(0, this.#width).map((guess) => guess.verdict(followed, usual));
  }

  /** Of the files that are cut, this reads just the ends. */
  #totalsIn(stretches: readonly Stretch[]): ReadonlyMap<string, number | undefined> {
    const totals = new Map<string, number | undefined>(this.#totals);
    for (const stretch of stretches.toReversed()) {
      if (!stretch.range || totals.has(stretch.path)) continue;
      for (const records of this.#rows(stretch)) totals.set(stretch.path, totalAtEnd(records));
    }
    return totals;
  }

  #collidable(verdicts: readonly Verdict[]) {
    return verdicts.flatMap(({ spelling }, column) =>
      spelling && spelling.dataType !== bool && this.#searches[column].isOpen ? [{ spelling, column }] : [],
    );
  }

  /** Reads the rows once more, but only if some column is written in several styles, and only until that is settled. */
  #findCollisions(stretches: readonly Stretch[], verdicts: readonly Verdict[]): void {
    for (const stretch of stretches) {
      if (this.#collidable(verdicts).length === 0) return;
      for (const records of this.#rows(stretch)) {
        for (const { spelling, column } of this.#collidable(verdicts)) {
          this.#searches[column].compare(records, this.#fileOf(stretch).fields[column], spelling);
        }
      }
    }
  }
}

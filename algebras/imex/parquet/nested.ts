// Lists, maps and structures as JSON. Each leaf is stored on its own, with levels that say where its values belong.
import type { LogicalType, SchemaElement, TimeUnit } from "hyparquet";
import { columnOf, UserError } from "../../../core/index.ts";
import { DAY } from "../../datetime/index.ts";
import { text } from "../../standard/index.ts";
import { parseJson } from "../json/parsing.ts";
import { jsonText } from "../json/values.ts";
import { BadValue } from "./conversions.ts";
import type { ChunkReader } from "./flat.ts";
import { hyparquet } from "./libraries.ts";
import type { Page, Pages } from "./pages.ts";
import {
  decimalText,
  geometryOf,
  intervalOf,
  PER_MILLISECOND,
  textOf,
  unixTime,
  uuidOf,
  wholeNumber,
} from "./scalars.ts";
import { type Field, isLeaf, leavesOf, meaningOf } from "./schema.ts";
import type { StoredValue } from "./stored.ts";

/** The entries of one leaf, one by one. */
class Entries {
  #page: Page | undefined;
  #entry = 0;
  #value = 0;

  constructor(
    private readonly pages: Pages,
    private readonly leaf: Field,
  ) {}

  /** 0 where a row starts, and after the last. */
  get repetition(): number {
    if (this.#entry === this.#page?.count && !this.pages.hasMore) return 0;
    return this.#current().repetitions?.[this.#entry] ?? 0;
  }

  get definition(): number {
    return this.#current().definitions?.[this.#entry] ?? 0;
  }

  /** Passes an entry, which must have a value or lack one as the other leaves suggest. */
  pass(hasValue: boolean): void {
    if ((this.definition === this.leaf.definition) !== hasValue) throw new Error("its parts do not fit together");
    this.#entry++;
  }

  take(): StoredValue {
    const { values, codes } = this.#current();
    this.pass(true);
    return values.at(codes ? codes[this.#value++] : this.#value++) as StoredValue;
  }

  #current(): Page {
    if (!this.#page || this.#entry === this.#page.count) {
      this.#page = this.pages.next();
      this.#entry = this.#value = 0;
    }
    return this.#page;
  }
}

function isoTime(value: StoredValue, unit: TimeUnit): string {
  const { milliseconds, rest } = unixTime(value, unit);
  const date = new Date(milliseconds);
  if (Number.isNaN(date.getTime())) return milliseconds < 0 ? "-infinity" : "infinity";
  const finer = rest === 0 ? "" : String(PER_MILLISECOND[unit] + rest).slice(1);
  return date.toISOString().replace("Z", `${finer}Z`);
}

function plainValue(value: StoredValue, meaning: LogicalType | undefined): unknown {
  const bytes = value as Buffer;
  switch (meaning?.type) {
    case "STRING":
    case "ENUM":
      return textOf(bytes);
    case "JSON":
      return parseJson(bytes);
    case "UUID":
      return uuidOf(bytes);
    case "INTEGER":
      return wholeNumber(value, !meaning.isSigned);
    case "DECIMAL":
      return Number(decimalText(value, meaning.scale));
    case "FLOAT16":
      return hyparquet().parseFloat16(bytes);
    case "DATE":
      return isoTime(Number(value) * DAY, "MILLIS");
    case "TIMESTAMP":
      return isoTime(value, meaning.unit);
    case "INTERVAL":
      return intervalOf(bytes);
    case "GEOMETRY":
    case "GEOGRAPHY":
      return geometryOf(bytes);
    default:
      return value;
  }
}

/** How the parts of a value are put together. */
interface Form<T> {
  readonly null: T;
  leaf(element: SchemaElement): (value: StoredValue) => T;
  list(items: T[]): T;
  object(members: [key: string, value: T][]): T;
  ofPlain(value: unknown): T;
}

const PLAIN: Form<unknown> = {
  null: null,
  leaf(element) {
    const meaning = meaningOf(element);
    return element.type === "BOOLEAN" ? Boolean : (value) => plainValue(value, meaning);
  },
  list: (items) => items,
  object: Object.fromEntries,
  ofPlain: (value) => value,
};

/** Unlike objects and doubles, text keeps the order of keys, repeated keys and all digits. */
const JSON_TEXT: Form<string> = {
  null: "null",
  leaf(element) {
    const meaning = meaningOf(element);
    if (meaning?.type === "DECIMAL") return (value) => decimalText(value, meaning.scale);
    const plain = PLAIN.leaf(element);
    return (value) => jsonText(plain(value));
  },
  list: (items) => `[${items.join()}]`,
  object: (members) => `{${members.map(([key, value]) => `${JSON.stringify(key)}:${value}`).join()}}`,
  ofPlain: jsonText,
};

/** A map's key that is no string is written as its JSON. */
const keyOf = (json: string): string => (json.startsWith('"') ? JSON.parse(json) : json);

/** Makes functions that each read the next value of a field. */
class Assembler {
  constructor(private readonly entries: ReadonlyMap<Field, Entries>) {}

  reader<T>(field: Field, form: Form<T>): () => T {
    if (leavesOf(field).length === 0) return () => form.null;
    const content = this.#content(field, form);
    if (field.element.repetition_type === "REQUIRED") return content;
    if (field.element.repetition_type === "REPEATED") return this.#repeated(field, content, form.list);
    const isMissing = this.#missing(field);
    return () => (isMissing() ? form.null : content());
  }

  #entriesOf(field: Field): Entries[] {
    return leavesOf(field).map((leaf) => this.entries.get(leaf) as Entries);
  }

  /** A field that is null or empty has one entry in each of its leaves, which the test passes. */
  #missing(field: Field): () => boolean {
    const leaves = this.#entriesOf(field);
    return () => {
      if (leaves[0].definition >= field.definition) return false;
      for (const leaf of leaves) leaf.pass(false);
      return true;
    };
  }

  #repeated<I, T>(field: Field, item: () => I, join: (items: I[]) => T): () => T {
    const isEmpty = this.#missing(field);
    const [first] = this.#entriesOf(field);
    return () => {
      const items: I[] = [];
      if (isEmpty()) return join(items);
      do items.push(item());
      while (first.repetition >= field.repetition);
      return join(items);
    };
  }

  /** Reads one occurrence of the field. */
  #content<T>(field: Field, form: Form<T>): () => T {
    const { element, children } = field;
    if (isLeaf(field)) {
      const [[entries], convert] = [this.#entriesOf(field), form.leaf(element)];
      return () => convert(entries.take());
    }
    const meaning = meaningOf(element)?.type;
    const [inner] = children;
    const isCollection = children.length === 1 && inner.element.repetition_type === "REPEATED";
    if (isCollection && meaning === "MAP" && inner.children.length === 2) {
      const [key, value] = [this.reader(inner.children[0], JSON_TEXT), this.reader(inner.children[1], form)];
      return this.#repeated(inner, (): [string, T] => [keyOf(key()), value()], form.object);
    }
    if (isCollection && (meaning === "LIST" || meaning === "MAP")) {
      // In older files the repeated field is the item, and does not just wrap it.
      const wraps = inner.children.length === 1 && !["array", `${element.name}_tuple`].includes(inner.element.name);
      return this.#repeated(
        inner,
        wraps ? this.reader(inner.children[0], form) : this.#content(inner, form),
        form.list,
      );
    }
    if (meaning !== "VARIANT") return this.#structure(field, form);
    const parts = this.#structure(field, PLAIN);
    return () => form.ofPlain(hyparquet().decodeVariantColumn(parts()));
  }

  #structure<T>({ children }: Field, form: Form<T>): () => T {
    const members = children.map((child) => [child.element.name, this.reader(child, form)] as const);
    return () => form.object(members.map(([name, read]) => [name, read()]));
  }
}

export function nestedReader(column: Field, pagesOf: (leaf: Field) => Pages): ChunkReader {
  const entries = new Map(leavesOf(column).map((leaf) => [leaf, new Entries(pagesOf(leaf), leaf)]));
  const read = new Assembler(entries).reader(column, JSON_TEXT);
  return {
    take(length) {
      const values: (string | undefined)[] = [];
      try {
        while (values.length < length) {
          const json = read();
          values.push(json === JSON_TEXT.null ? undefined : json);
        }
      } catch (error) {
        throw error instanceof UserError ? new BadValue(values.length, error.message) : error;
      }
      return columnOf(text, values);
    },
  };
}

import { statSync } from "node:fs";
import type { Context } from "../algebra/context.ts";
import { BATCH_ROWS, Batch, type Stream } from "../columns/batch.ts";
import { Cancelled, UserError } from "../errors.ts";
import { ListReader, MalformedList } from "../language/list-reader.ts";
import { isList, type NestedList, TextAtom, writeList } from "../language/nested-list.ts";
import { abbreviate } from "../language/tokenizer.ts";
import { userFile } from "../scopes/access.ts";
import type { ObjectEntry } from "../storage/database-view.ts";
import { checkType } from "../types/checker.ts";
import { rowFromList } from "../types/data-lists.ts";
import type { Schema } from "../types/schema.ts";
import { typeSpelling } from "../types/shadowing.ts";
import { isFunction, type Type, tupleWithin } from "../types/type.ts";
import { hasListForm, valueFromList } from "../types/values.ts";
import { storableType } from "./object-commands.ts";
import { DEFINITION, NO_VALUE } from "./save.ts";
import { withTextFile } from "./text-files.ts";

/** A batch ends after this much of the file, however few its tuples. */
const BATCH_FILE_BYTES = 1 << 22;

/** One object's type or value is wrong. The reader has stepped over it. */
export class BadObject extends UserError {}

/** A full disk or an unreadable file is no fault of one object. */
export function isAboutContent(error: unknown): error is UserError {
  if (!(error instanceof UserError) || error instanceof MalformedList || error instanceof Cancelled) return false;
  return (error.cause as NodeJS.ErrnoException | undefined)?.code === undefined;
}

const isSymbolic = (list: NestedList): list is Type =>
  isList(list) ? list.every(isSymbolic) : typeof list === "string";

/** Its types are not looked up, so a function can be restored while their algebra is not loaded. */
const isFunctionType = (list: NestedList): list is Type => isSymbolic(list) && isFunction(list);

function definitionIn(remarks: readonly NestedList[]): ObjectEntry["definition"] {
  const [, text] = remarks.filter(isList).find(([word]) => word === DEFINITION) ?? [];
  try {
    return text instanceof TextAtom ? JSON.parse(text.value) : undefined;
  } catch (cause) {
    throw new UserError("its definition is not JSON", { cause });
  }
}

export interface LoadedObject {
  readonly entry: ObjectEntry;
  readonly value: unknown;
}

/** Reads the parts of object files and dumps. Of a relation it holds one batch at a time. */
export class DumpReader {
  #bytesRead = () => 0;

  private constructor(
    readonly lists: ListReader,
    private readonly context: Context,
  ) {}

  static read<T>(path: string, context: Context, use: (reader: DumpReader) => T): T {
    let bytes = 0;
    let size: number | undefined;
    const onProgress = (read: number): void => {
      bytes = read;
      size ??= statSync(userFile(path)).size;
      context.checkCancelled();
      context.console.progress(`restoring ${path}`, read, size);
    };
    return withTextFile(path, context.encoding, onProgress, (source) => {
      const reader = new DumpReader(new ListReader(source), context);
      reader.#bytesRead = () => bytes;
      const outcome = use(reader);
      reader.lists.expectEnd();
      return outcome;
    });
  }

  /** Steps into the next list and gives its first element, which must be one of the words. */
  enter(...words: string[]): string {
    const word = this.lists.enter() ? this.lists.read() : undefined;
    return words.includes(word as string) ? (word as string) : this.lists.fail(`expected (${words.join(" or (")} ...)`);
  }

  name(): string {
    const name = this.lists.read();
    if (typeof name === "string" && /^[A-Za-z]/.test(name)) return name;
    return this.lists.fail(`expected a name, but found ${abbreviate(writeList(name))}`);
  }

  /** `(OBJECT name (typename) type value)` or a bare `(type value)`. */
  objectFile(): LoadedObject {
    const first = this.lists.enter() ? this.lists.read() : this.lists.fail("expected (OBJECT ...) or (type value)");
    if (first === "DATABASE") throw new UserError("this is a whole database", { hint: "use restore database" });
    return first === "OBJECT" ? this.object(this.name()) : this.#typedValue("the object", first, undefined);
  }

  /** The rest of an OBJECT list, after the name. */
  object(name: string): LoadedObject {
    const remark = this.lists.read();
    const typeName = isList(remark) && typeof remark[0] === "string" ? remark[0] : undefined;
    const known = typeName !== undefined && this.context.objects.namedType(typeName) !== undefined;
    return this.#typedValue(name, this.lists.read(), known ? typeName : undefined);
  }

  /** A dump writes types in full, so a built-in type is meant even if a named type has its name. */
  type(written: NestedList): Type {
    const spelled = (list: NestedList): NestedList =>
      isList(list) ? list.map(spelled) : typeof list === "string" ? typeSpelling(list, this.context) : list;
    return checkType(spelled(written), this.context);
  }

  #typedValue(name: string, written: NestedList, typeName: string | undefined): LoadedObject {
    const { lists, context } = this;
    const progress = { openLists: 1 };
    try {
      const type = isFunctionType(written) ? written : storableType(this.type(written), context);
      const table = context.registry.hasKind(type, "REL") && lists.enter() ? this.#table(type, progress) : undefined;
      const list = table ? [] : lists.read();
      const rest: NestedList[] = [];
      while (!lists.leave()) rest.push(lists.read());
      progress.openLists = 0;
      const hasValue = rest[0] !== NO_VALUE && hasListForm(type, context);
      if (!hasValue && rest[0] !== NO_VALUE)
        context.console.warn(`${name} is restored without a value: a file holds none`);
      const value = hasValue ? (table ?? valueFromList(type, list, context)) : undefined;
      return { entry: { type, typeName, hasValue, definition: definitionIn(rest) }, value };
    } catch (error) {
      if (!isAboutContent(error)) throw error;
      const bad = new BadObject(`${lists.place}: in ${name}: ${error.message}`, { hint: error.hint });
      while (progress.openLists-- > 0) lists.skipRest();
      throw bad;
    }
  }

  #table(type: Type, progress: { openLists: number }): unknown {
    const schema = this.context.registry.schemaOf(tupleWithin(type) as Type);
    progress.openLists++;
    const table = this.context.store.table(schema, this.#batches(schema));
    progress.openLists--;
    return table;
  }

  *#batches(schema: Schema): Stream {
    const rows: unknown[][] = [];
    let start = this.#bytesRead();
    while (!this.lists.leave()) {
      rows.push(rowFromList(schema, this.lists.read()));
      if (rows.length < BATCH_ROWS && this.#bytesRead() - start < BATCH_FILE_BYTES) continue;
      yield Batch.ofRows(schema, rows.splice(0));
      start = this.#bytesRead();
    }
    if (rows.length > 0) yield Batch.ofRows(schema, rows);
  }
}

import { compareStrings } from "../../columns/dictionary.ts";
import { UserError } from "../../errors.ts";
import type { Extent } from "../blob.ts";
import { discardFile, FileSource, ifPossible } from "../bytes/files.ts";
import { type ByteSource, checksumOf, DamagedData, MemorySink, memorySource } from "../bytes/source.ts";
import { type Format, readHeader, writeHeader } from "../bytes/trailer.ts";
import { type Copy, draftOf, Log, writeLog } from "./log.ts";
import { readVersion1 } from "./version-1.ts";

/** Its version covers the catalog's keys and what the built-in types save. */
const RECORD: Format = { name: "catalog record", magic: "TZCA", version: 1 };

export const SECTIONS = ["object", "value", "type", "blob"] as const;
export type Section = (typeof SECTIONS)[number];

const MAX_NAME_BYTES = 1000;

export function checkNameLength(name: string): void {
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) throw new UserError(`a name may have at most ${MAX_NAME_BYTES} bytes`);
}

/** The records of one database. */
export abstract class Records {
  abstract readonly isVersion1: boolean;
  abstract verify(): boolean;
  abstract names(section: Section): string[];
  abstract bytes(section: Section, name: string): ByteSource;
  abstract change(changes: Changes): void;
  abstract close(): void;

  read(section: Section, name: string): unknown {
    return readHeader(this.bytes(section, name), RECORD);
  }
}

/** The records of one database, in one file. A file of version 1 is read as it is, until the first change replaces it. */
export class Catalog extends Records {
  #contents: Contents | undefined;

  static create(path: string): void {
    writeLog(path, new Map());
  }

  /** With a `refusal` it is only read, and a change fails with that. */
  constructor(
    private readonly path: string,
    private readonly refusal?: UserError,
  ) {
    super();
    if (this.#open().log && !refusal) discardFile(draftOf(path));
  }

  get isVersion1(): boolean {
    return this.#open().log === undefined;
  }

  /** Whether it is certain that the last commit is known and on disk. Only then may a file go on the catalog's word. */
  verify(): boolean {
    return !this.refusal && (this.#open().log?.settle() ?? false);
  }

  /** In the order of their bytes. */
  names(section: Section): string[] {
    return namesIn(this.#open().records, section).sort(compareStrings);
  }

  bytes(section: Section, name: string): ByteSource {
    const description = `the record ${section}:${name} in ${this.path}`;
    const { file, records } = this.#open();
    const extent = records.get(`${section}:${name}`);
    if (!extent) throw new DamagedData(description, "", true);
    const bytes = file.read(extent.offset, extent.length);
    if (checksumOf(bytes) !== extent.checksum) throw new DamagedData(description, "its checksum does not match");
    return memorySource(bytes, description);
  }

  /** Makes all changes or none, and returns once they are on disk. */
  change(changes: Changes): void {
    if (this.refusal) throw this.refusal;
    if (this.isVersion1) this.#rewrite();
    const log = this.#open().log as Log;
    log.append(changes.records);
    if (log.takeTurnToRewrite()) ifPossible(() => this.#rewrite());
  }

  close(): void {
    this.#contents?.log?.close();
    this.#contents?.file.close();
    this.#contents = undefined;
  }

  #open(): Contents {
    this.#contents ??= readContents(this.path);
    return this.#contents;
  }

  /** Replaces the file by one that holds the same records and nothing else. */
  #rewrite(): void {
    const { file, records } = this.#open();
    const copies = new Map<string, Copy>();
    for (const [key, at] of records) copies.set(key, { ...at, read: () => file.read(at.offset, at.length) });
    writeLog(this.path, copies);
    this.close();
    for (const companionOfVersion1 of ["lock", "size"]) discardFile(`${this.path}-${companionOfVersion1}`);
  }
}

interface Contents {
  readonly file: FileSource;
  readonly records: ReadonlyMap<string, Extent>;
  /** Missing in version 1. */
  readonly log: Log | undefined;
}

function readContents(path: string): Contents {
  const file = new FileSource(path, `the catalog ${path}`);
  try {
    const log = Log.open(file);
    return { file, log, records: log?.records ?? checkKeys(readVersion1(file), file) };
  } catch (error) {
    file.close();
    throw error;
  }
}

export const namesIn = (records: ReadonlyMap<string, unknown>, section: Section): string[] =>
  [...records.keys()].filter((key) => key.startsWith(`${section}:`)).map((key) => key.slice(section.length + 1));

/** No checksum covers the keys of version 1. But an object with a value has two, which must agree. */
function checkKeys(records: ReadonlyMap<string, Extent>, file: ByteSource): ReadonlyMap<string, Extent> {
  for (const key of records.keys()) {
    const [, section, name] = /^(object|value|type|blob):([^\p{Cc}\ufffd]+)$/u.exec(key) ?? [];
    if (name === undefined || (section === "value" && !records.has(`object:${name}`))) {
      throw new DamagedData(file.name, `its key ${JSON.stringify(key)} belongs to nothing`);
    }
  }
  return records;
}

export class Changes {
  readonly records = new Map<string, Uint8Array | undefined>();

  put(section: Section, name: string, data: unknown): void {
    const sink = new MemorySink();
    writeHeader(sink, RECORD, data);
    this.putBytes(section, name, sink.bytes());
  }

  putBytes(section: Section, name: string, bytes: Uint8Array): void {
    this.records.set(`${section}:${name}`, bytes);
  }

  remove(section: Section, name: string): void {
    this.records.set(`${section}:${name}`, undefined);
  }
}

import { UserError } from "../../errors.ts";
import { attempt, syncPath } from "../bytes/files.ts";
import { type ByteSource, DamagedData, MemorySink, memorySource } from "../bytes/source.ts";
import { type Format, readHeader, writeHeader } from "../bytes/trailer.ts";
import { type Environment, openEnvironment } from "./environment.ts";
import { checkCatalogSize, noteCatalogSize } from "./file-size.ts";

/** Its version covers the catalog's keys and what the built-in types save. */
const RECORD: Format = { name: "catalog record", magic: "TZCA", version: 1 };

export type Section = "object" | "value" | "type" | "blob";

/** LMDB's keys end at 1,978 bytes. */
const MAX_NAME_BYTES = 1000;

export function checkNameLength(name: string): void {
  if (Buffer.byteLength(name) > MAX_NAME_BYTES) throw new UserError(`a name may have at most ${MAX_NAME_BYTES} bytes`);
}

/** The records of one database. LMDB makes commits atomic but has no checksums, so each record has its own. */
export class Catalog {
  readonly #environment: Environment;
  #notedSize: number;

  static create(path: string): void {
    void openEnvironment(path).close();
    syncPath(path);
  }

  constructor(private readonly path: string) {
    this.#notedSize = checkCatalogSize(path);
    this.#environment = openEnvironment(path);
  }

  names(section: Section): string[] {
    const keys = attempt(`read ${this.path}`, () => [
      ...this.#environment.getKeys({ start: `${section}:`, end: `${section};` }),
    ]);
    return keys.map((key) => key.slice(section.length + 1));
  }

  bytes(section: Section, name: string): ByteSource {
    const description = `the record ${section}:${name} in ${this.path}`;
    const bytes = attempt(`read ${description}`, () => this.#environment.getBinary(`${section}:${name}`));
    if (!bytes) throw new DamagedData(description, "", true);
    return memorySource(new Uint8Array(bytes), description);
  }

  read(section: Section, name: string): unknown {
    return readHeader(this.bytes(section, name), RECORD);
  }

  /** Makes all changes or none, and returns once they are on disk. */
  change(changes: Changes): void {
    const environment = this.#environment;
    attempt(`write ${this.path}`, () =>
      environment.transactionSync(() => {
        for (const [key, bytes] of changes.records) {
          if (bytes) environment.putSync(key, bytes);
          else environment.removeSync(key);
        }
      }),
    );
    this.#notedSize = noteCatalogSize(this.path, this.#notedSize);
  }

  close(): void {
    void this.#environment.close();
  }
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

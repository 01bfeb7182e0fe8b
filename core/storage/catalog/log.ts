import { closeSync, fdatasyncSync, ftruncateSync, openSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Extent } from "../blob.ts";
import { attempt, discardFile, FileSink, type FileSource, ifPossible, syncPath, writeAt } from "../bytes/files.ts";
import { checksumOf, DamagedData } from "../bytes/source.ts";
import {
  type Entry,
  FIRST_FRAME,
  FRAME_PREFIXES_BYTES,
  type Frame,
  HEAD_OFFSETS,
  type Head,
  headToBytes,
  newFrame,
  readFrame,
  readHead,
} from "./log-format.ts";

/** The zeros that are kept after the last frame, so that objects can be deleted when the disk is full. */
const RESERVE_BYTES = 16 << 10;

/** Reading a frame's directory costs an opening about as much as copying this many bytes costs a rewrite. */
const FRAME_COST = 16 << 10;
const LEAST_WASTE = 4 << 20;

export type LogChanges = ReadonlyMap<string, Uint8Array | undefined>;

/** A record to be copied into a new file. One that is damaged stays so, since its checksum comes along. */
export interface Copy extends Omit<Extent, "offset"> {
  read(): Uint8Array;
}

export const draftOf = (path: string): string => `${path}-draft`;

/** Puts a log of these records in the path's place, whole or not at all. The folder is not synced. */
export function writeLog(path: string, records: ReadonlyMap<string, Copy>): void {
  const seed = Math.floor(Math.random() * 2 ** 32);
  const entries = Array.from(records, ([key, { length, checksum }]): Entry => [key, length, checksum]);
  const [{ end }, directory] = newFrame(entries, { end: FIRST_FRAME, checksum: seed });
  const heads = new Uint8Array(FIRST_FRAME);
  for (const offset of HEAD_OFFSETS) heads.set(headToBytes({ seed, end }), offset);
  const mode = ifPossible(() => statSync(path).mode);
  let draft: FileSink | undefined;
  try {
    draft = new FileSink(draftOf(path), mode);
    draft.write(Buffer.concat([heads, directory]));
    for (const record of records.values()) draft.write(record.read());
    draft.write(new Uint8Array(2 * RESERVE_BYTES));
    draft.sync();
    draft.close();
    attempt(`write ${path}`, () => renameSync(draftOf(path), path));
  } catch (error) {
    draft?.close();
    discardFile(draftOf(path));
    throw error;
  }
}

/** A catalog file of today's format: where each key's latest record lies, and the way to append a commit. */
export class Log {
  readonly records = new Map<string, Extent>();
  readonly #seed: number;
  #last: Omit<Frame, "records">;
  #size: number;
  #liveBytes = 0;
  #waste = 0;
  /** Whether both heads are sound and cover all frames. */
  #isSettled: boolean;
  #descriptor: number | undefined;

  /** Undefined if the file has no sound head. */
  static open(file: FileSource): Log | undefined {
    const heads = HEAD_OFFSETS.flatMap((offset) => readHead(file, offset) ?? []);
    return heads.length === 0 ? undefined : new Log(file, heads);
  }

  private constructor(
    private readonly file: FileSource,
    heads: readonly Head[],
  ) {
    this.#seed = heads[0].seed;
    this.#size = file.size;
    this.#last = { end: FIRST_FRAME, checksum: this.#seed };
    const committed = Math.max(...heads.map(({ end }) => end));
    if (file.size < committed) throw new DamagedData(file.name, "it is cut short");
    for (;;) {
      const frame = readFrame(file, this.#last);
      if (!frame || (frame.end > committed && !this.#isWhole(frame))) break;
      this.#apply(frame);
    }
    const { end } = this.#last;
    if (end < committed) throw new DamagedData(file.name, `the commit at offset ${end} does not match its checksum`);
    this.#isSettled = heads.length === HEAD_OFFSETS.length && heads.every((head) => head.end === end);
  }

  /** After a crash the last commit may not be on disk yet. Makes sure of it, and says whether that worked. */
  settle(): boolean {
    this.#isSettled ||=
      ifPossible(() => {
        fdatasyncSync(this.#writable());
        this.#writeHeads();
        return true;
      }) ?? false;
    return this.#isSettled;
  }

  /** Returns once the changes are on disk. If it throws, the log is as it was. */
  append(changes: LogChanges): void {
    const entries = Array.from(
      changes,
      ([key, bytes]): Entry => (bytes ? [key, bytes.length, checksumOf(bytes)] : [key]),
    );
    const [frame, directory] = newFrame(entries, this.#last);
    const records = [...changes.values()].filter((bytes) => bytes !== undefined);
    const needed = frame.end + (records.length > 0 ? RESERVE_BYTES : 0);
    const size = needed > this.#size ? frame.end + 2 * RESERVE_BYTES : this.#size;
    attempt(`write ${this.file.path}`, () => {
      const descriptor = this.#writable();
      try {
        const zerosFrom = Math.max(this.#size, frame.end);
        writeAt(descriptor, new Uint8Array(size - zerosFrom), zerosFrom);
        writeAt(descriptor, Buffer.concat([directory, ...records]), this.#last.end);
        fdatasyncSync(descriptor);
      } catch (error) {
        this.#takeBack(descriptor);
        throw error;
      }
    });
    this.#size = size;
    this.#apply(frame);
    // The commit stands without them: an opening also takes whole frames that the heads do not cover yet.
    ifPossible(() => this.#writeHeads());
  }

  /** Whether a rewrite would pay. It says so once, so that one which fails is not tried again with every commit. */
  takeTurnToRewrite(): boolean {
    const isDue = this.#waste > Math.max(this.#liveBytes, LEAST_WASTE);
    if (isDue) this.#waste = 0;
    return isDue;
  }

  close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor === undefined) return;
    ifPossible(() => fdatasyncSync(descriptor));
    ifPossible(() => closeSync(descriptor));
  }

  #isWhole({ records }: Frame): boolean {
    return [...records.values()].every((at) => !at || checksumOf(this.file.read(at.offset, at.length)) === at.checksum);
  }

  #apply(frame: Frame): void {
    for (const [key, extent] of frame.records) {
      const replaced = this.records.get(key)?.length ?? 0;
      this.#liveBytes += (extent?.length ?? 0) - replaced;
      this.#waste += replaced;
      if (extent) this.records.set(key, extent);
      else this.records.delete(key);
    }
    this.#waste += FRAME_COST;
    this.#last = { end: frame.end, checksum: frame.checksum };
  }

  #writable(): number {
    if (this.#descriptor !== undefined) return this.#descriptor;
    // The file may have been renamed into place, and nothing may be built on it before that is on disk.
    syncPath(dirname(this.file.path));
    this.#descriptor = openSync(this.file.path, "r+");
    return this.#descriptor;
  }

  #writeHeads(): void {
    const head = headToBytes({ seed: this.#seed, end: this.#last.end });
    for (const offset of HEAD_OFFSETS) writeAt(this.#writable(), head, offset);
  }

  /** A frame whose commit has failed may be whole, and must not count at the next opening. */
  #takeBack(descriptor: number): void {
    ifPossible(() => ftruncateSync(descriptor, this.#size));
    ifPossible(() => writeAt(descriptor, new Uint8Array(FRAME_PREFIXES_BYTES), this.#last.end));
    ifPossible(() => fdatasyncSync(descriptor));
  }
}

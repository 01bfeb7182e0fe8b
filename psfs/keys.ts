// The keys of a cluster. No message may quote a key file's content.

import { closeSync, fstatSync, openSync, readFileSync, writeFileSync } from "node:fs";
import * as v from "valibot";
import { curveKeyPair } from "zeromq";
import { messageOf, UserError } from "../core/front.ts";

const FORMAT_VERSION = 1;
const GROUP_AND_OTHERS = 0o077;

const z85Key = v.pipe(v.string(), v.regex(/^[0-9a-zA-Z.\-:+=^!/*?&<>()[\]{}@%$#]{40}$/));
const pair = v.object({ publicKey: z85Key, secretKey: z85Key });
const keyFile = v.object({ version: v.literal(FORMAT_VERSION), listener: pair, caller: pair });

/** Every member of a cluster listens with the one pair and calls with the other. */
export type Keys = Omit<v.InferOutput<typeof keyFile>, "version">;

export const newKeys = (): Keys => ({ listener: curveKeyPair(), caller: curveKeyPair() });

/** Never replaces a file. */
export function writeKeys(path: string, keys: Keys): void {
  const text = `${JSON.stringify({ version: FORMAT_VERSION, ...keys }, null, 2)}\n`;
  writeFileSync(path, text, { flag: "wx", mode: 0o600, flush: true });
}

export function readKeys(path: string): Keys {
  const text = readPrivateFile(path);
  try {
    return v.parse(keyFile, JSON.parse(text));
  } catch {
    throw new UserError(`${path} is not a key file of format version ${FORMAT_VERSION}`);
  }
}

function readPrivateFile(path: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const text = readFileSync(descriptor, "utf8");
    if ((fstatSync(descriptor).mode & GROUP_AND_OTHERS) === 0) return text;
  } catch (error) {
    throw new UserError(`cannot read the key file ${path}: ${messageOf(error)}`, {
      hint: "terzo cluster init makes one; every machine needs a copy of the same file",
    });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  throw new UserError(`the key file ${path} is open to other users`, { hint: "give it mode 600 with chmod" });
}

// The arguments that the PSFS operators share.

import { type Argument, type Call, UserError } from "../../core/index.ts";
import { fileNameOf } from "../../psfs/folder.ts";
import { typeFileOf } from "../../psfs/named-files.ts";
import { psfsNode } from "../../psfs/node.ts";
import { int, string, text } from "../standard/index.ts";

/** The items of a list, of which there must be one of the given numbers. */
export function itemsOf(list: Argument, lengths: readonly number[], expected: string): Argument[] {
  const items = list.items();
  return lengths.includes(items.length) ? items : list.fail(`expected ${expected}`);
}

export function fileName(argument: Argument): string {
  const name = argument.constant(string) || argument.fail("a file name must not be empty");
  fileNameOf(typeFileOf(name, ""));
  return name;
}

export const filePath = (argument: Argument | undefined): string => argument?.constant(text) ?? "";

/** Numbers that are evaluated at run time. */
export function numbers(items: readonly Argument[], meaning: string): () => number[] {
  const operands = items.map((item) => item.value(int));
  return () =>
    operands.map((operand) => {
      const value = operand();
      if (value === undefined) throw new UserError(`${meaning} is undefined`);
      return value;
    });
}

export function typeServers(call: Call, list: Argument, lengths: readonly number[]): number[] {
  const { serverCount } = call.context.use(psfsNode);
  return itemsOf(list, lengths, `${lengths.join(" or ")} servers for the type file`).map((item) => {
    const node = item.constant(int) ?? -1;
    return node >= 0 && node <= serverCount
      ? node
      : item.fail(`there is no server ${node}; they are 0 to ${serverCount}`);
  });
}

/** `count` nodes from `first` on; after the last data server comes the master. */
export const nodesFrom = (first: number, count: number, serverCount: number): number[] =>
  Array.from({ length: Math.min(Math.max(count, 1), serverCount + 1) }, (_, i) => (first + i) % (serverCount + 1));

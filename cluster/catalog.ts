// Parallel SECONDO's cluster catalog: an ini file, of which only the section [Cluster] counts.

import { readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { posix } from "node:path";
import { messageOf, UserError } from "../core/front.ts";
import { tcpAddress } from "../psfs/sockets.ts";

const MOST_PORT = 65_535;

export interface Entry {
  readonly host: string;
  readonly directory: string;
  readonly port: number;
}

export interface Catalog {
  readonly master: Entry;
  /** Data server n is `servers[n - 1]`. */
  readonly servers: readonly Entry[];
}

export const addressOf = ({ host, port }: Entry): string => tcpAddress(host, port);

export function parseEntry(text: string): Entry {
  const [, host, ipv6, directory, port] = /^(\w[\w.-]*|\[(.*?)\]):(\/[^#\p{Cc}]*):(\d+)$/u.exec(text) ?? [];
  if (!host || (ipv6 !== undefined && !isIPv6(ipv6))) {
    throw new UserError(`expected ADDRESS:/DIRECTORY:PORT, not ${JSON.stringify(text)}`);
  }
  if (Number(port) < 1 || Number(port) > MOST_PORT) throw new UserError(`a port is 1 to ${MOST_PORT}, not ${port}`);
  return { host: host.toLowerCase(), directory: posix.resolve(directory), port: Number(port) };
}

/** Adds a data server, unless it would get in the way of another. */
export function addServer(servers: Entry[], entry: Entry): void {
  for (const part of ["port", "directory"] as const) {
    const other = servers.findIndex((server) => server.host === entry.host && server[part] === entry[part]);
    if (other >= 0) throw new UserError(`data server ${other + 1} has the ${part} ${entry[part]} on ${entry.host} too`);
  }
  servers.push(entry);
}

/** `name` is for messages. */
export function parseCatalog(text: string, name: string): Catalog {
  const servers: Entry[] = [];
  let master: Entry | undefined;
  let section = "";
  for (const [index, whole] of text.split("\n").entries()) {
    const line = whole.split("#")[0].trim();
    const heading = /^\[(.*)\]$/.exec(line);
    if (heading) section = heading[1].trim().toLowerCase();
    if (heading || line === "" || section !== "cluster") continue;
    try {
      const [, isMaster, value] = /^(?:(Master)|Slaves)\s*\+?=\s*(.*)$/i.exec(line) ?? [];
      if (value === undefined) throw new UserError("expected Master = ... or Slaves += ...");
      if (isMaster) master = parseEntry(value);
      else addServer(servers, parseEntry(value));
    } catch (error) {
      throw new UserError(`${name}:${index + 1}: ${messageOf(error)}`);
    }
  }
  if (master && servers.length > 0) return { master, servers };
  throw new UserError(`${name} has no ${master ? "Slaves" : "Master"} line in a section [Cluster]`);
}

export function readCatalog(path: string): Catalog {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw new UserError(`cannot read the cluster file ${path}: ${messageOf(error)}`);
  }
  return parseCatalog(text, path);
}

export function catalogText({ master, servers }: Catalog): string {
  const textOf = ({ host, directory, port }: Entry) => `${host}:${directory}:${port}`;
  const lines = servers.map((server) => `Slaves += ${textOf(server)}`);
  return ["[Cluster]", `Master  = ${textOf(master)}`, ...lines, ""].join("\n");
}

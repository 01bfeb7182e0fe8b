// `copy ... from stdin` and `copy ... to stdout`.

import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import type { CopyStmt } from "libpg-query";
import { uniqueId } from "../../core/front.ts";
import type { CopyFormat, CopyIn } from "../lane/protocol.ts";
import { failure, violation } from "../wire/failures.ts";
import { copyResponse } from "../wire/replies.ts";
import type { Client, OwnCommand } from "./client.ts";
import { Running } from "./portal.ts";
import { inPlace, optionsOf, outerWords } from "./syntax.ts";

const KNOWN_OPTIONS =
  "format delimiter null header quote escape force_quote force_null force_not_null encoding freeze".split(" ");
const WRITE_BYTES = 1 << 20;

function formatOf({ options: nodes, whereClause }: CopyStmt): CopyFormat {
  const options = optionsOf(nodes);
  const unknown = whereClause ? "where" : [...options.keys()].find((name) => !KNOWN_OPTIONS.includes(name));
  if (unknown) throw failure("0A000", `copy with ${unknown} is not supported for stdin and stdout`);
  const name = options.get("format") ?? "text";
  if (name !== "text" && name !== "csv" && name !== "binary")
    throw failure("22023", `the format of a copy over the connection is text, csv or binary, not ${name}`);
  if (!/^utf-?8$/i.test(options.get("encoding") ?? "utf8")) throw failure("0A000", "a copy is in UTF-8");
  const character = (option: string, otherwise: string): string => {
    const value = options.get(option) ?? otherwise;
    if (/^[^\r\n\u0080-\uffff]$/.test(value)) return value;
    throw failure("22023", `the ${option} of a copy is one ASCII character, and no line break`);
  };
  const [quote, quoted] = [character("quote", '"'), options.get("force_quote")];
  const delimiter = character("delimiter", name === "csv" ? "," : "\t");
  if (name === "csv" ? delimiter === quote : /[\\.a-z\d]/.test(delimiter))
    throw failure("22023", `the delimiter of this copy cannot be ${delimiter}`);
  return {
    name,
    delimiter,
    null: options.get("null") ?? (name === "csv" ? "" : "\\N"),
    header: name !== "binary" && !/^(false|off|0)$/i.test(options.get("header") ?? "false"),
    quote,
    escape: character("escape", quote),
    quoted: quoted === "*" ? "all" : (quoted?.split("\0") ?? []),
  };
}

/** Those for the engine, which checks them. */
const readingOptions = ({ options }: CopyStmt): string[] =>
  [...optionsOf(options)]
    .filter(([name]) => name !== "format" && name !== "encoding")
    .map(([name, value]) => {
      if (!name.startsWith("force_")) return `${name} '${value.replaceAll("'", "''")}'`;
      const columns = value.split("\0").map((column) => `"${column.replaceAll('"', '""')}"`);
      return `${name} ${value === "*" ? value : `(${columns.join()})`}`;
    });

/** Undefined for a copy of one of the server's files. */
export function copyCommand(statement: CopyStmt, text: string): OwnCommand | undefined {
  if (statement.filename !== undefined || statement.is_program) return undefined;
  const words = [...outerWords(text)];
  const direction = words.findLast(({ word }, i) => /^(from|to)$/.test(word) && /^std/.test(words[i + 1]?.word));
  const [opening, closing] = ["(", ")"].map((bracket) => words.find(({ word }) => word === bracket));
  if (!direction) return undefined;
  const list =
    opening && closing && opening.start < direction.start ? ([opening.end, closing.start] as const) : undefined;
  const table = text.slice(words[words[1].word === "binary" ? 2 : 1].start, list ? list[0] - 1 : direction.start);
  const query =
    statement.query && list ? inPlace(text, ...list) : `select ${list ? text.slice(...list) : "*"} from ${table}`;
  return {
    async run(client, parameters) {
      const { session, channel } = client;
      const format = formatOf(statement);
      if (!statement.is_from) {
        const running = Running.of(session, channel, query, { kind: "copy", format }, parameters);
        return (await running.execute().catch(statement.query ? undefined : withoutPlace)) as string;
      }
      const target = list ? `${table} (${text.slice(...list)}\n)` : table;
      return await copyIn(client, { target, query, format: format.name, options: readingOptions(statement) }).catch(
        withoutPlace,
      );
    },
  };
}

/** A place in a statement that the client has not written would mislead. */
function withoutPlace(error: unknown): never {
  throw error instanceof Error ? Object.assign(error, { span: undefined }) : error;
}

/** All data is received first, so a slow client holds neither the turn to write nor a lane. */
async function copyIn(client: Client, copy: CopyIn): Promise<string> {
  const { session, channel } = client;
  if (session.isReadOnly) throw failure("25006", "cannot copy into a table with read-only access");
  const { description } = await session.run({ kind: "describe", text: copy.query });
  channel.send(copyResponse("G", copy.format === "binary", description?.columns?.length ?? 0));
  const upload = join(client.spool, uniqueId());
  try {
    await receive(client, upload);
    return (await new Running(session, channel, { kind: "copy", ...copy }, { upload }).execute()) as string;
  } finally {
    await rm(upload, { force: true });
  }
}

async function receive({ session, channel }: Client, path: string): Promise<void> {
  const file = await open(path, "wx", 0o600);
  let [pending, size] = [[] as Buffer[], 0];
  try {
    for (;;) {
      const { letter, fields } = channel.poll() ?? (await channel.read());
      session.checkCancelled();
      if (letter === "f") throw failure("57014", `COPY from stdin failed: ${fields.cString()}`);
      if (!"dcHS".includes(letter)) throw violation(`a message of type ${letter.charCodeAt(0)} came during a copy`);
      if (letter === "d") size += pending[pending.push(fields.bytes()) - 1].length + 64;
      if (pending.length === 1) session.progress();
      if (size >= WRITE_BYTES || letter === "c") {
        await file.writeFile(Buffer.concat(pending));
        [pending, size] = [[], 0];
      }
      if (letter === "c") return;
    }
  } finally {
    await file.close();
  }
}

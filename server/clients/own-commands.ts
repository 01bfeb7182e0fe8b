// The statements that concern a connection rather than a database.

import type { Node, TransactionStmt, VariableSetStmt } from "libpg-query";
import { failure } from "../wire/failures.ts";
import { rowDescription, textRow } from "../wire/replies.ts";
import type { Client, OwnCommand } from "./client.ts";
import { copyCommand } from "./copy.ts";
import { declareCursor, fetchRows } from "./cursors.ts";
import { constantOf, optionsOf, parseStatement } from "./syntax.ts";

const OWN_WORD =
  /^(begin|start|commit|end|rollback|abort|savepoint|release|set\s+\w+|reset|show|discard|deallocate|declare|fetch|move|close|copy)\b/i;
const TEXT_TYPE = { oid: 25, size: -1 };

/** Undefined for a command that the engine is to run, or to find fault with. */
export async function ownCommand(text: string): Promise<OwnCommand | undefined> {
  const node = OWN_WORD.test(text) && !/^close\s+database\s*$/.test(text) && (await parseStatement(text));
  if (!node) return undefined;
  if ("TransactionStmt" in node) return transaction(node.TransactionStmt);
  if ("VariableSetStmt" in node) return set(node.VariableSetStmt);
  if ("VariableShowStmt" in node) return show(node.VariableShowStmt.name ?? "");
  if ("DeclareCursorStmt" in node) return declareCursor(node.DeclareCursorStmt, text);
  if ("FetchStmt" in node) return fetchRows(node.FetchStmt);
  if ("CopyStmt" in node) return copyCommand(node.CopyStmt, text);
  if ("ClosePortalStmt" in node) return closeCursor(node.ClosePortalStmt.portalname);
  if ("DeallocateStmt" in node) return deallocate(node.DeallocateStmt.name);
  return "DiscardStmt" in node ? discard(node.DiscardStmt.target === "DISCARD_ALL") : undefined;
}

/** More than `read committed` is had by taking the turn to write at once, so that nobody else commits meanwhile. */
async function setModes({ session }: Client, modes: ReadonlyMap<string, string>): Promise<void> {
  const { settings, database, user } = session;
  const readOnly = modes.get("transaction_read_only");
  const isolation = modes.get("transaction_isolation");
  if (readOnly) settings.setForTransaction("transaction_read_only", /^(1|on)$/.test(readOnly) ? "on" : "off");
  if (!isolation) return;
  settings.setForTransaction("transaction_isolation", isolation);
  if (isolation.startsWith("read ") || database === undefined) return;
  if (user.readOnly)
    throw failure("0A000", `the level ${isolation} would hold up writers, so a read-only user cannot have it`);
  await session.takeTurn(database);
}

async function begin(client: Client, options: readonly Node[] | undefined): Promise<void> {
  const { session } = client;
  if (session.transaction === "explicit") return client.warn("25001", "there is already a transaction in progress");
  const defaults = ["transaction_read_only", "transaction_isolation"].map(
    (name) => [name, session.settings.get(`default_${name}`)] as const,
  );
  session.begin("explicit");
  await setModes(client, new Map([...defaults, ...optionsOf(options)]));
}

function transaction({
  kind = "TRANS_STMT_BEGIN",
  options,
  chain,
  savepoint_name: name,
}: TransactionStmt): OwnCommand | undefined {
  const word = kind.replace("TRANS_STMT_", "");
  if (word === "BEGIN" || word === "START")
    return { run: (client) => begin(client, options).then(() => (word === "BEGIN" ? word : "START TRANSACTION")) };
  if (name !== undefined) return savepoint(word, name);
  if (chain || (word !== "COMMIT" && word !== "ROLLBACK")) return undefined;
  return {
    endsTransaction: true,
    async run(client) {
      const { session } = client;
      const state = session.transaction;
      if (state === "none" || state === "implicit") client.warn("25P01", "there is no transaction in progress");
      const commits = word === "COMMIT" && state !== "failed";
      client.closePortals();
      if (commits) await session.commit();
      else session.rollBack();
      return commits ? word : "ROLLBACK";
    },
  };
}

const savepoint = (word: string, name: string): OwnCommand => ({
  endsTransaction: word === "ROLLBACK_TO",
  run({ session }) {
    if (session.transaction === "none" || session.transaction === "implicit")
      throw failure("25P01", "savepoints can only be used in a transaction");
    if (word === "SAVEPOINT") session.setSavepoint(name);
    else if (word === "RELEASE") session.savepoints.release(name);
    else session.returnTo(name);
    return word.replace("_TO", "");
  },
});

function set({ kind, name = "", args = [], is_local: isLocal }: VariableSetStmt): OwnCommand {
  return {
    async run(client) {
      const { settings, transaction } = client.session;
      if (kind === "VAR_RESET_ALL") settings.resetAll();
      else if (kind === "VAR_SET_VALUE") settings.set(name, args.map(constantOf).join(", "), isLocal);
      else if (kind === "VAR_SET_DEFAULT" || kind === "VAR_RESET") settings.set(name, undefined, isLocal);
      else if (name === "SESSION CHARACTERISTICS") {
        for (const [mode, value] of optionsOf(args)) if (settings.has(mode)) settings.set(`default_${mode}`, value);
      } else if (name !== "TRANSACTION") throw failure("0A000", `set ${name.toLowerCase()} is not supported`);
      else if (transaction === "explicit") await setModes(client, optionsOf(args));
      else client.warn("25P01", "set transaction can only be used in a transaction");
      return kind?.startsWith("VAR_RESET") ? "RESET" : "SET";
    },
  };
}

function show(name: string): OwnCommand | undefined {
  if (name === "tables") return undefined;
  const check = ({ session: { settings } }: Client) => {
    if (name !== "all" && !settings.has(name)) throw failure("42704", `there is no setting ${name}`);
    return settings;
  };
  return {
    describe(client, formats) {
      const names = name === "all" ? ["name", "setting"] : [check(client).spelling(name)];
      return rowDescription(
        names.map((each) => ({ name: each, ...TEXT_TYPE })),
        formats,
      );
    },
    run(client) {
      const settings = check(client);
      for (const row of name === "all" ? settings.all() : [[settings.get(name.toLowerCase())]])
        client.channel.send(textRow(row));
      return "SHOW";
    },
  };
}

const closeCursor = (name: string | undefined): OwnCommand => ({
  run(client) {
    if (name === undefined) client.closePortals(true);
    else if (client.portal(name)) client.closePortal(name);
    return name === undefined ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
  },
});

const deallocate = (name: string | undefined): OwnCommand => ({
  run(client) {
    if (name === undefined) client.closeStatements();
    else if (client.statement(name)) client.closeStatement(name);
    return name === undefined ? "DEALLOCATE ALL" : "DEALLOCATE";
  },
});

const discard = (all: boolean): OwnCommand => ({
  run(client) {
    const { session } = client;
    if (!all) return "DISCARD";
    if (session.transaction !== "none") throw failure("25001", "discard all cannot run inside a transaction");
    client.closePortals(true);
    client.closeStatements();
    session.settings.resetAll();
    session.forget();
    return "DISCARD ALL";
  },
});

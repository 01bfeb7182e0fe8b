import type { DeclareCursorStmt, FetchStmt } from "libpg-query";
import { failure } from "../wire/failures.ts";
import type { OwnCommand, Portal } from "./client.ts";
import { Running } from "./portal.ts";
import { inPlace, outerWords } from "./syntax.ts";

/** The parser's bits. */
const OPTIONS = { binary: 1, scroll: 2, hold: 32 };

const forwardOnly = () => failure("0A000", "a cursor can only move forward");

/** Its query runs at once, so the cursor holds no snapshot and no thread while it waits. */
export function declareCursor({ portalname = "", options = 0 }: DeclareCursorStmt, source: string): OwnCommand {
  const start = [...outerWords(source)].find(({ word }) => word === "for")?.end ?? 0;
  const text = inPlace(source, start);
  return {
    async run(client, parameters) {
      const { session, channel } = client;
      const outlastsTransaction = (options & OPTIONS.hold) !== 0;
      if (options & OPTIONS.scroll) throw forwardOnly();
      if (session.transaction === "none" && !outlastsTransaction)
        throw failure("25P01", "a cursor can only be declared in a transaction, or with hold");
      const formats = [options & OPTIONS.binary];
      const statement = { source, command: { text, offset: 0 }, own: undefined, oids: [] };
      const portal: Portal = { statement, formats, outlastsTransaction };
      client.addPortal(portalname, portal);
      const delivery = { kind: "portal", formats, describes: true } as const;
      portal.running = new Running(session, channel, { kind: "run", text, parameters, delivery }, { isCursor: true });
      await portal.running.fetch(0).catch((error) => {
        client.closePortal(portalname);
        throw error;
      });
      return "DECLARE CURSOR";
    },
  };
}

export function fetchRows({ portalname = "", direction, howMany, ismove }: FetchStmt): OwnCommand {
  const most = Number(howMany ?? 0);
  return {
    describe: (client) => (ismove ? undefined : client.findPortal(portalname)?.running?.description),
    async run(client) {
      const { running } = client.portal(portalname);
      if (!running?.description) throw failure("0A000", `"${portalname}" was not made by declare`);
      if ((direction ?? "FETCH_FORWARD") !== "FETCH_FORWARD" || most <= 0) throw forwardOnly();
      return `${ismove ? "MOVE" : "FETCH"} ${await running.fetch(most, ismove)}`;
    },
  };
}

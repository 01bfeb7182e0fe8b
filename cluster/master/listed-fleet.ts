import { tcpAddress } from "../../psfs/sockets.ts";
import { addressOf, type Catalog } from "../catalog.ts";
import type { Fleet } from "./fleet.ts";

/** The data servers of a catalog, which run as services. */
export function listedFleet({ master, servers }: Catalog): Fleet {
  const addresses = servers.map(addressOf);
  // Orders carry the master's address, so it can do with any port if a data server or another session has its own.
  const anyPort = tcpAddress(master.host);
  return {
    open: () => [addresses.includes(addressOf(master)) ? anyPort : addressOf(master), ...addresses],
    spareAddress: anyPort,
    close: async () => {},
  };
}

import bytes from "bytes";
import { markdownTable } from "markdown-table";
import { keyFileOf, patienceMs } from "../../api/cluster-options.ts";
import { visibleText } from "../../api/terminal-text.ts";
import { addressOf, readCatalog } from "../../cluster/catalog.ts";
import { serverProtocol } from "../../cluster/protocol.ts";
import { messageOf } from "../../core/front.ts";
import { randomId } from "../../psfs/folder.ts";
import { readKeys } from "../../psfs/keys.ts";
import { Link } from "../../psfs/rpc.ts";
import { Network } from "../../psfs/sockets.ts";
import { EXIT } from "../arguments/options.ts";

/** Someone is waiting for the answer, and no job depends on it. */
const PATIENCE_MS = 3000;
const HEADINGS = ["Server", "Address", "State", "Version", "Tasks", "Slots", "Memory", "Stored", "Free"];

interface Finding {
  /** For the columns from State on. */
  readonly cells: readonly unknown[];
  readonly remark: string;
}

async function examine(network: Network, address: string): Promise<Finding> {
  const link = new Link(network, address, serverProtocol);
  try {
    const { release, slots, algebras } = await link.request("hello", { session: randomId() });
    const { tasks, memory, stored, free } = await link.request("load", undefined);
    return {
      cells: ["up", release, tasks, slots, ...[memory, stored, free].map((size) => bytes(size, { decimalPlaces: 1 }))],
      remark: `has ${algebras.toSorted().join(", ")}`,
    };
  } catch (error) {
    return { cells: ["down"], remark: messageOf(error) };
  } finally {
    link.reset();
  }
}

/** `terzo cluster status`. Gives the exit status, which is 0 if all servers are up. */
export async function showStatus(file: string): Promise<number> {
  const addresses = readCatalog(file).servers.map(addressOf);
  const network = new Network(patienceMs(PATIENCE_MS), readKeys(keyFileOf(file)));
  const findings = await Promise.all(addresses.map((address) => examine(network, address)));
  const rows = findings.map(({ cells }, i) => [i + 1, addresses[i], ...cells].map(String));
  const remarks = [...new Set(findings.map(({ remark }) => remark))].map((remark) => {
    const numbers = findings.flatMap((finding, i) => (finding.remark === remark ? [i + 1] : []));
    return `${numbers.length > 1 ? "Each of the servers" : "Server"} ${numbers.join(", ")} ${remark}.`;
  });
  console.log(visibleText([markdownTable([HEADINGS, ...rows]), "", ...remarks].join("\n")));
  return findings.every(({ cells }) => cells[0] === "up") ? 0 : EXIT.failed;
}

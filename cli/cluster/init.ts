import { existsSync, writeFileSync } from "node:fs";
import { keyFileOf } from "../../api/cluster-options.ts";
import { addServer, catalogText, type Entry, parseEntry, readCatalog } from "../../cluster/catalog.ts";
import { messageOf, UserError } from "../../core/front.ts";
import { newKeys, writeKeys } from "../../psfs/keys.ts";

/** `terzo cluster init`. Gives the exit status. */
export function initCluster(file: string, master: string | undefined, entries: readonly string[]): number {
  const keyFile = keyFileOf(file);
  const isNew = entries.length > 0;
  const taken = [...(isNew ? [file] : []), keyFile].find(existsSync);
  if (taken) throw new UserError(`${taken} exists already`, { hint: "nothing is overwritten; remove it first" });
  if (!isNew && !existsSync(file)) {
    throw new UserError(`there is no file ${file}`, {
      hint: "name its data servers: --server ADDRESS:/DIRECTORY:PORT",
    });
  }
  const servers: Entry[] = [];
  for (const entry of entries) addServer(servers, parseEntry(entry));
  const catalog = isNew ? { master: master ? parseEntry(master) : servers[0], servers } : readCatalog(file);
  try {
    if (isNew) writeFileSync(file, catalogText(catalog), { flag: "wx" });
    writeKeys(keyFile, newKeys());
  } catch (error) {
    throw new UserError(`cannot set up the cluster: ${messageOf(error)}`);
  }
  console.log(`Copy ${file} and the secret ${keyFile} to each machine, keeping their modes. Then start`);
  for (const [i, { host }] of catalog.servers.entries()) {
    console.log(`  on ${host}: terzo server --cluster ${file} --number ${i + 1}`);
  }
  return 0;
}

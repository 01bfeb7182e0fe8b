// A thread that helps with the queries of its process.

import { workerData } from "node:worker_threads";
import { fingerprints } from "../../cluster/algebra-labels.ts";
import { Registry, serveAsHelper } from "../../core/host.ts";
import { builtInAlgebras } from "../built-in-algebras.ts";
import type { HelperData } from "../helpers.ts";
import { loadPlugIns } from "../load-algebras.ts";

const { setup, plugIns } = workerData as HelperData;

// Without a plug-in, as when its file has changed since the query's thread read it, the helper leaves its work to that.
loadPlugIns(plugIns.modules, plugIns.folder)
  .catch(() => [])
  .then((loaded) => {
    const areSame = loaded.every((algebra) => plugIns.fingerprints.includes(fingerprints.get(algebra)));
    serveAsHelper(setup, new Registry(builtInAlgebras, areSame ? loaded : []));
  });

// A thread that helps with the queries of its process.

import { workerData } from "node:worker_threads";
import { fingerprints } from "../../cluster/algebra-labels.ts";
import { Registry, serveAsHelper } from "../../core/host.ts";
import { builtInAlgebras } from "../built-in-algebras.ts";
import type { HelperData } from "../helpers.ts";
import { loadPlugIns } from "../load-algebras.ts";
import { tuneForThreads } from "../v8-tuning.ts";

const { setup, plugIns, loaded: count } = workerData as HelperData;

// Without a plug-in, as when its file has changed since the query's thread read it, the helper leaves its work to that.
loadPlugIns(plugIns.modules, plugIns.folder)
  .catch(() => [])
  .then((loaded) => {
    const areSame = loaded.every((algebra) => plugIns.fingerprints.includes(fingerprints.get(algebra)));
    const threads = setup.bells.length;
    if (Atomics.add(count, 0, 1) === threads - 2) tuneForThreads(threads);
    serveAsHelper(setup, new Registry(builtInAlgebras, areSame ? loaded : []));
  });

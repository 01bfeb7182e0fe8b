// What the page can ask for, each with the shape that its argument must have.

import * as v from "valibot";
import type { EngineThread } from "../../api/engine-thread.ts";
import type { StartedCluster } from "../../api/start-cluster.ts";
import type { JobRecord } from "../../cluster/master/history.ts";
import { messageOf } from "../../core/front.ts";
import type { ConsoleExecutor, Work } from "./engine/executor.ts";
import type { Journal } from "./journal.ts";
import { NOTES, type NotesFile } from "./notes-file.ts";
import { type Calls, type ClusterInfo, DOWNLOADS, type DownloadFormat, type Setup } from "./protocol.ts";
import { TRANSFER_ID, type Transfers } from "./transfers.ts";

const MOST_VALUES = 1_000_000;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const name = v.pipe(v.string(), v.regex(/^[A-Za-z]\w*$/, "a name is a letter, and then letters, digits or _"));
const ofResult = { result: count, order: v.optional(v.object({ column: count, descending: v.boolean() })) };
const uploadedFile = { upload: TRANSFER_ID, file: v.string(), options: v.string() };

export interface Parts {
  readonly engine: EngineThread<ConsoleExecutor>;
  readonly journal: Journal;
  readonly transfers: Transfers;
  readonly notes: NotesFile;
  readonly setup: Omit<Setup, "notes">;
  readonly cluster: StartedCluster | undefined;
}

export type Handlers = {
  readonly [Name in keyof Calls]: (given: unknown) => Promise<ReturnType<Calls[Name]>>;
};

const taking =
  <Entries extends v.ObjectEntries, T>(
    entries: Entries,
    answer: (argument: v.InferOutput<v.ObjectSchema<Entries, undefined>>) => T | Promise<T>,
  ) =>
  async (given: unknown): Promise<T> =>
    answer(v.parse(v.object(entries), given));

function clusterInfo(cluster: Parts["cluster"], wanted: number | undefined): ClusterInfo {
  const { servers = [], jobs = [] } = cluster?.overview() ?? {};
  const headOf = ({ number, label, state, ms, started }: JobRecord) => ({
    ...{ number, label, state },
    ms: state === "running" ? performance.now() - started : ms,
  });
  const job = jobs.find(({ number }) => number === wanted) ?? jobs.at(-1);
  return {
    size: cluster?.size ?? 0,
    servers,
    jobs: jobs.map(headOf),
    job: job && { ...headOf(job), tasks: job.tasks },
  };
}

export function handlersOf({ engine, journal, transfers, notes, setup, cluster }: Parts): Handlers {
  const start = (work: Work, afterwards = async () => {}): number => {
    const run = journal.begin();
    engine.cancel.clear();
    const fail = (error: unknown) => {
      journal.note({ message: { run, kind: "error", text: messageOf(error) } });
      if (journal.running?.run === run) journal.note({ ended: run });
    };
    engine.call("run", [run, work]).then(afterwards).catch(fail);
    return run;
  };
  return {
    setup: taking({}, () => ({ ...setup, notes: notes.read() })),
    news: taking({ after: count }, ({ after }) => journal.news(after)),
    run: taking({ text: v.string() }, (work) => start(work)),
    sample: taking({}, () => start({ sample: true })),
    importFile: taking({ ...uploadedFile, table: name, newDatabase: v.optional(name) }, ({ upload, file, ...rest }) =>
      start({ path: transfers.uploaded(upload, file), ...rest }, () => transfers.discard(upload)),
    ),
    cancel: taking({}, () => {
      if (journal.running) engine.cancel.set();
      return null;
    }),
    page: taking({ ...ofResult, start: count }, ({ result, order, start }) =>
      engine.call("page", [result, order, start]),
    ),
    position: taking({ ...ofResult, row: count }, ({ result, order, row }) =>
      engine.call("position", [result, order, row]),
    ),
    cell: taking({ result: count, row: count, column: count }, ({ result, row, column }) =>
      engine.call("cell", [result, row, column]),
    ),
    values: taking(
      { ...ofResult, column: count, step: v.pipe(count, v.minValue(1)), count: v.pipe(count, v.maxValue(MOST_VALUES)) },
      ({ result, order, column, step, count }) => engine.call("values", [result, order, column, step, count]),
    ),
    shapes: taking({ result: count, column: count }, ({ result, column }) => engine.call("shapes", [result, column])),
    close: taking({ result: count }, ({ result }) => engine.call("drop", [result]).then(() => null)),
    download: taking(
      { ...ofResult, format: v.picklist(Object.keys(DOWNLOADS) as DownloadFormat[]) },
      async ({ result, order, format }) => {
        const { file, path } = transfers.newDownload();
        return { file, warnings: await engine.call("write", [result, order, format, path]) };
      },
    ),
    preview: taking(uploadedFile, ({ upload, file, options }) =>
      engine.call("preview", [transfers.uploaded(upload, file), options]),
    ),
    discard: taking({ upload: TRANSFER_ID }, ({ upload }) => transfers.discard(upload).then(() => null)),
    cluster: taking({ job: v.optional(count) }, ({ job }) => clusterInfo(cluster, job)),
    saveNotes: taking(NOTES.entries, (given) => {
      notes.write(given);
      return null;
    }),
  };
}

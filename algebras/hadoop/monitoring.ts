import { cluster } from "../../cluster/master/cluster.ts";
import type { TaskRecord } from "../../cluster/master/history.ts";
import { type Context, type DataType, operator, Schema, type SystemTable, streamOfRows } from "../../core/index.ts";
import { psfsNode } from "../../psfs/node.ts";
import { int, real, string, text } from "../standard/index.ts";

function systemTable<R>(
  name: string,
  records: (context: Context) => readonly R[],
  columns: Record<string, [DataType, (record: R) => unknown]>,
): SystemTable {
  const schema = new Schema(Object.entries(columns).map(([name, [dataType]]) => ({ name, dataType })));
  const rowOf = (record: R) => Object.values(columns).map(([, read]) => read(record));
  return {
    name,
    type: ["trel", schema.type],
    read: (context) => context.store.table(schema, streamOfRows(schema, records(context).map(rowOf))),
  };
}

const sum = (tasks: readonly TaskRecord[], of: "attempts" | "rowsOut" | "bytesOut" | "ms") =>
  tasks.reduce((total, task) => total + task[of], 0);

const toHundredths = (ms: number): number => Math.round(ms * 100) / 100;

function serversWithTasks(context: Context) {
  const master = context.use(cluster);
  const tasks = master.jobs().flatMap((job) => job.tasks);
  return master
    .status()
    .map((status, i) => ({ ...status, number: i + 1, tasks: tasks.filter(({ server }) => server === i + 1) }));
}

export const systemTables = [
  systemTable("SEC2SERVERS", serversWithTasks, {
    Server: [int, (server) => server.number],
    Id: [string, (server) => server.id],
    Address: [text, (server) => server.address],
    State: [string, (server) => server.state],
    Pid: [int, (server) => server.pid],
    Slots: [int, (server) => server.slots],
    Outages: [int, (server) => server.outages],
    Tasks: [int, (server) => server.tasks.length],
    TaskMs: [real, (server) => toHundredths(sum(server.tasks, "ms"))],
    Problem: [text, (server) => server.problem],
  }),
  systemTable("SEC2JOBS", (context) => context.use(cluster).jobs(), {
    Job: [int, (job) => job.number],
    Operator: [string, (job) => job.label],
    State: [string, (job) => job.state],
    Tasks: [int, (job) => job.tasks.length],
    Attempts: [int, (job) => sum(job.tasks, "attempts")],
    RowsOut: [int, (job) => sum(job.tasks, "rowsOut")],
    BytesOut: [int, (job) => sum(job.tasks, "bytesOut")],
    Ms: [real, (job) => toHundredths(job.ms)],
  }),
  systemTable(
    "SEC2TASKS",
    (context) =>
      context
        .use(cluster)
        .jobs()
        .flatMap(({ number, tasks }) => tasks.map((task) => ({ ...task, job: number }))),
    {
      Job: [int, (task) => task.job],
      Stage: [string, (task) => task.stage],
      Row: [int, (task) => task.row],
      Server: [int, (task) => task.server],
      State: [string, (task) => task.state],
      Attempts: [int, (task) => task.attempts],
      RowsIn: [int, (task) => task.rowsIn],
      BytesIn: [int, (task) => task.bytesIn],
      RowsOut: [int, (task) => task.rowsOut],
      BytesOut: [int, (task) => task.bytesOut],
      Ms: [real, (task) => toHundredths(task.ms)],
    },
  ),
];

export const dataServerCount = operator({
  name: "dataServerCount",
  touches: { session: true },
  signature: "-> int",
  help: "The number of data servers.",
  example: ["dataServerCount() >= 0", "TRUE"],
  bind(call) {
    call.arity(0);
    return { type: int.name, run: () => call.context.use(psfsNode).serverCount };
  },
});

import { useEffect, useState } from "preact/hooks";
import type { ClusterInfo, TaskInfo } from "../../server/console/protocol.ts";
import { call } from "../api.ts";
import { bytes, duration, whole } from "../format.ts";
import { running, runsEnded } from "../state.ts";
import { Choice, Empty, Problem, useLoaded, useTicks } from "../ui/parts.tsx";
import { stageStyle, Timeline } from "./timeline.tsx";

/** A stage is flagged if its slowest task took so many times the mean. */
const MUCH_SKEW = 2;

const total = (tasks: readonly TaskInfo[], of: (task: TaskInfo) => number) =>
  tasks.reduce((sum, task) => sum + of(task), 0);

function StageRow({ name, index, tasks }: { name: string; index: number; tasks: readonly TaskInfo[] }) {
  const done = tasks.filter(({ state }) => state === "done");
  const mean = total(done, ({ ms }) => ms) / done.length;
  const skew = done.reduce((most, { ms }) => Math.max(most, ms), 0) / mean;
  const retries = total(tasks, ({ tries }) => Math.max(0, tries.length - 1));
  return (
    <tr>
      <td>
        <span class="swatch" style={stageStyle(index)} />
        {name}
      </td>
      <td class="number">{done.length < tasks.length ? `${done.length} of ${tasks.length}` : tasks.length}</td>
      <td class={retries > 0 ? "number error" : "number"}>{retries}</td>
      <td class="number">{bytes(total(done, ({ bytesIn }) => bytesIn))}</td>
      <td class="number">{bytes(total(done, ({ bytesOut }) => bytesOut))}</td>
      <td class="number">{whole(total(done, ({ rowsOut }) => rowsOut))}</td>
      <td class={skew >= MUCH_SKEW ? "number warning" : "number"}>{skew > 0 ? `${skew.toFixed(1)}×` : ""}</td>
    </tr>
  );
}

function Job({ job, servers }: { job: NonNullable<ClusterInfo["job"]>; servers: number }) {
  const { tasks, ms } = job;
  const stages = [...new Set(tasks.map(({ stage }) => stage))];
  return (
    <>
      <Timeline {...{ tasks, stages, ms, servers }} />
      <table aria-label="Stages">
        <thead>
          <tr>
            <th>Stage</th>
            {["Tasks", "Retries", "Read", "Written", "Rows out", "Skew"].map((name) => (
              <th key={name} class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {stages.map((name, index) => (
            <StageRow key={name} {...{ name, index }} tasks={tasks.filter(({ stage }) => stage === name)} />
          ))}
        </tbody>
      </table>
      <p class="muted">
        A bar is an attempt at a task: pale for the time that it waited, red if it failed. Skew is the time of a stage's
        slowest task against the mean.
      </p>
    </>
  );
}

const Servers = ({ size, servers }: ClusterInfo) => (
  <ul class="servers" aria-label="Servers">
    {Array.from({ length: size }, (_, i) => i + 1).map((number) => {
      const { state = "not started", address, problem, outages } = servers[number - 1] ?? {};
      return (
        <li key={number} data-state={state} title={address}>
          <span class="swatch" />
          Server {number} <span class="muted">{outages ? `${state}, ${outages}× lost` : state}</span>
          {problem && <span class="error">{problem}</span>}
        </li>
      );
    })}
  </ul>
);

export function JobsPane() {
  const [chosen, setChosen] = useState<number>();
  const ticks = useTicks(running.value ? 400 : 3000);
  const { value, failure } = useLoaded(() => call("cluster", { job: chosen }), [chosen, ticks, runsEnded.value]);
  // A new job takes the place of the one that was picked.
  useEffect(() => setChosen(undefined), [value?.jobs.at(-1)?.number]);
  if (!value) return failure ? <Problem failure={failure} /> : null;
  const { size, jobs, job } = value;
  if (size === 0) {
    return (
      <Empty icon="jobs" title="No data servers">
        <p>
          Jobs run on data servers. Start the console with <code>--servers N</code> or <code>--cluster FILE</code> to
          see each job's tasks here.
        </p>
      </Empty>
    );
  }
  const options = jobs.map(
    ({ number, label, state, ms }) => [number, `${number} · ${label} · ${state} · ${duration(ms)}`] as const,
  );
  return (
    <div class="scrolls report">
      <Servers {...value} />
      {job ? (
        <>
          <Choice label="Job" value={job.number} options={options.reverse()} onChange={setChosen} />
          <Job job={job} servers={size} />
        </>
      ) : (
        <Empty icon="jobs" title="No job yet">
          <p>A query on a relation that has been spread over the servers runs as a job.</p>
        </Empty>
      )}
    </div>
  );
}

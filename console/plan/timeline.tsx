import type { TaskInfo } from "../../server/console/protocol.ts";
import { bytes, counted, duration, roundStep } from "../format.ts";
import { SERIES } from "../theme.ts";

const TICKS = 5;

export const stageStyle = (stage: number) => ({ "--colour": `var(--series-${stage % SERIES})` });

interface Bar {
  readonly task: TaskInfo;
  readonly server: number;
  readonly start: number;
  readonly end: number;
  readonly outcome: string;
  readonly number: number;
}

/** So that no two bars of a lane overlap. */
function inLanes(bars: readonly Bar[]): Bar[][] {
  const lanes: Bar[][] = [];
  for (const bar of bars.toSorted((a, b) => a.start - b.start)) {
    const free = lanes.find((lane) => lane[lane.length - 1].end <= bar.start);
    if (free) free.push(bar);
    else lanes.push([bar]);
  }
  return lanes;
}

function describe({ task, start, end, outcome, number }: Bar): string {
  const head = `${task.stage}, row ${task.row}${task.tries.length > 1 ? `, attempt ${number}` : ""}`;
  if (outcome !== "done") return `${head}: ${outcome} after ${duration(end - start)}`;
  const flow = (rows: number, size: number) => `${counted(rows, "row")} (${bytes(size)})`;
  return `${head}: ${duration(task.ms)}, read ${flow(task.rowsIn, task.bytesIn)}, wrote ${flow(task.rowsOut, task.bytesOut)}`;
}

/** Each attempt at a task, on its server. */
export function Timeline(props: {
  tasks: readonly TaskInfo[];
  stages: readonly string[];
  ms: number;
  servers: number;
}) {
  const { tasks, stages } = props;
  const bars = tasks.flatMap((task) =>
    task.tries.map(
      ({ server, start, end = props.ms, outcome = task.state === "running" ? "running" : "abandoned" }, i) => ({
        ...{ task, server, start, end, outcome },
        number: i + 1,
      }),
    ),
  );
  const span = bars.reduce((latest, { end }) => Math.max(latest, end), Math.max(props.ms, 1));
  const share = (ms: number) => `${(100 * ms) / span}%`;
  const step = roundStep(span / TICKS);
  const ticks = Array.from({ length: Math.ceil((0.92 * span) / step) }, (_, i) => i * step);
  const barOf = (bar: Bar) => {
    const { task, start, end, outcome } = bar;
    const waited = outcome === "done" ? Math.max(0, 1 - task.ms / (end - start)) : 0;
    const place = { left: share(start), width: share(end - start), "--waited": `${100 * waited}%` };
    return (
      <span
        key={start}
        role="img"
        class={`task ${outcome === "done" || outcome === "running" ? `is-${outcome}` : "is-failed"}`}
        style={{ ...place, ...stageStyle(stages.indexOf(task.stage)) }}
        title={describe(bar)}
      />
    );
  };
  return (
    <figure class="timeline" aria-label="Timeline" style={{ "--step": share(step) }}>
      {Array.from({ length: props.servers }, (_, i) => i + 1).map((server) => (
        <div class="server" key={server}>
          <span>Server {server}</span>
          <div class="lanes">
            {inLanes(bars.filter((bar) => bar.server === server)).map((lane) => (
              <div class="lane" key={lane[0].start}>
                {lane.map(barOf)}
              </div>
            ))}
          </div>
        </div>
      ))}
      <div class="server muted">
        <span />
        <div class="lane ticks">
          {ticks.map((ms) => (
            <span key={ms} style={{ left: share(ms) }}>
              {duration(ms)}
            </span>
          ))}
        </div>
      </div>
    </figure>
  );
}

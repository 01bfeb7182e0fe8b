import { useEffect, useRef, useState } from "preact/hooks";
import type { TableResult } from "../../server/console/protocol.ts";
import { call } from "../api.ts";
import { whole } from "../format.ts";
import { current, orders } from "../state.ts";
import { isDark } from "../theme.ts";
import { Choice, Empty, Problem, Spinner, useLoaded } from "../ui/parts.tsx";
import { type ChartKind, drawChart } from "./drawing.ts";

const MOST_POINTS = 5000;
const MOST_BARS = 100;
const ROW_NUMBER = -1;
const KINDS: [ChartKind, string][] = [
  ["line", "Line"],
  ["bar", "Bar"],
  ["scatter", "Scatter"],
];

function ResultChart({ result }: { result: TableResult }) {
  const { id, columns, rowCount } = result;
  const withRole = (...roles: string[]) => columns.flatMap(({ role }, i) => (roles.includes(role) ? [i] : []));
  const [numbers, [time], [label]] = [withRole("number"), withRole("time"), withRole("other")];
  const hasFewLabels = label !== undefined && rowCount <= MOST_BARS;
  const firstX = hasFewLabels ? label : (time ?? (numbers.length > 1 ? numbers[0] : ROW_NUMBER));
  const [kind, setKind] = useState<ChartKind>(hasFewLabels ? "bar" : firstX === ROW_NUMBER ? "line" : "scatter");
  const [x, setX] = useState(firstX);
  const [y, setY] = useState(numbers.find((column) => column !== firstX) as number);
  const order = orders.value[id];
  const isCategorical = kind === "bar" || columns[x]?.role === "other";
  const count = kind === "bar" ? MOST_BARS : MOST_POINTS;
  const step = kind === "bar" ? 1 : Math.ceil(rowCount / count);

  const { value, failure, isBusy } = useLoaded(async () => {
    const valuesOf = (column: number) => call("values", { result: id, order, column, step, count });
    const [ys, given] = await Promise.all([valuesOf(y), x === ROW_NUMBER ? undefined : valuesOf(x)]);
    const xs = given ?? ys.map((_, i) => i * step + 1);
    const axes = { xName: columns[x]?.name ?? "Row", yName: columns[y].name, isTime: columns[x]?.role === "time" };
    return { kind, xs, ys: ys as (number | null)[], isCategorical, ...axes };
  }, [kind, x, y, order]);
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const chart = value && canvas.current && drawChart(canvas.current, value);
    return () => chart?.destroy();
  }, [value, isDark.value]);

  const named = (all: number[]) => all.map((column) => [column, columns[column].name] as const);
  const xOptions = [[ROW_NUMBER, "Row number"] as const, ...named(withRole("number", "time", "other"))];
  const all = whole(rowCount);
  return (
    <>
      <div class="bar wraps">
        <Choice label="Kind" value={kind} options={KINDS} onChange={setKind} />
        <Choice label="X" value={x} options={xOptions} onChange={setX} />
        <Choice label="Y" value={y} options={named(numbers)} onChange={setY} />
        {isBusy && <Spinner />}
      </div>
      {failure && <Problem failure={failure} />}
      <div class="chart" aria-busy={isBusy}>
        <canvas
          ref={canvas}
          role="img"
          aria-label={value && `A ${value.kind} chart of ${value.yName} by ${value.xName}`}
        />
      </div>
      {rowCount > count && (
        <p class="bar foot">
          Simplified: {kind === "bar" ? `the first ${count} of ${all} rows.` : `one in ${whole(step)} of ${all} rows.`}
        </p>
      )}
    </>
  );
}

export function ChartPane() {
  const result = current.value;
  if (result?.kind === "table" && result.rowCount > 0 && result.columns.some(({ role }) => role === "number"))
    return <ResultChart key={result.id} result={result} />;
  return (
    <Empty icon="chart" title="Nothing to chart">
      <p>A result with numbers can be drawn as a line, as bars or as scattered points.</p>
    </Empty>
  );
}

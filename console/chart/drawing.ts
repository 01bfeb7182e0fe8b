import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type Scale,
  Tooltip,
} from "chart.js";
import { instant, roundStep } from "../format.ts";
import { seriesColour, themeColour } from "../theme.ts";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

export type ChartKind = "line" | "bar" | "scatter";

interface Plot {
  readonly kind: ChartKind;
  readonly xs: readonly (number | string | null)[];
  readonly ys: readonly (number | null)[];
  readonly xName: string;
  readonly yName: string;
  readonly isTime: boolean;
  readonly isCategorical: boolean;
}

const DAY = 86_400_000;
const TIME_STEPS = [1, 5, 15, 60, 300, 900, 3600, 10_800, 21_600, 43_200].map((seconds) => seconds * 1000);
const TIME_TICKS = 6;

/** Ticks at whole minutes, hours or days. */
function placeTimeTicks(scale: Scale): void {
  const least = (scale.max - scale.min) / TIME_TICKS;
  const step = TIME_STEPS.find((each) => each >= least) ?? DAY * Math.max(1, roundStep(least / DAY));
  scale.ticks = [];
  for (let value = Math.ceil(scale.min / step) * step; value <= scale.max; value += step) scale.ticks.push({ value });
}

/** A day is named only at its first tick, and no time if all are at midnight. */
function timeTick(value: number, index: number, ticks: readonly { value: number }[]): string[] {
  const [day, time = ""] = instant(value).split(" ");
  if (ticks.every((tick) => tick.value % DAY === 0)) return [day];
  const isNewDay = index === 0 || !instant(ticks[index - 1].value).startsWith(day);
  return [time.replace(/:00$/, ""), isNewDay ? day : ""];
}

export function drawChart(canvas: HTMLCanvasElement, plot: Plot): Chart {
  const { kind, xs, ys, isTime, isCategorical } = plot;
  const label = (x: Plot["xs"][number]) => (x === null ? "undefined" : isTime ? instant(x as number) : `${x}`);
  const points = xs.flatMap((x, i) => (x === null ? [] : [{ x: x as number, y: ys[i] }]));
  if (kind === "line" && !isCategorical) points.sort((a, b) => a.x - b.x);
  const colour = seriesColour(0);
  Chart.defaults.color = themeColour("muted");
  Chart.defaults.font.family = themeColour("sans");
  const axis = (text: string) => ({
    title: { display: true, text },
    grid: { color: themeColour("line"), display: true },
    border: { display: false },
  });
  const timeAxis = { bounds: "data", afterBuildTicks: placeTimeTicks, ticks: { callback: timeTick, maxRotation: 0 } };
  const dataset = {
    label: plot.yName,
    data: isCategorical ? ys : points,
    ...{ showLine: kind === "line", borderWidth: kind === "line" ? 1.5 : 0, borderColor: colour, borderRadius: 3 },
    backgroundColor: kind === "scatter" ? `${colour}b0` : colour,
    pointRadius: kind === "scatter" ? (ys.length > 1000 ? 1.8 : 3) : ys.length > 50 ? 0 : 2.5,
    maxBarThickness: 48,
  };
  const x = isCategorical
    ? { ...axis(plot.xName), type: "category", grid: { display: false } }
    : { ...axis(plot.xName), type: "linear", ticks: { maxRotation: 0, maxTicksLimit: 6 }, ...(isTime && timeAxis) };
  const title = ([{ dataIndex }]: { dataIndex: number }[]) =>
    label(isCategorical ? xs[dataIndex] : points[dataIndex].x);
  return new Chart(canvas, {
    type: kind === "bar" ? "bar" : "line",
    data: { labels: isCategorical ? xs.map(label) : undefined, datasets: [dataset] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en-US",
      interaction: { mode: "nearest", intersect: false },
      scales: { x, y: axis(plot.yName) },
      plugins: { tooltip: { displayColors: false, callbacks: { title } } },
    },
  } as ChartConfiguration);
}

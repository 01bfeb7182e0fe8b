import { type ReadonlySignal, useSignal } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import { clamp, instant, whole } from "../format.ts";
import { selection } from "../state.ts";
import { Icon } from "../ui/icon.tsx";
import { Choice } from "../ui/parts.tsx";
import type { SceneLayer, Surface } from "./surface.ts";

/** Seconds of the data for each second of playing. */
const SPEEDS: [number, string][] = [
  ...[1, 10].map((seconds): [number, string] => [seconds, `${seconds} s/s`]),
  ...[1, 5, 20].map((minutes): [number, string] => [minutes * 60, `${minutes} min/s`]),
  ...[1, 6].map((hours): [number, string] => [hours * 3600, `${hours} h/s`]),
  ...[1, 7, 30].map((days): [number, string] => [days * 86_400, `${days} d/s`]),
];
/** In seconds of playing. */
const TRAILS: [number, string][] = [
  [0, "No trails"],
  [3, "Short trails"],
  [12, "Long trails"],
];
/** At first, a typical trip plays for at least this long. */
const TRIP_MS = 8000;
const SLIDER_STEPS = 2000;
/** The slider leaves out the ends of time, at which a trip may begin or end. */
const FARTHEST = 1e14;

function spanOf(layers: readonly SceneLayer[]) {
  const sorted = (of: (trip: { start: number; end: number }) => number) => Float64Array.from(trips, of).sort();
  const trips = layers.flatMap(({ geometry }) =>
    geometry.trips.map((trip) => {
      const [start, end] = [geometry.startOf(trip), geometry.endOf(trip)];
      const isFar = (time: number) => Math.abs(time) > FARTHEST;
      const near = [start, end, 0].find((time) => !isFar(time)) as number;
      return { start: isFar(start) ? near : start, end: isFar(end) ? near : end };
    }),
  );
  const [starts, ends] = [sorted(({ start }) => start), sorted(({ end }) => end)];
  const [start, end] = [starts[0], ends[ends.length - 1]];
  let [busiest, most, ended] = [start, 0, 0];
  for (const [begun, time] of starts.entries()) {
    while (ends[ended] < time) ended++;
    if (begun + 1 - ended > most) [busiest, most] = [(time + ends[ended]) / 2, begun + 1 - ended];
  }
  const typical = sorted((trip) => trip.end - trip.start)[trips.length >> 1];
  return { start, end, busiest, speed: (SPEEDS.findLast(([speed]) => typical / speed >= TRIP_MS) ?? SPEEDS[0])[0] };
}

/** The time slider, for layers with trips. It starts where most of them are under way. */
export function Player(props: { layers: readonly SceneLayer[]; surface: Surface; underWay: ReadonlySignal<number> }) {
  const { layers, surface } = props;
  const span = useMemo(() => spanOf(layers), []);
  const { start, end } = span;
  const time = useSignal(span.busiest);
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(span.speed);
  const [trail, setTrail] = useState(TRAILS[1][0]);

  useEffect(() => time.subscribe((now) => surface.setTime(now, trail * speed * 1000)), [trail, speed]);
  useEffect(() => {
    if (!isPlaying) return;
    let last = performance.now();
    let frame = requestAnimationFrame(function advance() {
      const now = performance.now();
      // A tab in the background gets no frames, and should not leap when it returns.
      time.value = Math.min(end, time.value + Math.min(now - last, 500) * speed);
      last = now;
      if (time.value < end) frame = requestAnimationFrame(advance);
      else setPlaying(false);
    });
    return () => cancelAnimationFrame(frame);
  }, [isPlaying, speed]);
  const chosen = selection.value;
  useEffect(() => {
    const geometry = layers.find(({ result }) => result === chosen?.result)?.geometry;
    if (!geometry || chosen?.by !== "table") return;
    const own = geometry.partsOfRow(chosen.row).filter((part) => geometry.trips.includes(part));
    const isUnderWay = own.some((trip) => geometry.startOf(trip) <= time.value && time.value <= geometry.endOf(trip));
    if (own.length > 0 && !isUnderWay) time.value = clamp(geometry.startOf(own[0]), start, end);
  }, [chosen]);

  const toggle = () => {
    if (time.value >= end) time.value = start;
    setPlaying(!isPlaying);
  };
  return (
    <div class="player">
      <button type="button" class="primary square" aria-label={isPlaying ? "Pause" : "Play"} onClick={toggle}>
        <Icon name={isPlaying ? "pause" : "play"} />
      </button>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={instant(time.value)}
        max={SLIDER_STEPS}
        value={Math.round((SLIDER_STEPS * (time.value - start)) / (end - start || 1))}
        onInput={({ currentTarget }) => {
          time.value = start + (currentTarget.valueAsNumber / SLIDER_STEPS) * (end - start);
        }}
      />
      <div class="readout">
        <time>{instant(time.value)}</time>
        <span class="muted grow cut">{whole(props.underWay.value)} under way</span>
        <Choice label="Speed" isBare value={speed} options={SPEEDS} onChange={setSpeed} />
        <Choice label="Trails" isBare value={trail} options={TRAILS} onChange={setTrail} />
      </div>
    </div>
  );
}

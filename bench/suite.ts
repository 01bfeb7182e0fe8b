import { type Answer, differenceBetween } from "./answers.ts";
import type { Bench } from "./bench.ts";
import type { Trace } from "./trace.ts";

/** One file in suites/, named in suites/index.ts. */
export interface Suite {
  readonly name: string;
  readonly help: string;
  /** It runs only when named. */
  readonly optional?: boolean;
  run(bench: Bench): Promise<Comparison[]>;
}

/** One table of the report. */
export interface Comparison {
  readonly title: string;
  /** The headings of the two measured columns. */
  readonly subject: string;
  readonly baseline: string;
  /** Default: ms. */
  readonly unit?: string;
  readonly rows: readonly Row[];
}

/** A bound on the ratio of a row's value to its baseline. */
export interface Target {
  readonly atMost?: number;
  readonly atLeast?: number;
}

export interface Row extends Target {
  readonly work: string;
  readonly value: number;
  readonly baseline: number;
  /** A failure or a wrong answer, which makes the figures worthless. */
  readonly problem?: string | undefined;
}

export interface Timing {
  readonly ms: number;
  /** Of the run that warms up. */
  readonly firstMs?: number;
  readonly answer?: Answer | undefined;
  readonly trace?: Trace | undefined;
  readonly problem?: string | undefined;
}

/** Timings by the name of their work. */
export type Timings = Readonly<Record<string, Timing>>;

export function firstRuns(timings: Timings): Timings {
  const entries = Object.entries(timings).map(([work, timing]) => [work, { ...timing, ms: Number(timing.firstMs) }]);
  return Object.fromEntries(entries);
}

export function versus(work: string, subject: Timing, baseline: Timing, target: Target = {}): Row {
  const problem = subject.problem ?? baseline.problem ?? differenceBetween(subject.answer, baseline.answer);
  return { work, value: subject.ms, baseline: baseline.ms, ...target, problem };
}

/** A row for each of the subject's timings. */
export function eachVersus(subject: Timings, baseline: Timings, target: Target = {}): Row[] {
  return Object.entries(subject).map(([work, timing]) => versus(work, timing, baseline[work], target));
}

export function meanOf(work: string, rows: readonly Row[]): Row {
  const mean = (of: "value" | "baseline") =>
    Math.exp(rows.reduce((sum, row) => sum + Math.log(row[of]), 0) / rows.length);
  const problem = rows.some((row) => row.problem) ? "not all answers are right" : undefined;
  return { work, value: mean("value"), baseline: mean("baseline"), problem };
}

/** The rows, and one more for their geometric mean if there are any. */
export const withMean = (rows: readonly Row[], target: Target = {}, work = "geometric mean"): Row[] =>
  rows.length > 0 ? [...rows, { ...meanOf(work, rows), ...target }] : [];

export const ratioOf = (row: Row): number => row.value / row.baseline;

export function meetsTarget(row: Row): boolean {
  return !row.problem && ratioOf(row) <= (row.atMost ?? Infinity) && ratioOf(row) >= (row.atLeast ?? 0);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The first of a measurement's times warms up. */
export const timingOf = ([firstMs, ...warm]: readonly number[]): Timing => ({ firstMs, ms: median(warm) });

/** Takes each measurement once, and so many times more. They take turns, so that a slow spell of the machine meets them all. */
export async function inRounds(runs: number, measurements: readonly (() => Promise<number>)[]): Promise<Timing[]> {
  const times = measurements.map((): number[] => []);
  for (let run = 0; run <= runs; run++)
    for (const [i, measure] of measurements.entries()) times[i].push(await measure());
  return times.map(timingOf);
}

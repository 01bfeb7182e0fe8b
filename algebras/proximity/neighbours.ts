import { BATCH_ROWS, type Batch, type CompiledFunction, type Context } from "../../core/index.ts";
import { indexPlaces } from "./near-search.ts";
import { boxesOf, clockOf, ordered, type Place, type Reach } from "./places.ts";
import { RowList, TreeSearch } from "./tree-search.ts";

export interface Question {
  readonly context: Context;
  readonly places: readonly Place[];
  count(): number | undefined;
  reach(): Reach | undefined;
  /** Never less than the distance of the places. */
  readonly measure: CompiledFunction;
  readonly predicate: CompiledFunction;
}

/** Pairs of row numbers, by row and then by distance. An undefined distance is Infinity. */
export interface Neighbours {
  readonly own: number[];
  readonly partners: number[];
  readonly distances: number[];
}

interface Ranked {
  readonly partners: number[];
  readonly distances: number[];
}

/** The `count` least, ties in the order of their rows. */
function best(partners: Int32Array, distances: Float64Array, start: number, end: number, count: number): Ranked {
  const order: number[] = [];
  for (let at = start; at < end; at++) if (partners[at] >= 0) order.push(at);
  order.sort((a, b) => distances[a] - distances[b] || partners[a] - partners[b]);
  if (order.length > count) order.length = count;
  return { partners: order.map((at) => partners[at]), distances: order.map((at) => distances[at]) };
}

/** Indexes the rows of the second input, to find the neighbours of those of the first. */
export function neighbourFinder(question: Question, built: Batch): (probe: Batch) => Iterable<Neighbours> {
  const { context, places, measure, predicate } = question;
  const [count, reach] = [Math.min(question.count() ?? 0, built.length), question.reach()];
  if (!reach || count <= 0) return () => [];
  const clock = clockOf(places);
  const { tree, oneBoxEach, unplaced } = indexPlaces(places[1], clock, { ...reach, distance: 0 }, built, context);
  const search = new TreeSearch(tree, built.length, oneBoxEach);
  const [own, partners] = [new RowList(), new RowList()];

  /** The distance of each listed pair. Where the predicate fails, the partner becomes -1. */
  function measured(probe: Batch): Float64Array {
    const distances = new Float64Array(own.length);
    for (let start = 0; start < own.length; start += BATCH_ROWS) {
      context.checkCancelled();
      const [rows, others] = [own, partners].map((list) =>
        list.rows.slice(start, Math.min(start + BATCH_ROWS, own.length)),
      );
      const sides = [probe.select(rows), built.select(others)];
      const passed = predicate.select(...sides);
      partners.rows.fill(-1, start, start + rows.length);
      if (passed.length === 0) continue;
      const values = measure.map(...sides.map((side) => side.select(passed)));
      for (let i = 0; i < passed.length; i++) {
        partners.rows[start + passed[i]] = others[passed[i]];
        distances[start + passed[i]] = (values.get(i) as number | undefined) ?? Infinity;
      }
    }
    return distances;
  }

  return function* (probe) {
    const { radius, ...place } = places[0];
    const boxesAt = boxesOf(place, clock, { ...reach, distance: 0 }, probe, context);
    const radii = radius && probe.vectors[radius.index];

    /** Lists so many candidates. Gives a distance that no other is nearer than, or undefined if there is no other. */
    const list = (row: number, wanted: number): number | undefined => {
      const within = ordered(radii ? ((radii.get(row) as number | undefined) ?? -1) : reach.distance);
      const boxes = boxesAt(row);
      const start = partners.length;
      if (boxes.end > 0) {
        const bound = search.nearest(boxes, partners, wanted, within);
        if (bound !== undefined || within < Infinity) return bound;
        // What is left is at an undefined distance: rows without a place, and trips that exist at other times.
        if (clock === "units") partners.length = start;
        for (const other of clock === "units" ? new Int32Array(built.length).keys() : unplaced) partners.push(other);
        return undefined;
      }
      if (within < Infinity) return undefined;
      for (let other = 0; other < Math.min(wanted, built.length); other++) partners.push(other);
      return wanted < built.length ? Number.NaN : undefined;
    };

    /** Gives the rows that need more candidates. */
    function attempt(rows: readonly number[], wanted: number, results: Ranked[], first: number): number[] {
      const open: number[] = [];
      for (let next = 0; next < rows.length; ) {
        const listed: { row: number; start: number; end: number; bound: number | undefined }[] = [];
        for (own.length = partners.length = 0; next < rows.length && own.length < BATCH_ROWS; next++) {
          const [row, start] = [rows[next], own.length];
          const bound = list(row, wanted);
          while (own.length < partners.length) own.push(row);
          listed.push({ row, start, end: own.length, bound });
        }
        const distances = measured(probe);
        for (const { row, start, end, bound } of listed) {
          const ranked = best(partners.rows, distances, start, end, count);
          // The bound of a row without a place is NaN: all are equally far from it.
          const isSure = ranked.partners.length === count && !(ranked.distances[count - 1] >= (bound as number));
          if (isSure || bound === undefined) results[row - first] = ranked;
          else open.push(row);
        }
      }
      return open;
    }

    const step = Math.ceil(BATCH_ROWS / 4 / count);
    for (let first = 0; first < probe.length; first += step) {
      let rows = Array.from({ length: Math.min(step, probe.length - first) }, (_, i) => first + i);
      const results = new Array<Ranked>(rows.length);
      for (let wanted = count + 1; rows.length > 0; wanted *= 4) rows = attempt(rows, wanted, results, first);
      const found: Neighbours = { own: [], partners: [], distances: [] };
      for (const [i, ranked] of results.entries()) {
        for (let rank = 0; rank < ranked.partners.length; rank++) {
          found.own.push(first + i);
          found.partners.push(ranked.partners[rank]);
          found.distances.push(ranked.distances[rank]);
        }
      }
      if (found.own.length > 0) yield found;
    }
  };
}

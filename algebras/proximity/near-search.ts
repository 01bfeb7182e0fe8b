import { BATCH_ROWS, type Batch, type Context, type Pairs, type Search } from "../../core/index.ts";
import { WIDTH } from "./boxes.ts";
import { boxesOf, type Clock, clockOf, type Place, type Reach } from "./places.ts";
import { TreeBuilder, type TreeData } from "./tree.ts";
import { RowList, TreeSearch } from "./tree-search.ts";

/** An entry, its share of the nodes, and the mark of the search that last found it. */
export const INDEX_BYTES_PER_ROW = 56;
/** Where one partner is enough, so many are tried before all are listed. */
const FIRST_TRIES = 4;

export interface PlaceIndex {
  readonly tree: TreeData;
  readonly oneBoxEach: boolean;
  /** The rows that have no box. */
  readonly unplaced: Int32Array;
}

/** The boxes as they are: the windows will have the reach. */
export function indexPlaces(place: Place, clock: Clock, reach: Reach, rows: Batch, context: Context): PlaceIndex {
  const boxesAt = boxesOf(place, clock, { ...reach, distance: 0, lag: 0 }, rows, context);
  const [builder, unplaced] = [new TreeBuilder(rows.length), new RowList()];
  let oneBoxEach = true;
  for (let row = 0; row < rows.length; row++) {
    const boxes = boxesAt(row);
    if (boxes.end === 0) unplaced.push(row);
    if (boxes.end > WIDTH) oneBoxEach = false;
    if (boxes.end > WIDTH || row % BATCH_ROWS === 0) context.checkCancelled();
    builder.add(boxes, row);
  }
  const tree = builder.finish(
    Math.max(reach.distance, 0) || 0,
    clock === "attributes" ? Math.max(reach.lag, 0) || 0 : 0,
  );
  return { tree, oneBoxEach, unplaced: unplaced.rows.slice(0, unplaced.length) };
}

/** Finds the pairs of rows whose boxes come within reach of each other. */
export function nearSearch(places: readonly Place[], reachNow: () => Reach | undefined, context: Context) {
  const clock = clockOf(places);
  return {
    bytesPerRow: INDEX_BYTES_PER_ROW,
    index(rows, side) {
      const reach = reachNow();
      return reach && indexPlaces(places[side], clock, reach, rows, context);
    },
    open(index, { length }, side) {
      const reach = reachNow();
      if (!index || !reach) return () => [];
      const search = new TreeSearch(index.tree, length, index.oneBoxEach);
      const [own, partners] = [new RowList(), new RowList()];

      function* pairsOf(probe: Batch, most: number, isWanted: (row: number) => boolean, cut?: Uint8Array) {
        const boxesAt = boxesOf(places[1 - side], clock, reach as Reach, probe, context);
        const fill = (first: number): number => {
          let row = first;
          for (; row < probe.length && own.length < BATCH_ROWS; row++) {
            if (!isWanted(row)) continue;
            const boxes = boxesAt(row);
            if (boxes.end > WIDTH) context.checkCancelled();
            search.meeting(boxes, partners, Math.min(own.length + most, 2 ** 30 - 1));
            if (cut && partners.length === own.length + most) cut[row] = 1;
            while (own.length < partners.length) own.push(row);
          }
          return row;
        };
        for (let row = 0; row < probe.length; ) {
          own.length = partners.length = 0;
          row = fill(row);
          yield* inBatches(own, partners, row, context);
        }
      }

      return function* (probe, paired) {
        if (!paired) return yield* pairsOf(probe, length + 1, () => true);
        const cut = new Uint8Array(probe.length);
        yield* pairsOf(probe, FIRST_TRIES, (row) => paired[row] !== 1, cut);
        yield* pairsOf(probe, length + 1, (row) => cut[row] === 1 && paired[row] !== 1);
      };
    },
  } satisfies Search<PlaceIndex | undefined>;
}

/** At least one, to tell how far the rows are settled. */
function* inBatches(own: RowList, partners: RowList, nextRow: number, context: Context): Generator<Pairs> {
  for (let start = 0; start === 0 || start < own.length; start += BATCH_ROWS) {
    context.checkCancelled();
    const end = Math.min(start + BATCH_ROWS, own.length);
    const settled = end < own.length ? own.rows[end] : nextRow;
    yield { probeRows: own.rows.subarray(start, end), buildRows: partners.rows.subarray(start, end), settled };
  }
}

import { type Boxes, WIDTH } from "./boxes.ts";

/** Each part gets so many cells, from all over the space. A crowded place has many small ones, and so is shared by all. */
const CELLS_PER_PART = 16;

/** A part, or a plane between two smaller divisions. What lies on the plane belongs to both. */
type Division =
  number | { readonly low: number; readonly at: number; readonly below: Division; readonly above: Division };

/** Of the bounds at `low` and the next position; 0 for a box without an end. */
function centreOf(box: ArrayLike<number>, low: number): number {
  const centre = box[low] / 2 + box[low + 1] / 2;
  return Number.isFinite(centre) ? centre : 0;
}

/** Space and time, cut into cells that hold equally many of the sampled boxes. */
export class Cells {
  readonly #root: Division;
  readonly #isNear: Uint8Array;

  constructor(
    sample: readonly (readonly number[])[],
    private readonly count: number,
  ) {
    this.#isNear = new Uint8Array(count);
    this.#root = this.#divided(sample, 0, count * CELLS_PER_PART);
  }

  /** In ascending order, those whose cells meet one of the boxes. */
  partsOf(boxes: Boxes | undefined): number[] {
    const parts: number[] = [];
    for (let at = 0; boxes && at < boxes.end && parts.length < this.count; at += WIDTH) {
      this.#collect(this.#root, boxes.numbers, at, parts);
    }
    for (const part of parts) this.#isNear[part] = 0;
    return parts.length > 1 ? parts.sort((a, b) => a - b) : parts;
  }

  /** That of the centre of the first box. On a plane the bits of the ticket choose, which spreads a heap of equal places. */
  homeOf(boxes: Boxes | undefined, ticket: number): number {
    if (!boxes || boxes.end === 0) return ticket % this.count;
    let division = this.#root;
    for (let bits = ticket; typeof division !== "number"; bits >>>= 1) {
      const centre = centreOf(boxes.numbers, division.low);
      division = centre < division.at || (centre === division.at && bits & 1) ? division.below : division.above;
    }
    return division;
  }

  #collect(division: Division, numbers: Float64Array, box: number, parts: number[]): void {
    if (typeof division === "number") {
      if (this.#isNear[division] === 0) parts.push(division);
      this.#isNear[division] = 1;
      return;
    }
    // An interval may end before it starts.
    const [low, high] = [numbers[box + division.low], numbers[box + division.low + 1]];
    if (!(Math.min(low, high) > division.at)) this.#collect(division.below, numbers, box, parts);
    if (!(Math.max(low, high) < division.at)) this.#collect(division.above, numbers, box, parts);
  }

  /** Cuts where the fewest boxes reach across, since those are sent twice. */
  #divided(boxes: readonly (readonly number[])[], firstCell: number, cells: number): Division {
    if (cells === 1 || boxes.length < 2) return firstCell % this.count;
    const few = cells >> 1;
    const border = Math.max(1, Math.floor((boxes.length * few) / cells));
    const [{ low, at, sorted }] = [0, 2, 4, 6]
      .map((low) => {
        const sorted = boxes.toSorted((a, b) => centreOf(a, low) - centreOf(b, low));
        const at = centreOf(sorted[border], low);
        const across = boxes.filter((box) => box[low] <= at && at <= box[low + 1]).length;
        return { low, at, sorted, across };
      })
      .sort((a, b) => a.across - b.across);
    const below = this.#divided(sorted.slice(0, border), firstCell, few);
    return { low, at, below, above: this.#divided(sorted.slice(border), firstCell + few, cells - few) };
  }
}

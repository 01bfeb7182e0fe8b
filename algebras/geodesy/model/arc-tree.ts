import type { Geoid } from "./geoid.ts";

/** The least x, y and z, then the greatest. */
const BOX = 6;

/**
 * Boxes in space around geodesics, where neither the antimeridian nor a pole is special. Node 1 is the root, the children
 * of node n are 2n and 2n + 1, and the leaves have the geodesics in their order, in which neighbours are close as a rule.
 */
export class ArcTree {
  readonly boxes: Float64Array;
  readonly #firstLeaf: number;

  constructor(
    readonly ends: ArrayLike<number>,
    readonly on: Geoid,
  ) {
    const count = ends.length / 4;
    this.#firstLeaf = count;
    const boxes = new Float64Array(2 * count * BOX);
    const tightest = on.radius * (1 - on.e2);
    for (let i = 0; i < count; i++) {
      const box = (count + i) * BOX;
      on.toSpace(ends[4 * i], ends[4 * i + 1], boxes, box);
      on.toSpace(ends[4 * i + 2], ends[4 * i + 3], boxes, box + 3);
      let squared = 0;
      for (let at = box; at < box + 3; at++) squared += (boxes[at] - boxes[at + 3]) ** 2;
      const bulge = (squared && squared / (4 * tightest)) + on.radius * 1e-14;
      for (let at = box; at < box + 3; at++) {
        const least = Math.min(boxes[at], boxes[at + 3]);
        boxes[at + 3] = Math.max(boxes[at], boxes[at + 3]) + bulge;
        boxes[at] = least - bulge;
      }
    }
    for (let node = count - 1; node > 0; node--) {
      for (let k = 0; k < BOX; k++) {
        const [left, right] = [boxes[2 * node * BOX + k], boxes[(2 * node + 1) * BOX + k]];
        boxes[node * BOX + k] = k < 3 ? Math.min(left, right) : Math.max(left, right);
      }
    }
    this.boxes = boxes;
  }

  /** The offset of a leaf's geodesic; negative for any other node. */
  arcOf(node: number): number {
    return 4 * (node - this.#firstLeaf);
  }

  extent(node: number): number {
    const [{ boxes }, at] = [this, node * BOX];
    return boxes[at + 3] - boxes[at] + (boxes[at + 4] - boxes[at + 1]) + (boxes[at + 5] - boxes[at + 2]);
  }

  /** Nothing under this node is nearer to anything under the other. */
  gap(node: number, other: ArcTree, otherNode: number): number {
    const [a, b] = [this.boxes, other.boxes];
    let squared = 0;
    for (let k = 0, i = node * BOX, j = otherNode * BOX; k < 3; k++, i++, j++) {
      squared += Math.max(0, a[i] - b[j + 3], b[j] - a[i + 3]) ** 2;
    }
    return squared && this.on.leastArc(Math.sqrt(squared));
  }

  /** Shows `visit` the geodesics whose boxes, and all boxes around those, pass the test. */
  search(passes: (node: number) => boolean, visit: (arc: number) => void, node = 1): void {
    if (this.#firstLeaf === 0 || !passes(node)) return;
    if (node >= this.#firstLeaf) {
      visit(this.arcOf(node));
    } else {
      this.search(passes, visit, 2 * node);
      this.search(passes, visit, 2 * node + 1);
    }
  }

  /** Whether the plane through the poles with this normal meets the node's box. */
  straddles(node: number, normalX: number, normalY: number): boolean {
    const [{ boxes }, at] = [this, node * BOX];
    const middle = normalX * (boxes[at] + boxes[at + 3]) + normalY * (boxes[at + 1] + boxes[at + 4]);
    const reach = Math.abs(normalX) * (boxes[at + 3] - boxes[at]) + Math.abs(normalY) * (boxes[at + 4] - boxes[at + 1]);
    return Math.abs(middle) <= reach;
  }
}

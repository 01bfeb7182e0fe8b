import { addPath, type Line, lineOfDisjoint, lineOfSegments } from "./line.ts";
import { chainsOf } from "./network.ts";
import { type Point, pointAt } from "./points.ts";
import { norm, Segments } from "./segments.ts";
import { packShape, Shape } from "./shape.ts";
import { comparePlaces, compareRuns, EPSILON, samePlace } from "./tolerance.ts";

const backwards = (path: ArrayLike<number>): number[] =>
  Array.from({ length: path.length }, (_, at) => path[path.length - 2 - (at & ~1) + (at & 1)]);

const slopeTo = (path: ArrayLike<number>, at: number): number => Math.atan2(path[at + 1] - path[1], path[at] - path[0]);

/** An unbranched chain of segments with a direction, packed as its vertices from start to end. */
export class SLine extends Shape {
  #positions: number[] | undefined;

  /** Takes the x, y pairs to be a chain. A closed one is turned until it starts at its smallest vertex. */
  static through(path: ArrayLike<number>): SLine {
    let kept: number[] = [];
    for (let at = 0; at < path.length; at += 2) {
      if (at === 0 || compareRuns(kept, kept.length - 2, path, at, 2) !== 0) kept.push(path[at], path[at + 1]);
    }
    if (kept.length > 2 && compareRuns(kept, 0, kept, kept.length - 2, 2) === 0) {
      let first = 0;
      for (let at = 2; at < kept.length; at += 2) if (compareRuns(kept, at, kept, first, 2) < 0) first = at;
      kept = [...kept.slice(first, -2), ...kept.slice(0, first + 2)];
    }
    return new SLine(packShape(kept.length > 2 ? kept : []));
  }

  /** Undefined if the line is branched or in several parts. */
  static of(line: Line, startsSmaller: boolean): SLine | undefined {
    const [chain = [], other] = chainsOf(line);
    return other ? undefined : SLine.through(chain).directed(startsSmaller);
  }

  /** Undefined if the segments are no chain. */
  static ofSegments(ends: ArrayLike<number>, startsSmaller: boolean): SLine | undefined {
    return SLine.of(lineOfSegments(ends), startsSmaller);
  }

  get path(): Float64Array {
    return this.body;
  }

  get isCycle(): boolean {
    const { path } = this;
    return path.length > 0 && compareRuns(path, 0, path, path.length - 2, 2) === 0;
  }

  /** Whether it runs from its smaller end, or if closed, sets out along the segment of lesser slope. */
  get startsSmaller(): boolean {
    const { path } = this;
    if (this.isCycle) return slopeTo(path, 2) < slopeTo(path, path.length - 4);
    return this.isEmpty || comparePlaces(path[0], path[1], path[path.length - 2], path[path.length - 1]) < 0;
  }

  directed(startsSmaller: boolean): SLine {
    return startsSmaller === this.startsSmaller ? this : new SLine(packShape(backwards(this.path)));
  }

  get line(): Line {
    return lineOfDisjoint(this.segments.ends);
  }

  /** How far along each vertex lies. */
  get positions(): readonly number[] {
    if (!this.#positions) {
      const { path } = this;
      this.#positions = [0];
      for (let at = 2; at < path.length; at += 2) {
        this.#positions.push(this.#positions[at / 2 - 1] + norm(path[at] - path[at - 2], path[at + 1] - path[at - 1]));
      }
    }
    return this.#positions;
  }

  get length(): number {
    return this.positions[this.positions.length - 1];
  }

  /** Undefined beyond its ends. */
  pointAt(position: number): Point | undefined {
    if (this.isEmpty || !(position > -EPSILON && position < this.length + EPSILON)) return undefined;
    const { path, positions } = this;
    const next = positions.findIndex((reached) => reached > position);
    if (next <= 0)
      return next === 0 ? pointAt(path[0], path[1]) : pointAt(path[path.length - 2], path[path.length - 1]);
    const fraction = (position - positions[next - 1]) / (positions[next] - positions[next - 1]);
    const between = (at: number) => path[at - 2] + (path[at] - path[at - 2]) * fraction;
    return pointAt(between(2 * next), between(2 * next + 1));
  }

  /** Undefined if the point is not on it. */
  positionOf({ x, y }: Point): number | undefined {
    const { path } = this;
    if (samePlace(x, y, path[0], path[1])) return 0;
    const segment = this.segments.holding(x, y) / 4;
    return segment < 0 ? undefined : this.positions[segment] + norm(x - path[2 * segment], y - path[2 * segment + 1]);
  }

  /** The part between two positions, which are held to its length. Empty unless the first is less. */
  between(first: number, last: number): SLine {
    const [from, to] = [Math.max(first, 0), Math.min(last, this.length)];
    const [start, end] = [this.pointAt(from), this.pointAt(to)];
    if (!start || !end || from >= to) return SLine.through([]);
    const inner = this.path.filter((_, at) => this.positions[at >> 1] > from && this.positions[at >> 1] < to);
    return SLine.through([start.x, start.y, ...inner, end.x, end.y]);
  }

  protected makeSegments(): Segments {
    return new Segments(Float64Array.from(addPath([], this.path)), this.box);
  }
}

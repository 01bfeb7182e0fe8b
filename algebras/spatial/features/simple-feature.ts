import { UserError } from "../../../core/index.ts";
import { type Box, boxAround, boxUnion } from "../geometry/box.ts";
import { addPath, lineOfSegments } from "../geometry/line.ts";
import { type Point, type Points, pointAt, pointSet, pointsIn } from "../geometry/points.ts";
import { regionOfValid } from "../geometry/region.ts";
import { type Geometry, shapeOf } from "../geometry/relations.ts";
import { regionOfFaces } from "../geometry/repair.ts";
import { BOX_NUMBERS, type Shape } from "../geometry/shape.ts";
import {
  type Figure,
  figureOfShape,
  isCollection,
  KINDS,
  type Kind,
  pathsOf,
  polygonsOf,
  singlesOf,
} from "./figure.ts";

const IS_VALID = BOX_NUMBERS;
const ROOT = IS_VALID + 1;

const sizeOf = ({ paths, members }: Figure): number =>
  members.reduce(
    (size, member) => size + sizeOf(member),
    paths.reduce((size, path) => size + 1 + path.length, 2),
  );

/**
 * A figure as a value. It is packed as its box, whether its polygons are known to make a valid region, and the figure:
 * the number of its kind, a count, and that many members, or paths that each follow their length.
 */
export class SimpleFeature {
  #figure: Figure | undefined;
  #shapes: readonly Shape[] | undefined;

  constructor(readonly numbers: Float64Array) {}

  static of(figure: Figure, isValid = false): SimpleFeature {
    const numbers = new Float64Array(ROOT + sizeOf(figure));
    let box = boxAround([]);
    let at = ROOT;
    (function pack({ kind, paths, members }: Figure): void {
      numbers[at++] = KINDS.indexOf(kind) + 1;
      numbers[at++] = paths.length + members.length;
      for (const path of paths) {
        numbers[at++] = path.length;
        numbers.set(path, at);
        at += path.length;
        box = boxUnion(box, boxAround(path));
      }
      for (const member of members) pack(member);
    })(figure);
    numbers.set(box);
    numbers[IS_VALID] = Number(isValid);
    return new SimpleFeature(numbers);
  }

  get kind(): Kind {
    return KINDS[this.numbers[ROOT] - 1];
  }

  get isEmpty(): boolean {
    return this.numbers[0] === Infinity;
  }

  get box(): Box {
    const { numbers } = this;
    return [numbers[0], numbers[1], numbers[2], numbers[3]];
  }

  /** What makes it equal to another. */
  get body(): Float64Array {
    return this.numbers.subarray(ROOT);
  }

  get figure(): Figure {
    const { numbers } = this;
    let at = ROOT;
    function path(): Float64Array {
      const length = numbers[at++];
      at += length;
      return numbers.subarray(at - length, at);
    }
    function unpack(): Figure {
      const kind = KINDS[numbers[at++] - 1];
      const count = { length: numbers[at++] };
      if (isCollection(kind)) return { kind, paths: [], members: Array.from(count, unpack) };
      return { kind, paths: Array.from(count, path), members: [] };
    }
    this.#figure ??= unpack();
    return this.#figure;
  }

  /** Undefined unless it is one point. */
  get point(): Point | undefined {
    return this.kind === "Point" && !this.isEmpty ? pointAt(this.numbers[0], this.numbers[2]) : undefined;
  }

  get shapes(): readonly Shape[] {
    if (this.#shapes) return this.#shapes;
    const { figure } = this;
    const [points, lines, polygons] = [pathsOf(figure, "Point"), pathsOf(figure, "LineString"), polygonsOf(figure)];
    this.#shapes = [
      points.length > 0 && pointSet(points.flatMap(pointsIn)),
      lines.length > 0 && lineOfSegments(lines.reduce(addPath, [])),
      polygons.length > 0 && (this.numbers[IS_VALID] ? regionOfValid : regionOfFaces)(polygons),
    ].flatMap((shape) => (shape && !shape.isEmpty ? [shape] : []));
    return this.#shapes;
  }

  /** The shape of that kind, unless it is empty. Fails if there are other parts, which that type would lose. */
  only<T extends Shape>(kind: Kind, type: string): T | undefined {
    const other = singlesOf(this.figure).find((each) => each.kind !== kind);
    if (other) throw new UserError(`a ${other.kind} is not a value of type ${type}`);
    return this.shapes[0] as T | undefined;
  }

  /** Undefined if it is empty. */
  toPoint(): Point | undefined {
    if (this.point) return this.point;
    const [first, second] = this.only<Points>("Point", "point")?.elements ?? [];
    if (second) throw new UserError("several points are not a value of type point");
    return first;
  }
}

/** A value of any of the types of geometries. */
export type AnyGeometry = Geometry | SimpleFeature;

export const figureOf = (value: AnyGeometry): Figure =>
  value instanceof SimpleFeature ? value.figure : figureOfShape(value);

export const featureOf = (value: AnyGeometry): SimpleFeature =>
  value instanceof SimpleFeature ? value : SimpleFeature.of(figureOfShape(value), true);

/** What it has of each dimension, from points to areas. */
export function shapesOf(value: AnyGeometry): readonly Shape[] {
  if (value instanceof SimpleFeature) return value.shapes;
  const shape = shapeOf(value);
  return shape.isEmpty ? [] : [shape];
}

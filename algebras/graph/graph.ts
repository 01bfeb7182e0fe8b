import { type Point, pointAt } from "../spatial/index.ts";

export interface Vertex {
  readonly key: number;
  readonly position: Point | undefined;
}

export interface Edge {
  readonly source: number;
  readonly target: number;
  /** A 32-bit float that is not negative. */
  readonly cost: number;
}

/** Where a vertex is packed into numbers, NaN stands for no position. */
export const vertexOf = (key: number, x: number, y: number): Vertex => ({
  key,
  position: Number.isNaN(x) ? undefined : pointAt(x, y),
});

export const packVertex = ({ key, position }: Vertex): [key: number, x: number, y: number] => [
  key,
  position?.x ?? Number.NaN,
  position?.y ?? Number.NaN,
];

const HEAD = 2;

/**
 * A directed graph in one array, which is stored and sent as it is: the numbers of vertices and edges, then the
 * parts below. A vertex is known by its *index*, which is the rank of its key.
 */
export class Graph {
  readonly keys: Float64Array;
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  /** The edges that leave vertex i are those from `firstEdges[i]` up to `firstEdges[i + 1]`, by ascending target. */
  readonly firstEdges: Float64Array;
  readonly targets: Float64Array;
  readonly costs: Float64Array;

  constructor(readonly numbers: Float64Array) {
    const [vertices, edges] = numbers;
    let at = HEAD;
    const next = (length: number) => {
      at += length;
      return numbers.subarray(at - length, at);
    };
    this.keys = next(vertices);
    this.xs = next(vertices);
    this.ys = next(vertices);
    this.firstEdges = next(vertices + 1);
    this.targets = next(edges);
    this.costs = next(edges);
  }

  /** To be filled by the caller. */
  static withRoom(vertices: number, edges: number): Graph {
    const numbers = new Float64Array(HEAD + 4 * vertices + 1 + 2 * edges);
    numbers.set([vertices, edges]);
    return new Graph(numbers);
  }

  get size(): number {
    return this.keys.length;
  }

  /** -1 for an unknown key. */
  indexOf(key: number): number {
    return positionIn(this.keys, key);
  }

  vertex(index: number): Vertex {
    return vertexOf(this.keys[index], this.xs[index], this.ys[index]);
  }

  /** Undefined if there is no edge between the keys. */
  costBetween(source: number, target: number): number | undefined {
    const from = this.indexOf(source);
    if (from < 0) return undefined;
    const edge = positionIn(this.targets, this.indexOf(target), this.firstEdges[from], this.firstEdges[from + 1]);
    return edge < 0 ? undefined : this.costs[edge];
  }

  *vertices(): Generator<Vertex> {
    for (let index = 0; index < this.size; index++) yield this.vertex(index);
  }

  *edges(): Generator<Edge> {
    const { keys, firstEdges, targets, costs } = this;
    for (let from = 0; from < keys.length; from++) {
      for (let edge = firstEdges[from]; edge < firstEdges[from + 1]; edge++) {
        yield { source: keys[from], target: keys[targets[edge]], cost: costs[edge] };
      }
    }
  }
}

/** Of a value among ascending numbers; -1 if it is missing. */
export function positionIn(ascending: Float64Array, value: number, start = 0, end = ascending.length): number {
  // Keys are mostly consecutive.
  const guess = start + value - ascending[start];
  if (guess >= start && guess < end && ascending[guess] === value) return guess;
  let [low, high] = [start, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low < end && ascending[low] === value ? low : -1;
}

/** For each vertex in turn its key, x, y, and the cost of the edge that leads to it (0 for the first). */
export class Path {
  static readonly STRIDE = 4;

  constructor(readonly numbers: Float64Array) {}

  vertices(): Vertex[] {
    const { numbers } = this;
    const vertices: Vertex[] = [];
    for (let at = 0; at < numbers.length; at += Path.STRIDE) {
      vertices.push(vertexOf(numbers[at], numbers[at + 1], numbers[at + 2]));
    }
    return vertices;
  }

  edges(): Edge[] {
    const { numbers } = this;
    const edges: Edge[] = [];
    for (let at = Path.STRIDE; at < numbers.length; at += Path.STRIDE) {
      edges.push({ source: numbers[at - Path.STRIDE], target: numbers[at], cost: numbers[at + 3] });
    }
    return edges;
  }
}

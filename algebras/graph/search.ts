// Dijkstra's algorithm, with every sum rounded to a 32-bit float as in SECONDO.

import { checkCancelled } from "../../core/index.ts";
import { subgraph } from "./builder.ts";
import { Graph, Path } from "./graph.ts";

/** The state of a search. It is used again and again, so that a search costs only as much as it visits. */
class Search {
  /** Infinity for a vertex that has not been reached. */
  readonly distances: Float32Array;
  readonly predecessors: Int32Array;
  readonly #reached: Int32Array;
  #reachedCount = 0;
  /** A binary heap of the vertices that are reached but not settled, by distance and then index. */
  readonly #heap: Int32Array;
  readonly #heapDistances: Float32Array;
  readonly #places: Int32Array;
  #heapSize = 0;

  constructor(readonly capacity: number) {
    this.distances = new Float32Array(capacity).fill(Infinity);
    this.predecessors = new Int32Array(capacity);
    this.#reached = new Int32Array(capacity);
    this.#heap = new Int32Array(capacity);
    this.#heapDistances = new Float32Array(capacity);
    this.#places = new Int32Array(capacity);
  }

  get reached(): Int32Array {
    return this.#reached.subarray(0, this.#reachedCount);
  }

  /** Settles vertices until the goal is, or all within the radius are. */
  run({ firstEdges, targets, costs }: Graph, start: number, goal: number, radius: number): void {
    const { distances } = this;
    for (let i = 0; i < this.#reachedCount; i++) distances[this.#reached[i]] = Infinity;
    this.#reachedCount = 0;
    this.#heapSize = 0;
    this.#improve(start, 0, -1);
    for (let settled = 1; this.#heapSize > 0; settled++) {
      if ((settled & 0xffff) === 0) checkCancelled();
      const from = this.#takeNearest();
      if (from === goal) return;
      for (let edge = firstEdges[from] | 0, end = firstEdges[from + 1] | 0; edge < end; edge++) {
        const to = targets[edge] | 0;
        const distance = Math.fround(distances[from] + costs[edge]);
        if (distance < distances[to] && distance <= radius) this.#improve(to, distance, from);
      }
    }
  }

  #improve(vertex: number, distance: number, predecessor: number): void {
    const isNew = this.distances[vertex] === Infinity;
    if (isNew) this.#reached[this.#reachedCount++] = vertex;
    this.distances[vertex] = distance;
    this.predecessors[vertex] = predecessor;
    this.#raise(isNew ? this.#heapSize++ : this.#places[vertex], vertex, distance);
  }

  /** Puts the vertex at a free place of the heap, or as far above that as it belongs. */
  #raise(free: number, vertex: number, distance: number): void {
    const heap = this.#heap;
    const distances = this.#heapDistances;
    let place = free;
    while (place > 0) {
      const parent = (place - 1) >> 1;
      if (distances[parent] < distance || (distances[parent] === distance && heap[parent] < vertex)) break;
      this.#put(place, heap[parent], distances[parent]);
      place = parent;
    }
    this.#put(place, vertex, distance);
  }

  #takeNearest(): number {
    const heap = this.#heap;
    const distances = this.#heapDistances;
    const nearest = heap[0];
    const last = --this.#heapSize;
    let place = 0;
    for (let child = 1; child < last; child = 2 * place + 1) {
      const right = child + 1;
      const isTie = distances[right] === distances[child];
      if (right < last && (isTie ? heap[right] < heap[child] : distances[right] < distances[child])) child = right;
      this.#put(place, heap[child], distances[child]);
      place = child;
    }
    if (last > 0) this.#raise(place, heap[last], distances[last]);
    return nearest;
  }

  #put(place: number, vertex: number, distance: number): void {
    this.#heap[place] = vertex;
    this.#heapDistances[place] = distance;
    this.#places[vertex] = place;
  }
}

let shared = new Search(0);

/** The result holds until the next search. */
function search(graph: Graph, start: number, goal: number, radius: number): Search {
  if (shared.capacity < graph.size) shared = new Search(graph.size);
  shared.run(graph, start, goal, radius);
  return shared;
}

/** Undefined if a key is unknown or there is no way. */
export function shortestPath(graph: Graph, startKey: number, goalKey: number): Path | undefined {
  const [start, goal] = [graph.indexOf(startKey), graph.indexOf(goalKey)];
  if (start < 0 || goal < 0) return undefined;
  const { distances, predecessors } = search(graph, start, goal, Infinity);
  if (distances[goal] === Infinity) return undefined;
  let at = 0;
  for (let vertex = goal; vertex >= 0; vertex = predecessors[vertex]) at += Path.STRIDE;
  const numbers = new Float64Array(at);
  for (let vertex = goal; vertex >= 0; vertex = predecessors[vertex]) {
    at -= Path.STRIDE;
    numbers[at] = graph.keys[vertex];
    numbers[at + 1] = graph.xs[vertex];
    numbers[at + 2] = graph.ys[vertex];
    if (vertex !== start) numbers[at + 3] = Math.fround(distances[vertex] - distances[predecessors[vertex]]);
  }
  return new Path(numbers);
}

/** All that can be reached from a vertex at a cost of at most the radius. */
export function surroundings(graph: Graph, key: number, radius: number): Graph {
  const start = graph.indexOf(key);
  if (start < 0 || !(radius >= 0)) return Graph.withRoom(0, 0);
  const { distances, reached } = search(graph, start, -1, radius);
  const isWithin = (distance: number) => distance <= radius && distance < Infinity;
  return subgraph(graph, reached, (from, edge) => isWithin(Math.fround(distances[from] + graph.costs[edge])));
}

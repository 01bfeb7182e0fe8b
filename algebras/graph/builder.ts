import { checkCancelled } from "../../core/index.ts";
import type { Point } from "../spatial/index.ts";
import { Graph, positionIn } from "./graph.ts";

/** Collects vertices and edges in any order. Of several for one key, or one pair of keys, the first counts. */
export class GraphBuilder {
  readonly #keys: number[] = [];
  readonly #xs: number[] = [];
  readonly #ys: number[] = [];
  readonly #sources: number[] = [];
  readonly #targets: number[] = [];
  readonly #costs: number[] = [];

  addVertex(key: number, position: Point | undefined): void {
    this.#keys.push(key);
    this.#xs.push(position ? position.x : Number.NaN);
    this.#ys.push(position ? position.y : Number.NaN);
  }

  /** Both keys must be added as vertices too. */
  addEdge(source: number, target: number, cost: number): void {
    this.#sources.push(source);
    this.#targets.push(target);
    this.#costs.push(cost);
  }

  finish(): Graph {
    const keys = new Float64Array(this.#keys).sort().filter((key, i, all) => i === 0 || key !== all[i - 1]);
    checkCancelled();
    const [sources, targets] = [this.#sources, this.#targets].map((ends) =>
      new Int32Array(ends.length).map((_, edge) => positionIn(keys, ends[edge])),
    );
    const asAdded = sources.map((_, edge) => edge);
    const edges = sortedBy(sources, sortedBy(targets, asAdded, keys.length), keys.length).filter(
      (edge, i, all) => i === 0 || sources[edge] !== sources[all[i - 1]] || targets[edge] !== targets[all[i - 1]],
    );

    const graph = Graph.withRoom(keys.length, edges.length);
    graph.keys.set(keys);
    for (let added = this.#keys.length - 1; added >= 0; added--) {
      const index = positionIn(keys, this.#keys[added]);
      graph.xs[index] = this.#xs[added];
      graph.ys[index] = this.#ys[added];
    }
    edges.forEach((edge, i) => {
      graph.firstEdges[sources[edge] + 1]++;
      graph.targets[i] = targets[edge];
      graph.costs[i] = this.#costs[edge];
    });
    for (let index = 0; index < keys.length; index++) graph.firstEdges[index + 1] += graph.firstEdges[index];
    return graph;
  }
}

/** A stable counting sort of edges by one of their ends. */
function sortedBy(ends: Int32Array, edges: Int32Array, vertexCount: number): Int32Array {
  const next = new Int32Array(vertexCount + 1);
  for (const end of ends) next[end + 1]++;
  for (let index = 0; index < vertexCount; index++) next[index + 1] += next[index];
  const sorted = new Int32Array(edges.length);
  for (const edge of edges) sorted[next[ends[edge]]++] = edge;
  return sorted;
}

/** The vertices with these indexes, and those of their edges that `keeps` accepts, which must end among them. */
export function subgraph(
  graph: Graph,
  indexes: Iterable<number>,
  keeps: (from: number, edge: number) => boolean,
): Graph {
  const { keys, firstEdges, targets, costs } = graph;
  const builder = new GraphBuilder();
  for (const from of indexes) {
    builder.addVertex(keys[from], graph.vertex(from).position);
    for (let edge = firstEdges[from]; edge < firstEdges[from + 1]; edge++) {
      if (keeps(from, edge)) builder.addEdge(keys[from], keys[targets[edge]], costs[edge]);
    }
  }
  return builder.finish();
}

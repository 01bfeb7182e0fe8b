// Graphs as wholes: their components, degrees, unions and layout.

import { pointAt } from "../spatial/index.ts";
import { GraphBuilder, subgraph } from "./builder.ts";
import { Graph } from "./graph.ts";

/** Tarjan's algorithm, with a stack of its own, since a road network is too deep for recursion. */
export function* strongComponents(graph: Graph): Generator<Graph> {
  const { size, firstEdges, targets } = graph;
  const visitNumbers = new Int32Array(size);
  const lowest = new Int32Array(size);
  /** The root of a vertex's component, once that is complete. */
  const roots = new Int32Array(size).fill(-1);
  const nextEdges = new Int32Array(firstEdges);
  const unassigned: number[] = [];
  let visits = 0;
  for (let root = 0; root < size; root++) {
    if (visitNumbers[root] > 0) continue;
    for (const way = [root]; way.length > 0; ) {
      const vertex = way[way.length - 1];
      if (visitNumbers[vertex] === 0) {
        visitNumbers[vertex] = lowest[vertex] = ++visits;
        unassigned.push(vertex);
      }
      if (nextEdges[vertex] < firstEdges[vertex + 1]) {
        const target = targets[nextEdges[vertex]];
        if (visitNumbers[target] === 0) {
          // The edge is looked at again when the search comes back.
          way.push(target);
          continue;
        }
        if (roots[target] < 0) lowest[vertex] = Math.min(lowest[vertex], lowest[target]);
        nextEdges[vertex]++;
        continue;
      }
      way.pop();
      if (lowest[vertex] < visitNumbers[vertex]) continue;
      const members = unassigned.splice(unassigned.lastIndexOf(vertex));
      for (const member of members) roots[member] = vertex;
      yield members.length === size ? graph : subgraph(graph, members, (_, edge) => roots[targets[edge]] === vertex);
    }
  }
}

/** The least or greatest number of edges that leave or enter a vertex; 0 without vertices. */
export function extremeDegree(graph: Graph, outgoing: boolean, pick: (a: number, b: number) => number): number {
  const { size, firstEdges, targets } = graph;
  const degrees = new Int32Array(size);
  if (outgoing) for (let i = 0; i < size; i++) degrees[i] = firstEdges[i + 1] - firstEdges[i];
  else for (const target of targets) degrees[target]++;
  return size === 0 ? 0 : degrees.reduce((a, b) => pick(a, b));
}

export function united(a: Graph, b: Graph): Graph {
  const builder = new GraphBuilder();
  for (const [graph, other] of [
    [a, b],
    [b, a],
  ]) {
    for (const { key, position: p } of graph.vertices()) {
      const index = other.indexOf(key);
      const q = index < 0 ? undefined : other.vertex(index).position;
      builder.addVertex(key, p && q ? pointAt((p.x + q.x) / 2, (p.y + q.y) / 2) : (p ?? q));
    }
    for (const { source, target, cost } of graph.edges()) {
      builder.addEdge(source, target, Math.min(cost, other.costBetween(source, target) ?? cost));
    }
  }
  return builder.finish();
}

export function isPartOf(part: Graph, whole: Graph): boolean {
  for (const { source, target, cost } of part.edges()) if (whole.costBetween(source, target) !== cost) return false;
  return part.keys.every((key) => whole.indexOf(key) >= 0);
}

/** With its vertices on a circle, about 1 apart. */
export function laidOut({ numbers, size }: Graph): Graph {
  const graph = new Graph(numbers.slice());
  const radius = size / (2 * Math.PI);
  for (let index = 0; index < size; index++) {
    graph.xs[index] = radius * Math.cos(index / radius);
    graph.ys[index] = radius * Math.sin(index / radius);
  }
  return graph;
}

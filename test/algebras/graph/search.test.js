import { expect, test } from "vitest";
import { GraphBuilder } from "../../../algebras/graph/builder.ts";
import { shortestPath } from "../../../algebras/graph/search.ts";
import { strongComponents } from "../../../algebras/graph/structure.ts";
import { Twister } from "../../../algebras/random/twister.ts";

/** A graph with whole costs, and its distances by Floyd and Warshall's method. */
function randomGraph(seed) {
  const source = new Twister(13, seed);
  const below = (bound) => source.raw() % bound;
  const keys = Array.from({ length: 1 + below(40) }, (_, i) => i * i - 50);
  const builder = new GraphBuilder();
  for (const key of keys.toReversed()) builder.addVertex(key, undefined);
  const distances = keys.map(() => keys.map(() => Infinity));
  for (let edges = below(4 * keys.length); edges > 0; edges--) {
    const [from, to, cost] = [below(keys.length), below(keys.length), below(9)];
    builder.addEdge(keys[from], keys[to], cost);
    if (distances[from][to] === Infinity) distances[from][to] = cost;
  }
  for (const via of keys.keys()) {
    distances[via][via] = 0;
    for (const row of distances)
      for (const to of keys.keys()) row[to] = Math.min(row[to], row[via] + distances[via][to]);
  }
  return { graph: builder.finish(), keys, distances };
}

const SEEDS = Array.from({ length: 30 }, (_, i) => i + 1);

test("shortest paths follow edges and are as short as can be", () => {
  for (const { graph, keys, distances } of SEEDS.map(randomGraph)) {
    const lengthOf = (path) =>
      path.edges().reduce((sum, { source, target }) => sum + graph.costBetween(source, target), 0);
    const found = keys.map((from) => keys.map((to) => shortestPath(graph, from, to)));
    expect(found.map((row) => row.map((path) => (path ? lengthOf(path) : Infinity)))).toEqual(distances);
  }
});

test("a component holds the vertices that reach each other", () => {
  for (const { graph, keys, distances } of SEEDS.map(randomGraph)) {
    const components = Array.from(strongComponents(graph), (component) => [...component.keys]);
    const expected = keys.map((_, a) => keys.filter((_, b) => distances[a][b] + distances[b][a] < Infinity));
    expect(keys.map((key) => components.find((component) => component.includes(key)))).toEqual(expected);
    expect(components.flat()).toHaveLength(keys.length);
  }
});

test("of two equally short ways, that with the nearer last but one vertex wins", () => {
  const builder = new GraphBuilder();
  for (const key of [1, 2, 3, 4]) builder.addVertex(key, undefined);
  builder.addEdge(1, 2, 2);
  builder.addEdge(2, 4, 1);
  builder.addEdge(1, 3, 1);
  builder.addEdge(3, 4, 2);
  expect(shortestPath(builder.finish(), 1, 4).vertices()[1].key).toBe(3);
});

import {
  compareNumbers,
  compareValues,
  dataFromList,
  dataToList,
  dataType,
  hashNumber,
  isList,
  type NestedList,
  numberIn,
  RealAtom,
  UserError,
} from "../../core/index.ts";
import { point } from "../spatial/index.ts";
import { int } from "../standard/index.ts";
import { GraphBuilder } from "./builder.ts";
import { type Edge, Graph, Path, packVertex, type Vertex, vertexOf } from "./graph.ts";

function refuse(message: string): never {
  throw new UserError(message);
}

function costIn(list: NestedList): number | undefined {
  const written = numberIn(list);
  if (written === undefined) return undefined;
  const cost = Math.fround(written) + 0;
  return written >= 0 && cost < Infinity ? cost : refuse(`a cost must be from 0 to 3.4e38, but one is ${written}`);
}

const hashAll = (numbers: Float64Array): number => numbers.reduce((hash, value) => hashNumber(value, hash), 0);

function compareAll(a: Float64Array, b: Float64Array): number {
  let order = a.length - b.length;
  for (let at = 0; order === 0 && at < a.length; at++) order = compareNumbers(a[at], b[at]);
  return order;
}

/** What the types have in common whose values are one array of numbers. */
const packed = <T extends { readonly numbers: Float64Array }>(make: new (numbers: Float64Array) => T) => ({
  packing: {
    pack: ({ numbers }: T) => numbers,
    unpack: (numbers: Float64Array, start: number, end: number) => new make(numbers.subarray(start, end)),
  },
  byteLength: ({ numbers }: T) => 256 + numbers.byteLength,
});

export const vertex = dataType<Vertex>({
  name: "vertex",
  help: "A vertex of a graph: its key, and its position or undefined. Only the keys are compared.",
  example: "(1 (0.0 2.0))",
  samples: ["(2 undefined)"],
  fromList(list) {
    if (!isList(list) || list.length !== 2) return undefined;
    const key = int.fromList(list[0]);
    return key === undefined ? undefined : { key, position: dataFromList(point, list[1]) };
  },
  toList: ({ key, position }) => [key, dataToList(point, position)],
  compare: (a, b) => compareNumbers(a.key, b.key),
  hash: ({ key }) => hashNumber(key),
  packing: { width: 3, pack: packVertex, unpack: (n, at) => vertexOf(n[at], n[at + 1], n[at + 2]) },
});

export const edge = dataType<Edge>({
  name: "edge",
  help: "An edge of a graph: the keys of its source and target, and its cost, a 32-bit float that is not compared.",
  example: "(1 2 0.5)",
  fromList(list) {
    if (!isList(list) || list.length !== 3) return undefined;
    const [source, target, cost] = [int.fromList(list[0]), int.fromList(list[1]), costIn(list[2])];
    return source === undefined || target === undefined || cost === undefined ? undefined : { source, target, cost };
  },
  toList: ({ source, target, cost }) => [source, target, new RealAtom(cost)],
  compare: (a, b) => compareNumbers(a.source, b.source) || compareNumbers(a.target, b.target),
  hash: ({ source, target }) => hashNumber(target, hashNumber(source)),
  packing: {
    width: 3,
    pack: ({ source, target, cost }) => [source, target, cost],
    unpack: (n, at) => ({ source: n[at], target: n[at + 1], cost: n[at + 2] }),
  },
});

/** The keys (part 0) or costs (part 3) along a path. */
const along = ({ numbers }: Path, part: number): Float64Array => numbers.filter((_, at) => at % Path.STRIDE === part);

export const compareWays = (a: Path, b: Path): number => compareAll(along(a, 0), along(b, 0));

function comparePositions(a: Path, b: Path): number {
  const others = b.vertices();
  return a
    .vertices()
    .reduce((order, { position }, i) => order || compareValues(point, position, others[i].position), 0);
}

export const path = dataType<Path>({
  name: "path",
  help: "A way through a graph: vertices, with the cost of each step between them.",
  example: "((1 (0.0 2.0)) 0.5 (2 undefined))",
  samples: ["()"],
  ...packed(Path),
  fromList(list) {
    if (!isList(list) || (list.length > 0 && list.length % 2 === 0)) return undefined;
    const numbers: number[] = [];
    for (let at = 0; at < list.length; at += 2) {
      const [stop, cost] = [vertex.fromList(list[at]), at === 0 ? 0 : costIn(list[at - 1])];
      if (!stop || cost === undefined) return undefined;
      numbers.push(...packVertex(stop), cost);
    }
    return new Path(new Float64Array(numbers));
  },
  toList(value) {
    const costs = along(value, 3);
    return value
      .vertices()
      .flatMap((stop, i): NestedList[] => [new RealAtom(costs[i]), vertex.toList(stop)])
      .slice(1);
  },
  compare: (a, b) => compareWays(a, b) || compareAll(along(a, 3), along(b, 3)) || comparePositions(a, b),
  hash: (value) => hashAll(along(value, 0)),
});

function graphOf(vertices: readonly NestedList[], edges: readonly NestedList[]): Graph | undefined {
  const builder = new GraphBuilder();
  const targetsOf = new Map<number, Set<number>>();
  for (const item of vertices) {
    const found = vertex.fromList(item);
    if (!found) return undefined;
    if (targetsOf.has(found.key)) refuse(`the graph has two vertices with the key ${found.key}`);
    targetsOf.set(found.key, new Set());
    builder.addVertex(found.key, found.position);
  }
  for (const item of edges) {
    const found = edge.fromList(item);
    if (!found) return undefined;
    const { source, target, cost } = found;
    for (const key of [source, target]) {
      if (!targetsOf.has(key)) refuse(`the graph has an edge from ${source} to ${target}, but no vertex ${key}`);
    }
    const targets = targetsOf.get(source) as Set<number>;
    if (targets.has(target)) refuse(`the graph has two edges from ${source} to ${target}`);
    targets.add(target);
    builder.addEdge(source, target, cost);
  }
  return builder.finish();
}

export const graph = dataType<Graph>({
  name: "graph",
  help: "A directed graph: its vertices, then its edges, at most one from a key to a key. Positions are not compared.",
  example: "(((1 (0.0 2.0)) (2 undefined)) ((1 2 0.5)))",
  samples: ["(() ())"],
  ...packed(Graph),
  fromList: (list) =>
    isList(list) && list.length === 2 && isList(list[0]) && isList(list[1]) ? graphOf(list[0], list[1]) : undefined,
  toList: (value) => [Array.from(value.vertices(), vertex.toList), Array.from(value.edges(), edge.toList)],
  compare: (a, b) =>
    compareAll(a.keys, b.keys) ||
    compareAll(a.firstEdges, b.firstEdges) ||
    compareAll(a.targets, b.targets) ||
    compareAll(a.costs, b.costs),
  hash: ({ keys, costs }) => hashNumber(hashAll(keys), hashAll(costs)),
});

import { type DataType, type Operator, operator, scalar, streamOfValues, streamType } from "../../core/index.ts";
import { point } from "../spatial/index.ts";
import { bool, int, real } from "../standard/index.ts";
import type { Graph, Path, Vertex } from "./graph.ts";
import { shortestPath, surroundings } from "./search.ts";
import { extremeDegree, isPartOf, laidOut, strongComponents, united } from "./structure.ts";
import { compareWays, edge, graph, path, vertex } from "./types.ts";

const GRAPH = "[const graph value (((1 undefined) (2 undefined) (3 undefined)) ((1 2 1.0) (1 3 5.0) (2 3 2.0)))]";

function part<T, P>(
  name: string,
  of: DataType<T>,
  result: DataType<P>,
  value: string,
  run: (whole: T) => P | undefined,
) {
  return scalar({
    name: `get_${name}`,
    help: `The ${name === "pos" ? "position" : name} of the ${of.name}.`,
    example: [`get_${name}([const ${of.name} value ${of.example}])`, value],
    args: [of as DataType],
    result: result as DataType,
    run: (whole) => run(whole as T),
  });
}

interface Listing<T> extends Pick<Operator, "name" | "help"> {
  readonly of: readonly DataType[];
  readonly attribute: string;
  readonly dataType: DataType;
  readonly countInExample: number;
  list(whole: T): Iterable<unknown>;
}

/** An operator that gives the parts of a value as tuples of one attribute. */
function listing<T>({ name, help, of, attribute, dataType, countInExample, list }: Listing<T>): Operator {
  return operator({
    name,
    help,
    example: [`${name}(${GRAPH}) count`, String(countInExample)],
    signature: of.map((type) => `${type.name} -> stream(tuple([${attribute}: ${dataType.name}]))`),
    bind(call) {
      if (call.args.length !== 1 || !of.some((type) => call.args[0].is(type))) return undefined;
      const whole = call.args[0].any() as () => T | undefined;
      return {
        type: streamType(call.schema([{ name: attribute, dataType }]).type),
        run() {
          const value = whole();
          return value ? streamOfValues(dataType, list(value), call.pace) : [];
        },
      };
    },
  });
}

const degree = (name: string, word: string, pick: typeof Math.min, result: string): Operator =>
  scalar({
    name,
    help: `The ${word} number of edges that leave a vertex (TRUE) or enter one (FALSE).`,
    example: [`${name}(${GRAPH}, TRUE)`, result],
    args: [graph, bool],
    result: int,
    run: (value, outgoing) => extremeDegree(value, outgoing, pick),
  });

const keyOf = (end: number | Vertex): number => (typeof end === "number" ? end : end.key);

export const graphOperators = [
  part("key", vertex, int, "1", ({ key }) => key),
  part("pos", vertex, point, "(0.0 2.0)", ({ position }) => position),
  part("source", edge, int, "1", ({ source }) => source),
  part("target", edge, int, "2", ({ target }) => target),
  part("cost", edge, real, "0.5", ({ cost }) => cost),
  scalar({
    name: "thevertex",
    help: "The vertex with this key; undefined if there is none.",
    example: [`thevertex(${GRAPH}, 2)`, "(2 undefined)"],
    args: [graph, int],
    result: vertex,
    run(value, key) {
      const index = value.indexOf(key);
      return index < 0 ? undefined : value.vertex(index);
    },
  }),
  listing<Graph | Path>({
    name: "vertices",
    help: "The vertices of a graph by key, or those along a path.",
    of: [graph, path],
    attribute: "Vertex",
    dataType: vertex,
    countInExample: 3,
    list: (whole) => whole.vertices(),
  }),
  listing<Graph | Path>({
    name: "edges",
    help: "The edges of a graph by source and target, or those along a path.",
    of: [graph, path],
    attribute: "Edge",
    dataType: edge,
    countInExample: 3,
    list: (whole) => whole.edges(),
  }),
  listing({
    name: "connectedcomponents",
    help: "The largest parts of a graph in which each vertex can be reached from every other.",
    of: [graph],
    attribute: "Graph",
    dataType: graph,
    countInExample: 3,
    list: strongComponents,
  }),
  scalar({
    name: "shortestpath",
    help: "The cheapest path between two vertices or keys; undefined if there is none. Costs add up as 32-bit floats.",
    example: [`shortestpath(${GRAPH}, 1, 3)`, "((1 undefined) 1.0 (2 undefined) 2.0 (3 undefined))"],
    args: [graph, [int, vertex], [int, vertex]],
    result: path,
    run: (value, start, goal) => shortestPath(value, keyOf(start), keyOf(goal)),
  }),
  scalar({
    name: "circle",
    help: "The vertices and edges that can be reached from a vertex at no more than this cost.",
    example: [`edges(circle(${GRAPH}, [const vertex value (1 undefined)], 3.0)) count`, "2"],
    args: [graph, vertex, real],
    result: graph,
    run: (value, { key }, radius) => surroundings(value, key, radius),
  }),
  degree("mindegree", "least", Math.min, "0"),
  degree("maxdegree", "greatest", Math.max, "2"),
  scalar({
    name: "merge",
    help: "The union of two graphs. A shared edge has the lower cost, and a shared vertex lies midway.",
    example: [`get_cost(edges(merge(${GRAPH}, [const graph value ${graph.example}])) extract[Edge])`, "0.5"],
    args: [graph, graph],
    result: graph,
    run: united,
  }),
  scalar({
    name: "partof",
    syntax: "_ op _",
    help: "Whether the second graph has all keys of the first, and all its edges with their costs.",
    example: [`[const graph value (((2 undefined)) ())] partof ${GRAPH}`, "TRUE"],
    args: [graph, graph],
    result: bool,
    run: isPartOf,
  }),
  scalar({
    name: "equalway",
    syntax: "_ op _",
    help: "Whether two paths pass the same keys in the same order.",
    example: [`shortestpath(${GRAPH}, 1, 2) equalway [const path value ${path.example}]`, "TRUE"],
    args: [path, path],
    result: bool,
    run: (a, b) => compareWays(a, b) === 0,
  }),
  scalar({
    name: "placenodes",
    help: "The graph with new positions for all its vertices, on a circle.",
    example: [`isdefined(get_pos(thevertex(placenodes(${GRAPH}), 1)))`, "TRUE"],
    args: [graph],
    result: graph,
    run: laidOut,
  }),
];

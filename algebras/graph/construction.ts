// Graphs from streams of tuples.

import { type Argument, countedWarnings, type DataType, type Operator, operator } from "../../core/index.ts";
import { type Point, point } from "../spatial/index.ts";
import { int, real } from "../standard/index.ts";
import { GraphBuilder } from "./builder.ts";
import { graph } from "./types.ts";

const LINK = "[const rel(tuple([A: int, B: int, P: point, Q: point])) value ((1 2 (0 0) (3 4)))] feed";

function construction(heading: Pick<Operator, "name" | "syntax" | "help" | "example">, withPoints: boolean): Operator {
  const positions = withPoints ? " x point attribute x point attribute" : "";
  const skipped = `${heading.name} skipped tuples with an undefined key, or a cost that is undefined or not finite`;
  return operator({
    ...heading,
    implicit: ["TUPLE"],
    signature: `stream(tuple) x int attribute x int attribute x (tuple -> real)${positions} -> graph`,
    pulls: "all",
    reads: "named",
    bind(call) {
      const [stream, sourceName, targetName, costFunction, ...pointNames] = call.arity(withPoints ? 6 : 4);
      const input = stream.tuples();
      const indexOf = (argument: Argument, type: DataType): number => {
        const { name, dataType, index } = argument.attributeOf(input.schema);
        return dataType === type ? index : argument.fail(`expected ${type.name}, but ${name} is ${dataType.name}`);
      };
      const keyAttributes = [sourceName, targetName].map((name) => indexOf(name, int));
      const pointAttributes = pointNames.map((name) => indexOf(name, point));
      const costOf = costFunction.function([input.element], real);
      return {
        type: graph.name,
        run() {
          const builder = new GraphBuilder();
          for (const batch of input.open()) {
            const [sources, targets] = keyAttributes.map((index) => batch.vectors[index]);
            const [starts, ends] = pointAttributes.map((index) => batch.vectors[index]);
            const costs = costOf.vector(batch);
            for (let row = 0; row < batch.length; row++) {
              const source = sources.get(row) as number | undefined;
              const target = targets.get(row) as number | undefined;
              const cost = Math.fround(Math.abs(costs.get(row) as number));
              if (source === undefined || target === undefined || !Number.isFinite(cost)) {
                call.context.use(countedWarnings).add(skipped);
                continue;
              }
              builder.addVertex(source, starts?.get(row) as Point | undefined);
              builder.addVertex(target, ends?.get(row) as Point | undefined);
              builder.addEdge(source, target, cost);
            }
          }
          return builder.finish();
        },
      };
    },
  });
}

export const constructionOperators = [
  construction(
    {
      name: "constgraph",
      syntax: "_ op[_, _, fun]",
      help: "A graph with an edge for each tuple, which costs the function's absolute value. The first for two keys counts.",
      example: [`${LINK} constgraph[A, B, 5.0]`, "(((1 undefined) (2 undefined)) ((1 2 5.0)))"],
    },
    false,
  ),
  construction(
    {
      name: "constgraphpoints",
      syntax: "_ op[_, _, fun, _, _]",
      help: "Like constgraph, with the positions of source and target. The first for a key counts.",
      example: [
        `${LINK} constgraphpoints[A, B, distance(.P, .Q), P, Q]`,
        "(((1 (0.0 0.0)) (2 (3.0 4.0))) ((1 2 5.0)))",
      ],
    },
    true,
  ),
];

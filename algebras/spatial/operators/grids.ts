import { type DataType, type Operator, overloaded, signature, streamOf } from "../../../core/index.ts";
import { bool, int, real } from "../../standard/index.ts";
import type { Box } from "../geometry/box.ts";
import { Grid } from "../grid.ts";
import { cellgrid2d, cellgrid3d, rect, rect3 } from "../types.ts";
import { repeated } from "./families.ts";

const GRIDS = [
  { grid: cellgrid2d, box: rect, spelledOut: [...repeated(real, 4), int] },
  { grid: cellgrid3d, box: rect3, spelledOut: [...repeated(real, 6), int, int] },
];

function creator(grid: DataType<Grid>, dimensions: number, example: Operator["example"]): Operator {
  const amounts = repeated([int, real], dimensions);
  const counts = repeated(int, dimensions - 1);
  return overloaded({
    name: `createCellGrid${dimensions}D`,
    help: `The ${grid.name} with this origin (0 if left out), these cell widths and so many cells before it wraps.`,
    example,
    overloads: [
      signature([...amounts, ...amounts, ...counts], grid, (...numbers) => Grid.of(numbers)),
      signature([...amounts, ...counts], grid, (...numbers) => Grid.of([...repeated(0, dimensions), ...numbers])),
    ],
  });
}

export const gridOperators = [
  creator(cellgrid2d, 2, ["createCellGrid2D(10, 10, 4.0, 3.0, 5)", "(10.0 10.0 4.0 3.0 5)"]),
  creator(cellgrid3d, 3, ["createCellGrid3D(4.0, 3.0, 0.5, 5, 4)", "(0.0 0.0 0.0 4.0 3.0 0.5 5 4)"]),
  overloaded({
    name: "cellnumber",
    help: "The numbers of the cells of a grid that a box covers.",
    example: ["cellnumber(rectangle2(1, 5, 1, 2), createCellGrid2D(4.0, 3.0, 5)) count", "2"],
    overloads: GRIDS.flatMap(({ grid, box, spelledOut }) => [
      signature([box, grid], streamOf(int), (covering, cells) => cells.cellsOf(covering)),
      signature(
        [box, ...spelledOut],
        streamOf(int),
        (covering, ...numbers) => Grid.of(numbers)?.cellsOf(covering) ?? [],
      ),
    ]),
  }),
  overloaded({
    name: "gridcell2rect",
    help: "The box of the cell of a grid that has this number; undefined below 1.",
    example: ["gridcell2rect(7, createCellGrid2D(4.0, 3.0, 5))", "(4.0 8.0 3.0 6.0)"],
    overloads: GRIDS.flatMap(({ grid, box, spelledOut }) => [
      signature([int, grid], box, (cell, cells) => cells.boxOf(cell)),
      signature([int, ...spelledOut], box, (cell, ...numbers) => Grid.of(numbers)?.boxOf(cell)),
    ]),
  }),
  overloaded({
    name: "gridintersects",
    help: "Whether two boxes meet and the lower corner of what they share is in the cell, which reports a pair once.",
    example: [
      "gridintersects(createCellGrid2D(4.0, 3.0, 5), rectangle2(1, 6, 1, 2), rectangle2(5, 9, 0, 2), 2)",
      "TRUE",
    ],
    overloads: GRIDS.flatMap(({ grid, box, spelledOut }) => [
      signature([grid, box, box, int], bool, (cells, a, b, cell) => cells.reports(a, b, cell)),
      signature([...spelledOut, box, box, int], bool, (...values) => {
        const [a, b, cell] = values.slice(-3) as [Box, Box, number];
        return Grid.of(values.slice(0, -3) as number[])?.reports(a, b, cell);
      }),
    ]),
  }),
];

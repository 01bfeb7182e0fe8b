// "terzo": what programs and most algebras need. Every name here is a promise.

export { duration, instant } from "./algebras/datetime/index.ts";
export {
  coordinatesOf,
  line,
  lineOf,
  point,
  pointOf,
  points,
  pointsOf,
  rect,
  region,
  regionOf,
} from "./algebras/spatial/index.ts";
export { bool, int, longint, real, string, text } from "./algebras/standard/index.ts";
export { fixesOf, intervalsOf, mpoint, periods, periodsOf, tripOf } from "./algebras/temporal/index.ts";
export { open } from "./api/program/open.ts";
export type { CommandOptions, Connection, OpenOptions, QueryOptions } from "./api/program/types.ts";
export {
  type Algebra,
  aggregate,
  algebra,
  compareNumbers,
  compareStrings,
  type DataType,
  dataType,
  hashNumber,
  hashString,
  isList,
  type NestedList,
  numberIn,
  numbersIn,
  type Operator,
  overloaded,
  RealAtom,
  type Row,
  StringAtom,
  scalar,
  signature,
  streamOf,
  streamOperator,
  TextAtom,
  UserError,
} from "./core/index.ts";

// "terzo/engine": batches, plans and storage, exactly as the built-in algebras see them, and those algebras' types.

export { tid } from "./algebras/relational/index.ts";
export {
  line,
  lineOf,
  point,
  pointOf,
  points,
  pointsOf,
  rect,
  rect3,
  region,
  regionOf,
} from "./algebras/spatial/index.ts";
export { rational } from "./algebras/standard/index.ts";
export * from "./core/index.ts";

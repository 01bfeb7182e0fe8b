export { duration, instant } from "./algebras/datetime/index.ts";
export { bool, int, real, string, text } from "./algebras/standard/index.ts";
export * from "./core/index.ts";

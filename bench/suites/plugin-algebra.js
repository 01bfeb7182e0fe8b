import { algebra, real, scalar } from "terzo";

const times = scalar({
  name: "times",
  args: [real, real],
  result: real,
  run: (a, b) => a * b,
  help: "The product, as the built-in * gives it.",
  example: ["times(2.0, 1.5)", "3.0"],
});

export default algebra({ name: "TimesAlgebra", requires: ["StandardAlgebra"], operators: [times] });

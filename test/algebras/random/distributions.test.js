import { expect, test } from "vitest";
import { binomial, poisson } from "../../../algebras/random/distributions.ts";
import { Twister } from "../../../algebras/random/twister.ts";

const DRAWS = 20000;

test.each([
  ["Poisson, mean 11", (source) => poisson(source, 11), 11, 11],
  ["Poisson, mean 1e9", (source) => poisson(source, 1e9), 1e9, 1e9],
  ["binomial, 28 trials", (source) => binomial(source, 28, 0.5), 14, 7],
  ["binomial, 1e9 trials", (source) => binomial(source, 1e9, 0.8), 8e8, 1.6e8],
])("%s has the right mean and variance", (_, draw, mean, variance) => {
  const source = new Twister(13, 1);
  const errors = Array.from({ length: DRAWS }, () => (draw(source) - mean) / Math.sqrt(variance));
  expect(errors.reduce((sum, error) => sum + error) / DRAWS).toBeCloseTo(0, 1);
  expect(errors.reduce((sum, error) => sum + error * error, 0) / DRAWS).toBeCloseTo(1, 1);
});

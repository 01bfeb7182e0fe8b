import { expect, test } from "vitest";
import { cutScript, onOneLine } from "../../../core/language/script.ts";

test.each([
  ["select (1 +\n\n2);\nquery 1;", ["select (1 + 2)", "query 1"]],
  ["select 1 -- one;\n+ 2;", ["select 1 + 2"]],
  ["-- old: select 0;\nselect 1; -- done\n-- the end", ["select 1"]],
  ["select /* a;\n\n/* b */ c;\n*/ 1;", ["select 1"]],
  [
    "with a as (select 1),\n\nb as (select 2)\n\nselect 3\n\nquery 1;",
    ["with a as (select 1), b as (select 2) select 3", "query 1"],
  ],
  ["let x = select '(' || '--'\n\nquery 1;", ["let x = select '(' || '--'", "query 1"]],
  ["select (1;\nselect 'a;\nquery (1\n\nquery 2;", ["select (1", "select 'a", "query (1", "query 2"]],
])("%j is cut where its commands end", (script, expected) => {
  const { commands, unfinished } = cutScript(script);
  expect(commands.map(({ text }) => onOneLine(text).replace(/ +/g, " "))).toEqual(expected);
  expect(unfinished).toBeUndefined();
});

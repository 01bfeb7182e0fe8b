import { expect, test } from "vitest";
import { cutScript } from "../../../core/host.ts";

const texts = (script, slashes) => cutScript(script, slashes).commands.map(({ text }) => text);

test("a semicolon at the end of a line or an empty line ends a command", () => {
  expect(texts("a; b;  \r\nc\n\n\n;\nd 'x;\ny'\n")).toEqual(["a; b", "c", "d 'x", "y'"]);
});

test("comments are dropped, and lines keep their numbers", () => {
  expect(cutScript("# one\na\n# three\n # b;").commands).toEqual([{ text: "a \n # b", lines: [2, 4] }]);
});

test("some commands are complete in one line, but only at the start of one", () => {
  expect(texts("@f\nHELP feed\ndebug 1\nquery\nq\n;\nQuit;")).toEqual([
    "@f",
    "HELP feed",
    "debug 1",
    "query \nq \n",
    "Quit",
  ]);
});

test("a last command that nothing ends is set apart", () => {
  expect(cutScript("a;\nb")).toMatchObject({ commands: [{ text: "a" }], unfinished: { text: "b", lines: [2] } });
});

test("comments in the styles of C count only on request", () => {
  const script = "// a;\n/* b;\nc;\n*/ d;\ne;";
  expect(texts(script, true)).toEqual(["e"]);
  // Without it, only a comment before SQL can begin like that.
  expect(texts(script, false)).toEqual(["// a", "/* b; \nc; \n*/ d", "e"]);
});

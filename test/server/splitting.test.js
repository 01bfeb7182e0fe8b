import { expect, test } from "vitest";
import { commandsIn } from "../../server/clients/splitting.ts";

test.each([
  [["select ';', \";\" -- ;\n", "select E'\\';''\\';', $x$;$x$ /* ; /* ; */ ; */", "select '\\'"]],
  [["query r feed spread[; A, TRUE;] collect[] count", "query '\\';' + \";\"", "query <text>;</text--->"]],
  [["query 1 --2", "select a$b$", "select 'never closed; select 2"]],
])("%j are told apart", (commands) => {
  const text = `;\n# a comment;\n${commands.join("; ")}`;
  const found = [...commandsIn(text)];
  expect(found.map((command) => command.text)).toEqual(commands);
  for (const command of found) expect(text.startsWith(command.text, command.offset)).toBe(true);
});

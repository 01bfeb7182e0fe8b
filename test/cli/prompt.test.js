import { expect, test } from "vitest";
import { complete } from "../../cli/prompt/completion.ts";
import { HistoryFile } from "../../cli/prompt/history-file.ts";
import { openSession } from "../support/session.js";
import { workFolder } from "../support/terzo.js";

test("completion offers what can stand there", async () => {
  const s = await openSession();
  await s.command("let towns = [const rel(tuple([Name: string, People: int])) value ()]");
  const offered = (text) => complete(text, s.session)[0];
  expect(offered("que")).toEqual(["query", "querynt"]);
  expect(offered("list ob")).toEqual(["objects"]);
  expect(offered("open database ")).toEqual(["test"]);
  expect(offered("delete tow")).toEqual(["towns"]);
  expect(offered("query town")).toEqual(["towns"]);
  expect(offered("query towns fee")).toContain("feed");
  expect(offered("query towns feed filter[.")).toEqual(["Name", "People"]);
  expect(offered("query towns feed extend[Part: 1] {a} project[P")).toEqual(["Part", "Part_a", "People", "People_a"]);
  expect(offered("query [const str")).toEqual(["string"]);
  await s.close();
});

test("the history holds whole commands, and lasts", () => {
  const { path } = workFolder();
  const history = new HistoryFile(path);
  for (const command of ["query 1", "query \n  2", "query 2"]) history.add(command);
  expect(new HistoryFile(path).entries).toEqual(["query 2;", "query 1;"]);
});

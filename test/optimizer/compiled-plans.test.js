import { expect, onTestFinished, test } from "vitest";
import { createEngine, createSession } from "../../api/wiring.ts";
import { valueToPlain } from "../../core/host.ts";
import { effort } from "../support/effort.js";
import { workFolder } from "../support/terzo.js";

const LOOKUPS = [
  "select name, id + $1 as twice from items where id = $1",
  "select id from items where id between $1 and $1 + 3 order by id desc limit 2",
  "select count(*) as n, max(name) as last from items where id in ($1, $1 + 1)",
  "select b.name from items a join items b on b.id = a.other where a.id = $1",
  "select name, (select count(*) from items) as n from items where id = $1",
];

test("a lookup that is kept compiled follows its parameters, changes and rollbacks", async () => {
  const session = createSession(createEngine({ home: workFolder().path }), {});
  onTestFinished(() => session.close());
  const run = async (text, params) => {
    let rows;
    await session.run(text, { params, result: (result) => (rows = valueToPlain(result, session.context)) });
    return rows;
  };
  for (const command of ["create database d", "open database d"]) await run(command);
  await run(
    "create table items as select n as id, 'item ' || n as name, n // 2 as other from generate_series(1, 5000) as n",
  );
  await run("alter table items add primary key (id)");
  const changes = ["begin", "update items set name = 'new' where id < 9", "delete from items where id = 7", "rollback"];
  for (const change of [...changes, "insert into items values (0, 'none', 8)", "alter table items add more int"]) {
    await run(change);
    for (const text of LOOKUPS)
      for (const id of effort([7, 0], [7, 0, 8, 4999]))
        expect(await run(text, [id])).toEqual(await run(text.replaceAll("$1", id)));
  }
  const cast = "select name::int from items where id = $1";
  for (const id of [-1, -2]) expect(await run(cast, [id])).toEqual([]);
  await expect(run(cast, [3])).rejects.toThrow(/item 3/);
});

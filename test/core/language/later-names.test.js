import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { int } from "../../../algebras/standard/index.ts";
import { builtInAlgebras } from "../../../api/built-in-algebras.ts";
import { admitPlugIns, Registry } from "../../../core/host.ts";
import { algebra, dataType, scalar } from "../../../core/index.ts";
import { openSession } from "../../support/session.js";
import { workFolder } from "../../support/terzo.js";

const heading = { help: "For a test.", example: ["1", "1"] };
const onInt = (name, syntax, run) => scalar({ ...heading, name, syntax, args: [int], result: int, run });
const numberType = (name, factor) =>
  dataType({ name, layout: "int", help: "A number.", example: "1", fromList: (n) => n * factor, toList: (n) => n });

/** What a later release might add. */
const trail = numberType("trail", 1);
const later = algebra({
  name: "LaterAlgebra",
  types: [trail],
  operators: [
    onInt("links", "_ op", (n) => n + 100),
    onInt("middle", undefined, (n) => n + 200),
    onInt("viaLinks", undefined, () => -1),
    scalar({ ...heading, name: "steps", args: [trail], result: int, run: (n) => n }),
    scalar({ ...heading, name: "length", args: [int], result: int, run: () => -1 }),
  ],
  rules: [
    { name: "to-links", on: ["viaLinks"], apply: ({ args }, plans) => plans.call("links", ...args) },
    { name: "links-only", on: ["links"], apply: (call) => void expect(call.operator).toBe(later.operators[0]) },
  ],
});
const builtIn = [...builtInAlgebras, later];

let db;
async function open(...plugIns) {
  admitPlugIns(plugIns, builtIn);
  db = await openSession({ builtIn, algebras: plugIns });
}
afterEach(async () => {
  await db?.close();
  db = undefined;
});
const VIA_RULE = "intstream(1, 1) transformstream extend[V: viaLinks(.Elem)] sum[V]";

test("no built-in operator or type can be taken for an attribute", () => {
  const registry = new Registry(builtInAlgebras);
  const names = [...registry.operatorNames(), ...registry.typeNames()].filter((name) => !registry.typeOperator(name));
  expect(names.filter((name) => /^[A-Z]/.test(name) && registry.yields(name))).toEqual([]);
});

describe("a user's name", () => {
  test("cannot be one of the first release", async () => {
    await open();
    for (const name of ["feed", "point", "TUPLE", "SEC2JOBS"])
      await expect(db.command(`let ${name} = 1`)).rejects.toThrow("the name is not free");
  });

  test("hides a later operator or type, which stays within reach", async () => {
    await open();
    await db.run("let links = 1;\nlet middle = fun(n: int) n * 2;\nlet trail = fun(n: int) n + 5;");
    expect(await db.plain("middle(links + trail(1))")).toBe(14);
    expect(await db.plain("terzo::middle(links terzo::links)")).toBe(301);
    expect(await db.plain("steps([const trail value 7])")).toBe(7);
    expect(await db.plain(VIA_RULE)).toBe(101);
    const [query] = (await db.command(`explain query ${VIA_RULE}`)).plain.split("\n\n");
    expect((await db.command(query)).plain).toBe(101);
    await expect(db.query("2 links")).rejects.toMatchObject({ hint: expect.stringContaining("terzo::links") });
  });

  test("may be that of a parameter or a suffix", async () => {
    await open();
    await db.command("let f = fun(links: int, trail: int) links + trail");
    expect(await db.plain("f(1, 2) links")).toBe(103);
    expect(await db.plain("intstream(1, 3) transformstream {trail} rename[links] {f} sum[Elem_trail_links_f]")).toBe(6);
  });

  test("counts from the moment when a sequence or loop makes it", async () => {
    await open();
    await db.command("{{ let a = 1 links | let links = a | let b = links + 1 | delete links | let c = b links }}");
    expect(await db.plain("c")).toBe(202);
    await db.command(`{{ let i = 0 | while i < 3 do {{ if i > 0 then update c := links + [const int value 1] endif
      | let_ links = i * 10 | update i := i + 1 }} endwhile }}`);
    expect(await db.plain("c")).toBe(11);
  });

  test("survives a dump, also as a named type", async () => {
    await open();
    const file = join(db.home, "dump");
    await db.run(`let old = [const trail value 4];
      type trail = string;
      let word = [const trail value "x"];
      let links = 2;
      let f = fun(t: trail) length(t) + (links terzo::links);
      derive middle = links + 1;
      save database to '${file}';
      close database;
      {{ restore database copy from '${file}' | let sum1 = links + middle }};`);
    expect([await db.plain("f(word) + steps(old)"), await db.plain("sum1"), db.warnings]).toEqual([107, 5, []]);
  });
});

describe("a plug-in's definition", () => {
  test("wins over a later operator, whatever its pattern", async () => {
    const operators = [
      onInt("links", undefined, () => 1),
      onInt("middle", undefined, () => 2),
      onInt("trail", undefined, () => 3),
    ];
    await open(algebra({ name: "LaterAlgebra", operators }));
    expect(await db.plain("links(0) + middle(0) + trail(0) + steps([const trail value 4])")).toBe(10);
    expect(await db.plain("intstream(1, 1) transformstream extend[V: links(.Elem)] sum[V]")).toBe(1);
    expect(await db.plain("terzo::middle(0 terzo::links)")).toBe(300);
    expect(await db.plain(VIA_RULE)).toBe(101);
    await expect(db.command("let links = 1")).rejects.toThrow("is an operator");
  });

  test("wins over a later overload of an old name", async () => {
    await open(algebra({ name: "Digits", operators: [onInt("length", undefined, (n) => `${n}`.length)] }));
    expect(await db.plain('length(123) + length("ab")')).toBe(5);
  });

  test("does not read what was stored with the built-in type of its name", async () => {
    const home = workFolder().path;
    const before = await openSession({ builtIn, home });
    await before.command("let old = [const trail value 4]");
    await before.close();
    db = await openSession({ builtIn, home, algebras: [algebra({ name: "Trails", types: [numberType("trail", 2)] })] });
    await expect(db.query("old")).rejects.toThrow("whose name Trails has taken");
  });

  test("wins over a later type, whose operators leave its values alone", async () => {
    await open(algebra({ name: "Trails", types: [numberType("trail", 2), numberType("links", 3)] }));
    expect((await db.query("[const trail value 4]")).list).toBe("(trail 8)");
    expect((await db.query("[const links value 4]")).list).toBe("(links 12)");
    await expect(db.query("steps([const trail value 4])")).rejects.toThrow("does not apply");
  });
});

import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { Cancelled, checkExpression, parseExpression } from "../../../core/host.ts";
import { service, UserError } from "../../../core/index.ts";
import { openSession } from "../../support/session.js";

const NUMBERS = "[const rel(tuple([N: int])) value ((1) (2) (3))]";

let s;
beforeEach(async () => {
  s = await openSession();
});
afterEach(() => s.close());

const refused = (command, message) =>
  expect(s.command(command)).rejects.toSatisfy((error) => error instanceof UserError && message.test(error.message));

describe("databases", () => {
  test("at most one is open, and most commands need one", async () => {
    await refused("create database other", /TEST is open/);
    await s.run("close database;\ncreate database Other;\ndelete database nothing;");
    expect((await s.command("list databases")).list).toBe("(inquiry (databases (OTHER TEST)))");
    await refused("query 1", /no database is open/);
    await refused("create database OTHER", /exists/);
    await refused("open database missing", /MISSING/);
    await refused("create database abcdefghijklmnop", /14 letters/);
  });

  test("objects and types outlive the session", async () => {
    await s.run(`type T = real;\ncreate x : T;\nlet r = ${NUMBERS};\nlet f = fun(a: T) a + r count;\nclose database;`);
    const later = await openSession({ home: s.home });
    expect(await later.plain("f(0.5)")).toBe(3.5);
    expect((await later.command("list objects")).list).toContain("(OBJECT x (T) real)");
    expect((await later.command("list types")).list).toBe("(inquiry (types (TYPES (TYPE T real))))");
    await later.close();
  });
});

describe("objects", () => {
  test.each([
    ["let x = 2", /exists already/],
    ["let count = 2", /operator/],
    ["let int = 2", /a type/],
    ["let SEC2COMMANDS = 2", /system table/],
    ["let s = intstream(1, 2)", /stream cannot/],
    ["let_ x = x + 1", /x/],
    ["update x := 1.0", /has the type int/],
    ["update y := 1", /no object y/],
    ["delete SEC2TYPEINFO", /read-only/],
    ["changename x to feed", /operator/],
    ["create s : stream(int)", /cannot be stored/],
    ["delete type x", /no named type/],
    ["query [const strng value 1]", /no type strng/],
  ])("%s fails and changes nothing", async (command, message) => {
    await s.command("let x = 1");
    await refused(command, message);
    expect((await s.command("list objects")).plain).toEqual([{ Name: "x", Type: "int" }]);
  });

  test("a created object has no value until it is updated", async () => {
    await s.run("type T = int;\ncreate x : T;\nchangename x to y;");
    await refused("query y", /no value/);
    await refused("delete type T", /created with/);
    expect((await s.run("update y := 4;\nquery y;")).list).toBe("(int 4)");
    await s.run("kill y;\ndelete type T;");
  });

  test("a stored function is kept as written, and sees current objects", async () => {
    await s.run("let k = 1;\nlet f = fun(n: int) n + (k * (2 + 3));\nlet g = f;\nupdate k := 2;");
    expect((await s.query("g")).list).toBe("((map int int) (fun (n int) (+ n (* k (+ 2 3)))))");
    expect(await s.plain("g(1)")).toBe(11);
  });

  test("a derived object is listed and cannot be updated", async () => {
    await s.run(`let r = ${NUMBERS};\nderive n = r count;`);
    await refused("update n := 1", /derived/);
    expect(await s.plain("SEC_DERIVED_OBJ")).toEqual([{ Name: "n", Value: "(count r)", UsedObjs: "(r)" }]);
  });
});

describe("transactions", () => {
  test("a failed command within one leaves the others in effect", async () => {
    await s.run("begin transaction;\nlet x = 1;");
    await refused("let_ x = nothing", /nothing/);
    await refused("begin transaction", /already/);
    expect((await s.run("commit transaction;\nquery x;")).plain).toBe(1);
    await refused("abort transaction", /no transaction/);
  });

  test("closing the database commits, ending the session aborts", async () => {
    await s.run("begin transaction;\nlet kept = 1;\nclose database;");
    const other = await openSession({ home: s.home });
    await other.run("begin transaction;\nlet lost = 1;");
    await other.close();
    expect(other.warnings).toEqual([expect.stringMatching(/aborted/)]);
    expect((await s.run("open database test;\nlist objects;")).plain.map(({ Name }) => Name)).toEqual(["kept"]);
  });
});

describe("control", () => {
  test("a sequence goes on after a failure and lists every result", async () => {
    const { list } = await s.command("{ let x = 1 | query y | { query x } | if x = 2 then query 0 endif }");
    expect(list).toBe("(resultsequence (() (ERRORS) (resultsequence ((int 1))) ()))");
    await refused("{ query 1 | query y }", /y/);
  });

  test("a loop keeps the rounds before the one that fails", async () => {
    await s.command("let i = 0");
    await refused("while TRUE do {{ update i := i + 1 | if i = 3 then delete y endif }} endwhile", /no object y/);
    expect(await s.plain("i")).toBe(3);
  });

  test("a condition must be a defined bool", async () => {
    await refused("if 1 then query 1 endif", /type bool/);
    await refused("while [const bool value undefined] do query 1 endwhile", /undefined/);
  });

  test("repeat gives the last result", async () => {
    expect((await s.run("query seqinit(1);\nrepeat 3 query seqnext();")).plain).toBe(3);
  });

  test("cancelling ends a loop, also within a sequence that ignores failures", async () => {
    let checks = 0;
    const other = await openSession({
      checkCancelled() {
        if (++checks === 100) throw new Cancelled();
      },
    });
    await expect(other.command("{ while TRUE do { } endwhile | query 1 }")).rejects.toThrow(Cancelled);
    await other.close();
  });
});

describe("explain", () => {
  test("prints a query that gives the same result, and does not run it", async () => {
    await s.run(`let r = ${NUMBERS};\nquery seqinit(0);`);
    const { plain } = await s.command("explain query r feed filter[.N > (seqnext() * (1 - 1))] count");
    expect(plain).toMatch(/rewrites: .*fold-constants/);
    expect(await s.plain("seqnext()")).toBe(0);
    expect((await s.run(plain.split("\n\n")[0])).plain).toBe(3);
  });

  test("prints in list form what no pattern can say", async () => {
    await s.run(`let r = ${NUMBERS};`);
    const { plain } = await s.command("(explain query (count (groupby (feed r) (N) ())))");
    expect((await s.run(plain.split("\n\n")[0])).plain).toBe(3);
  });

  test("analyze counts the rows of each operator", async () => {
    await s.run(`let r = ${NUMBERS};\nset "Rewrites" = FALSE;`);
    const { plain } = await s.command("explain analyze query r feed filter[.N > 1] consume");
    expect(plain).toMatch(/^ +2 +1 .* filter\[\.N > 1\]\n +3 +1 .* r feed$/m);
  });
});

describe("self-description", () => {
  test("SEC2COMMANDS holds the commands so far", async () => {
    await refused("query y", /y/);
    const rows = await s.plain("SEC2COMMANDS");
    expect(rows.at(-1)).toMatchObject({ CmdNr: 3, CmdStr: "query y", Ok: false });
  });

  test("operators and types are listed with their algebra", async () => {
    expect(await s.plain('SEC2OPERATORINFO feed filter[.Name = "div"] extract[Syntax]')).toBe("_ div _");
    expect(await s.plain('SEC2TYPEINFO feed filter[.Type = "rel"] extract[Algebra]')).toBe("RelationAlgebra");
    expect((await s.command("list algebra StandardAlgebra")).plain.map(({ Name }) => Name)).toContain("sqrt");
    await refused("list algebra Standard", /no algebra/);
  });
});

describe("the layers above", () => {
  test("a service is made once per session, unless the host provides it", async () => {
    const counter = service("counter", () => ({}));
    const other = await openSession();
    other.session.provide(counter, () => "the host's");
    expect(s.context.use(counter)).toBe(s.context.use(counter));
    expect(other.context.use(counter)).toBe("the host's");
    await other.close();
  });

  test("a listener hears of commands and databases", async () => {
    const heard = [];
    const note = (event) => (detail) => void heard.push(`${event} ${detail}`);
    s.session.listen({
      commandEnded: note("ended"),
      databaseClosing: note("closing"),
      databaseDeleted: note("deleted"),
    });
    await s.command("{ query y | close database | delete database test }");
    expect(heard).toEqual(["ended true", "ended false", "closing TEST", "ended true", "deleted TEST", "ended true"]);
  });

  test("a translator sees the text before the tokenizer does", async () => {
    const translate = (text, context) =>
      text.startsWith("€")
        ? Promise.resolve().then(() => ({
            words: ["query"],
            plan: () => checkExpression(parseExpression(text.slice(1), context.registry), context),
          }))
        : undefined;
    const other = await openSession({ translate });
    expect((await other.command("€1 + 1")).plain).toBe(2);
    await expect(other.command("€nothing")).rejects.toMatchObject({ span: undefined });
    await other.close();
  });
});

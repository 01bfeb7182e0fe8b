import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openSession } from "../../support/session.js";

let s;
beforeEach(async () => {
  s = await openSession();
  vi.stubEnv("FOLDER", s.home);
});
afterEach(() => s.close());

const FILE = "'$(FOLDER)/dump'";
const write = (content) => writeFileSync(join(s.home, "dump"), content);
const names = async () => (await s.command("list objects")).plain.map(({ Name }) => Name);
const restore = () => s.run(`close database;\nrestore database test from ${FILE};`);

test("a dump brings back types, values, functions, objects without a value and derived ones", async () => {
  await s.run(String.raw`type Row = tuple([N: int, S: string, T: text, X: real]);
    let r = intstream(1, 17000) transformstream projectextend[; N: .Elem, S: "ä\"" + num2string(.Elem), T: '\'\\', X: 1 / .Elem] consume;
    create empty : rel(Row);
    let f = fun(n: int) n + r count;
    derive z = r feed filter[.N < 4] consume;
    derive a = z count;
    save database to ${FILE};`);
  const before = [await s.command("list objects"), await s.command("list types"), await s.query("r")];
  expect(readFileSync(join(s.home, "dump"), "utf8")).not.toContain("(OBJECT z");
  await s.command("let later = 1");
  await restore();
  expect([await s.command("list objects"), await s.command("list types"), await s.query("r")]).toEqual(before);
  expect(await s.plain("f(a)")).toBe(17003);
  await expect(s.query("empty")).rejects.toThrow(/no value/);
  await expect(s.command("update a := 1")).rejects.toThrow(/derived/);
});

test("an object file may be a bare pair, or have more elements", async () => {
  write("(int 5)");
  await s.command(`restore a from ${FILE}`);
  write("(OBJECT other (Unknown) (rel (tuple ((N int)))) ((6)) ())");
  await s.run(`restore b from ${FILE};\nsave b to ${FILE};\nrestore c from ${FILE};`);
  expect(await s.plain("a + c feed extract[N]")).toBe(11);
});

test("of the older layout only the executable level counts", async () => {
  write(`(DATABASE x (DESCRIPTIVE ALGEBRA) (TYPES) (OBJECTS (OBJECT old () int 0))
    (EXECUTABLE ALGEBRA) (TYPES (TYPE T int)) (OBJECTS (OBJECT n (T) int 1 ())))`);
  await restore();
  expect(await names()).toEqual(["n"]);
});

test("bad objects are named with their line, the others are loaded, and the database is left closed", async () => {
  write(`(DATABASE x (TYPES) (OBJECTS (OBJECT a () int 1)
    (OBJECT b () galaxy (1 2))
    (OBJECT c () (rel (tuple ((N int)))) ((1)
      ("two") (3)))
    (OBJECT a () int 2) (OBJECT s () (stream int) ()) (OBJECT d () int 4)))`);
  await expect(restore()).rejects.toThrow(
    /dump:2: in b: .*galaxy.*\n.*dump:4: in c: "two".*\n.*object a already\n.*in s/,
  );
  await s.command("open database test");
  expect(await names()).toEqual(["a", "d"]);
});

test.each([
  ["cut short", "(DATABASE x (TYPES) (OBJECTS (OBJECT a () (rel (tuple ((N int)))) ((1) (2", /dump:1: .*missing/],
  ["followed by more", "(DATABASE x (TYPES) (OBJECTS)) ()", /nothing more/],
  ["that is no dump", "(int 1)", /expected \(DATABASE/],
  ["without its objects", "(DATABASE x)", /OBJECTS/],
  [
    "in another encoding",
    Buffer.from('(DATABASE x (TYPES) (OBJECTS (OBJECT a () string "ä")))', "latin1"),
    /--encoding/,
  ],
])("a file %s leaves the databases as they were", async (_, content, message) => {
  write(content);
  await s.command("let precious = 1");
  await expect(restore()).rejects.toThrow(message);
  await expect(s.command(`restore database fresh from ${FILE}`)).rejects.toThrow(message);
  expect(s.session.databaseNames()).toEqual(["TEST"]);
  await s.command("open database test");
  expect(await names()).toEqual(["precious"]);
});

test("the encoding is the session's", async () => {
  write(Buffer.from('(string "Köln")', "latin1"));
  const other = await openSession({ encoding: "latin1" });
  expect((await other.run(`restore x from ${FILE};\nquery x;`)).plain).toBe("Köln");
  await other.close();
});

test("a derived object that cannot be rebuilt is reported on saving and on restoring", async () => {
  await s.run(`let x = 1;\nderive y = x + 1;\nderive z = 2;\ndelete x;\nsave database to ${FILE};`);
  await restore();
  expect(s.warnings).toEqual([expect.stringMatching(/y is derived from x/), expect.stringMatching(/y was left out/)]);
  expect(await names()).toEqual(["z"]);
});

test("a value without a list form is refused alone, and loses its value aloud in a dump", async () => {
  const persistence = { save: (data) => ({ data }), load: ({ data }) => data };
  const constructors = [{ name: "handle", help: "Opaque.", example: "handle", checkParameters() {}, persistence }];
  const bind = () => ({ type: "handle", run: () => 1 });
  const operators = [{ name: "grab", signature: "-> handle", help: "Makes one.", example: ["grab()", "()"], bind }];
  const other = await openSession({ algebras: [{ name: "HandleAlgebra", constructors, operators }] });
  await other.command("let h = grab()");
  await expect(other.command(`save h to ${FILE}`)).rejects.toThrow(/no list form/);
  await other.run(`save database to ${FILE};\nclose database;\nrestore database test from ${FILE};`);
  expect(other.warnings).toEqual([expect.stringMatching(/h is saved without its value/)]);
  await expect(other.query("h")).rejects.toThrow(/no value/);
  await other.close();
});

test("a file that cannot be written is named, and nothing is left behind", async () => {
  const before = readdirSync(s.home);
  await expect(s.command("save database to '$(FOLDER)/no/such'")).rejects.toThrow(
    /cannot write .*no\/such: no such file/,
  );
  await expect(s.command("save database to '$(TERZO_UNSET)/x'")).rejects.toThrow(/TERZO_UNSET .* not set/);
  expect(readdirSync(s.home)).toEqual(before);
});

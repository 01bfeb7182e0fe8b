import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { builtInAlgebras } from "../../api/built-in-algebras.ts";
import { workFolder } from "../support/terzo.js";

// The built package, as a program gets it: its thread runs dist/program-executor.js.
const ENTRY = new URL("../../dist/index.mjs", import.meta.url).href;
const { open, UserError } = await import(ENTRY);

const NUMBERS = "query intstream(1, 50000) transformstream consume";

async function connect(options) {
  const db = await open({ home: workFolder().path, database: "d", ...options });
  onTestFinished(() => db.close());
  return db;
}

async function all(rows) {
  const found = [];
  for await (const row of rows) found.push(row);
  return found;
}

test("commands give plain values, in the order started, and failures leave the session usable", async () => {
  const lines = [];
  const db = await connect({ print: (line) => lines.push(line) });
  const commands = ["let x = 1 + 2;", "query x", "query intstream(1, 2) transformstream consume", "list databases"];
  expect(await Promise.all(commands.map((command) => db.run(command)))).toEqual([
    undefined,
    3,
    [{ Elem: 1 }, { Elem: 2 }],
    [{ Database: "D" }],
  ]);
  const error = await db.run("query xx").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error).toMatchObject({
    message: "there is no object xx",
    hint: "did you mean x?",
    span: { start: 6, end: 8 },
  });
  await db.run("query intstream(7, 8) printstream count");
  expect(lines).toEqual(["7", "8"]);
  await db.close();
  await expect(db.run("query 1")).rejects.toThrow("the connection is closed");
});

test("rows come in order, and leaving the loop frees the connection", async () => {
  const db = await connect();
  expect((await all(db.rows(NUMBERS))).map(({ Elem }) => Elem)).toEqual(Array.from({ length: 50000 }, (_, i) => i + 1));
  for (const query of [NUMBERS, "query intstream(1, 2) transformstream consume"]) {
    for await (const _ of db.rows(query)) {
      await expect(db.run("query 1")).rejects.toThrow("still under way");
      break;
    }
    expect(await db.run("query 1")).toBe(1);
  }
  await expect(all(db.rows("query 1"))).rejects.toThrow("expected a relation");
  await expect(db.load("r", { Elem: "int" }, db.rows(NUMBERS))).rejects.toThrow("still under way");
});

test("a signal cancels its command only, and closing ends a loop that was left open", async () => {
  const db = await connect();
  const endless = db.run("{{ let n = 1 | while TRUE do query 1 endwhile }}", { signal: AbortSignal.timeout(100) });
  await expect(endless).rejects.toThrow("cancelled");
  const rows = db.rows(NUMBERS)[Symbol.asyncIterator]();
  expect((await rows.next()).value).toEqual({ Elem: 1 });
  await db.close();
  await expect(rows.next()).rejects.toThrow("cancelled");
});

test("loaded rows are stored, whatever their text", async () => {
  const { path: home } = workFolder();
  const name = (n) => `"];\n'${n}`;
  async function* source() {
    const row = {};
    for (let n = 0; n < 20000; n++) yield Object.assign(row, { No: n, Name: n % 2 ? null : name(n), At: new Date(n) });
  }
  const first = await connect({ home });
  expect(await first.load("r", { No: "int", Name: "string", At: "instant", Rest: "real" }, source())).toBe(20000);
  await first.close();
  expect(await (await connect({ home })).run("query r feed tail[2] consume")).toEqual([
    { No: 19998, Name: name(19998), At: "1970-01-01T00:00:19.998", Rest: undefined },
    { No: 19999, Name: undefined, At: "1970-01-01T00:00:19.999", Rest: undefined },
  ]);
});

test("what a query gives can be loaded again, for every built-in type", async () => {
  const db = await connect();
  for (const { name, example } of builtInAlgebras.flatMap(({ types = [] }) => types)) {
    const rows = await db.run(`query [const rel(tuple([V: ${name}])) value ((${example}) (undefined))]`);
    await db.load(`r_${name}`, { V: name }, rows);
    expect(await db.run(`query r_${name}`), name).toEqual(rows);
  }
});

test("a load that fails stores nothing", async () => {
  const db = await connect();
  const failure = new Error("the source broke");
  function* broken() {
    for (let n = 0; n < 17000; n++) yield { A: n };
    throw failure;
  }
  await expect(db.load("r", { A: "int" }, broken())).rejects.toBe(failure);
  for (const [attributes, rows, message] of [
    [{ A: "int" }, [{ A: 1 }, { A: 1.5 }], "row 2, A: 1.5 is not a value of type int"],
    [{ A: "point" }, [{ A: [1] }], "row 1, A: [ 1 ] is not a value of type point"],
    [{ A: "int" }, [{ a: 1 }], "row 1: a is none of A"],
    [{ A: "int" }, [[1]], "row 1: [ 1 ] is not an object"],
    [{ A: "int" }, [{ A() {} }], "could not be cloned"],
    [{ a: "int" }, [], "a cannot name an attribute"],
    [{ A: "integer" }, [], "there is no type integer"],
  ]) {
    await expect(db.load("r", attributes, rows)).rejects.toThrow(message);
  }
  await expect(db.load("r = 1", { A: "int" }, [])).rejects.toThrow("is not a name");
  expect(await db.run("list objects")).toEqual([]);
});

test.each([
  [{ servers: 0 }, "servers must be"],
  [{ memory: "1G" }, "memory must be"],
  [{ algebras: [{}] }, "algebras must be"],
  [{ algebras: ["missing.ts"] }, "cannot load the algebra missing.ts"],
  [{ database: "a b" }, "cannot name a database"],
])("open(%j) is refused", async (options, message) => {
  await expect(connect(options)).rejects.toThrow(message);
});

test("a database is open in one connection at a time", async () => {
  const { path: home } = workFolder();
  const first = await connect({ home });
  await expect(connect({ home })).rejects.toBeInstanceOf(UserError);
  await first.run("let x = 1");
  await first.close();
  expect(await (await connect({ home })).run("query x")).toBe(1);
});

test("a program with servers and a plug-in ends by itself after closing", async () => {
  const options = { home: join(workFolder().path, "h"), database: "d", servers: 2, algebras: ["examples/algebra"] };
  const program = `import { open } from ${JSON.stringify(ENTRY)};
    const db = await open(${JSON.stringify(options)});
    await db.load("r", { S: "span" }, [{ S: [1, 2] }, { S: "(0 0.5)" }]);
    for await (const { S } of db.rows("query r feed spread[; S, TRUE;] collect[] sort consume")) console.log(S);
    await db.close();`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program]);
  expect(stdout).toBe("(0.0 0.5)\n(1.0 2.0)\n");
});

test("geometries and trips come as arrays or GeoJSON on request, and GeoJSON can be loaded", async () => {
  const db = await connect();
  const area = {
    type: "Polygon",
    coordinates: [
      [
        [0, 0],
        [4, 0],
        [0, 3],
        [0, 0],
      ],
    ],
  };
  const way = {
    type: "LineString",
    coordinates: [
      [3, 4],
      [1, 2],
    ],
  };
  const Trip = '((("1970-01-01" "1970-01-01-00:01" TRUE TRUE) (0.0 0.0 3.0 4.0)))';
  await db.load("R", { Area: "region", Way: "geometry", Trip: "mpoint" }, [{ Area: area, Way: way, Trip }, {}]);
  expect(await db.run("query R", { geometries: "arrays" })).toEqual([
    {
      Area: [area.coordinates],
      Way: way.coordinates,
      Trip: [
        [
          [0, 0, 0],
          [3, 4, 60_000],
        ],
      ],
    },
    {},
  ]);
  const [first] = await all(db.rows("select * from R", { geometries: "geojson" }));
  expect(first).toMatchObject({
    Area: area,
    Way: way,
    Trip: {
      type: "LineString",
      coordinates: [
        [0, 0],
        [3, 4],
      ],
    },
  });
  expect(await db.run("query makepoint(1, 2)", { geometries: "geojson" })).toEqual({
    type: "Point",
    coordinates: [1, 2],
  });
  await expect(db.run("query R", { geometries: "wkt" })).rejects.toThrow('"arrays" or "geojson"');
});

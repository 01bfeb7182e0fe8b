import { expect, test } from "vitest";
import { FORMATS } from "../../../cli/formats/index.ts";
import { algebra, dataType, StringAtom } from "../../../core/index.ts";
import { relation, sessionWithFiles } from "./files.js";

const code = dataType({
  name: "code",
  help: "A string of a plug-in.",
  example: '"a"',
  layout: "string",
  fromList: (list) => (list instanceof StringAtom ? list.value : undefined),
  toList: (value) => new StringAtom(value),
});
const s = await sessionWithFiles({ algebras: [algebra({ name: "CodeAlgebra", types: [code] })] });

async function printed(format, expression) {
  const print = await FORMATS[format]();
  let text = "";
  const output = { write: (piece) => (text += piece), line: (line) => (text += `${line}\n`) };
  await s.session.run(`query ${expression}`, { result: (result) => print(result, s.context, output, {}) });
  return text;
}

const TABLE = relation("C: code, R: real", `(${'("ab" 0.0) ("ab" -0.0) '.repeat(20)})`);

test.each([
  ["csvexport", ", FALSE, TRUE", "readcsv"],
  ["jsonexport", "", "readjson"],
  ["parquetexport", "", "readparquet"],
])("%s keeps a plug-in's strings and the sign of zero", async (writer, more, reader) => {
  const path = s.pathOf();
  await s.query(`${TABLE} feed ${writer}['${path}'${more}] count`);
  const { plain } = await s.read(`${reader}('${path}'${reader === "readcsv" ? ", 'types=R:real'" : ""}) head[2]`);
  expect(plain).toEqual([
    { C: "ab", R: 0 },
    { C: "ab", R: -0 },
  ]);
});

test.each([
  ["csv", "ab,0\nab,-0\n"],
  ["json", '{"C":"ab","R":-0.0}'],
  ["geojson", '{"C":"ab","R":-0.0}'],
])("so does --format %s", async (format, part) => {
  expect(await printed(format, TABLE)).toContain(part);
});

test("coordinates that cannot be degrees are written with one warning", async () => {
  const far = relation("P: point", "(((7.0 51.0)) ((500000.0 5700000.0)) ((1.0 91.0)))");
  const warning = [expect.stringContaining("(500000 5700000) cannot be")];
  s.warnings.length = 0;
  await printed("geojson", "makepoint(7, 51)");
  await printed("geojson", far);
  expect(s.warnings.splice(0)).toEqual(warning);
  for (const writer of ["jsonexport", "parquetexport"]) {
    await s.query(`${far} feed ${writer}['${s.pathOf()}'] count`);
    expect(s.warnings.splice(0)).toEqual(warning);
  }
});

test("an ipoint's GeoJSON has its instant", async () => {
  const path = s.file(await printed("geojson", '[const ipoint value ("2024-05-01-08:30" (1 2))]'));
  expect((await s.query(`initial(readgeojson('${path}') extract[Trip])`)).value).toBe('("2024-05-01-08:30" (1.0 2.0))');
});

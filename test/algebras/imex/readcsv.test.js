import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { sessionWithFiles } from "./files.js";

const s = await sessionWithFiles();
const read = (content, options = "") => s.read(`readcsv('${s.file(content)}', '${options}')`);
/** Reads the fields as the column A, beside another. */
const column = (fields, options, separator = "\t") =>
  read(["A", ...fields].map((field) => `${field}${separator}k`).join("\n"), options);

describe("the clean file's result comes from one with", () => {
  const CLEAN = "town,zip,area,day\nKöln,50667,1405.02,2022-12-31\nHalle,06108,135.5,2023-01-02\n";
  const lines = (change) => CLEAN.trim().split("\n").map(change).join("\n");
  const semicolons = CLEAN.replaceAll(",", ";");
  const days = (first, second) => CLEAN.replace("2022-12-31", first).replace("2023-01-02", second);

  test.each([
    ["nothing special", CLEAN],
    ["gzip", gzipSync(CLEAN)],
    ["a byte order mark", `\ufeff${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["tabs", CLEAN.replaceAll(",", "\t")],
    ["bars", CLEAN.replaceAll(",", "|")],
    ["blanks after separators", CLEAN.replaceAll(",", ", ")],
    ["all fields in quotes", CLEAN.replace(/[^,\n]+/g, '"$&"')],
    ["trailing separators", lines((line) => `${line},`)],
    ["trailing separators in rows only", lines((line, index) => (index > 0 ? `${line},` : line))],
    ["many empty fields after each row", lines((line, index) => line + ",".repeat(2 * index))],
    ["empty fields in quotes", lines((line, index) => line + ',"", '.repeat(index))],
    ["a spreadsheet's every column", lines((line) => line + ",".repeat(16380))],
    ["empty rows", lines((line) => `${line}\n\n,,,\n  `)],
    ["decimal commas", semicolons.replaceAll(".", ",")],
    ["thousands points", semicolons.replaceAll(".", ",").replace("1405", "1.405")],
    ["thousands commas", CLEAN.replace("1405.02", '"1,405.02"')],
    ["the day first", days("31/12/2022", "02/01/2023")],
    ["the month first", days("12/31/2022", "1/2/2023 12:00 AM")],
    ["dotted dates", days("31.12.2022", "2.1.2023")],
    ["names of months", days("31 Dec 2022", '"January 2, 2023"')],
    ["time zones", days("2022-12-31T02:00:00+02:00", "2023-01-02T00:00Z")],
    ["a title", `Towns, large ones\n\n${CLEAN}`, "above line 3"],
    ["a padded title and notes", `Towns,,,\nExported,2024-01-01,,\n${CLEAN}`, "above line 3"],
    ["group names", `Place,,Size,Time\n${CLEAN}`, "above line 2"],
    ["a line for Excel", `sep=;\n${semicolons}`, "above line 2"],
  ])("%s", async (_, content, warning) => {
    expect(await read(content)).toMatchObject({
      type: "Town: string, Zip: string, Area: real, Day: instant",
      rows: '(("Köln" "50667" 1405.02 "2022-12-31") ("Halle" "06108" 135.5 "2023-01-02"))',
      warnings: warning ? expect.stringContaining(warning) : "",
    });
  });
});

describe("types", () => {
  test.each([
    [["1", "-2", "", "NA"], "int", [1, -2, undefined, undefined]],
    [["1", "9007199254740993"], "longint", [1, "9007199254740993"]],
    [["1", "2.5", "1e3", "inf"], "real", [1, 2.5, 1000, Infinity]],
    [["1", "1e3", "NaN"], "real", [1, 1000, Number.NaN]],
    [["1.234", "5.678"], "real", [1.234, 5.678]],
    [["1,234,567", "12"], "int", [1234567, 12]],
    [["TRUE", "false"], "bool", [true, false]],
    [["007", "12"], "string", ["007", "12"]],
    [["+4915112345678"], "string", ["+4915112345678"]],
    [["123456789012345678901234"], "string", ["123456789012345678901234"]],
    [["NA", "DE", ""], "string", ["NA", "DE", undefined]],
    [["", ""], "string", [undefined, undefined]],
  ])("%j are %s", async (fields, type, values) => {
    const found = await column(fields);
    expect([found.type, found.plain.map(({ A }) => A), found.warnings]).toEqual([`A: ${type}, K: string`, values, ""]);
  });

  test.each([
    ["03/04/2020", "\t", "dates=dmy", "2020-04-03"],
    ["03/04/2020", "\t", "dates=mdy", "2020-03-04"],
    ["1,234", "\t", "decimal=,", 1.234],
    ["1,234", ";", "decimal=.", 1234],
    ["1.234", ";", "decimal=,", 1234],
  ])("%s (separator %j) stays a string unless %s is given", async (field, separator, option, value) => {
    const undecided = await column([field], "", separator);
    expect([undecided.plain[0].A, undecided.warnings]).toEqual([field, expect.stringContaining(option)]);
    expect((await column([field], option, separator)).plain[0].A).toBe(value);
  });

  test("a decimal comma in a comma-separated file makes no thousands of another column", async () => {
    expect((await read('a,b\n52.123,"1,2"\n')).rows).toBe('(("52.123" 1.2))');
  });

  test("one column may settle how another is read", async () => {
    expect((await read("a;b;c;d\n1.234;0,5;03/04/2020;13/04/2020\n")).rows).toBe(
      '((1234 0.5 "2020-04-03" "2020-04-13"))',
    );
  });

  test.each([
    ["2.5", "real", 2.5, ""],
    ["0123", "string", "0123", ""],
    ["ca. 3", "string", "ca. 3", '"ca. 3" in line 30002 is no int'],
  ])("a late %s makes ints %s", async (field, type, value, warning) => {
    const found = await column([...Array(30_000).fill("1"), field]);
    expect([found.type, found.plain.at(-1).A]).toEqual([`A: ${type}, K: string`, value]);
    expect(found.warnings).toEqual(warning && expect.stringContaining(warning));
  });

  test.each([
    [["$5", "$6.50"], "has a unit"],
    [["2020-01-01", "2020-02-30"], '"2020-02-30" in line 3 is no instant'],
  ])("%j stay strings, with a warning", async (fields, warning) => {
    expect(await column(fields)).toMatchObject({
      type: "A: string, K: string",
      warnings: expect.stringContaining(warning),
    });
  });

  test("they are inferred anew when the file changes", async () => {
    const query = `readcsv('${s.file("a\n1\n", "changing")}')`;
    expect((await s.read(query)).type).toBe("A: int");
    s.file("a\nxy\n", "changing");
    expect((await s.read(query)).type).toBe("A: string");
  });
});

describe("codes", () => {
  test.each([[["510002211", "510002212E2"]], [["123e4"]], [["1.5", "100E-2"]], [["A7", "1", "2"], ""]])(
    "%j stay strings",
    async (fields, warning = "looks like a code") => {
      const found = await column(fields);
      expect([found.plain.map(({ A }) => A), found.warnings]).toEqual([fields, expect.stringContaining(warning)]);
    },
  );

  test.each([
    ["1.1", "1.10"],
    ["2", "2.0"],
    ["1000", "1e3"],
    ["5", "+5"],
    ["0", "-0"],
    ["1234567", "1,234,567"],
    ["0.5", ".5"],
    ["0.1", "0.10000000000000001"],
    ["2024-01-01 10:00:00.0001", "2024-01-01 10:00:00.0002"],
    ["2024-01-01T10:00+01", "2024-01-01T11:00+02"],
  ])("%s and %s become equal, with a warning, however far apart", async (first, second) => {
    const between = Array(first === "1.1" ? 17_000 : 3).fill(first.includes(":") ? "2020-01-01" : "7");
    for (const fields of [
      [first, ...between, second],
      [second, first],
    ]) {
      const { warnings } = await column(fields);
      for (const part of [`"${first}" in line`, `"${second}" in line`, "types=A:string"])
        expect(warnings).toContain(part);
    }
  });

  test("fields that stay different give no warning", async () => {
    expect((await column(["1.10", "1.2", "3", "1.10", " 3", "12e2", "NA", "null"])).warnings).toBe("");
  });
});

describe("the option types", () => {
  test.each([
    [["1.1", "1.10", ""], "string", ["1.1", "1.10", undefined]],
    [["1", "NA"], "text", ["1", "NA"]],
    [["007", "NA", "1,234"], "int", [7, undefined, 1234]],
    [["1", "9,007,199,254,740,993"], "longint", [1, "9007199254740993"]],
    [["1", "123E2"], "real", [1, 12300]],
    [["1.234"], "real", [1.234]],
    [[""], "real", [undefined]],
    [["13/04/2020"], "instant", ["2020-04-13"]],
    [["(1 2)"], "point", [[1, 2]]],
  ])("reads %j as %s", async (fields, type, values) => {
    const found = await column(fields, `types=A:${type}`);
    expect([found.type, found.plain.map(({ A }) => A), found.warnings]).toEqual([`A: ${type}, K: string`, values, ""]);
  });

  test("names columns by attribute or heading, among other options", async () => {
    const { type } = await read("stop id;größe;n\n1;2;3\n", "types=Stop_id:string, größe:real separator=;");
    expect(type).toBe("Stop_id: string, Grosse: real, N: int");
    expect((await read("1,2\n", "header=no types=column2:string")).rows).toBe('((1 "2"))');
  });

  test.each([
    [["1", "2.5"], "A:int", '"2.5" in line 3 is no int'],
    [["03/04/2020"], "A:instant", "dates=dmy"],
    [["1,234"], "A:real", "two ways"],
    [["1"], "B:int", "no such column"],
    [["1"], "A:int,a:real", "twice"],
    [["1"], "A:float", "float in the option types is no attribute type"],
    [["1"], "A:periods", "cannot be read from text"],
    [["1"], "A", "Name:type"],
  ])("refuses %j as %s", async (fields, types, message) => {
    await expect(column(fields, `types=${types}`)).rejects.toThrow(message);
  });
});

describe("the header", () => {
  test("gives legal, distinct names", async () => {
    const { plain } = await read(`,first name,Größe (m²),2020,名,a,A,TRUE,${"x".repeat(60)}\n${"v,".repeat(8)}v\n`);
    const names = [
      "Column1",
      "First_name",
      "Grosse_m2",
      "Column2020",
      "Column5",
      "A",
      "A_2",
      "TRUE_",
      `X${"x".repeat(41)}`,
    ];
    expect(Object.keys(plain[0])).toEqual(names);
  });

  test("may be all there is, or missing", async () => {
    expect(await read("a,b\n")).toMatchObject({ type: "A: string, B: string", rows: "()" });
    expect((await read("1,x\n2,y\n")).warnings).toContain("header=no");
    expect((await read("note\n1 x\n2 y\n", "header=no skip=1 separator=space")).rows).toBe('((1 "x") (2 "y"))');
  });

  test("of a single column is not split at a value's comma", async () => {
    expect((await read('name\nAda\n"Bo, Cy"\nDi;Ed\n')).rows).toBe('(("Ada") ("Bo, Cy") ("Di;Ed"))');
  });
});

test("a row of totals is pointed out", async () => {
  expect((await read("a,b\nx,1\nTotal,1\n")).warnings).toContain("line 3 looks like a total");
});

test.each([
  ["", "is empty"],
  ["a,b\n1,2\n3\n4,5\n", "line 3: found 1 field, but expected 2"],
  ["a,b\n1,2\n3,4,5\n6,7\n", "line 3: found 3 fields, but expected 2"],
  ["a,b\n1,2\n3,4,,,5\n6,7\n", "line 3: found 5 fields, but expected 2"],
  ['a,b\n1,2\n3,4,,","\n6,7\n', "line 3: found 4 fields, but expected 2"],
  ["a,b\nx,1,2\ny,3,4\n", "line 2: found 3 fields, but expected 2"],
  ['a,b\n1,"2\n3,4\n', "line 2: a quote is opened and never closed"],
  [Buffer.from("\ufeffa,b\n", "utf16le"), "--encoding"],
  [Buffer.from("a,b\n1,2\n", "utf16le"), "NUL bytes"],
  [",a".repeat(5000), "more than 4096 columns"],
])("bad file %# is refused with its cause", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test("an unknown option is refused", async () => {
  await expect(read("a\n", "sep=;")).rejects.toThrow("sep=; is no option");
});

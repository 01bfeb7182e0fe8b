import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { translateSql } from "../../../optimizer/command.ts";
import { sessionWithFiles } from "./files.js";

const s = await sessionWithFiles({ translate: translateSql });
const gpx = (body) => `<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">\n${body}</gpx>`;
const track = (points) => gpx(`<trk><trkseg>${points}</trkseg></trk>`);
const read = (content, options = "") => s.read(`readgpx('${s.file(content)}', '${options}')`);

const MIXED = gpx(`<metadata><name>all</name><time>2020-01-01T00:00:00Z</time></metadata>
  <wpt lat="1" lon="2"><name>007</name><link href="a.html"><text>A &amp; B</text></link></wpt>
  <rte><name>plan</name><rtept lat="3" lon="4"/></rte>
  <trk><name><![CDATA[<one>]]></name>
    <trkseg><trkpt lat="5" lon="6"><time>2024-05-01T10:00:00.25+02:00</time></trkpt></trkseg>
    <trkseg><trkpt lat="7" lon="8"><ele>9</ele><extensions><x:a><x:hr>90</x:hr><x:t>1</x:t></x:a></extensions></trkpt></trkseg>
  </trk>
  <trk><trkseg><trkpt lon="-1.5" lat=" 0.5 "><ele/><extensions><t>1.5</t></extensions></trkpt></trkseg></trk>`);

test("track points come with their numbers, fields and extensions, and other layers are pointed out", async () => {
  const { type, plain, warnings } = await read(MIXED);
  expect(type).toBe(
    "Track: int, Segment: int, Time: instant, Geometry: point, Elevation: real, Hr: int, T: real, Track_name: string",
  );
  expect(plain).toEqual([
    { Track: 1, Segment: 1, Time: "2024-05-01T08:00:00.250", Geometry: [6, 5], Track_name: "<one>" },
    { Track: 1, Segment: 2, Geometry: [8, 7], Elevation: 9, Hr: 90, T: 1, Track_name: "<one>" },
    { Track: 2, Segment: 1, Geometry: [-1.5, 0.5], T: 1.5 },
  ]);
  expect(warnings).toMatch(/route_points \(1\) are left out.*layer=waypoints/s);
  expect((await read(gzipSync(`\n  ${MIXED}`))).plain).toEqual(plain);
});

test("routes and waypoints are layers of their own", async () => {
  expect((await read(MIXED, "layer=route_points")).plain).toEqual([{ Route: 1, Geometry: [4, 3], Route_name: "plan" }]);
  expect((await read(MIXED, "layer=waypoints")).plain).toEqual([
    { Geometry: [2, 1], Name: "007", Link: "a.html", Link_text: "A & B" },
  ]);
  expect(await read(gpx('<wpt lat="1" lon="2"/>'))).toMatchObject({ plain: [{ Geometry: [2, 1] }], warnings: "" });
  expect((await read(gpx(""))).plain).toEqual([]);
  await expect(read(MIXED, "layer=tracks")).rejects.toThrow("no layer tracks");
  await expect(read(MIXED, "skip=1")).rejects.toThrow("no option of readgpx");
});

test("the tracks of several files are counted on", async () => {
  for (const name of ["a.gpx", "b.gpx"]) s.file(MIXED, name);
  const { plain } = await s.command(`select distinct Track, right(File, 5) as F from '${s.folder}/*.gpx' order by 1`);
  expect(plain.map(({ Track, F }) => Track + F)).toEqual(["1a.gpx", "2a.gpx", "3b.gpx", "4b.gpx"]);
});

test("a repeated field is left out with a warning", async () => {
  const { plain, warnings } = await read(track('<trkpt lat="1" lon="2"><ele>1</ele><ele>2</ele></trkpt>'));
  expect([plain[0].Elevation, warnings]).toEqual([1, expect.stringContaining('each "ele" after the first')]);
});

test.each([
  ["a decimal comma", track('<trkpt lat="1,5" lon="2"/>'), 'line 3: lat is "1,5"'],
  ["a missing coordinate", track('<trkpt lat="1"/>'), "no lon"],
  ["exchanged coordinates", track('<trkpt lat="120" lon="2"/>'), "no place on the earth"],
  ["an ambiguous date", track('<trkpt lat="1" lon="2"><time>01/02/2024</time></trkpt>'), "the time is"],
  ["a point outside a segment", gpx('<trk><trkpt lat="1" lon="2"/></trk>'), "belongs in a trkseg"],
  ["a file cut short", MIXED.slice(0, -30), "not well-formed"],
  ["an empty file", "", "not well-formed"],
  ["other XML", "<kml/>", "no GPX"],
  ["another encoding", Buffer.from(gpx("<trk><name>ü</name></trk>"), "latin1"), "--encoding"],
  ["entities", '<!DOCTYPE gpx [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><gpx>&b;</gpx>', "XML entities"],
  ["an undeclared entity", gpx("&b;"), "undefined entity"],
  ["deep nesting", gpx("<a>".repeat(1e5)), "nested more than 64"],
  ["an endless text", gzipSync(gpx(`<a>${"x".repeat(5 << 20)}`)), "within 4 MiB"],
])("%s is refused", (_, content, message) => expect(read(content)).rejects.toThrow(message));

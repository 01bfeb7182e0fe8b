// Files pass between Terzo and GDAL.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { relation, sessionWithFiles } from "../algebras/imex/files.js";

const s = await sessionWithFiles();

function converted(source, name, ...options) {
  execFileSync("ogr2ogr", [s.pathOf(name), source, ...options], { stdio: "pipe" });
  return s.pathOf(name);
}

const SHAPES = [
  "POINT(1.5 2)",
  "LINESTRING(3 4,0 0,1 -1)",
  "POLYGON((0 0,4 0,4 4,0 4,0 0),(1 1,1 2,2 1,1 1))",
  "MULTIPOINT((1 2),(3 4))",
  "MULTILINESTRING((0 0,1 1),(2 2,3 1))",
  "MULTIPOLYGON(((0 0,1 0,0 1,0 0)),((5 5,6 5,5 6,5 5)))",
  "GEOMETRYCOLLECTION(POINT(1 2),LINESTRING(0 0,1 1))",
];
const rows = SHAPES.map(
  (shape, n) => `(${n} "Köln ${n}" ${n}.25 ${n % 2 ? "TRUE" : "FALSE"} "2024-05-01-08:30:0${n}.5" '${shape}')`,
);
const TABLE = relation(
  "N: int, S: string, R: real, B: bool, T: instant, Geometry: geometry",
  `(${rows.join(" ")} (${"undefined ".repeat(6)}))`,
);

test.each(["XY", "XYZ", "XYZM"])(
  "Terzo's GeoJSON comes back from GDAL's GeoPackage and CSV in %s",
  async (dimensions) => {
    const path = s.pathOf(`${dimensions}.geojson`);
    const { plain } = await s.read(`${TABLE} feed geojsonexport['${path}']`);
    const geopackage = converted(path, `${dimensions}.gpkg`, "-dim", dimensions);
    expect(await s.read(`readgeopackage('${geopackage}') remove[Fid]`)).toMatchObject({ plain, warnings: "" });
    const csv = converted(path, `${dimensions}.csv`, "-dim", dimensions, "-lco", "GEOMETRY=AS_WKT");
    const read = await s.read(`readcsv('${csv}', 'types=WKT:geometry') filter[isdefined(.N)]`);
    expect(read.plain.map(({ WKT }) => WKT)).toEqual(SHAPES);
  },
);

test("a projected GeoPackage is pointed out, and transform undoes GDAL's projection", async () => {
  const path = converted("examples/files/towns.geojson", "utm.gpkg", "-t_srs", "EPSG:25833");
  const { plain, warnings } = await s.read(
    `readgeopackage('${path}') projectextend[; P: transform(.Geometry, 'EPSG:25833', 'EPSG:4326')]`,
  );
  expect(warnings).toContain("UTM zone 33N");
  expect(plain[0].P).toEqual([expect.closeTo(13.74, 7), expect.closeTo(51.05, 7)]);
});

test("GDAL finds the same points in a GPX file, and what it writes is read", async () => {
  const GPX = "examples/files/walk.gpx";
  const fixes = (reader, elevation) => s.read(`${reader} projectextend[Time, Geometry; E: .${elevation}]`);
  const { plain } = await fixes(`readgpx('${GPX}')`, "Elevation");
  expect((await fixes(`readgeopackage('${converted(GPX, "walk.gpkg")}', 'layer=track_points')`, "Ele")).plain).toEqual(
    plain,
  );
  const rewritten = converted(GPX, "walk.gpx", "track_points", "-dsco", "GPX_USE_EXTENSIONS=YES");
  expect((await fixes(`readgpx('${rewritten}')`, "Elevation")).plain).toEqual(plain);
});

// The st_ functions on random geometries, whose vertices lie on a small grid so that they often touch and coincide.
import { beforeAll, describe, expect, test } from "vitest";
import { Random } from "../../bench/random.ts";
import { rowsIn } from "../optimizer/oracle.js";
import { seeds, terzoInProcess, useJudge } from "./judge.js";

const judge = useJudge({ postgis: true });
const terzo = terzoInProcess();

function shapes(random) {
  const some = (least, most, make) => `(${Array.from({ length: random.int(least, most) }, make)})`;
  const position = () => `${random.int(0, 6)} ${random.int(0, 6)}`;
  const path = () => some(2, 4, position);
  const ring = () => some(3, 5, position).replace(/^\(([^,]*)(.*)\)$/, "($1$2,$1)");
  const polygon = () => (random.int(0, 3) > 0 ? `(${ring()})` : `((0 0,6 0,6 6,0 6,0 0),${ring()})`);
  const kinds = [
    () => `POINT(${position()})`,
    () => `MULTIPOINT${some(1, 3, position)}`,
    () => `LINESTRING${path()}`,
    () => `MULTILINESTRING${some(1, 2, path)}`,
    () => `POLYGON${polygon()}`,
    () => `POLYGON${polygon()}`,
    () => `MULTIPOLYGON${some(1, 2, polygon)}`,
  ];
  return [
    ...Array.from({ length: 70 }, () => random.pick(kinds)()),
    "POINT EMPTY",
    "LINESTRING EMPTY",
    "POLYGON EMPTY",
  ];
}

const close = (tolerance) => (a, b) =>
  a === b ||
  (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(b)));

/** Compares the values of an expression, and names the geometries where they differ. */
async function expectSame(expression, from, { same = close(1e-9), theirs = expression } = {}) {
  const [names, order] = from.includes(" b") ? ["a.w || ' / ' || b.w", "a.n, b.n"] : ["a.w", "a.n"];
  const query = (value) => `select ${names}, ${value} from ${from} order by ${order}`;
  const [found, wanted] = await Promise.all([terzo(query(expression)).then(rowsIn), judge.postgres(query(theirs))]);
  expect(found.length).toBe(wanted.length);
  expect(found.length).toBeGreaterThan(0);
  const wrong = [];
  for (const [i, [name, value]] of found.entries()) {
    if (value !== wanted[i][1] && !(await same(value, wanted[i][1])))
      wrong.push(`${name}: ${value}, not ${wanted[i][1]}`);
  }
  expect(wrong.slice(0, 4), `${wrong.length} of ${found.length}`).toEqual([]);
}

/** Both are valid, of the same size in each dimension, and nowhere further apart than the tolerance. */
const samePoints = (tolerance) => async (found, wanted) => {
  const [[same]] = await judge.postgres(`
    select st_isempty(a) and st_isempty(b) or st_isvalid(a)
      and st_covers(st_buffer(a, ${tolerance}), b) and st_covers(st_buffer(b, ${tolerance}), a)
      and abs(st_area(a) - st_area(b)) < ${20 * tolerance} and abs(st_length(st_unaryunion(a)) - st_length(st_unaryunion(b))) < ${tolerance}
    from (select '${found}'::geometry as a, '${wanted}'::geometry as b) pair`);
  return same;
};

describe.each(seeds(1))("seed %i", (seed) => {
  const [ALL, ONE] = [`shapes${seed} a`, `valid${seed} a`];
  // GEOS may miss that a line runs along an edge where the line crosses itself.
  const PAIRS = `simple${seed} a, simple${seed} b where true`;
  const FULL_PAIRS = `${PAIRS} and not st_isempty(a.g) and not st_isempty(b.g)`;
  const FEW_PAIRS = `${ONE}, valid${seed} b where (a.n + b.n) % 7 = 0`;
  const LINES = `${ONE} where a.w like 'LINESTRING(%'`;

  beforeAll(async () => {
    const rows = shapes(new Random(seed)).map((text, n) => `(${n}, '${text}', '${text}')`);
    await judge.both(terzo, `create table shapes${seed} (n int, w varchar, g geometry)`);
    await judge.both(terzo, `insert into shapes${seed} values ${rows}`);
    for (const [table, test] of Object.entries({
      valid: "st_isvalid(g)",
      simple: "st_isvalid(g) and st_issimple(g)",
    })) {
      const chosen = await judge.postgres(`select n from ${ALL} where ${test}`);
      await judge.both(terzo, `create table ${table}${seed} as select * from ${ALL} where n in (${chosen})`);
    }
  });

  const words = (text) => text.trim().split(/\s+/);

  test.each([
    ...words(`astext asgeojson geometrytype dimension isempty isclosed isvalid npoints numpoints numgeometries
      numinteriorrings xmin xmax ymin ymax area length perimeter`).map((name) => `st_${name}(g)`),
    ...words(`multi startpoint endpoint exteriorring envelope reverse flipcoordinates`).map(
      (name) => `st_astext(st_${name}(g))`,
    ),
    ...words(`geometryn(g,2) pointn(g,2) pointn(g,-1) interiorringn(g,1) expand(g,0.5) translate(g,1,0.5) snaptogrid(g,2)
      collect(g,g) collect(g,null::geometry) geomfromwkb(st_asbinary(g)) geomfromgeojson(st_asgeojson(g))`).map(
      (call) => `st_astext(st_${call})`,
    ),
    "geometrytype(g)",
    "st_asbinary(g)::text",
    "st_geohash(g, 7)",
  ])("%s", (expression) => expectSame(expression, ALL));

  test.each(words("x(st_centroid(g)) y(st_centroid(g)) x(st_pointonsurface(g)) y(st_pointonsurface(g))"))(
    "st_%s",
    (call) => expectSame(`st_${call}`, ONE),
  );

  test.each(
    words(
      "lineinterpolatepoint(g,0.37) linesubstring(g,0.23,0.81) linesubstring(g,0,1) makeline(g,g) simplify(g,1.13)",
    ),
  )("st_%s", (call) => expectSame(`st_astext(st_${call}, 9)`, LINES));

  test("st_linelocatepoint", () =>
    expectSame(
      "st_distance(st_point(2.3, 3.1), st_lineinterpolatepoint(g, st_linelocatepoint(g, st_point(2.3, 3.1))))",
      LINES,
    ));

  test.each([
    ...words(`relate intersects disjoint contains within containsproperly covers coveredby touches crosses overlaps equals
      distance hausdorffdistance`).map((name) => `st_${name}(a.g, b.g)`),
    "st_dwithin(a.g, b.g, 1.05)",
    "st_length(st_shortestline(a.g, b.g))",
    "st_distance(st_closestpoint(a.g, b.g), b.g)",
  ])("%s", (expression) => expectSame(expression, PAIRS));

  test("&&", () => expectSame("a.g && b.g", FULL_PAIRS));

  test.each(words("intersection union difference symdifference"))("st_%s", (name) =>
    expectSame(`st_astext(st_${name}(a.g, b.g))`, FEW_PAIRS, { same: samePoints(1e-6) }),
  );

  test.each([
    ["st_convexhull(g)", 1e-6],
    ["st_boundary(g)", 1e-6],
    ["st_buffer(g, 0.7)", 0.01],
    ["st_buffer(g, -0.3)", 0.01],
  ])("%s", (call, tolerance) => expectSame(`st_astext(${call})`, ONE, { same: samePoints(tolerance) }));

  test("aggregates", () =>
    judge.expectAgreement(
      terzo,
      [
        `select n % 5, st_area(st_union(g)), st_xmin(st_extent(g)), st_astext(st_collect(g order by n)) from ${ONE} where not st_isempty(g) group by 1`,
        `select n % 3, st_astext(st_makeline(st_point(n, st_npoints(g)) order by n desc)) from ${ALL} group by 1`,
        `select st_union(g) is null, st_makeline(g) is null from ${ALL} where n < 0`,
      ],
      { share: 1 },
    ));

  // A hundredth of the size, near Oslo. PostGIS finds nearest points on a sphere, and measures them on the spheroid.
  const onEarth = (table) =>
    `st_translate(st_geomfromtext(regexp_replace(${table}.w, '(\\d)', '0.0\\1', 'g')), 10.7, 59.9)::geography`;
  const [A, B] = ["a", "b"].map(onEarth);

  test.each([`st_area(${A})`, `st_length(${A})`, `st_perimeter(${A})`, `st_length(${A}, false)`])("%s", (expression) =>
    expectSame(expression, ONE, { same: (found, wanted) => Math.abs(found - wanted) < 1e-6 * wanted + 0.01 }),
  );

  test("distances in metres", () =>
    expectSame(`st_distance(${A}, ${B})`, FEW_PAIRS, {
      same: (found, wanted) => found < wanted + 0.01 && found > 0.995 * wanted - 0.01,
    }));

  test("st_dwithin in metres", () => expectSame(`st_dwithin(${A}, ${B}, 700)`, FEW_PAIRS));
});

test("single calls, as users write them", () => {
  const [berlin, fiji] = ["st_setsrid(st_makepoint(13.4, 52.5), 4326)", "'SRID=4326;POINT(-179.9 -17)'::geography"];
  const values = [
    `st_distance(${berlin}::geography, ${fiji})`,
    `st_distance(${berlin}::geography, ${fiji}, false)`,
    `st_distance(${berlin}::geography, 'POINT(2.35 48.85)')`,
    `st_distancesphere(${berlin}, st_setsrid(st_point(2.35, 48.85), 4326))`,
    `st_azimuth(${berlin}::geography, ${fiji})`,
    "st_azimuth(st_point(1, 1), st_point(0, 3))",
    `st_astext(st_project(${fiji}, 50000, radians(270)), 7)`,
    `st_covers('POLYGON((179 -18,-179 -18,-179 -16,179 -16,179 -18))'::geography, ${fiji})`,
    `st_intersects(${berlin}, 'SRID=4326;POLYGON((13 52,14 52,14 53,13 52))')`,
    `round(st_area(st_buffer(${berlin}::geography, 100)) / 100)`,
    "st_astext(st_transform(st_point(13.4, 52.5), 'EPSG:4326', 32633), 3)",
    "st_astext(st_makepolygon('LINESTRING(0 0,1 0,0 1,0 0)'))",
    "st_astext(st_makeenvelope(0, 1, 2, 3, 4326))",
    "st_relate('POINT(1 1)'::geometry, 'POINT(1 1)'::geometry, 'T********')",
    "st_astext(case when true then st_point(1, 2) else 'LINESTRING(0 0,1 1)'::geometry end)",
    "st_point(1, 2) = 'POINT(1 2)'::geometry(Point)",
    "st_astext(st_force2d(st_point(1, 2, 4326)))",
    "st_isvalid('POLYGON((0 0,6 0,6 6,0 6,0 0),(0 1,2 6,3 1,0 1))')",
    "st_isvalid('POLYGON((0 0,6 0,6 6,0 6,0 0),(0 0,2 3,3 1,0 0),(2 3,2 4,3 4,2 3))')",
    "st_isvalid('POLYGON((0 0,6 0,6 6,0 6,0 0,1 2,2 1,0 0))')",
    "st_geohash(st_point(-126, 48))",
    "st_x('LINESTRING(0 0,1 1)'::geometry)",
    "st_astext(st_geomfromtext('POLYGON((0 0,1 1,1 0))'))",
    "st_dwithin(st_point(0, 0), st_point(0, 0), -1)",
    "st_contains('POINT(1 1)'::geography, 'POINT(1 1)'::geography)",
  ];
  return judge.expectAgreement(
    terzo,
    values.map((value) => `select ${value}`),
    { share: 0.8 },
  );
});

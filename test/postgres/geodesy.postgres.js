// Lengths, distances, areas and projections, against PostGIS.
import { expect, test } from "vitest";
import { Random } from "../../bench/random.ts";
import { rowsIn } from "../optimizer/oracle.js";
import { seeds, terzoInProcess, useJudge } from "./judge.js";

const judge = useJudge({ postgis: true });
const terzo = terzoInProcess();

const CASES = 60;
const wrapped = (x) => ((x + 540) % 360) - 180;

/** Draws places around one centre, which is often at the antimeridian, from metres to thousands of kilometres apart. */
function neighbourhood(random, sizes = [1e-4, 0.01, 0.2, 3, 25]) {
  const size = sizes[Math.floor(random.fraction() * sizes.length)];
  const spread = () => 2 * random.fraction() - 1;
  const centre = () => [random.fraction() < 0.4 ? 180 : 180 * spread(), (88 - 2 * size) * spread()];
  const [x, y] = centre();
  const place = (dx = spread(), dy = spread()) => [wrapped(x + size * dx), y + size * dy];
  const path = (count) => Array.from({ length: count }, () => place());
  const text = (places) => `(${places.map((each) => each.join(" "))})`;
  function polygon() {
    const [dx, dy] = [spread(), spread()];
    const ring = (least, most) => {
      const corners = Array.from({ length: 7 }, (_, i) => {
        const [radius, angle] = [least + (most - least) * random.fraction(), (2 * Math.PI * i) / 7];
        return place(dx + radius * Math.cos(angle), dy + radius * Math.sin(angle));
      });
      return text([...corners, corners[0]]);
    };
    return `POLYGON(${ring(0.5, 0.9)},${ring(0.1, 0.25)})`;
  }
  return { path, text, polygon, point: () => `POINT${text(path(1))}`, line: () => `LINESTRING${text(path(4))}` };
}

const START = Date.UTC(2024, 4, 1);
const written = (second) => new Date(START + second * 1000).toISOString().slice(0, 19).replace("T", "-");

/** With a fix every `step` seconds. */
function tripThrough(places, step = 600) {
  const real = (number) => number.toExponential(17);
  const units = places.slice(1).map((to, i) => {
    const interval = `"${written(i * step)}" "${written((i + 1) * step)}" TRUE ${i === places.length - 2 ? "TRUE" : "FALSE"}`;
    return `((${interval}) (${[...places[i], ...to].map(real).join(" ")}))`;
  });
  return `[const mpoint value (${units.join(" ")})]`;
}

const ours = (wkt) => `[const geometry value '${wkt}']`;
const theirs = (wkt) => `'${wkt}'::geography`;

/** A case is an expression for each side. Their reals may differ by `absolute`, and by the share `relative`. */
async function expectAgreement(draw, { absolute, relative }) {
  for (const seed of seeds(1)) {
    const random = new Random(seed + 1);
    const cases = Array.from({ length: CASES }, () => draw(random));
    const [wanted] = await judge.postgres(`select ${cases.map(([, sql]) => sql)}`);
    const attributes = cases.map(([expression], i) => `A${i}: ${expression}`);
    const [found] = rowsIn(await terzo(`query intstream(1, 1) transformstream projectextend[; ${attributes}] consume`));
    const agree = (i) =>
      found[i] !== null && Math.abs(found[i] - wanted[i]) <= absolute + relative * Math.abs(wanted[i]);
    expect(cases.flatMap(([expression], i) => (agree(i) ? [] : `${found[i]} for ${wanted[i]}: ${expression}`))).toEqual(
      [],
    );
  }
}

const GEODESIC = { absolute: 2e-5, relative: 1e-9 };

test("distances of points", () =>
  expectAgreement((random) => {
    const { point } = neighbourhood(random);
    const [a, b] = [point(), point()];
    const place = (wkt) => `makepoint(${wkt.slice(6, -1).replace(" ", ", ")})`;
    return [`distance(${place(a)}, ${place(b)}, wgs84())`, `st_distance(${theirs(a)}, ${theirs(b)})`];
  }, GEODESIC));

test("lengths of lines and trips", () =>
  expectAgreement((random) => {
    const { path, text } = neighbourhood(random);
    const places = path(5);
    const wkt = `LINESTRING${text(places)}`;
    return [
      `length(${random.fraction() < 0.5 ? ours(wkt) : tripThrough(places)}, wgs84())`,
      `st_length(${theirs(wkt)})`,
    ];
  }, GEODESIC));

test("areas", () =>
  expectAgreement(
    (random) => {
      const wkt = neighbourhood(random).polygon();
      return [`area(${ours(wkt)}, wgs84())`, `st_area(${theirs(wkt)})`];
    },
    { absolute: 0.1, relative: 1e-9 },
  ));

// PostGIS looks for the nearest places on a sphere, whose great circles stray from the geodesics of long edges.
const SHORT_EDGES = [1e-4, 0.01, 0.05];
const NEAREST = { absolute: 0.01, relative: 5e-5 };

test("distances of points, lines and polygons", () =>
  expectAgreement((random) => {
    const { point, line, polygon } = neighbourhood(random, SHORT_EDGES);
    const [a, b] = [0, 1].map(() => [point, line, polygon][Math.floor(3 * random.fraction())]());
    return [`distance(${ours(a)}, ${ours(b)}, wgs84())`, `st_distance(${theirs(a)}, ${theirs(b)})`];
  }, NEAREST));

test("distances of long edges, on a sphere", () =>
  expectAgreement(
    (random) => {
      const { point, line, polygon } = neighbourhood(random, [3, 25]);
      const [a, b] = [point(), random.fraction() < 0.5 ? line() : polygon()];
      const sphere = 'create_geoid("Sphere", 6371008.7714, 0)';
      return [`distance(${ours(a)}, ${ours(b)}, ${sphere})`, `st_distance(${theirs(a)}, ${theirs(b)}, false)`];
    },
    { absolute: 0.001, relative: 1e-9 },
  ));

test("the least distance of a trip from a geometry", () =>
  expectAgreement((random) => {
    const { path, text, line, polygon } = neighbourhood(random, SHORT_EDGES);
    const [places, shape] = [path(2), random.fraction() < 0.5 ? line() : polygon()];
    const operands = `${tripThrough(places)}, ${ours(shape)}, wgs84()`;
    const least = random.fraction() < 0.5 ? `val(nearestApproach(${operands}))` : `minimum(distance(${operands}))`;
    return [least, `st_distance(${theirs(`LINESTRING${text(places)}`)}, ${theirs(shape)})`];
  }, NEAREST));

test("the nearest approach and the Frechet distance of trips in the plane", () =>
  expectAgreement(
    (random) => {
      const { path, text } = neighbourhood(random, [25]);
      const [a, b] = [path(5), path(4)];
      const trips = `${tripThrough(a)}, ${tripThrough(b, 700)}`;
      const timed = (places, step) => `'LINESTRING M ${text(places.map((each, i) => [...each, i * step]))}'::geometry`;
      const lines = `${timed(a, 600)}, ${timed(b, 700)}`;
      if (random.fraction() < 0.5) return [`val(nearestApproach(${trips}))`, `st_distancecpa(${lines})`];
      // GEOS leaves the pair of the first vertices out.
      return [
        `frechetDistance(${trips})`,
        `greatest(st_frechetdistance(${lines}), ${Math.hypot(a[0][0] - b[0][0], a[0][1] - b[0][1])})`,
      ];
    },
    { absolute: 1e-9, relative: 1e-9 },
  ));

/** Systems with a place in the middle of their area. */
const SYSTEMS = [
  [32633, 15, 52],
  [32756, 153, -30],
  [3857, -70, 20],
  [3395, 100, -50],
  [25832, 9, 50],
  [2154, 3, 46],
  [3035, 10, 52],
  [2263, -73.5, 40.8],
  [5070, -96, 38],
  [3031, 60, -80],
  [2193, 173, -41],
  [2053, 29, -27],
];

function projections(systems, reach) {
  return (random) => {
    const [code, x, y] = systems[Math.floor(random.fraction() * systems.length)];
    const place = [x, y].map((middle) => middle + reach * (2 * random.fraction() - 1));
    const there = `transform(makepoint(${place}), 'EPSG:4326', 'EPSG:${code}')`;
    const axis = random.fraction() < 0.5 ? "x" : "y";
    const index = Number(axis === "y");
    if (random.fraction() < 0.7)
      return [`get${axis}(${there})`, `st_${axis}(st_transform(st_point(${place}, 4326), ${code}))`];
    return [`(get${axis}(transform(${there}, 'EPSG:${code}', 'EPSG:4326')) - ${place[index]}) * 100000`, "0::float8"];
  };
}

test("projections", () => expectAgreement(projections(SYSTEMS, 2), { absolute: 0.002, relative: 0 }));

test("projections onto another datum, whose shift is known to a few metres", () =>
  expectAgreement(
    projections(
      [
        [27700, -2, 53],
        [31467, 9, 50],
        [28992, 5.4, 52.1],
        [2056, 8, 46.8],
      ],
      0.5,
    ),
    { absolute: 5, relative: 0 },
  ));

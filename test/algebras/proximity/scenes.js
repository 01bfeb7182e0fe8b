// Random tables of points, lines, regions and trips, in places where a search for neighbours may go wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../../bench/random.ts";

const wrapped = (x) => (x > 180 ? x - 360 : x < -180 ? x + 360 : x);

/** `spot` draws a position; `step` is the size of a shape in coordinates, and `reach` a distance that some pairs are within. */
export const SCENES = {
  // Whole numbers: many pairs are exactly at the limit, equally near, or on a plane that divides space.
  lattice: { spot: (random) => [random.int(-8, 8), random.int(-8, 8)], step: 1, reach: 2 },
  harbour: {
    spot: (random) => [0, 0].map(() => 4e6 + random.fraction() ** 6 * 3000),
    step: 9,
    reach: 15,
  },
  antimeridian: {
    spot: (random) => [wrapped(179.98 + 0.04 * random.fraction()), 60 + 0.02 * random.fraction()],
    step: 0.002,
    reach: 200,
    isGeographic: true,
  },
  pole: {
    spot: (random) => [360 * random.fraction() - 180, 89.9 + 0.07 * random.fraction()],
    step: 0.01,
    reach: 1500,
    isGeographic: true,
  },
  world: {
    spot: (random) => [360 * random.fraction() - 180, 120 * random.fraction() - 60],
    step: 9,
    reach: 1_200_000,
    isGeographic: true,
  },
};

const START = Date.UTC(2024, 4, 1);
const timeAt = (seconds) => new Date(START + 1000 * seconds).toISOString().slice(0, 19).replace("T", " ");

/** Writes NAME.csv, with a row for each id, and NAME_fixes.csv. Some values are missing. */
export function writeScene(folder, name, scene, rows, seed) {
  const random = new Random(seed);
  const { spot, step, reach, isGeographic } = scene;
  const moved = ([x, y], dx, dy) => [isGeographic ? wrapped(x + dx * step) : x + dx * step, y + dy * step];
  const path = (spots) => `(${spots.map((each) => each.join(" "))})`;
  const mostly = (value) => (random.int(0, 19) === 0 ? "" : value);
  const [lines, fixes] = [["id,kind,t,r,pos,way,area"], ["id,t,x,y"]];
  for (let id = 1; id <= rows; id++) {
    const [at, time, size] = [spot(random), random.int(0, 600), random.int(1, 2)];
    const way = [at, moved(at, 1, random.int(-1, 1)), moved(at, 2, random.int(-2, 2))];
    const area = [at, moved(at, size, 0), moved(at, size, 2), moved(at, 0, 1), at];
    const shapes = [`POINT${path([spot(random)])}`, `"LINESTRING${path(way)}"`, `"POLYGON(${path(area)})"`];
    lines.push([id, random.int(1, 3), ...[timeAt(time), (reach * random.int(0, 4)) / 2, ...shapes].map(mostly)].join());
    // Now and then a trip is long enough to be searched by its outline.
    for (let [fix, count, second] = [0, id % 16 === 0 ? 90 : random.int(2, 12), time]; fix < count; fix++) {
      fixes.push([id, timeAt(second), ...moved(at, random.int(-2, 2), random.int(-2, 2))].join());
      second += random.int(1, 30);
    }
  }
  const files = [join(folder, `${name}.csv`), join(folder, `${name}_fixes.csv`)];
  for (const [i, content] of [lines, fixes].entries()) writeFileSync(files[i], `${content.join("\n")}\n`);
  return files;
}

/** The query for a relation of those two files. */
export const sceneQuery = ([rows, fixes]) => `
  select id, kind, t, r::real as r, pos::geometry::point as pos, way::geometry::line as way,
    area::geometry::region as area, area::geometry as shape, trip
  from '${rows}' left join (
    select id, maketrip(t, makepoint(x::real, y::real)) as trip from '${fixes}' where id % 23 <> 0 group by id) trips using (id)`;

/** Conditions on the rows `a` and `b` that hold only for neighbours. */
export function conditionsFor({ reach, isGeographic }) {
  const on = isGeographic ? ", wgs84()" : "";
  const within = (a, b, distance = reach) => `dwithin(${a}, ${b}, ${distance}${on})`;
  const near = within("a.pos", "b.pos");
  return [
    near,
    `${near} and a.id < b.id and a.kind = b.kind`,
    `${near} and b.t between a.t - interval '40 seconds' and a.t + interval '70 seconds'`,
    `${near} and b.t between a.t + interval '3 minutes' and a.t + interval '4 minutes'`,
    `${near} and abs(extract(epoch from a.t - b.t)) <= 60`,
    `${near} and a.t <= b.t and b.t < a.t + interval '1 minute' * a.kind`,
    `${near} and abs(a.id - b.id) < 20`,
    `distance(a.pos, b.pos${on}) < ${reach}`,
    within("b.pos", "a.pos", "a.r"),
    within("a.pos", "b.way", "b.r"),
    within("a.pos", "b.shape"),
    within("a.way", "b.area"),
    within("a.area", "b.area", 0),
    within("a.trip", "b.trip"),
    within("a.trip", "b.area", reach / 4),
    within("a.pos", "b.trip", reach / 2),
    `everNearerThan(a.trip, b.trip, ${reach}${on})`,
    ...(isGeographic
      ? [`dwithin(a.pos::geography, b.shape::geography, ${reach})`]
      : ["inside(a.pos, b.area)", "passes(a.trip, b.area)", "intersects(a.way, b.way)"]),
  ];
}

export const JOINS = {
  inner: (condition) => `select a.id, b.id from a join b on ${condition}`,
  left: (condition) => `select a.id, b.id from a left join b on ${condition}`,
  right: (condition) => `select a.id, b.id from a right join b on ${condition}`,
  full: (condition) => `select a.id, b.id from a full join b on ${condition}`,
  semi: (condition) => `select id from a where exists (select 1 from b where ${condition})`,
  anti: (condition) => `select id from a where not exists (select 1 from b where ${condition})`,
  mark: (condition) => `select id, exists (select 1 from b where ${condition}) from a`,
};

/** Queries for nearest neighbours, with `ranked` applied to the distance by which they are ordered. */
export function nearestQueries({ reach, isGeographic }, ranked = (distance) => distance) {
  const on = isGeographic ? ", wgs84()" : "";
  const order = (shape = "b.pos") => `${ranked(`distance(a.pos, ${shape}${on})`)}, b.id desc`;
  const lateral = (rest) => `select a.id, n.id from a, lateral (select b.id from b ${rest}) n`;
  return [
    lateral(`order by ${order()} limit 3`),
    lateral(`order by ${order("b.way")} limit 2 offset 1`),
    lateral(`where b.kind <> a.kind and b.id % 7 = 0 order by ${order("b.area")} limit 40`),
    lateral(`where dwithin(a.pos, b.pos, ${reach}${on}) order by ${order()} limit 2`),
    lateral(`where distance(b.pos, a.pos${on}) <= a.r order by ${order()} limit 1`),
    lateral(`where b.t between a.t - interval '1 minute' and a.t order by ${order()} limit 2`),
    lateral(`order by ${ranked(`leastDistance(a.trip, b.trip${on})`)}, b.id limit 30`),
    lateral(`order by ${ranked(`leastDistance(b.trip, a.area${on})`)}, b.id limit 2`),
    `select id, (select b.id from b order by ${order()} limit 1) from a`,
    `select * from (select a.id, b.id as other, row_number() over (partition by a.id order by ${order()}) as n from a, b) x where n < 3`,
    `select distinct on (a.id) a.id, b.id from a, b order by a.id, ${order()}`,
  ];
}

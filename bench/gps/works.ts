// What is timed, in the SQL of Terzo and of PostGIS. Each answer has a row for each vehicle or zone, with that first.
import { join } from "node:path";
import { CENTRE } from "./generator.ts";

export const GAP_SECONDS = 300;
export const STOP = { metres: 50, seconds: 300 };
const GAP = `interval '${GAP_SECONDS} seconds'`;
const TEN_SECONDS = "interval '10 seconds'";
const EVERY_TWENTIETH = "extract(epoch from time)::int % 200 < 10";

export function terzoTables(files: string): string[] {
  const [fixes, zones, stations] = ["fixes", "zones", "stations"].map((name) => `'${join(files, name)}.csv'`);
  return [
    `let Fixes = select vehicle, time, makepoint(lon, lat) as pos from ${fixes} where lon is not null;`,
    `let Sample = select * from Fixes where ${EVERY_TWENTIETH};`,
    `let Zones = select zone, outline::geometry::region as outline from ${zones};`,
    `let Stations = select station, makepoint(lon, lat) as pos from ${stations};`,
    `let Trips = select vehicle, maketrip(time, pos, ${GAP}) as trip from Fixes group by vehicle;`,
    ...["Fixes", "Trips"].map((name) => `let Few${name} = select * from ${name} where vehicle <= ${FEW_VEHICLES};`),
  ];
}

/** One fix for each instant, as maketrip chooses it, with the number of its leg. */
const cleaned = (share: string) => `
  select *, count(*) filter (where after_gap) over (partition by vehicle order by time) as leg from (
    select *, time - lag(time) over (partition by vehicle order by time) > ${GAP} as after_gap from (
      select distinct on (vehicle, time) * from raw where lon is not null and ${share} order by vehicle, time, lon, lat
    ) once) marked`;

/** PostGIS compares trajectories only in the plane. This one is true to scale within 0.002 % where the fleet drives. */
const PLANE = `+proj=tmerc +lon_0=${CENTRE.lon} +lat_0=${CENTRE.lat} +ellps=WGS84`;
const PLANE_SRID = 990_000;
/** An index on whole trips would rule nothing out. */
const PIECE_UNITS = 16;

/** The condition that gives a connection its share of the values of a column. */
export type Share = (column: string) => string;

export interface Work {
  readonly title: string;
  /** How many times as fast as PostGIS Terzo should be. */
  readonly factor?: number;
  /** The share of the answer's total that may differ, for cases that lie on a border. */
  readonly slack?: number;
  terzo(files: string): string;
  /** The tables of `POSTGIS_TABLES` that PostGIS needs. */
  readonly needs: readonly (keyof typeof POSTGIS_TABLES)[];
  postgis(share: Share): string;
}

/** Made from the tables raw, raw_zones and raw_stations, before the clock starts. */
export const POSTGIS_TABLES = {
  fixes: [
    `create unlogged table fixes as select vehicle, time, st_point(lon, lat, 4326) as pos, st_point(lon, lat, 4326)::geography as place
      from raw where lon is not null`,
  ],
  zones: [
    "create table zones as select zone, st_setsrid(outline, 4326) as outline from raw_zones",
    "create index on zones using gist (outline)",
  ],
  fixesInSpace: ["create index on fixes using gist (pos)"],
  fixesInSpaceAndTime: ["create extension btree_gist", "create index on fixes using gist (time, place)"],
  sample: [
    `create table sample as select * from fixes where ${EVERY_TWENTIETH}`,
    "create index on sample using gist (place)",
  ],
  stations: [
    "create table stations as select station, st_point(lon, lat, 4326) as pos from raw_stations",
    "create index on stations using gist (pos)",
  ],
  pieces: [
    `insert into spatial_ref_sys (srid, proj4text) values (${PLANE_SRID}, '${PLANE}')`,
    `create unlogged table pieces as
      select vehicle, way, st_makeline(st_pointz(st_xmin(way), st_ymin(way), first), st_pointz(st_xmax(way), st_ymax(way), last)) as box
      from (
        select vehicle, min(second) as first, max(second) as last,
          st_transform(st_makeline(st_pointm(lon, lat, second, 4326) order by time), ${PLANE_SRID}) as way
        from (
          select *, extract(epoch from time - timestamp '2024-05-01')::float8 as second,
            row_number() over (partition by vehicle, leg order by time) as n
          from (${cleaned("true")}) legs) numbered,
          lateral (select n / ${PIECE_UNITS} union select (n - 1) / ${PIECE_UNITS}) own (piece)
        group by vehicle, leg, piece having count(*) > 1) ways`,
    "create index on pieces using gist (box gist_geometry_ops_nd)",
  ],
};

export const FROM_RAW_FILE = "trips";

export const WORKS: Readonly<Record<string, Work>> = {
  [FROM_RAW_FILE]: {
    title: "raw CSV to trips and their lengths in metres",
    factor: 5,
    terzo: (files) => `select vehicle, length(maketrip(time, makepoint(lon, lat), ${GAP}), wgs84())
      from '${join(files, "fixes.csv")}' group by vehicle`,
    needs: [],
    postgis: (share) => `select vehicle, sum(st_length(way::geography)) from (
      select vehicle, st_makeline(st_point(lon, lat) order by time) as way from (${cleaned(share("vehicle"))}) legs
      group by vehicle, leg) ways group by vehicle`,
  },
  "in-zones": {
    title: "fixes in polygons",
    factor: 5,
    slack: 1e-4,
    terzo: () => "select zone, count(*) from Fixes join Zones on inside(pos, outline) group by zone",
    needs: ["fixes", "zones", "fixesInSpace"],
    postgis: (share) =>
      `select zone, count(*) from fixes join zones on st_intersects(outline, pos) where ${share("zone")} group by zone`,
  },
  "near-fixes": {
    title: "fixes within 50 m and 10 s of each other",
    factor: 5,
    slack: 1e-6,
    terzo: () => `select a.vehicle, count(*) from Fixes a join Fixes b on dwithin(a.pos, b.pos, 50, wgs84())
      and b.time between a.time - ${TEN_SECONDS} and a.time + ${TEN_SECONDS} and a.vehicle < b.vehicle group by 1`,
    needs: ["fixes", "fixesInSpaceAndTime"],
    postgis: (share) => `select a.vehicle, count(*) from fixes a join fixes b on st_dwithin(a.place, b.place, 50)
      and b.time between a.time - ${TEN_SECONDS} and a.time + ${TEN_SECONDS} and a.vehicle < b.vehicle
      where ${share("a.vehicle")} group by 1`,
  },
  "near-sample": {
    title: "every 20th fix within 50 m of another, at any time",
    factor: 5,
    slack: 1e-6,
    terzo: () => `select a.vehicle, count(*) from Sample a join Sample b
      on dwithin(a.pos, b.pos, 50, wgs84()) and a.vehicle < b.vehicle group by 1`,
    needs: ["fixes", "sample"],
    postgis: (share) => `select a.vehicle, count(*) from sample a join sample b
      on st_dwithin(a.place, b.place, 50) and a.vehicle < b.vehicle where ${share("a.vehicle")} group by 1`,
  },
  met: {
    title: "vehicles that met",
    factor: 5,
    slack: 1e-4,
    terzo: () => `select a.vehicle, count(*) from Trips a join Trips b
      on everNearerThan(a.trip, b.trip, 50, wgs84()) and a.vehicle < b.vehicle group by 1`,
    needs: ["pieces"],
    postgis: (share) => `select a.vehicle, count(distinct b.vehicle) from pieces a join pieces b
      on b.box &&& st_expand(a.box, 50, 50, 0) and a.vehicle < b.vehicle and st_cpawithin(a.way, b.way, 50)
      where ${share("a.vehicle")} group by 1`,
  },
  nearest: {
    title: "the 3 nearest stations of every 20th fix",
    terzo: () => `select vehicle, sum(d) from Sample f,
      lateral (select distance(s.pos, f.pos) as d from Stations s order by d limit 3) nearest group by vehicle`,
    needs: ["fixes", "sample", "stations"],
    postgis: (share) => `select vehicle, sum(d) from sample f,
      lateral (select s.pos <-> f.pos as d from stations s order by d limit 3) nearest
      where ${share("vehicle")} group by vehicle`,
  },
};

/** MovingPandas gets the first so many. */
export const FEW_VEHICLES = 50;

/** Those that MovingPandas does too, under the same names in moving_pandas.py. */
export const TRIP_WORKS: Readonly<Record<string, { readonly title: string; readonly terzo: string }>> = {
  stops: {
    title: "stops of trips",
    terzo: `select vehicle, count(*), sum(extract(epoch from EndTime - StartTime))
      from FewTrips, stops(trip, ${STOP.metres}, interval '${STOP.seconds} seconds', wgs84()) group by vehicle`,
  },
  legs: {
    title: "fixes to trips, split at gaps",
    terzo: `select vehicle, count(*)
      from (select vehicle, maketrip(time, pos, ${GAP}) as trip from FewFixes group by vehicle) trips, legs(trip) group by vehicle`,
  },
};

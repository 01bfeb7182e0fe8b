// A fleet that drives between places, some of them crowded, and whose fixes arrive as real ones do: late, twice, with
// another position for the same instant, without a position, or not at all for a while.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../random.ts";

/** At scale 1. The area grows with them, so that their density stays. */
const AMOUNTS = { fixes: 10_000_000, vehicles: 2000, places: 200, zones: 2000, stations: 10_000 };
const SIDE_METRES = 60_000;

export const CENTRE = { lon: 12.5, lat: 55.7 };
const METRES_PER_DEGREE = { lon: 62_870, lat: 111_340 };
const START = Date.UTC(2024, 4, 1);
const TICK_SECONDS = 10;
const PLACE_METRES = 150;
const ZONE_CORNERS = 100;
const SHARES = { late: 0.05, twice: 0.01, contradicted: 0.001, withoutPosition: 0.0005, gap: 0.003 };

type Spot = readonly [east: number, north: number];

const degrees = ([east, north]: Spot): string[] => [
  (CENTRE.lon + east / METRES_PER_DEGREE.lon).toFixed(6),
  (CENTRE.lat + north / METRES_PER_DEGREE.lat).toFixed(6),
];

const towards = ([east, north]: Spot, angle: number, metres: number): Spot => [
  east + Math.cos(angle) * metres,
  north + Math.sin(angle) * metres,
];

class Vehicle {
  #goal: Spot;
  #speed = 10;
  #waiting = 0;
  /** The ticks until its receiver works again; below 0, those since. */
  #silent = 0;

  constructor(
    private at: Spot,
    private readonly places: readonly Spot[],
    private readonly random: Random,
  ) {
    this.#goal = this.#nextGoal();
  }

  /** Goes on by one tick, and gives the position that its receiver reports, if it does. */
  tick(): Spot | undefined {
    const { random } = this;
    const left = Math.hypot(this.#goal[0] - this.at[0], this.#goal[1] - this.at[1]);
    const step = this.#speed * TICK_SECONDS;
    if (this.#waiting > 0) this.#waiting--;
    else if (left > step) {
      const heading = Math.atan2(this.#goal[1] - this.at[1], this.#goal[0] - this.at[0]);
      this.at = towards(this.at, heading + random.fraction() - 0.5, step);
      const gap = random.int(60, 180);
      if (this.#silent < -9 && left > (gap + 9) * step && random.fraction() < SHARES.gap) this.#silent = gap;
    } else {
      this.at = this.#goal;
      [this.#goal, this.#speed, this.#waiting] = [this.#nextGoal(), random.int(6, 16), random.int(60, 240)];
    }
    return this.#silent-- > 0 ? undefined : towards(this.at, 7 * random.fraction(), 4 * random.fraction());
  }

  /** The first places draw far more than the last. */
  #nextGoal(): Spot {
    const { random, places } = this;
    for (;;) {
      const place = places[Math.floor(places.length * random.fraction() ** 2.5)];
      const goal = towards(place, 7 * random.fraction(), PLACE_METRES * Math.sqrt(random.fraction()));
      if (Math.hypot(goal[0] - this.at[0], goal[1] - this.at[1]) > 4 * PLACE_METRES) return goal;
    }
  }
}

function writeFixes(path: string, count: number, fleet: readonly Vehicle[], random: Random): void {
  writeFileSync(path, "vehicle,time,lon,lat\n");
  const due: string[][] = [];
  for (let [tick, left] = [0, count]; left > 0; tick++) {
    const times = Array.from({ length: TICK_SECONDS }, (_, second) =>
      new Date(START + 1000 * (tick * TICK_SECONDS + second)).toISOString().slice(0, 19).replace("T", " "),
    );
    for (const [id, vehicle] of fleet.entries()) {
      const spot = vehicle.tick();
      if (!spot || left <= 0) continue;
      const send = (position: readonly string[]) => {
        const arrival = random.fraction() < SHARES.late ? random.int(1, 60) : 0;
        due[arrival] ??= [];
        due[arrival].push(`${id + 1},${times[id % TICK_SECONDS]},${position[0]},${position[1]}\n`);
        left--;
      };
      send(random.fraction() < SHARES.withoutPosition ? ["", ""] : degrees(spot));
      if (left > 0 && random.fraction() < SHARES.twice) send(degrees(spot));
      if (left > 0 && random.fraction() < SHARES.contradicted) send(degrees(towards(spot, 7 * random.fraction(), 5)));
    }
    appendFileSync(path, due.shift()?.join("") ?? "");
  }
  appendFileSync(path, due.flat().join(""));
}

/** A ragged outline, as WKT. */
function zoneAround(centre: Spot, metres: number, random: Random): string {
  const [lobes, phase] = [random.int(2, 6), 7 * random.fraction()];
  const corners = Array.from({ length: ZONE_CORNERS }, (_, corner) => {
    const angle = (2 * Math.PI * corner) / ZONE_CORNERS;
    const radius = metres * (0.9 + 0.25 * Math.sin(lobes * angle + phase) + 0.1 * random.fraction());
    return degrees(towards(centre, angle, radius)).join(" ");
  });
  return `"POLYGON((${[...corners, corners[0]].join(",")}))"`;
}

/** Writes fixes.csv, zones.csv and stations.csv. A fix lies in one zone on average. */
export function generateGps(folder: string, scale: number): void {
  const random = new Random(1);
  const amount = (name: keyof typeof AMOUNTS) => Math.max(Math.round(AMOUNTS[name] * scale), 8);
  const side = SIDE_METRES * Math.sqrt(amount("places") / AMOUNTS.places);
  const anywhere = (): Spot => [side * (random.fraction() - 0.5), side * (random.fraction() - 0.5)];
  const table = (name: "zones" | "stations", header: string, values: () => string) => {
    const lines = Array.from({ length: amount(name) }, (_, at) => `${at + 1},${values()}\n`);
    writeFileSync(join(folder, `${name}.csv`), `${header}\n${lines.join("")}`);
  };
  table("zones", "zone,outline", () => zoneAround(anywhere(), side / Math.sqrt(Math.PI * amount("zones")), random));
  table("stations", "station,lon,lat", () => degrees(anywhere()).join());
  const places = Array.from({ length: amount("places") }, anywhere);
  const fleet = Array.from({ length: amount("vehicles") }, () => new Vehicle(anywhere(), places, random));
  writeFixes(join(folder, "fixes.csv"), amount("fixes"), fleet, random);
}

// Cars in a made-up town, with the objects, sizes and daily rhythm of BerlinMOD's data.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { DAY, formatInstant, HOUR, midnightOf, SECOND } from "../../algebras/datetime/index.ts";
import { Random } from "../random.ts";

type Position = readonly [x: number, y: number];
/** A street corner by its column and row. */
type Corner = readonly [column: number, row: number];

const CORNERS_PER_SIDE = 50;
const BLOCK_METRES = 400;
/** Cars change to the nearest of these streets for the long stretches, and so meet. */
const MAIN_STREET_EVERY = 7;
const FIX_INTERVAL = 2 * SECOND;
const FIRST_DAY = midnightOf(2007, 5, 28);
const QUERY_ROWS = 100;

const MODELS = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan", "Willow"];

const real = (value: number): string => (Number.isInteger(value) ? `${value}.0` : `${value}`);
const quoted = (instant: number): string => `"${formatInstant(instant)}"`;
const pair = ([x, y]: Position): string => `${real(x)} ${real(y)}`;
const licenceOf = (vehicle: number): string => `"T-${vehicle.toString(36).toUpperCase().padStart(4, "0")}"`;

class Town {
  readonly #positions: Position[];

  constructor(readonly random: Random) {
    const askew = (index: number) => index * BLOCK_METRES + random.int(-120, 120);
    this.#positions = Array.from({ length: CORNERS_PER_SIDE ** 2 }, (_, i) => [
      askew(i % CORNERS_PER_SIDE),
      askew(Math.floor(i / CORNERS_PER_SIDE)),
    ]);
  }

  positionOf([column, row]: Corner): Position {
    return this.#positions[row * CORNERS_PER_SIDE + column];
  }

  /** More often near the centre. */
  corner(): Corner {
    const index = () => (this.random.int(0, CORNERS_PER_SIDE - 1) + this.random.int(0, CORNERS_PER_SIDE)) >> 1;
    return [index(), index()];
  }

  /** The corners on the way, after the first. */
  *route(from: Corner, to: Corner): Generator<Position> {
    const main = (index: number) => Math.round(index / MAIN_STREET_EVERY) * MAIN_STREET_EVERY;
    const turns: Corner[] = [[from[0], main(from[1])], [main(to[0]), main(from[1])], [main(to[0]), to[1]], to];
    let [column, row] = from;
    for (const turn of turns) {
      while (column !== turn[0] || row !== turn[1]) {
        column += Math.sign(turn[0] - column);
        row += Math.sign(turn[1] - row);
        yield this.positionOf([column, row]);
      }
    }
  }
}

/** The history of one car, as units in list form. */
class Diary {
  readonly units: string[] = [];
  #time = FIRST_DAY;
  #position: Position;

  constructor(
    private readonly town: Town,
    private corner: Corner,
  ) {
    this.#position = town.positionOf(corner);
  }

  waitUntil(time: number): void {
    if (time > this.#time) this.#moveTo(this.#position, time - this.#time);
  }

  driveTo(destination: Corner, notBefore: number): void {
    const { random } = this.town;
    this.waitUntil(notBefore);
    for (const [x, y] of this.town.route(this.corner, destination)) {
      const [x0, y0] = this.#position;
      const milliseconds = (Math.hypot(x - x0, y - y0) / random.int(8, 15)) * SECOND;
      for (let elapsed = FIX_INTERVAL; elapsed < milliseconds; elapsed += FIX_INTERVAL) {
        const fraction = elapsed / milliseconds;
        this.#moveTo([x0 + (x - x0) * fraction, y0 + (y - y0) * fraction], FIX_INTERVAL);
      }
      this.#moveTo([x, y], Math.ceil(milliseconds % FIX_INTERVAL) || FIX_INTERVAL);
      if (random.int(1, 4) === 1) this.waitUntil(this.#time + random.int(SECOND, 40 * SECOND));
    }
    this.corner = destination;
  }

  #moveTo(position: Position, milliseconds: number): void {
    const interval = `(${quoted(this.#time)} ${quoted(this.#time + milliseconds)} TRUE FALSE)`;
    this.units.push(`(${interval} (${pair(this.#position)} ${pair(position)}))`);
    this.#time += milliseconds;
    this.#position = position;
  }
}

function vehicleRow(town: Town, vehicle: number, home: Corner, days: number): string {
  const { random } = town;
  const work = town.corner();
  const diary = new Diary(town, home);
  for (let day = 0; day < days; day++) {
    const around = (hour: number) => FIRST_DAY + day * DAY + hour * HOUR + random.int(-HOUR, HOUR);
    diary.driveTo(work, around(8));
    diary.driveTo(home, around(16));
    if (random.int(1, 5) > 2) continue;
    diary.driveTo(town.corner(), around(19));
    diary.driveTo(home, around(22));
  }
  diary.waitUntil(FIRST_DAY + days * DAY);
  const type = ["bus", "truck"][((vehicle - 1) >> 1) % 20] ?? "passenger";
  return `((${diary.units.join("\n")}) ${licenceOf(vehicle)} "${type}" "${random.pick(MODELS)}" ${vehicle})\n`;
}

function polygonAround([x, y]: Position, radius: number, corners: number): string {
  const vertex = (angle: number) => `(${pair([x + radius * Math.cos(angle), y + radius * Math.sin(angle)])})`;
  return `(((${Array.from({ length: corners }, (_, i) => vertex((2 * Math.PI * i) / corners)).join(" ")})))`;
}

/** Writes a database dump. A car has some 1,200 units a day. */
export function generateBerlinMod(file: string, vehicles: number, days: number): void {
  const random = new Random(2007);
  const town = new Town(random);
  const homes = Array.from({ length: vehicles }, () => town.corner());
  // Two cars share each home, and every fourth query point is one, so that cars are found standing there together.
  for (let i = 1; i < vehicles; i += 2) homes[i] = homes[i - 1];
  const place = (id: number) => town.positionOf(id % 4 === 1 ? random.pick(homes) : town.corner());
  const instant = () => FIRST_DAY + random.int(0, days * DAY - 1);
  const period = (start: number) => `((${quoted(start)} ${quoted(start + random.int(HOUR, DAY))} TRUE TRUE))`;

  const descriptor = openSync(file, "w");
  const write = (text: string) => writeFileSync(descriptor, text);
  function relation(name: string, attributes: string, count: number, row: (id: number) => string): void {
    write(`(OBJECT ${name} () (rel (tuple (${attributes}))) (\n`);
    for (let id = 1; id <= count; id++) write(row(id));
    write("))\n");
  }
  const parameters = (name: string, attribute: string, value: (id: number) => string) =>
    relation(name, `(Id int) ${attribute}`, QUERY_ROWS, (id) => `(${id} ${value(id)})\n`);
  try {
    write("(DATABASE BERLINMOD (TYPES) (OBJECTS\n");
    const attributes = "(Trip mpoint) (Licence string) (Type string) (Model string) (Moid int)";
    relation("dataScar", attributes, vehicles, (id) => vehicleRow(town, id, homes[id - 1], days));
    parameters("QueryLicences", "(Licence string)", () => licenceOf(random.int(1, vehicles)));
    parameters("QueryPoints", "(Pos point)", (id) => `(${pair(place(id))})`);
    parameters("QueryRegions", "(Region region)", (id) =>
      polygonAround(place(id), random.int(50, 1000), random.int(4, 100)),
    );
    parameters("QueryInstants", "(Instant instant)", () => quoted(instant()));
    parameters("QueryPeriods", "(Period periods)", () => period(instant()));
    write("))\n");
  } finally {
    closeSync(descriptor);
  }
}

// Data by the distributions of the TPC-H specification, clause 4.2. The rows are not those of the TPC's generator.
import { mkdirSync } from "node:fs";
import { Random } from "../random.ts";
import { TableWriter } from "../table-writer.ts";
import { fileOf, type TableName } from "./tables.ts";
import * as words from "./words.ts";

const DAY_MS = 86_400_000;
const dayOf = (date: string): number => (Date.parse(date) - Date.parse("1992-01-01")) / DAY_MS;
const LAST_DAY = dayOf("1998-12-31");
const TODAY = dayOf("1995-06-17");
const DATES = Array.from({ length: LAST_DAY + 1 }, (_, day) =>
  new Date(Date.UTC(1992, 0, 1 + day)).toISOString().slice(0, 10),
);
const ADDRESS_CHARACTERS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ, ";

const numbered = (prefix: string, key: number): string => `${prefix}#${String(key).padStart(9, "0")}`;
const retailCents = (part: number): number => 90_000 + (Math.floor(part / 10) % 20_001) + 100 * (part % 1000);

/** Writes the eight tables into the folder. The same scale factor and seed give the same bytes. */
export function generateTpch(folder: string, scale: number, seed = 1): void {
  mkdirSync(folder, { recursive: true });
  const generator = new Generator(scale, new Random(seed));
  const write = (tables: TableName[], fill: (...writers: TableWriter[]) => void) => {
    const writers = tables.map((table) => new TableWriter(fileOf(table, folder)));
    fill.apply(generator, writers);
    for (const writer of writers) writer.close();
  };
  write(["REGION", "NATION"], generator.places);
  write(["SUPPLIER"], generator.suppliers);
  write(["CUSTOMER"], generator.customers);
  write(["PART", "PARTSUPP"], generator.parts);
  write(["ORDERS", "LINEITEM"], generator.orders);
}

class Generator {
  readonly #random: Random;
  readonly #pool: string;
  readonly #counts: Record<"suppliers" | "customers" | "parts" | "orders" | "clerks", number>;

  constructor(scale: number, random: Random) {
    const scaled = (count: number) => Math.max(4, Math.round(count * scale));
    this.#random = random;
    this.#pool = words.commentPool(random, Math.min(8e6, 1e5 + scaled(8e6)));
    this.#counts = {
      suppliers: scaled(10_000),
      customers: scaled(150_000),
      parts: scaled(200_000),
      orders: scaled(1_500_000),
      clerks: scaled(1000),
    };
  }

  places(regions: TableWriter, nations: TableWriter): void {
    for (const [key, name] of words.REGIONS.entries()) this.#endWithComment(regions.int(key).text(name), 31, 115);
    for (const [key, [name, region]] of words.NATIONS.entries()) {
      this.#endWithComment(nations.int(key).text(name).text(region), 31, 114);
    }
  }

  suppliers(out: TableWriter): void {
    for (let key = 1; key <= this.#counts.suppliers; key++) {
      this.#business(out, "Supplier", key);
      const verdict = ["Complaints", "Recommends"].at(this.#random.int(0, 1999));
      if (verdict)
        out.text(`${this.#piece(0, 25)}Customer ${this.#piece(6, 25)}${verdict}${this.#piece(0, 25)}`).endRow();
      else this.#endWithComment(out, 25, 100);
    }
  }

  customers(out: TableWriter): void {
    for (let key = 1; key <= this.#counts.customers; key++) {
      this.#business(out, "Customer", key);
      this.#endWithComment(out.text(this.#random.pick(words.SEGMENTS)), 29, 116);
    }
  }

  parts(out: TableWriter, supplies: TableWriter): void {
    const random = this.#random;
    for (let key = 1; key <= this.#counts.parts; key++) {
      const colours = new Set<string>();
      while (colours.size < 5) colours.add(random.pick(words.COLOURS));
      const maker = random.int(1, 5);
      out.int(key).text([...colours].join(" "));
      out.text(`Manufacturer#${maker}`).text(`Brand#${maker}${random.int(1, 5)}`);
      out.text(random.pick(words.PART_TYPES)).int(random.int(1, 50)).text(random.pick(words.CONTAINERS));
      this.#endWithComment(out.hundredths(retailCents(key)), 5, 22);
      for (let choice = 0; choice < 4; choice++) {
        supplies.int(key).int(this.#supplierOf(key, choice)).int(random.int(1, 9999));
        this.#endWithComment(supplies.hundredths(random.int(100, 100_000)), 49, 198);
      }
    }
  }

  orders(out: TableWriter, items: TableWriter): void {
    const random = this.#random;
    const clerks = Array.from({ length: this.#counts.clerks }, (_, index) => numbered("Clerk", index + 1));
    for (let number = 1; number <= this.#counts.orders; number++) {
      // Of every 32 keys only 8 are used, and every third customer has no orders.
      const key = (number >> 3) * 32 + (number & 7);
      let customer = 0;
      while (customer % 3 === 0) customer = random.int(1, this.#counts.customers);
      const day = random.int(0, LAST_DAY - 151);
      const lines = random.int(1, 7);
      let open = 0;
      let total = 0;
      for (let line = 1; line <= lines; line++) {
        const shipped = day + random.int(1, 121);
        total += this.#lineItem(items, key, line, shipped, day + random.int(30, 90));
        if (shipped > TODAY) open++;
      }
      out.int(key).int(customer);
      out.text(open === 0 ? "F" : open === lines ? "O" : "P");
      out.hundredths(total).text(DATES[day]).text(random.pick(words.PRIORITIES));
      this.#endWithComment(out.text(random.pick(clerks)).int(0), 19, 78);
    }
  }

  /** Gives what the item costs, in cents. */
  #lineItem(out: TableWriter, order: number, line: number, shipped: number, committed: number): number {
    const random = this.#random;
    const part = random.int(1, this.#counts.parts);
    const supplier = this.#supplierOf(part, random.int(0, 3));
    const quantity = random.int(1, 50);
    const price = quantity * retailCents(part);
    const discount = random.int(0, 10);
    const tax = random.int(0, 8);
    const received = shipped + random.int(1, 30);
    out.int(order).int(part).int(supplier).int(line).int(quantity);
    out.hundredths(price).hundredths(discount).hundredths(tax);
    out.text(received <= TODAY ? random.pick("RA") : "N").text(shipped > TODAY ? "O" : "F");
    out.text(DATES[shipped]).text(DATES[committed]).text(DATES[received]);
    this.#endWithComment(out.text(random.pick(words.INSTRUCTIONS)).text(random.pick(words.MODES)), 10, 43);
    return Math.round((price * (100 - discount) * (100 + tax)) / 10_000);
  }

  /** The specification's formula, with the step bounded so that a part's four suppliers differ at tiny scales too. */
  #supplierOf(part: number, choice: number): number {
    const { suppliers } = this.#counts;
    const step = (suppliers >> 2) + (Math.floor((part - 1) / suppliers) % Math.max(1, Math.floor(suppliers / 12)));
    return ((part + choice * step) % suppliers) + 1;
  }

  /** The fields that suppliers and customers have in common. */
  #business(out: TableWriter, kind: string, key: number): void {
    const random = this.#random;
    const address = Array.from({ length: random.int(10, 40) }, () => random.pick(ADDRESS_CHARACTERS)).join("");
    const nation = random.int(0, words.NATIONS.length - 1);
    const phone = `${nation + 10}-${random.int(100, 999)}-${random.int(100, 999)}-${random.int(1000, 9999)}`;
    out.int(key).text(numbered(kind, key)).text(address).int(nation).text(phone);
    out.hundredths(random.int(-99_999, 999_999));
  }

  #piece(shortest: number, longest: number): string {
    const start = this.#random.int(0, this.#pool.length - longest);
    return this.#pool.slice(start, start + this.#random.int(shortest, longest));
  }

  #endWithComment(out: TableWriter, shortest: number, longest: number): void {
    const start = this.#random.int(0, this.#pool.length - longest);
    out.text(this.#pool, start, start + this.#random.int(shortest, longest)).endRow();
  }
}

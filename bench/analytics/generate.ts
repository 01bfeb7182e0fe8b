// Visits to web shops. No table is in the order of any column.
import { mkdirSync } from "node:fs";
import { Random } from "../random.ts";
import { fileOf, schemaOf } from "../schema.ts";
import { TableWriter } from "../table-writer.ts";

export const ANALYTICS_SCHEMA = schemaOf({
  COUNTRIES: "C_ID int, C_NAME string, C_CONTINENT string",
  SHOPS: "S_ID int, S_NAME string, S_KIND string, S_FEE real",
  PRODUCTS: "P_ID int, P_BRAND string, P_CATEGORY string, P_PRICE real",
  USERS: "U_ID int, U_LOGIN string, U_COUNTRY int, U_AGE int, U_JOINED date, U_CREDIT real",
  VISITS: `V_ID int, V_TIME timestamp, V_USER int, V_REFERRER int, V_CAMPAIGN int, V_PRODUCT int, V_SHOP int,
    V_COUNTRY int, V_DEVICE int, V_CHANNEL string, V_CITY string, V_PHRASE string, V_URL text, V_SECONDS int,
    V_RATING int, V_AMOUNT real`,
});

/** How many there are of each thing. */
export function countsAt(scale: number) {
  const scaled = (count: number) => Math.max(100, Math.round(count * scale));
  return {
    visits: scaled(10_000_000),
    users: scaled(3_000_000),
    campaigns: scaled(1_000_000),
    phrases: scaled(1_000_000),
    products: scaled(100_000),
    cities: scaled(10_000),
    shops: 1000,
    countries: 200,
  };
}

const CONTINENTS = ["Africa", "America", "Asia", "Europe", "Oceania"];
const CHANNELS = ["ad", "app", "blog", "direct", "feed", "mail", "partner", "search", "social", "video"];
const SECTIONS = ["cart", "catalog", "help", "item", "offers", "reviews", "search"];
const SYLLABLES = [..."bdfgklmnprstvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const isoOf = (ms: number): string => new Date(ms).toISOString();
const DAYS = Array.from({ length: 3 * 365 }, (_, day) => isoOf(Date.UTC(2021, 0, 1 + day)).slice(0, 10));
const TIMES = Array.from({ length: 86_400 }, (_, second) =>
  isoOf(1000 * second)
    .slice(10, 19)
    .replace("T", " "),
);

/** A different word for each number. */
function wordOf(number: number): string {
  const rest = Math.floor(number / SYLLABLES.length);
  return SYLLABLES[number % SYLLABLES.length] + (rest > 0 ? wordOf(rest) : "");
}

/** Writes the five tables into the folder. The same scale and seed give the same bytes. */
export function generateAnalytics(folder: string, scale: number, seed = 1): void {
  mkdirSync(folder, { recursive: true });
  const random = new Random(seed);
  const counts = countsAt(scale);

  /** Writes a row for each key from 1 to the count, in random order, and gives the keys in that order. */
  function write(table: string, count: number, fill: (row: TableWriter, key: number) => void): Int32Array {
    const keys = new Int32Array(count);
    for (let filled = 0; filled < count; filled++) {
      const other = random.int(0, filled);
      keys[filled] = keys[other];
      keys[other] = filled + 1;
    }
    const writer = new TableWriter(fileOf(table, folder));
    for (const key of keys) {
      fill(writer.int(key), key);
      writer.endRow();
    }
    writer.close();
    return keys;
  }

  /** By Zipf's law: the second choice comes about half as often as the first, the third a third as often. */
  const skewed = <T>(choices: ArrayLike<T>): T => choices[Math.floor((choices.length + 1) ** random.fraction()) - 1];
  const words = (count: number, make: (index: number) => string) => Array.from({ length: count }, (_, i) => make(i));

  const countries = write("COUNTRIES", counts.countries, (row, key) =>
    row.text(`${wordOf(key + 100)}land`).text(random.pick(CONTINENTS)),
  );
  write("SHOPS", counts.shops, (row, key) =>
    row
      .text(`${wordOf(key + 5000)} store`)
      .text(`kind ${wordOf(random.int(1, 12))}`)
      .hundredths(random.int(1, 30)),
  );
  const products = write("PRODUCTS", counts.products, (row) =>
    row
      .text(wordOf(random.int(5000, 5999)))
      .text(wordOf(random.int(100, 139)))
      .hundredths(random.int(100, 50_000)),
  );
  const users = write("USERS", counts.users, (row, key) => {
    row
      .text(`${wordOf(key)}${random.int(10, 99)}`)
      .int(skewed(countries))
      .int(random.int(16, 85));
    row.text(random.pick(DAYS)).hundredths(random.int(0, 100_000));
  });

  const cities = words(counts.cities, (index) => `${wordOf(index + 5000)}ton`);
  const hosts = words(counts.shops, (index) => `https://${wordOf(index + 5001)}.example/`);
  const vocabulary = words(2000, (index) => wordOf(37 * index + 100));
  const phrases = words(counts.phrases, (index) => [skewed(vocabulary), wordOf(index), skewed(vocabulary)].join(" "));
  write("VISITS", counts.visits, (row) => {
    const [shop, product] = [random.int(1, counts.shops), skewed(products)];
    row.prefix(random.pick(DAYS)).text(random.pick(TIMES)).int(random.int(1, counts.users));
    // One referrer has a fifth of all visits, and the campaigns' numbers are multiples of ten.
    row.int(random.fraction() < 0.2 ? users[0] : skewed(users)).int(10 * random.int(1, counts.campaigns));
    row.int(product).int(shop).int(skewed(countries)).int(random.int(1, 10));
    row.text(skewed(CHANNELS)).text(random.pick(cities));
    row.text(random.fraction() < 0.5 ? skewed(phrases) : random.pick(phrases));
    row
      .prefix(hosts[shop - 1])
      .prefix(random.pick(SECTIONS))
      .prefix("/")
      .int(product)
      .int(random.int(1, 3600));
    // An empty field is NULL.
    row.text(random.fraction() < 0.3 ? "" : String(random.int(1, 5)));
    row.hundredths(random.int(0, 100_000));
  });
}

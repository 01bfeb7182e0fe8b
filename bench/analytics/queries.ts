import { countsAt } from "./generate.ts";

/** Stands for a large grouping with the columns `n` and `total`. It is small, yet changes if a row is in the wrong group. */
const checksumOf = (grouping: string): string =>
  `select count(*) as parts, sum(n * n) as squares, sum(n * total) as weighted from (${grouping}) g`;

/** The queries by name. Both engines run the same text, and each answer is small and has no ties. */
export function analyticsQueries(scale: number): Record<string, string> {
  const queries = {
    "group-int-10": `select V_DEVICE, count(*) as n, sum(V_AMOUNT) as total, avg(V_RATING) as rating
      from VISITS group by V_DEVICE`,
    "group-int-pair": checksumOf(`select V_SHOP, V_COUNTRY, count(*) as n, sum(V_SECONDS) as total
      from VISITS group by V_SHOP, V_COUNTRY`),
    "group-int-1M": checksumOf(`select V_CAMPAIGN, count(*) as n, max(V_AMOUNT) - min(V_AMOUNT) as total
      from VISITS group by V_CAMPAIGN`),
    "group-string-10": `select V_CHANNEL, count(V_RATING) as rated, min(V_SECONDS) as shortest, avg(V_AMOUNT) as mean
      from VISITS where V_SECONDS > 60 group by V_CHANNEL`,
    "group-string-10k": checksumOf(`select V_CITY, count(*) as n, avg(V_AMOUNT) as total from VISITS group by V_CITY`),
    "group-string-1M": `select V_PHRASE, count(*) as n, sum(V_SECONDS) as total
      from VISITS group by V_PHRASE order by n desc, V_PHRASE limit 10`,
    "group-month": `select date_trunc('month', V_TIME) as period, count(*) as n, sum(V_AMOUNT) as total
      from VISITS group by date_trunc('month', V_TIME)`,
    "group-hour":
      checksumOf(`select date_trunc('hour', V_TIME) as period, V_CHANNEL, count(*) as n, sum(V_SECONDS) as total
      from VISITS group by date_trunc('hour', V_TIME), V_CHANNEL`),
    "distinct-all": "select count(distinct V_USER) as people, count(distinct V_PHRASE) as phrases from VISITS",
    "distinct-grouped": `select V_COUNTRY, count(distinct V_USER) as people, count(*) as n
      from VISITS group by V_COUNTRY order by people desc, V_COUNTRY limit 10`,
    variances: `select count(*) as parts, sum(spread) as spreads, max(deviation) as widest
      from (select V_SHOP, V_DEVICE, var_samp(V_AMOUNT) as spread, stddev_samp(V_SECONDS) as deviation
        from VISITS group by V_SHOP, V_DEVICE) g`,
    "string-like": `select count(*) as n, min(V_PHRASE) as phrase, avg(length(V_URL)) as letters
      from VISITS where V_URL like '%reviews/1%' and V_PHRASE not like '%ka%'`,
    "string-functions": `select upper(substring(V_PHRASE, 1, 3)) as head3, count(*) as n,
        sum(length(replace(V_URL, 'https://', ''))) as letters
      from VISITS group by upper(substring(V_PHRASE, 1, 3)) order by n desc, head3 limit 10`,
    "star-filtered": `select C_NAME, count(*) as n, sum(V_AMOUNT * S_FEE) as fees
      from VISITS join SHOPS on V_SHOP = S_ID join COUNTRIES on V_COUNTRY = C_ID join PRODUCTS on V_PRODUCT = P_ID
      where C_CONTINENT = 'Europe' and S_FEE > 0.2 and P_PRICE < 250 group by C_NAME`,
    "star-whole": checksumOf(`select C_CONTINENT, S_KIND, P_CATEGORY, count(*) as n, sum(P_PRICE) as total
      from VISITS join SHOPS on V_SHOP = S_ID join COUNTRIES on V_COUNTRY = C_ID join PRODUCTS on V_PRODUCT = P_ID
      group by C_CONTINENT, S_KIND, P_CATEGORY`),
    "join-large": `select U_AGE, count(*) as n, sum(V_AMOUNT + U_CREDIT) as total
      from VISITS join USERS on V_USER = U_ID group by U_AGE`,
    "join-skewed": `select extract(year from U_JOINED) as since, count(*) as n, sum(V_SECONDS * U_AGE) as total
      from VISITS join USERS on V_REFERRER = U_ID group by extract(year from U_JOINED)`,
    "join-anti": `select count(*) as n, max(U_LOGIN) as login
      from USERS where not exists (select * from VISITS where V_USER = U_ID and V_SECONDS > 1800)`,
    "top-numbers": "select V_ID, V_TIME, V_URL, V_AMOUNT from VISITS order by V_AMOUNT desc, V_ID limit 100",
    "top-strings":
      "select V_ID, V_PHRASE from VISITS where V_DEVICE <> 3 order by V_PHRASE desc, V_TIME, V_ID limit 10",
    // With no limit, the last rows are known only once all are in order.
    "sort-all": `select V_ID, V_TIME, V_AMOUNT from VISITS order by V_TIME, V_ID offset ${countsAt(scale).visits - 10}`,
  };
  return Object.fromEntries(Object.entries(queries).map(([name, sql]) => [name, `${sql};`]));
}

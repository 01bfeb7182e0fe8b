// Does the work that standard input describes in DuckDB, and prints the timings.
import { json } from "node:stream/consumers";
import { DuckDb, type DuckDbWork } from "./duckdb.ts";

const { file, threads, preparation = [], queries = {}, runs = 0 } = (await json(process.stdin)) as DuckDbWork;
const duckdb = await DuckDb.open(file, threads);
for (const statement of preparation) await duckdb.run(statement);
console.log(JSON.stringify(await duckdb.time(queries, runs)));
duckdb.close();

"""Times the queries of the JSON file argv[1] on cached tables, and writes the timings to the file argv[2]."""

import decimal
import json
import statistics
import sys
import time

from pyspark.sql import SparkSession

with open(sys.argv[1], encoding="utf-8") as file:
    work = json.load(file)
spark = SparkSession.builder.getOrCreate()

for table in work["tables"]:
    spark.read.csv(table["file"], schema=table["columns"], sep="|").createTempView(table["name"])
    spark.sql(f"cache table {table['name']}")

timings = {}
for group in work["groups"]:
    for statement in group["preparation"]:
        spark.sql(statement)
    times = {name: [] for name in group["queries"]}
    # The queries take turns, as in Terzo and DuckDB.
    for _ in range(group["runs"] + 1):
        for name, sql in group["queries"].items():
            start = time.perf_counter()
            rows = spark.sql(sql).collect()
            times[name].append((time.perf_counter() - start) * 1000)
            timings[name] = {"answer": rows}
    for name, own in times.items():
        timings[name]["ms"] = statistics.median(own[1:])

with open(sys.argv[2], "w", encoding="utf-8") as file:
    result = {"version": spark.version, "timings": timings}
    json.dump(result, file, default=lambda value: float(value) if isinstance(value, decimal.Decimal) else str(value))
spark.stop()

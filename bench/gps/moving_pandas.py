"""Times MovingPandas on the first vehicles of a file of fixes. Takes its work as JSON, and prints the timings so."""

import json
import sys
import time
from datetime import timedelta

import movingpandas
import pandas

work = json.loads(sys.argv[1])
fixes = pandas.read_csv(work["file"]).query(f"vehicle <= {work['vehicles']}").dropna()
fixes["time"] = pandas.to_datetime(fixes["time"])
cores = work["cores"]


def make_trips():
    once = fixes.sort_values(["vehicle", "time", "lon", "lat"]).drop_duplicates(["vehicle", "time"])
    return movingpandas.TrajectoryCollection(once, "vehicle", t="time", x="lon", y="lat", crs="EPSG:4326")


trips = make_trips()


def stops():
    detector = movingpandas.TrajectoryStopDetector(trips, cores)
    found = detector.get_stop_time_ranges(work["stop"]["metres"], timedelta(seconds=work["stop"]["seconds"]))
    lengths = pandas.DataFrame(
        {"vehicle": stop.traj_id, "seconds": (stop.t_n - stop.t_0).total_seconds()} for stop in found
    )
    return lengths.groupby("vehicle")["seconds"].agg(["count", "sum"]).reset_index().values.tolist()


def legs():
    found = movingpandas.ObservationGapSplitter(make_trips()).split(cores, gap=timedelta(seconds=work["gapSeconds"]))
    vehicles = pandas.Series(int(leg.id.split("_")[0]) for leg in found)
    return vehicles.value_counts().reset_index().values.tolist()


timings = {}
for name in work["names"]:
    start = time.perf_counter()
    answer = {"stops": stops, "legs": legs}[name]()
    timings[name] = {"ms": 1000 * (time.perf_counter() - start), "answer": answer}
print(json.dumps({"version": movingpandas.__version__, "timings": timings}))

"""Works out the pattern answers from the raw Aarhus traffic files, with DuckDB alone.

usage: patterns.py FOLDER; prints JSON. A reading holds until the next, or for 15 minutes.
"""
import json
import sys
from collections import defaultdict

import duckdb

db = duckdb.connect()
db.execute("""
    CREATE TABLE raw AS
    SELECT REPORT_ID::TEXT AS road, epoch(TIMESTAMP)::BIGINT AS t,
           arg_max(avgSpeed, _id) AS speed, arg_max(vehicleCount, _id) AS vehicles
    FROM read_csv(?) GROUP BY ALL""", [sys.argv[1] + "/traffic/*.csv"])
END, DAY = 1412121600, 86400  # 1 October 2014, by the wall clock


def follow(column, rows, operator, share, factor=1):
    """Fills "hours" with the seconds held and observed, against a multiple of a percentile of each road's last four weeks."""
    db.execute(f"""
        CREATE OR REPLACE TABLE hours AS
        WITH pieces AS (
            SELECT road, t, {column} AS v, least(t + 900, lead(t, 1, {END}) OVER (PARTITION BY road ORDER BY t)) AS until
            FROM raw WHERE {rows}),
        weights AS (
            SELECT road, v, sum(greatest(0, least(until, {END - DAY}) - greatest(t, {END - 29 * DAY}))) AS recent, sum(until - t) AS ever
            FROM pieces GROUP BY ALL),
        chosen AS (
            SELECT road, v, if(sum(recent) OVER (PARTITION BY road) >= {DAY}, recent, ever) AS w FROM weights),
        levels AS (
            SELECT road, round(min(v) * {factor}, 9) AS level FROM (
                SELECT *, sum(w) OVER (PARTITION BY road ORDER BY v) AS reached, sum(w) OVER (PARTITION BY road) AS total FROM chosen)
            WHERE total >= {DAY} AND reached >= total * {share} GROUP BY road),
        cut AS (
            SELECT road, v, t // 3600 + k AS hour, least(until, (t // 3600 + k + 1) * 3600) - greatest(t, (t // 3600 + k) * 3600) AS s
            FROM pieces, range(2) r(k))
        SELECT road, hour // 24 AS day, (hour // 24 + 3) % 7 AS weekday, hour % 24 AS h,
               sum(if(v {operator} level, s, 0)) AS held, sum(s) AS observed
        FROM cut JOIN levels USING (road) WHERE s > 0 GROUP BY ALL""")


def cells(slot, length, rows="true"):
    """Returns each road's slots, as held and observed seconds and a verdict."""
    found = defaultdict(dict)
    for road, name, held, observed, days in db.execute(f"""
            SELECT road, slot, sum(held), sum(observed), count_if(2 * observed >= {length}) FROM (
                SELECT road, day, {slot} AS slot, sum(held) AS held, sum(observed) AS observed FROM hours WHERE {rows} GROUP BY ALL)
            GROUP BY ALL""").fetchall():
        verdict = "undecided" if days < 3 else "yes" if 2 * held >= observed else "no"
        found[road][name] = {"Held": -(-held // 60), "Observed": -(-observed // 60), "Verdict": verdict}
    return found


DAY_TYPE, HOUR = "if(weekday < 5, 'weekdays ', 'weekends ')", "format('{:02d}:00', h)"
follow("speed", "speed > 0 OR vehicles > 0", "<", 0.85, 0.65)  # under 65% of the free-flowing speed
when = cells(f"{DAY_TYPE} || {HOUR}", 3600)
morning = "weekday = 0 AND h BETWEEN 6 AND 11"
whole, hourly = cells("'all'", 6 * 3600, morning), cells(HOUR, 3600, morning)
where = {}
for road, slots in whole.items():
    where[road] = slots["all"]["Verdict"]
    if where[road] == "no" and any(cell["Verdict"] == "yes" for cell in hourly[road].values()):
        where[road] = "mixed"

follow("vehicles", "true", ">", 0.5)
groups = defaultdict(list)
for road, slots in cells(f"{DAY_TYPE} || (h // 6)", 6 * 3600).items():
    verdicts = tuple(slots[name]["Verdict"] for name in sorted(slots))
    if len(verdicts) == 8 and "yes" in verdicts and "undecided" not in verdicts:
        groups[verdicts].append(road)
json.dump({"When": when, "Where": where, "Alike": sorted(groups.values(), key=len, reverse=True)}, sys.stdout)

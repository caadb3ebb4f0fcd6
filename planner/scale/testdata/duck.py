"""The DuckDB side of duckdb_test.go. It runs each line of its input, a JSON string of SQL, on a database in memory.
It replies with the rows, and with the time taken before they were turned into Python's values."""
import json
import sys
import time

import duckdb

db = duckdb.connect()
db.sql("SET enable_progress_bar = false")
for line in sys.stdin:
    start, cpu = time.perf_counter(), time.process_time()
    result = db.sql(json.loads(line))
    if result is not None:
        result.execute()
    reply = {"Seconds": time.perf_counter() - start, "CPU": time.process_time() - cpu}
    print(json.dumps(reply | {"Rows": [] if result is None else result.fetchall()}, default=str), flush=True)

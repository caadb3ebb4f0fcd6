"""Asks what was unusual at the made-up school: on the day of each planted event, and on every other night after its first month.

Usage: events.py ACCEPTANCE BINARY SEED...
It prints each miss, and then the totals. It fails unless every event is the top finding, and 90% of the nights get a No.
"""
import json
import subprocess
import sys
import tempfile
from datetime import date, datetime, timedelta
from pathlib import Path

sys.dont_write_bytecode = True
acceptance, binary, *seeds = sys.argv[1:]
sys.path.insert(0, acceptance)

import grid, school

# What may stand for each event: the fault itself, or what it does at the same place.
FINDINGS = {
    "leak": [("Main Building", "water meter", "high")],
    "window": [("Room 2B", "window", "high"), ("Room 2B", "temperature", "low")],
    "fridge": [("Walk-in Fridge", "door", "high"), ("Walk-in Fridge", "temperature", "high")],
    "stuck": [("Staff Room", "humidity", "stuck")],
}
SPANS = [tuple(map(datetime.fromisoformat, span)) for span in school.EVENTS.values()]


def other_nights():
    """Yields the days whose night, taken widely as 18:00 to 08:00, has no planted event."""
    for n in range((date(2026, 4, 9) - date(2026, 1, 1)).days):
        evening = datetime(2026, 1, 1, 18) + timedelta(days=n)
        if not any(start < evening + timedelta(hours=14) and evening < end for start, end in SPANS):
            yield evening.date()


def ask(options, time):
    done = subprocess.run([binary, "run", *options, "--json", f"filter_time[{time}] unusual"], check=True, capture_output=True, encoding="utf-8")
    return json.loads(done.stdout)


found, quiet = [], []
for seed in seeds:
    with tempfile.TemporaryDirectory() as folder:
        options = grid.install(binary, school, school.generate(int(seed)), Path(folder))
        for name, (start, _) in school.EVENTS.items():
            got = ask(options, start[:10])
            found.append(got["verdict"] == "yes" and tuple(got["table"]["rows"][0][:3]) in FINDINGS[name])
            if not found[-1]:
                print(f"seed {seed}, {name}: {got['text']}")
        for day in other_nights():
            got = ask(options, f"{day} night")
            quiet.append(got["verdict"] == "no")
            if not quiet[-1]:
                print(f"seed {seed}: {got['text']}")
print(f"{sum(found)} of {len(found)} events are the top finding; {sum(quiet)} of {len(quiet)} other nights get a No")
sys.exit(not all(found) or sum(quiet) < 0.9 * len(quiet))

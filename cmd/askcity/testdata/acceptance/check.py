"""Runs the programs beside this file, and has the acceptance scorers judge the answers.

Usage: check.py ACCEPTANCE BINARY school SEED | check.py ACCEPTANCE BINARY air STATION YEAR
It prints each miss, and then how many were right.
"""
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
acceptance, binary, which, *arguments = sys.argv[1:]
sys.path.insert(0, acceptance)

import air_report, grid, labels, school, score


def programs(name, separator):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return dict(line.split(separator, 1) for line in lines if not line.startswith("#"))


def school_cases(scratch, seed):
    readings = school.generate(int(seed))
    options, names = grid.install(binary, school, readings, scratch), labels.vocabulary(readings, school.PLACES)
    written = programs("school.txt", " ")
    for number, line in enumerate(Path(acceptance, "school-questions.jsonl").read_text(encoding="utf-8").splitlines(), 1):
        case = json.loads(line)
        if case["answer"] != "REFUSE" and case["need"] != "unusual":
            yield options, written[str(number)], eval(case["answer"], names)


def air_cases(scratch, station, year):
    file, = Path(acceptance, "../data/beijing").glob(f"*_{station}_*")
    subprocess.run([binary, "import", "--site", scratch / "site", "--tz", "Asia/Shanghai", file], check=True, capture_output=True)
    written = programs("air.txt", ": ")
    for name, want in air_report.figures(gzip.open(file, "rt").read(), int(year)).items():
        yield ["--site", scratch / "site", "--at", "2017-02-28T23:00"], written[name].format(year=year, before=int(year) - 1), want


with tempfile.TemporaryDirectory() as folder:
    outcomes = []
    for options, program, want in {"school": school_cases, "air": air_cases}[which](Path(folder), *arguments):
        done = subprocess.run([binary, "run", *options, "--json", program], capture_output=True, encoding="utf-8")
        got = json.loads(done.stdout or "{}")
        outcomes.append(score.judge(want, got))
        if outcomes[-1] != "right":
            print(f"{outcomes[-1]}: {program}\n  want {str(getattr(want, 'values', want))[:200]}\n  got  {got.get('text', done.stderr)[:600]}")
    print(f"{outcomes.count('right')} of {len(outcomes)} right")
    sys.exit(set(outcomes) != {"right"})

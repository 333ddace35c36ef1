"""Time whole processes."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# As an install does. Otherwise a clone that writes no bytecode compiles itself in every run.
compileall.compile_dir(Path(__file__).parents[1] / "reportgen", quiet=1)
REPORTGEN = [str(Path(sys.executable).with_name("reportgen"))]
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
STOPWATCH = """
import json, resource, subprocess, sys, threading, time
started = time.perf_counter()
process = subprocess.Popen(sys.argv[2:], stdout=subprocess.DEVNULL)
(timer := threading.Timer(float(sys.argv[1]), process.kill)).start()
status, seconds = process.wait(), time.perf_counter() - started
timer.cancel()
if status > 0:
    sys.exit(status)
seconds = float("inf") if status else seconds
print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024]))
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    limit: float

    def __str__(self):
        if self.seconds > self.limit:
            return f"over {self.limit:.0f} s"
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f} s, {self.megabytes:,.0f} MB"


def run_once(command, limit):
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-c", STOPWATCH, str(limit), *map(str, command)],
            cwd=folder,
            env=os.environ | {"DO_NOT_TRACK": "1"},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def side_by_side(commands, runs, limit=30):
    """Medians, taking turns so that all meet the same machine. What takes over 8 s runs once."""
    results = [[] for _ in commands]
    for _ in range(runs):
        for command, own in zip(commands, results, strict=True):
            if not own or own[0][0] < 8:
                own.append(run_once(command, limit))
    return [Timing(*map(statistics.median, zip(*own, strict=True)), limit) for own in results]

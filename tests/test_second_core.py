"""The command line's helper process changes no result, and its faults reach the user."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from support import DOGS, SAMPLES, run

import reportgen
from reportgen.record.kinds import to_json

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux on two cores"
)
JOBS = """
import os, signal
from functools import partial
from reportgen.second_core import second_core

with second_core(lambda: 1 / 0) as start:
    helper = start(os.getpid)()
    print(helper != os.getpid())
    for job in (partial(int, "x"), partial(os.kill, helper, signal.SIGKILL), os.getpid):
        try:
            start(job)()
        except Exception as error:
            print(type(error).__name__)
"""


def test_a_job_gives_its_result_or_its_fault_and_a_killed_helper_is_noticed():
    done = subprocess.run([sys.executable, "-c", JOBS], capture_output=True, text=True, timeout=60)
    assert done.stdout.split() == ["True", "ValueError", "MemoryError", "MemoryError"]
    assert done.stderr == ""


def test_a_process_with_threads_is_not_forked():
    threaded = "import threading as t; t.Thread(target=t.Event().wait, daemon=True).start()"
    code = threaded + JOBS.partition("    for job")[0]
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("False\n", "")


def test_the_command_writes_the_same_bytes_as_the_library(dogs):
    assert run("build", DOGS, "--date", "2027-01-02").returncode == 0
    for ending in ("html", "pdf"):
        assert Path(f"dogs-report.{ending}").read_bytes() == dogs.save(f"a.{ending}").read_bytes()
    assert (
        run("worksheets", "--variants", 2, "--date", "2027-01-02", "-o", "b.html").returncode == 0
    )
    _, key = reportgen.worksheets(variants=2, date="2027-01-02").save("c.html")
    assert Path("b-key.html").read_bytes() == key.read_bytes()


def test_a_record_that_was_sent_to_the_helper_keeps_its_bytes():
    record = reportgen.evaluate(SAMPLES / "cancer_logistic.csv", positive="malignant").record
    assert to_json(pickle.loads(pickle.dumps(record))) == to_json(record)

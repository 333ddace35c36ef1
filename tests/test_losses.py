"""Nothing that the user has is replaced, and a hostile setting causes no traceback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, DOGS, refusal, run, write

import reportgen

pytestmark = pytest.mark.skipif(
    not Path("/dev/stdout").exists(), reason="needs /dev/stdout and links"
)


def test_metrics_are_appended_to_a_log():
    log = write("earlier\n", "log.txt")
    with log.open("a") as appended:
        command = [*COMMAND, "build", DOGS, "-o", "a.json", "--metrics", "/dev/stdout"]
        subprocess.run(command, stdout=appended, stderr=subprocess.DEVNULL, check=True)
    first, rest = log.read_text().split("\n", 1)
    assert (first, json.loads(rest)["accuracy"]) == ("earlier", 0.5)


def test_metrics_stand_alone_in_a_pipe():
    done = run("build", DOGS, "-o", "a.json", "--metrics", "/dev/stdout")
    assert json.loads(done.stdout)["accuracy"] == 0.5


def test_a_file_on_standard_input_is_not_replaced():
    rows = json.dumps([{"truth": "a", "pred": "a"}, {"truth": "b", "pred": "a"}])
    with write(rows, "in.json").open() as stream:
        done = run("build", "-", "-o", "in.json", stdin=stream)
    assert "is an input of this report" in done.stderr
    assert Path("in.json").read_text() == rows


def test_a_read_only_report_is_not_replaced(dogs):
    write("signed", "a.html").chmod(0o444)
    assert "read-only" in refusal(dogs.save, "a.html")
    assert "read-only" in refusal(reportgen.evaluate, DOGS, output=["b.html", "a.html"])
    assert (Path("a.html").read_text(), Path("b.html").exists()) == ("signed", False)


def test_metrics_are_not_written_over_another_kind_of_file():
    keep = write("a,b\n", "keep.csv")
    assert "does not end in .json" in refusal(reportgen.evaluate, DOGS, metrics=keep)
    assert keep.read_text() == "a,b\n"


def test_an_output_that_links_to_itself_is_refused(dogs):
    Path("loop.html").symlink_to("loop.html")
    assert "Cannot write loop.html" in refusal(dogs.save, "loop.html")


def test_closed_standard_input_is_refused():
    done = run("build", "-", preexec_fn=lambda: os.close(0))
    assert "Standard input is closed" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("arguments", [[], ["-o", "\udce9.html", "--title", "caf\udce9"]])
def test_a_name_that_is_not_utf8(arguments):
    name = write(DOGS.read_bytes(), "caf\udce9.csv")
    for words in (["build", name], ["compare", name, DOGS], ["build", "no\udce9.csv"]):
        done = subprocess.run([*COMMAND, *words, *arguments], capture_output=True)
        assert b"Traceback" not in done.stderr
        assert (done.returncode == 0) == (name in words), done.stderr
    assert "caf?.csv" in next(Path().glob("*\udce9*.html")).read_text(encoding="utf-8")


def test_jupyters_backend_is_not_needed():
    inherited = os.environ | {"MPLBACKEND": "module_of_another_environment"}
    done = run("build", DOGS, "-o", "a.html", "--figures", "figures", env=inherited)
    assert done.returncode == 0, done.stderr


def test_a_template_cache_that_was_cut_short_is_rebuilt(tmp_path):
    own = os.environ | {"TMPDIR": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    run("build", DOGS, "-o", "a.html", env=own)
    cached = list(tmp_path.rglob("*.cache"))
    for at, file in enumerate(cached):
        file.write_bytes(file.read_bytes()[: at * 3])
    assert cached
    assert run("build", DOGS, "-o", "b.html", env=own).stderr.count("Traceback") == 0
    assert Path("b.html").read_bytes() == Path("a.html").read_bytes()


def test_a_query_that_fails_in_mid_stream_is_one_error():
    duckdb = pytest.importorskip("duckdb")
    query = """select i % 2 as truth,
               case when i < 1500000 then i % 2 else error('bad row') end as pred
               from range(2000000) numbers(i)"""
    assert "bad row" in refusal(reportgen.evaluate, duckdb.sql(query))

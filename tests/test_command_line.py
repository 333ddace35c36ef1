"""The command as a process: its outputs, exit statuses, and how it fails."""

import getpass
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, DOGS, pdf_pages, run, write

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")


def files():
    return sorted(path.name for path in Path().iterdir())


def run_after(setup, *arguments):
    code = f"{setup}\nfrom reportgen.cli.main import main\nmain()"
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True
    )


def test_build_writes_both_formats_and_prints_the_results():
    done = run("build", DOGS)
    assert (done.returncode, done.stderr) == (0, "Wrote dogs-report.html, dogs-report.pdf\n")
    assert files() == ["dogs-report.html", "dogs-report.pdf"]
    assert "Not a dog            3          1" in done.stdout
    assert "Always answering “Dog” would do better" in " ".join(done.stdout.split())


def test_the_same_input_gives_the_same_bytes_from_anywhere(tmp_path):
    outputs = []
    for seed in "12":
        Path(seed).mkdir()
        source = shutil.copy(DOGS, tmp_path / seed)
        names = [f"{seed}/a.{kind}" for kind in ("html", "pdf", "json")]
        options = [word for name in names for word in ("-o", name)]
        run(
            "build",
            source,
            "--date",
            "2027-01-02",
            *options,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        outputs.append([Path(name).read_bytes() for name in names])
    assert outputs[0] == outputs[1]
    everything = outputs[0][0].decode() + outputs[0][2].decode() + " ".join(pdf_pages("1/a.pdf"))
    assert hashlib.sha256(DOGS.read_bytes()).hexdigest() in everything
    assert str(tmp_path) not in everything
    assert f"/{getpass.getuser()}/" not in everything


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["build", "gone.csv"], 1, "no such file"),
        (["build", DOGS, "--positive", "\x1b[2J"], 1, "\\x1b[2J"),
        (["build"], 2, "--cells"),
        (["build", DOGS, "--level", "5"], 2, "--level"),
        (["build", DOGS, "-o", "a.docx"], 2, ".html"),
        (["build", DOGS, "--layout", "handot"], 2, "Did you mean 'handout'"),
        (["compare", DOGS], 2, "two files"),
        (["render", DOGS], 1, "not a reportgen record"),
    ],
)
def test_a_fault_is_one_line_and_writes_nothing(arguments, status, said):
    done = run(*arguments)
    assert (done.returncode, done.stdout, files()) == (status, "", [])
    assert said in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_failed_requirement_exits_3_with_the_report_written():
    done = run("build", DOGS, "--require", "recall >= 0.67", "-o", "a.html")
    assert (done.returncode, files()) == (3, ["a.html"])
    assert "Not met: recall >= 0.67. Found: 66.7% (30.0 to 90.3)." in done.stdout


def test_help_version_and_completion():
    assert run("--version").stdout.startswith("reportgen 0.")
    text = run("build", "--help").stdout
    assert all(word in text for word in ("Columns", "Analysis", "--slice", "Examples:"))
    asking = {
        "_REPORTGEN_COMPLETE": "bash_complete",
        "COMP_WORDS": "reportgen build --paper l",
        "COMP_CWORD": "3",
    }
    assert run(env=os.environ | asking).stdout.split() == ["plain,letter"]
    assert "Commands:" in run().stdout


def test_completion_is_installed_once_and_keeps_the_start_up_file(tmp_path):
    start_up = write("alias a=b", ".bashrc")
    home = os.environ | {"HOME": str(tmp_path), "SHELL": "/bin/bash"}
    assert [run("--install-completion", env=home).returncode for _ in range(2)] == [0, 0]
    assert start_up.read_text() == "alias a=b\nsource ~/.bash_completions/reportgen.sh\n"
    assert "bash_complete" in Path(".bash_completions/reportgen.sh").read_text()
    assert "zsh" in run("--install-completion", env=home | {"SHELL": "/bin/csh"}).stderr


def test_an_output_never_overwrites_an_input():
    source = write('[{"truth": 1, "pred": 1}]', "a.json")
    os.link(source, "alias.json")
    for option in (["-o", "a.json"], ["-o", "alias.json"], ["--metrics", "./a.json"]):
        assert "is an input" in run("build", source, *option).stderr
    assert source.read_text() == '[{"truth": 1, "pred": 1}]'


def test_without_pango_the_html_is_written_and_the_error_says_what_to_install():
    write("print('a banner')\nraise OSError('cannot load library libpango')", "fake/weasyprint.py")
    done = run("build", DOGS, env=os.environ | {"PYTHONPATH": "fake"})
    assert (done.returncode, files()) == (1, ["dogs-report.html", "fake"])
    assert "needs the Pango library. To install it: " in done.stderr
    assert "banner" not in done.stdout + done.stderr


def test_a_missing_extra_gives_the_command_that_installs_it():
    done = run_after(
        "import sys; sys.modules['mlflow'] = None", "build", DOGS, "-o", "a.json", "--mlflow"
    )
    assert done.returncode == 1
    assert 'pip install ".[mlflow]"' in done.stderr


@posix_only
@pytest.mark.parametrize(
    ("setup", "status", "lines"),
    [
        # A limit on file size fails a write halfway, as a full disk does.
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))", 1, 1),
        ("import os; os.fsync = lambda _: os.kill(os.getpid(), 2)", 130, 0),
        ("import os; os.fsync = lambda _: os.kill(os.getpid(), 15)", 130, 0),
        ("import os; os.fsync = lambda _: os.kill(os.getpid(), 9)", -9, 0),
    ],
)
def test_a_run_that_dies_while_writing_leaves_the_earlier_report(setup, status, lines):
    write("earlier", "a.html")
    done = run_after(setup, "build", DOGS, "-o", "a.html")
    assert (done.returncode, len(done.stderr.strip().splitlines())) == (status, lines)
    assert Path("a.html").read_text() == "earlier"
    assert status == -9 or files() == ["a.html"]


def test_an_unwritable_place_is_one_message():
    write("", "taken")
    done = run("build", DOGS, "-o", "taken/a.html")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Cannot write" in done.stderr


@posix_only
def test_a_closed_pipe_does_no_harm():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*COMMAND, "build", DOGS, "-o", "a.html"], stdout=writing, stderr=subprocess.PIPE, text=True
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "Wrote a.html\n")


@posix_only
def test_an_interrupted_read_is_quiet():
    with subprocess.Popen(
        [*COMMAND, "build", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdin.write(
            b"truth,pred\n" + b"a,a\n" * 100_000
        )  # more than a pipe holds, so it is being read
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode, files()) == (b"", 130, [])


def test_two_runs_on_one_path_leave_one_whole_file():
    command = [*COMMAND, "build", DOGS, "-o", "a.html", "--title"]
    runs = [
        subprocess.Popen([*command, title], stdout=subprocess.DEVNULL)
        for title in ("First", "Second")
    ]
    assert [one.wait() for one in runs] == [0, 0]
    page = Path("a.html").read_text(encoding="utf-8")
    assert (files(), page.count("</html>"), ("First" in page) != ("Second" in page)) == (
        ["a.html"],
        1,
        True,
    )


def test_the_demo_has_every_layout_and_an_index():
    assert run("demo", "shown").returncode == 0
    index = Path("shown/index.html").read_text(encoding="utf-8")
    pages = {path.name for path in Path("shown").iterdir()} - {"index.html"}
    assert len(pages) == 68
    assert all(f'href="{name}"' in index for name in pages)

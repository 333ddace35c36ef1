"""The commands and code in the README and docs/ run as they are written."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from support import DOGS, DOGS_MATRIX, ROOT, SAMPLES, write

import reportgen
from reportgen.metrics.catalogue import METRICS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`([\w/.]+)`:\n\n)?```(\w+)\n(.*?)```", re.S)
OFFLINE = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "DVC_NO_ANALYTICS": "1",
    "WANDB_MODE": "offline",
    "WANDB_ERROR_REPORTING": "false",
}
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def execute(*command, **variables):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | OFFLINE | {"PATH": path} | variables
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"
    return done.stdout


@pytest.fixture(autouse=True)
def beside_the_samples(in_scratch_folder):
    shutil.copytree(SAMPLES, "sample_data")


# Installing is .ci/run's part, and benchmarks are not tests.
EXAMPLES = [
    pytest.param(page, language, code, id=f"{page.stem}-{at}")
    for page in PAGES
    for at, (_, language, code) in enumerate(blocks(page))
    if language in ("sh", "python") and not re.search("scripts/setup|pip install|benchmarks/", code)
]


@pytest.mark.parametrize(("page", "language", "code"), EXAMPLES)
def test_an_example_runs_and_writes_something(page, language, code):
    for extra in {"mlflow", "wandb"} & set(re.findall(r"^import (\w+)", code, re.M)):
        if not find_spec(extra):
            pytest.skip(f"needs {extra}")
    for name, _, content in blocks(page):
        if name:
            write(content, name)
    before = set(Path().iterdir())
    execute(*(["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]), code)
    assert set(Path().iterdir()) > before


def recipe(page, language, holding):
    return next(
        code
        for _, kind, code in blocks(ROOT / "docs" / page)
        if kind == language and holding in code
    )


def test_the_sql_recipe():
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv(DOGS).rename(columns={"predicted": "pred"}).assign(site="a").to_sql(
            "predictions", database
        )
        counts = pd.read_sql(recipe("saving.md", "sql", "GROUP BY"), database)
    assert reportgen.evaluate(counts, count="n", slices="site").record.matrix == DOGS_MATRIX


@pytest.mark.skipif(not find_spec("dvc"), reason="needs DVC")
def test_the_dvc_recipe():
    write(recipe("trackers.md", "yaml", "stages:"), "dvc.yaml")
    quiet = "dvc init -q --no-scm && dvc config core.check_update false && dvc repro -q"
    execute("bash", "-ec", quiet)
    shown = json.loads(execute("dvc", "metrics", "show", "--json"))
    assert shown[""]["data"]["metrics.json"]["data"]["accuracy"] == 0.5


def test_the_github_actions_step():
    script = textwrap.dedent(recipe("trackers.md", "yaml", "GITHUB").partition("\n")[2])
    execute("bash", "-ec", script, GITHUB_STEP_SUMMARY="summary.md")
    assert "✓ Met" in Path("summary.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")([^)"#]+)', page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_finding_and_metric_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    keys = [re.sub("^(macro|weighted)_", "", key) for key in METRICS]
    keys += [path.stem for path in (ROOT / "templates/findings").iterdir()]
    assert [key for key in keys if f"`{key}`" not in text] == []

"""The wheel holds every tracked file of the product."""

import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import ROOT

PACKAGES = {
    "reportgen": "reportgen",
    "templates": "reportgen_templates",
    "sample_data": "reportgen_sample_data",
}


@pytest.mark.skipif(
    not (find_spec("build") and (ROOT / ".git").exists()), reason="needs the dev extra and a clone"
)
def test_a_wheel_built_from_the_sdist_is_complete():
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    for name in tracked:
        Path("source", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, Path("source", name))
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", "dist", "source"],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    parts = [name.partition("/") for name in tracked]
    assert packed == {
        f"{PACKAGES[folder]}/{rest}" for folder, _, rest in parts if folder in PACKAGES
    }

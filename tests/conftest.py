import compileall
import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from support import DOGS, ROOT

import reportgen

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Many tests start the command, which would compile itself each time if bytecode is not written.
compileall.compile_dir(ROOT / "reportgen", quiet=1)
gc.set_threshold(200_000, 20, 20)  # as the command does
settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def dogs():
    return reportgen.evaluate(DOGS, date="2027-01-02")

import gc
import os

# Imports and Numba's compiler make millions of objects, which the collector would search too often.
gc.set_threshold(200_000, 20, 20)
# Each core has a worker already, and these libraries' idle threads would spin on the other one.
for name in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(name, "1")

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from ludogen.app.cli.main import run
from ludogen.orchestration.settings import apply_defaults

apply_defaults()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # it would double each subprocess's start
settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=120_000)  # an answer may need a solve, or a kernel to be compiled


@pytest.fixture(autouse=True, scope="session")
def solved_tables(tmp_path_factory):
    """The workers and their servers share one cache, which is not the user's."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    os.environ["LUDOGEN_CACHE"] = str(shared / "cache")


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    """Each test has its own working folder and store, and never sees the user's Prefect."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LUDOGEN_RUNS", str(tmp_path / "runs"))
    monkeypatch.setenv("LUDOGEN_CACHE", os.environ["LUDOGEN_CACHE"])  # `--cache` changes it
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    return tmp_path / "runs"


@dataclass
class Reply:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        assert (self.code, self.out) == (2, "")
        assert "Traceback" not in self.err
        return self.err


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Reply(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    installed = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        if not (installed or Path(playwright.chromium.executable_path).exists()):
            assert not os.environ.get("LUDOGEN_NEEDS_BROWSER"), "Chromium is missing"
            pytest.skip("no Chromium: install it, or run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=installed)


@pytest.fixture
def page(browser):
    """A tab that keeps its requests, and fails the test on any error in its console."""
    tab, errors = browser.new_context().new_page(), []
    tab.requested = []
    tab.on("request", lambda request: tab.requested.append(request.url))
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    tab.on("pageerror", errors.append)
    yield tab
    tab.context.close()
    # A test's server stops before its page does, which may have a request on its way.
    assert [each for each in errors if "net::ERR_CONNECTION_" not in str(each)] == []

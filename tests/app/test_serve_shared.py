"""Ludogen on the user's own Prefect server, which has a password. The tests share one server."""

import os
import subprocess
import sys
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import httpx
import pytest
from served import Api, family, grows, serving
from support import ROOT, launch, wait_until

from ludogen.app.ports import free_port
from ludogen.common.children import Child
from ludogen.store.run import Run

pytestmark = pytest.mark.slow

PASSWORD = "me:secret"
YEARLY = f"0 2 {(soon := date.today() + timedelta(days=2)).day} {soon.month} *"
PREFECT = [sys.executable, "-m", "prefect"]
GATED = """
import pathlib, time
import ludogen

class Gated(ludogen.Workflow):
    def record(self, players, context):
        while context.generation == 1 and not pathlib.Path(f"open-{context.seed}").exists():
            time.sleep(0.05)
        return players
"""


class Server:
    def __init__(self, home):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/api"
        self.api = Api(self.url, auth=tuple(PASSWORD.split(":")))
        self.settings = {"PREFECT_HOME": str(home), "PREFECT_SERVER_API_AUTH_STRING": PASSWORD}

    def start(self):
        self.child = Child(environment=self.settings)
        self.child.submit("ludogen.app.serve.server_process:run_server", self.port, False)
        self.process = self.child.process
        wait_until(self.answers, 180, pause=0.5)

    def answers(self):
        with suppress(httpx.TransportError):
            return self.api.get("/health").is_success

    def kill(self):
        self.child.stop()


@pytest.fixture(scope="module")
def running_server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"))
    server.start()
    yield server
    server.kill()


@pytest.fixture
def server(running_server, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", running_server.url)
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", PASSWORD)
    return running_server


def test_a_missing_password_gets_a_short_message(server, monkeypatch):
    monkeypatch.delenv("PREFECT_API_AUTH_STRING")
    with launch("serve") as process:
        _, said = process.communicate(timeout=120)
    assert process.returncode == 2
    assert "PREFECT_API_AUTH_STRING" in said
    assert len(said.splitlines()) == 1


def test_runs_outlive_a_second_serve_and_an_outage(server, tmp_path, monkeypatch):
    # Without its own retries, Prefect takes a short outage as badly as a long one.
    monkeypatch.setenv("PREFECT_CLIENT_MAX_RETRIES", "0")
    Path("gated.py").write_text(GATED)
    api = server.api

    def nights():
        return api.send_json(
            "/flow_runs/count", {"flow_runs": {"tags": {"all_": ["auto-scheduled"]}}}
        )

    with serving("--cron", YEARLY, "--allow", "gated.py") as first:
        short, long = (
            api.start(workflow="gated.py:Gated", run=run, seed=seed, generations=generations)
            for run, seed, generations in (("short", 1, 3), ("long", 2, 9999))
        )
        wait_until(lambda: Run("short").length() and Run("long").length(), pause=0.2)
        wait_until(nights, pause=0.5)

        other_home = os.environ | {"PREFECT_HOME": str(tmp_path / "other")}
        with serving("--cron", "off", env=other_home):
            assert api.deployment()["schedules"] == []
            assert nights() == 0
        assert {api.state(short)["type"], api.state(long)["type"]} == {"RUNNING"}
        assert not api.deployment()["paused"]

        processes = len(family(first))
        server.kill()
        try:
            Path("open-1").touch()
            wait_until(lambda: len(family(first)) < processes, pause=0.2)
            assert (Run("short").status(), Run("short").length()) == ("finished", 3)
            wait_until(lambda: "server is away" in Path("serve.log").read_text(), pause=0.2)
            Path("open-2").touch()
            grows("long")
        finally:
            server.start()
        assert api.ending(short)["type"] == "COMPLETED"
        assert api.state(long)["type"] == "RUNNING"
        api.ask_for(long, type="CANCELLING")
        assert api.ending(long)["type"] == "CANCELLED"

        last = api.start(workflow="gated.py:Gated", run="last", seed=3, generations=2)
        wait_until(Run("last").length, pause=0.2)
        Path("open-3").touch()
        api.ask_for(last, type="CANCELLING")
        assert api.ending(last)["type"] in ("COMPLETED", "CANCELLED")
    assert first.returncode == 0


def test_a_process_worker_runs_evolve_and_loads_only_what_its_owner_allows(server, monkeypatch):
    Path("gated.py").write_text(GATED)
    Path("open-0").touch()
    Path("other.py").write_text("open('loaded', 'w')")
    monkeypatch.setenv("LUDOGEN_ALLOW", str(Path("gated.py").resolve()))
    template = ROOT / "examples/work_pool.json"
    pool = ["work-pool", "create", "ludogen", "--type", "process", "--base-job-template", template]
    subprocess.run([*PREFECT, *pool], check=True)
    subprocess.run([sys.executable, ROOT / "examples/deploy_to_pool.py"], check=True)

    api, allow_other = server.api, {"job_variables": {"env": {"LUDOGEN_ALLOW": "other.py"}}}
    with pytest.raises(httpx.HTTPStatusError):
        api.start("evolve/pool", fields=allow_other, problem="other.py:Game")
    allowed = api.start("evolve/pool", workflow="gated.py:Gated", run="pooled", generations=2)
    refused = api.start("evolve/pool", problem="other.py:Game")
    subprocess.run([*PREFECT, "worker", "start", "--pool", "ludogen", "--run-once"], check=True)
    assert api.ending(allowed)["type"] == "COMPLETED"
    assert Run("pooled").length() == 2
    assert "LUDOGEN_ALLOW" in api.ending(refused)["message"]
    assert not Path("loaded").exists()

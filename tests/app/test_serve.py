"""`ludogen serve` with a real Prefect server of its own."""

import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import duckdb
import psutil
import pytest
from served import Api, family, grows, scheduled_at, serving
from support import (
    QUICK,
    QUICK_FLAGS,
    ROOT,
    WHIST,
    alive,
    assert_same_tables,
    launch,
    prefect_database,
    quick,
    wait_until,
)

import ludogen
from ludogen.app.ports import listen
from ludogen.store.run import Run

EXAMPLE = ROOT / "examples/custom_workflow.py"
QUICK_TEXT = " ".join(f"{key}={value}" for key, value in QUICK.items())
CRAWLING = """
import pathlib, time
import ludogen

class Crawling(ludogen.Workflow):
    def record(self, players, context):
        if pathlib.Path("crawl").exists():
            time.sleep(1)
        return players
"""


@pytest.mark.slow
def test_launches_in_every_form_beside_the_users_own_prefect(runs, tmp_path, monkeypatch):
    theirs = tmp_path / "theirs.db"
    monkeypatch.setenv("PREFECT_API_DATABASE_CONNECTION_URL", f"sqlite+aiosqlite:///{theirs}")
    monkeypatch.setenv("PREFECT_FLOWS_DEFAULT_RETRIES", "1")
    (tmp_path / "mine.toml").write_text("straight = 1500")
    (tmp_path / "other.py").write_text("open('loaded', 'w')")
    with serving(
        "--cron", "off", "--allow", "mine.toml", "--allow", EXAMPLE, "--allow", WHIST
    ) as served:
        api = Api(served.facts["api"])
        assert served.facts["runs"] == str(runs)
        assert api.deployment()["schedules"] == []
        form = api.deployment()["parameter_openapi_schema"]["properties"]
        assert {"problem", "recipe", "rules", "generations", "seed", "run"} < set(form)
        assert all(field["description"] for field in form.values())
        assert "default" not in form["settings"], "the form would open with no input"
        assert api.get("/health", headers={"Origin": "http://a.test"}).status_code == 403

        refused = api.start(problem="other.py:Game")
        not_allowed = api.start(workflow="other.py:Steps")
        own = api.start(
            fields={"name": "my own"},
            workflow=f"{EXAMPLE}:Custom",
            generations="2",
            seed="",
            settings=QUICK_TEXT,
        )
        swept = api.start("sweep/sweep", grid="top=4,8", generations=2, name="s")
        played = api.start(
            "tournament/tournament", game="farkle", entrants="naive,random", games="2"
        )
        tested = api.start(
            "playtest/playtest", game=WHIST, games="4", grid="seats=2,3", player="greedy"
        )
        options = (
            f"-p run=cli -p generations=3 -p rules=mine.toml -p 'settings={json.dumps(QUICK)}'"
        )
        subprocess.run(f"{served.facts['command']} {options}", shell=True, check=True)
        assert "--allow" in api.ending(refused)["message"]
        assert api.flow_run(refused)["run_count"] == 1
        assert "--allow" in api.ending(not_allowed)["message"]
        assert not (tmp_path / "loaded").exists()
        assert {api.ending(each)["type"] for each in (own, swept, played, tested)} == {"COMPLETED"}
        assert (Run("my-own").manifest.workflow, Run("my-own").length()) == ("Custom", 2)
        assert len(ludogen.sql("FROM runs WHERE sweep = 's'")) == 2
        wait_until(lambda: api.get("/artifacts/cli-champion/latest").is_success, pause=0.3)
        stored = duckdb.sql(f"SELECT generation FROM '{runs}/cli/parts/*/generations.parquet'")
        assert sorted(stored.fetchall()) == [(0,), (1,), (2,)]
        assert len(json.loads(api.get("/artifacts/cli-statistics/latest").json()["data"])) == 3
    assert prefect_database().exists()
    assert not theirs.exists()
    assert not (tmp_path / "prefect/prefect.db").exists()
    assert "Traceback" not in (tmp_path / "serve.log").read_text()


@pytest.mark.slow
def test_launches_during_a_run_a_retry_a_kill_and_a_schedule(runs, tmp_path):
    with serving("--cron", "off") as served:
        api = Api(served.facts["api"])
        unnamed = api.start(generations=9999)
        name = api.flow_run(unnamed)["name"]
        grows(name)
        later = scheduled_at(datetime.now(UTC) + timedelta(days=1))
        with ThreadPoolExecutor(10) as launchers:
            assert len(set(launchers.map(lambda _: api.start(fields=later), range(20)))) == 20

        api.ask_for(unnamed, type="CANCELLING")
        assert api.ending(unnamed)["type"] == "CANCELLED"
        assert Run(name).status() == "interrupted"
        wait_until(lambda: "press Retry" in api.log(unnamed))  # logs are sent in batches
        log = api.log(unnamed)
        assert not any(word in log.lower() for word in ("crash", "traceback", "exception")), log
        api.ask_for(unnamed, type="SCHEDULED", name="AwaitingRetry")
        killed = api.start(run="b", generations=9999)
        grows(name)
        grows("b")
        for process in family(served):
            with suppress(psutil.NoSuchProcess):
                process.kill()
    assert {folder.name for folder in runs.iterdir() if folder.is_dir()} == {name, "b"}

    nightly = ["--run", "b", "--more", 2, "--timezone", "europe/berlin", *QUICK_FLAGS]
    length = Run("b").length()
    with serving("--cron", "* * * * * */15", *nightly) as served:
        api = Api(served.facts["api"])
        assert api.state(killed)["type"] == "CRASHED"
        assert served.facts["nightly"]["timezone"] == "Europe/Berlin"
        long_ago = datetime.now(UTC) - timedelta(days=1)
        missed = [
            api.start(fields=scheduled_at(night) | {"tags": ["auto-scheduled"]}, run="c", more=1)
            for night in (long_ago + timedelta(hours=1), long_ago)
        ]
        assert api.ending(missed[1])["name"] == "Skipped"
        api.start(run=name)
        grows(name)
        wait_until(lambda: Run("b").length() > length and Run("b").status() == "finished", 180, 0.3)
        processes = family(served)
        served.send_signal(signal.SIGINT)
        assert served.wait(60) == 0
    assert not any(map(alive, processes))
    assert Run(name).status() == "interrupted"
    assert "Traceback" not in (tmp_path / "serve.log").read_text()
    assert (Run("b").length() - length) % 2 == 0
    quick(run="whole", generations=Run("b").length())
    assert_same_tables("whole", "b")


@pytest.mark.slow
def test_a_run_keeps_its_name_and_its_length_through_a_pause_and_a_retry(runs):
    Path("own.py").write_text(CRAWLING)
    quick(run="Small-Test", generations=10, workflow="own.py:Crawling")
    Path("crawl").touch()  # so that the run cannot end before Prefect has stopped it
    with serving("--cron", "off", "--allow", "own.py") as served:
        api, run = Api(served.facts["api"]), Run("Small-Test")
        extend = partial(api.start, fields={"name": "Small-Test"}, workflow="own.py:Crawling")
        launched = extend(more=80)
        grows(run.name)
        # As the UI's Pause and Resume do.
        api.ask_for(
            launched, type="PAUSED", name="Suspended", state_details={"pause_reschedule": 1}
        )
        wait_until(lambda: run.status() == "interrupted", 30, 0.1)
        assert run.length() < 60
        assert api.state(launched)["name"] == "Suspended"
        api.send_json(f"/flow_runs/{launched}/resume", {})
        grows(run.name)

        api.ask_for(launched, type="CANCELLING")
        assert api.ending(launched)["type"] == "CANCELLED"
        assert run.length() < 90
        Path("crawl").unlink()
        api.ask_for(launched, type="SCHEDULED", name="AwaitingRetry")
        assert api.ending(launched)["type"] == "COMPLETED"
        assert run.length() == 90
        assert api.ending(extend(more=2))["type"] == "COMPLETED"
    assert ([folder.name for folder in runs.iterdir()], run.length()) == (["Small-Test"], 92)
    assert "Traceback" not in Path("serve.log").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--cron", "nightly"], "not a cron expression"),
        (["--timezone", "Berlin"], "Europe/Berlin"),
        (["--allow", "nothing.py"], "no such file"),
        (["--recipe", "knine"], "Did you mean knime"),
    ],
)
def test_bad_options_are_refused_in_the_evening(flags, cause, cli):
    assert cause in cli("serve", *flags).refusal


@pytest.mark.slow
def test_a_taken_port_or_a_dead_server_gets_a_short_message(cli, monkeypatch):
    with listen(0) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot use port {port}" in cli("serve", "--port", port).refusal
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{port}/api")
    with launch("serve") as process:
        _, said = process.communicate(timeout=60)
    assert process.returncode == 2
    assert said.startswith("Error: Cannot reach the Prefect server")
    assert len(said.splitlines()) == 1

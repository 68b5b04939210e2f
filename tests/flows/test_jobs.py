"""A job's parameters are declared once, and every job resumes from its name."""

import inspect
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated

import pytest
from cyclopts import App
from support import PIG, QUICK, Coins, quick

import ludogen
from ludogen.app.cli.flags import takes
from ludogen.app.cli.main import app
from ludogen.flows import launch_form
from ludogen.flows.deployments import FLOWS
from ludogen.flows.evolve.flow import JOB
from ludogen.flows.evolve.request import EvolveRequest
from ludogen.flows.job import Job, all_jobs
from ludogen.flows.request import Kind, Parameter
from ludogen.orchestration.serving import Serving


@dataclass(frozen=True, kw_only=True)
class Longer(EvolveRequest):
    """Evolve, with one more parameter."""

    cool_off: Annotated[int | None, Parameter("Seconds to rest.", Kind.WHOLE)] = None


def test_a_new_parameter_reaches_the_command(capsys, runs):
    line = App(result_action="return_value")
    line.default(takes(Longer)(lambda request: request))
    assert line(["x", "--cool-off", "1,500"]) == Longer(problem="x", cool_off=1500, runs=runs)
    line(["--help"])
    assert "Seconds to rest." in capsys.readouterr().out


def test_a_new_parameter_reaches_python():
    function = Job("longer", Longer, lambda request: request, lambda plan: plan).function()
    assert function("x", cool_off=3) == Longer(problem="x", cool_off=3)
    assert "cool_off: Seconds to rest." in function.__doc__
    with pytest.raises(TypeError, match="cool_of"):
        function(cool_of=3)


def test_a_new_parameter_reaches_the_deployment(monkeypatch):
    from prefect import flow

    serving = Serving(runs=Path("owners"), files=[])
    monkeypatch.setattr(launch_form, "run_launched", lambda work: work())
    monkeypatch.setattr(launch_form, "this_flow_run", lambda: None)
    monkeypatch.setattr(launch_form, "Serving", SimpleNamespace(of=lambda _: serving))

    @flow
    @launch_form.launch_form(Longer)
    def longer(request, _):
        return request

    assert longer.parameters.properties["cool_off"]["description"] == "Seconds to rest."
    assert longer.fn(cool_off="1,500", seed=" ") == Longer(cool_off=1500, runs=Path("owners"))


@pytest.mark.parametrize("deployed", FLOWS, ids=lambda flow: flow.name)
def test_a_deployment_takes_what_its_command_takes(deployed):
    flags = inspect.signature(app[deployed.name].default_command).parameters.keys()
    owners = {"runs", "threads", "dask", "arena", "allow", "out", "direct", "json"}
    assert deployed.parameters.properties.keys() == flags - owners


def test_every_job_is_a_public_function():
    names = {job.name.replace("-", "_") for job in all_jobs()}
    assert {"evolve", "playtest", "sweep_nets"} < names < set(ludogen.__all__)


def test_a_run_is_planned_once(cli, monkeypatch):
    from ludogen.flows.evolve import plan

    loaded = []
    load = plan.load_problem
    monkeypatch.setattr(plan, "load_problem", lambda *given: loaded.append(1) or load(*given))
    assert not cli(
        "evolve", "--direct", "--no-report", "--generations", 1, "--set", "trials=9"
    ).code
    assert len(loaded) == 1


def test_a_plan_that_another_process_has_overtaken_is_made_again():
    quick(Coins, run="a", generations=2)
    plan = JOB.plan(EvolveRequest(problem=Coins, run="a", more=1, report=False))
    JOB.plan_and_run(replace(plan.request, more=3))
    assert JOB.run(plan).generations == 6


@pytest.mark.slow
def test_a_playtest_resumes_from_its_name(cli, runs):
    grid = {"target": [500, 1000], "seats": [2, 3]}
    options = {"grid": grid, "games": 6, "player": "naive", "seed": 4, "rule": {"min_bank": 200}}
    whole = ludogen.playtest("farkle", run="p", **options)
    shutil.rmtree(max((runs / "p/parts").iterdir()))
    assert cli("playtest", "--run", "p", "--direct").code == 0
    assert ludogen.playtest(run="p").measures.equals(whole.measures)
    assert "other rules, seats or grid" in cli("playtest", "--run", "p", "--seats", 4).refusal


@pytest.mark.slow
def test_a_sweep_resumes_from_its_name_as_it_was_last_asked_for(cli, runs):
    options = {
        "grid": {"top": [4, 8]},
        "seeds": range(2),
        "settings": QUICK | {"target": None},
        "rules": "zilch",
    }
    ludogen.sweep(name="s", generations=1, **options)
    whole = ludogen.sweep(name="s", generations=2, settings={"patience": 0})
    shutil.rmtree(runs / "s-top-8-s1")
    assert cli("sweep", "--name", "s", "--direct").code == 0
    assert ludogen.sweep(name="s").equals(whole)
    assert whole["generations"].to_list() == [2] * 4
    (runs / "s.sweep.json").unlink()
    assert "no record of its options" in cli("sweep", "--name", "s").refusal


def test_a_sweep_loads_no_file_on_its_own_word(cli):
    Path("mine.toml").write_text("top = 4")
    ludogen.sweep(name="s", grid={"recipe": ["mine.toml"]}, generations=1, settings=QUICK)
    assert "grid of sweep s again" in cli("sweep", "--name", "s").refusal


@pytest.mark.slow
def test_a_match_gives_its_result_again_from_its_name(cli):
    played = ludogen.match(PIG, "greedy", "random", games=301, run="m")
    assert ludogen.match(run="m") == replace(played, seconds=0)
    assert "as stored" in cli("match", "--run", "m").out
    assert "already a run" in cli("match", PIG, "greedy", "random", "--run", "m").refusal

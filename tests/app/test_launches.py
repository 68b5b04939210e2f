"""What a launch may send, and what its flow run is then allowed to do."""

from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from ludogen import InputError
from ludogen.flows import launch_form
from ludogen.flows.evolve.request import EvolveRequest
from ludogen.flows.sweep.request import SweepRequest
from ludogen.flows.tournament.request import TournamentRequest
from ludogen.orchestration.serving import Serving


def read(request_type, allowed=(), **sent):
    """What the one field that is sent comes to."""
    serving = Serving(runs=Path("runs"), files=[Path(name).resolve() for name in allowed])
    return getattr(launch_form.read_form(request_type, sent, serving), *sent)


@pytest.mark.parametrize("sent", [2000, "2000", " 2,000 ", "2000.0"])
def test_a_number_may_come_as_text(sent):
    assert repr(read(TournamentRequest, games=sent)) == "2000"


@pytest.mark.parametrize("sent", ["many", "2.5", "1,2"])
def test_other_text_is_no_whole_number(sent):
    with pytest.raises(InputError, match=r"games cannot be .* a whole number"):
        read(TournamentRequest, games=sent)


@pytest.mark.parametrize(
    "sent",
    [
        "trials=5,000 top=10",
        "trials = 5,000,top=10\n",
        "Trials=5,000;\ntop=10;",
        '{"trials": "5,000", "top": "10"}',
        {"trials": "5,000", "top": "10"},
    ],
)
def test_settings_come_as_pairs_or_json(sent):
    assert read(SweepRequest, settings=sent) == {"trials": "5,000", "top": "10"}


def test_a_grid_comes_as_pairs():
    grid = read(SweepRequest, grid="top=10, 40 trials=1,000;2,000")
    assert grid == {"top": ["10", "40"], "trials": ["1,000", "2,000"]}
    assert list(read(SweepRequest, grid="top=4,8 rule.target=500,900")) == ["top", "rule.target"]


@pytest.mark.parametrize(("sent", "cause"), [("5000", "KEY=VALUE"), ("{top: 1}", "Invalid JSON")])
def test_unreadable_settings_are_refused(sent, cause):
    with pytest.raises(InputError, match=cause):
        read(SweepRequest, settings=sent)


@pytest.mark.parametrize(
    "entrants",
    [
        ["naive", "perfect"],
        ["threshold:points=1,000,dice=2", "threshold:points=350", "run:a@3"],
        ["remote:ann", "remote:bob"],
    ],
)
def test_commas_or_spaces_part_entrants(entrants):
    for sent in (entrants, [",".join(entrants)], *(gap.join(entrants) for gap in (",", ", ", " "))):
        assert read(TournamentRequest, entrants=sent) == entrants


def test_a_comma_in_a_secret_or_a_files_name_parts_nothing():
    Path("a,b.csv").touch()
    assert read(TournamentRequest, ["a,b.csv"], entrants="a,b.csv remote:ann:x,y") == [
        "a,b.csv",
        "remote:ann:x,y",
    ]


def test_a_warm_start_loads_only_a_file_that_is_allowed():
    assert read(EvolveRequest, ["a.csv"], start_from="old, a.csv") == ["old", "a.csv"]
    with pytest.raises(InputError, match=r"'b\.csv' was not allowed"):
        read(EvolveRequest, ["a.csv"], start_from="old, b.csv")


def test_a_flow_runs_name_names_the_run():
    typed = ["Small-Test", "greedy-pig", "a_b", "Für Anna, 2nd try", "?"]
    names = ["Small-Test", "greedy-pig", "a_b", "Fur-Anna-2nd-try", None]
    assert list(map(launch_form.run_name, typed)) == names


def test_a_worker_takes_no_store_that_it_would_delete(monkeypatch):
    monkeypatch.delenv("LUDOGEN_RUNS")
    with TemporaryDirectory(suffix="prefect") as folder:
        monkeypatch.chdir(folder)
        with pytest.raises(InputError, match="LUDOGEN_RUNS"):
            Serving.of(SimpleNamespace(work_pool_name="pool", job_variables={}))


def test_a_launch_cannot_change_a_workers_environment(monkeypatch):
    deployed = {"env": {"LUDOGEN_ALLOW": "mine.py"}}
    client = SimpleNamespace(read_deployment=lambda _: SimpleNamespace(job_variables=deployed))
    monkeypatch.setattr("ludogen.orchestration.serving.get_client", lambda **_: nullcontext(client))

    def launch(variables):
        Serving.of(SimpleNamespace(work_pool_name="pool", deployment_id=1, job_variables=variables))

    launch(deployed)  # as the form sends it
    with pytest.raises(InputError, match="job variable 'env'"):
        launch({"env": {"LUDOGEN_ALLOW": "other.py"}})

"""A picture that cannot be drawn costs only that picture."""

import subprocess
import sys
import warnings
from pathlib import Path

import psutil
import pytest
from support import LUDOGEN, QUICK_FLAGS, ROOT, Coins, alive, quick, wait_until

import ludogen
from ludogen.report import renderer

COINS = f"{ROOT}/tests/support.py:Coins"
POINT = {"data": {"values": [{"x": 0}]}, "mark": "point"}


@pytest.fixture
def dying_renderer(monkeypatch):
    monkeypatch.setattr(renderer, "_convert", "support:abort")
    monkeypatch.setattr(renderer, "_children", {})


@pytest.mark.slow
def test_a_renderer_that_dies_costs_only_the_report(dying_renderer, cli, runs):
    quick(Coins, run="a", generations=1)
    (runs / "a/report.html").write_text("out of date")
    with warnings.catch_warnings(action="default"):
        reply = cli("evolve", COINS, "--direct", "--run", "a", "--more", 1)
    assert reply.code == 0
    assert "report.html was not written" in reply.err
    assert "Stored in" in reply.out
    assert "Report:" not in reply.out
    assert "ulimit -v" in cli("report").refusal


def test_a_renderer_that_dies_does_not_cost_a_match(dying_renderer):
    with pytest.warns(UserWarning, match="match.png was not written"):
        assert ludogen.match("farkle", "random", "naive", games=4, plot="match.png").games == 4


@pytest.mark.parametrize("error", [KeyError("mine"), SystemExit("mine")])
def test_a_card_that_raises_costs_only_the_report(error, monkeypatch):
    def card(self, genome):
        raise error

    monkeypatch.setattr("ludogen.report.drawing.spec_to_svg", lambda _: "<svg/>")
    with pytest.warns(UserWarning, match="(?s)report.html was not written.*mine"):
        outcome = quick(type("Odd", (Coins,), {"card": card}), generations=1, report=True)
    assert outcome.status == "finished"


def test_the_renderer_carries_on_after_a_bad_chart():
    with pytest.raises(ludogen.LudogenError, match="could not be drawn"):
        renderer.spec_to_svg({"mark": "no such mark"})
    assert renderer.spec_to_svg(POINT).startswith("<svg")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_limit_on_address_space_costs_only_the_report():
    limited = ["bash", "-c", 'ulimit -c 0 -v 8000000; exec "$@"', "bash", *LUDOGEN]
    words = ["evolve", COINS, "--direct", "--generations", "2", *QUICK_FLAGS]
    done = subprocess.run([*limited, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "report.html was not written" in done.stderr
    assert "Stored in" in done.stdout


@pytest.mark.slow
def test_the_renderer_serves_an_unguarded_script_and_ends_with_it():
    lines = [
        "from ludogen.report.renderer import spec_to_svg",
        f"print(spec_to_svg({POINT})[:4], flush=True)",
        "input()",
    ]
    Path("script.py").write_text("\n".join(lines))
    with subprocess.Popen([sys.executable, "script.py"], stdin=-1, stdout=-1, text=True) as script:
        assert script.stdout.readline() == "<svg\n"
        [child] = psutil.Process(script.pid).children()
        script.kill()
    wait_until(lambda: not alive(child))

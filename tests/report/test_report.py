import re
import shlex
from pathlib import Path

import altair as alt
import numpy as np
import polars as pl
import pytest
from support import CUT_OFF, QUICK, Coins, look, quick

import ludogen
import ludogen.games.farkle
from ludogen.queries.runner import connect
from ludogen.report.charts import PROGRESS_CHARTS, SINGLE_RUN_CHARTS
from ludogen.report.diagnosis import diagnose
from ludogen.report.page import page as report_page
from ludogen.store.run import Run

NASTY = ["=1+1", "<img src=x onerror=alert(1)>", 'it\'s "quoted" & </svg>']
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("svg text")]
    .filter((text) => text.checkVisibility())
    .map((text) => [parseFloat(getComputedStyle(text).fontSize), text.getScreenCTM()])
    .map(([size, { a, b }]) => size * Math.hypot(a, b)))"""


class Odd(Coins):
    name, unit = "<b>odd</b>", "<i>bits</i>"
    genes = ludogen.Choices(NASTY, 3, names=[NASTY] * 3)

    def score(self, genomes, seed, trials):
        return genomes.sum(axis=1) - 100.0, np.zeros(len(genomes))


class Luck(Coins):
    """Fitness that is nothing but noise."""

    def score(self, genomes, seed, trials):
        noise = [np.random.default_rng([seed, *genome]).normal() for genome in genomes]
        return np.array(noise), np.ones(len(genomes))


class Climb(Coins):
    genes = ludogen.Reals([str(n) for n in range(200)], 0, 1)

    def score(self, genomes, seed, trials):
        return genomes.sum(axis=1), np.zeros(len(genomes))


def test_a_run_leaves_a_page_that_asks_for_nothing(page):
    outcome = quick("farkle-table", recipe="knime", generations=3, report=True)
    page.goto(address := (outcome.folder / "report.html").as_uri())
    assert page.requested == [address]
    assert page.locator("figure svg:visible").count() == 7
    words = page.inner_text("body")
    for expected in (
        f"{outcome.champion.exact:.5g}",
        "Written on",
        "costliest",
        "rolled 1: keep 1",
    ):
        assert expected in words
    assert "No simple card" in words and "This card" not in words
    for width in (320, 390, 860):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(SMALLEST_TEXT) >= 9
        look(page, "report")
        assert page.evaluate(CUT_OFF, ".by-row, .wide") == 0
    diagram = page.locator("figure svg").last.text_content()
    assert "Rule-based" in diagram
    assert "elites" not in diagram


@pytest.mark.slow
def test_labels_stay_text(page, cli):
    outcome = quick(Odd, run="odd", generations=1, report=True)
    page.goto((outcome.folder / "report.html").as_uri())
    assert page.locator("img, i, p b:text('odd')").count() == 0
    assert all(label in page.inner_text(".card") for label in NASTY)
    assert NASTY[1] in page.locator("figure svg:visible").nth(3).text_content()
    assert NASTY[1] in cli("query", "trait-drift").out
    cli("query", "fixation", "--out", "fixed.csv")
    assert set(pl.read_csv("fixed.csv")["trait"]) == {"'=1+1", *NASTY[1:]}


@pytest.mark.slow
def test_runs_overlay_and_each_chart_is_a_picture(cli):
    ludogen.sweep(grid={"top": [4, 8]}, seeds="1-2", name="s", generations=2, settings=QUICK)
    quick(Coins, run="coins", generations=2)
    assert cli("report", "s-top-4-s1", "coins", "--out", "both.html").code == 0
    assert Path("both.html").read_text("utf-8").count(">Fitness by generation<") == 2 * 2
    overlay = ludogen.write_report("s", "s.svg").read_text("utf-8")
    assert re.findall(r">(top=\d)<", overlay) in (["top=4", "top=8"], ["top=8", "top=4"])
    for chart in ("variants", "gap", "diversity", "drift", "founders", "family", "workflow"):
        run = "s" if chart == "variants" else "s-top-4-s1"
        assert cli("report", run, "--chart", chart).code == 0
        assert Path(f"{chart}.png").read_bytes().startswith(b"\x89PNG")
    assert "Did you mean drift" in cli("report", "--chart", "drit").refusal
    assert "one run" in cli("report", "s", "--chart", "family").refusal
    assert "known optimum" in cli("report", "coins", "--chart", "gap").refusal


@pytest.mark.parametrize(
    ("problem", "options", "verdicts"),
    [
        (Coins, {"generations": 3}, ["Too early"]),
        (Climb, {"generations": 18}, ["Still improving"]),
        (Luck, {"generations": 19}, ["No better", "Levelled off", "Noise"]),
        (
            Coins,
            {"generations": 19, "recipe": "knime", "settings": {"top": 1, "mutation_rate": 0}},
            ["Worse", "Levelled off", "Diversity is gone"],
        ),
    ],
)
@pytest.mark.slow
def test_the_diagnosis_follows_the_numbers(problem, options, verdicts):
    run = Run(quick(problem, **options).run)
    with connect([run]) as connection:
        found = [finding.verdict for finding in diagnose(connection, run)]
    assert len(found) == len(verdicts), found
    assert all(map(str.startswith, found, verdicts)), found


@pytest.mark.parametrize(
    ("problem", "generations", "suggested"),
    [
        pytest.param("farkle-table", 12, "--recipe eda", marks=pytest.mark.slow),
        ("farkle-turn", 2, "--more"),
    ],
)
def test_each_suggested_command_works_when_pasted(cli, problem, generations, suggested):
    stuck = {"top": 1, "mutation_rate": 0, "population": 20, "trials": 20, "holdout_trials": 20}
    options = {"recipe": "knime", "rule": {"min_bank": 350}, "settings": stuck}
    run = Run(quick(problem, generations=generations, **options).run)
    with connect([run]) as connection:
        commands = [finding.command for finding in diagnose(connection, run) if finding.command]
    assert suggested in commands[0]
    for command in commands:
        ran = cli(*shlex.split(command)[1:], "--direct", "--no-report", "--json").json["run"]
        assert Run(ran).manifest.rules == run.manifest.rules


def test_a_card_is_shown_only_if_it_plays_as_the_champion_does():
    problem = ludogen.games.farkle.TurnProblem()
    sound = np.array([68, 123, 179, 130, 300, 1200, 0.3, 0.15, 0.42, 0.84, 0.87, 0.92])
    assert "This card agrees" in next(iter(problem.card(sound)))
    table = ludogen.games.farkle.TableProblem()
    genome = table.genes.sample(np.random.default_rng(0), 1)[0]
    ((words, rows),) = table.card(genome).items()
    assert "its own moves" in words and len(rows) == 20
    assert rows.join(table.strategy(genome), rows.columns, "anti").is_empty()


@pytest.mark.slow
def test_each_chart_is_an_altair_object_and_results_show_in_a_notebook():
    outcome = quick(Odd, run="odd", generations=3)
    quick(run="turn", generations=3)
    match = ludogen.match("farkle", "naive", "run:turn", games=100)
    charts = [
        ludogen.chart(name) for name in (*PROGRESS_CHARTS, *SINGLE_RUN_CHARTS) if name != "variants"
    ]
    charts += [ludogen.chart("drift", "odd", gene="=1+1"), ludogen.chart("match", match)]
    charts += [ludogen.chart("Drift", gene="hope with 3")]
    for chart in charts:
        assert isinstance(chart, alt.TopLevelMixin) and chart.to_dict()["config"]["font"]
    with pytest.raises(ludogen.InputError, match="6 genes hold 'hope'"):
        ludogen.chart("drift", gene="hope")
    assert "&lt;i&gt;bits" in outcome._repr_html_() and "<i>" not in outcome._repr_html_()
    assert f"<td>{match.win_rate[0]:.2%}</td>" in match._repr_html_()


def test_the_founders_shares_are_the_mean_of_the_parents_own():
    quick(Coins, generations=5, settings={"top": 6})
    parents = ludogen.sql("SELECT player_id FROM players WHERE generation = 4 AND selected")
    each = pl.concat(ludogen.query("founder-share", player=n) for n in parents["player_id"])
    expected = dict(each.group_by(pl.col("player_id").cast(str)).agg(pl.sum("share") / 6).rows())
    found = ludogen.query("founder-drift").filter(generation=4)
    assert dict(found.select("founder", "share").rows()) == pytest.approx(expected)
    assert ludogen.query("founder-drift", since=2, depth=2)["generation"].unique().len() == 2


def test_genes_are_traced_only_as_deep_as_asked():
    quick(Coins, generations=8)
    whole, near = ludogen.query("gene-origin"), ludogen.query("gene-origin", depth=3)
    is_old = whole["generation"] < 4
    assert is_old.any() and (near["origin"] == "earlier").equals(is_old)
    assert near.filter(~is_old).equals(whole.filter(~is_old))


@pytest.mark.parametrize("length", [1, 2])
def test_a_run_that_grows_while_it_is_reported_is_told_as_it_was(length):
    quick(Coins, run="live", generations=length)
    run = Run("live")
    with connect([run]) as connection:
        quick(Coins, run="live", generations=12)
        assert diagnose(connection, run)[-1].verdict == "Too early to tell."
        assert "Too early to tell." in report_page(connection, [run], lambda _: None)

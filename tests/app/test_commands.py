from pathlib import Path

import polars as pl
import pytest
from support import QUICK_FLAGS, quick


def test_evolve_prints_one_json_document(cli):
    result = cli(
        "evolve", "--direct", "--generations", 3, "--run", "a", "--json", *QUICK_FLAGS
    ).json
    assert (result["run"], result["generations"]) == ("a", 3)
    assert result["optimum"] == pytest.approx(498.910331744)
    last = "SELECT champion_id AS player_id, holdout, holdout_se, exact FROM generations"
    assert cli("sql", last, "--json").json[-1].items() <= result["champion"].items()


@pytest.mark.slow
def test_the_summary_tells_the_story(cli):
    said = cli("evolve", "Farkle Turn", "--direct", "--generations", 3, *QUICK_FLAGS).out
    for words in ("of the optimum", "Generation 0", "With 3 dice left", "ludogen export"):
        assert words in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["evolve", "farkle-trun"], "farkle-turn"),
        (["evolve", "--recipe", "knme"], "Did you mean knime"),
        (["evolve", "--rules", "none.toml"], "No such file"),
        (["evolve", "--set", "trials"], "KEY=VALUE"),
        (["evolve", "--generations", "0"], "generations"),
        (["evolve", "--generations", "many"], "whole number"),
        (["evolve", "--generations", "5", "--more", "5"], "not both"),
        (["evolve", "--seed=-1"], "seed"),
        (["evolve", "--threads", "0"], "threads"),
        (["evolve", "--nope"], "--nope"),
        (["nope"], "nope"),
        (["sql", "FROM runs"], "no runs"),
        (["export", "a"], "no runs"),
        (["farkle", "score", "1", "7"], "'7' is not a die"),
    ],
    ids=str,
)
def test_bad_input_exits_2_and_leaves_nothing(cli, runs, arguments, cause):
    assert cause in cli(*arguments).refusal
    assert not runs.exists()


def test_farkle_score_and_solve(cli):
    assert cli("farkle", "score", 1, 1, 1, 1, "--json").json["points"] == 1100
    assert cli("farkle", "score", "2,3,4", "--json").json["points"] == 0
    solved = cli("farkle", "solve", "--rules", "Basic", "--json").json
    assert solved["turn_value"] == pytest.approx(446.571440344)


def test_export_matches_the_strategies_view(cli):
    champion = quick(run="a", generations=2).champion.player_id
    stored = cli(
        "sql",
        f"SELECT dice, from_total, keep, action FROM strategies WHERE player_id = {champion}",
        "--json",
    ).json
    assert cli("export", "a", "--out", "best.parquet").code == 0
    assert pl.read_parquet("best.parquet").to_dicts() == stored
    assert cli("export", "a", "--player", 7, "--out", "out/other.CSV").code == 0
    assert Path("out/other.CSV").read_text().startswith("dice,from_total,keep,action\n1,0,1,")
    assert "no player 99" in cli("export", "a", "--player", 99).refusal
    assert ".csv" in cli("export", "a", "--out", "best.xlsx").refusal
    assert "Unknown run 'b'" in cli("export", "b").refusal


def test_a_mistyped_path_is_named(cli):
    assert "Cannot read ~house.toml" in cli("farkle", "solve", "--rules", "~house.toml").refusal
    assert "no runs" in cli("query", "ancestry", "--runs", "~nobody-at-all").refusal
    assert "is a folder" in cli("arena", "--port", 0, "--database", ".").refusal

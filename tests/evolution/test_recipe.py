from pathlib import Path

import polars as pl
import pytest

from ludogen import InputError
from ludogen.common.text import as_seconds
from ludogen.evolution.recipe import load_recipe
from ludogen.evolution.split_rule import parse_rule
from ludogen.games.catalog import PROBLEMS


def test_a_file_lies_on_its_base_and_settings_on_the_file():
    Path("mine.toml").write_text(
        'Extends = "KNIME"\ntop = 20\ntrials = 5\n[problem.Farkle_Table]\ntop = 30\n'
    )
    assert load_recipe("mine.toml", "farkle-turn", builtins=PROBLEMS).top == 20
    recipe = load_recipe("mine.toml", "farkle-table", {"Trials": "10,000", "mutation-rate": "2%"})
    assert (recipe.top, recipe.offspring) == (30, 4)
    assert (recipe.trials, recipe.mutation_rate) == (10_000, 0.02)


def test_shares_follow_the_population():
    recipe = load_recipe("refined", "farkle-match", {"population": 40})
    assert (recipe.count("top"), recipe.count("elites")) == (10, 1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"populaton": 5}, "Did you mean population"),
        ({"population": 10**9}, "100000"),
        ({"population": True}, "population"),
        ({"top": 401}, "top"),
        ({"top": "lots"}, "25%"),
        ({"elites": 11}, "elites"),
        ({"mutation_rate": "nan"}, "mutation_rate"),
        ({"mutation_rate": 2}, "mutation_rate"),
        ({"fitness": "best"}, "simulated"),
        ({"population": 100_000, "top": 100_000}, "rows of parentage"),
        ({"split_rule": "__import__('os')"}, "Unknown column"),
        ({"split_rule": "rank_a = 1; DROP"}, "found ';'"),
        ({"split_rule": "(rank_a = 1"}, "closing bracket"),
        ({"split_rule": "rank_a + 1 = 2"}, "comparison"),
        ({"split_rule": "not " * 200 + "true"}, "500 characters"),
        ({"split_rule": ""}, "end of the rule"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        load_recipe("knime", "farkle-table", settings)


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        ("rank_a <> rank_b OR offspring = 1", [0, 2, 3]),
        ("NOT $rank_a$ = $rank_b$ => TRUE", [2, 3]),
        ("rank_a = 1 or rank_a = 2 and offspring = 9", [0, 1, 2]),
        ("(rank_a = 1 or rank_a = 2) and offspring >= 1.5", [1, 3]),
        ("TRUE", [0, 1, 2, 3]),
        ("2 < 1", []),
    ],
)
def test_split_rules(rule, rows):
    table = pl.DataFrame(
        {"rank_a": [1, 1, 1, 2], "rank_b": [1, 1, 2, 1], "offspring": [1, 2, 1, 2]}
    )
    assert table.with_row_index().filter(parse_rule(rule))["index"].to_list() == rows


def test_lengths_of_time():
    spans = ["8h", "1H 30min", "90 minutes", 45, "0.5s"]
    assert [as_seconds(span) for span in spans] == [28800, 5400, 5400, 45, 0.5]
    for span in ("", "soon", "-1", "0", "5 months"):
        with pytest.raises(InputError, match="length of time"):
            as_seconds(span)


@pytest.mark.parametrize(
    "rule",
    ["rank_a", "rank_a = 1 = 2", "rank_a -1", "true true", "true) or (true", "abs(rank_a) = 1"],
)
def test_sql_beyond_comparisons_is_refused(rule):
    with pytest.raises(InputError):
        parse_rule(rule)


def with_sections(problem, *sections):
    Path("mine.toml").write_text("".join(f"[{section}]\ntop = 7\n" for section in sections))
    return load_recipe("mine.toml", problem, builtins=PROBLEMS)


@pytest.mark.parametrize(
    ("problem", "section", "cause"),
    [
        ("farkle-turn", "problem.farkle-trun", "Did you mean farkle-turn"),
        ("farkle-turn", "problem.FarkleTurn", "Did you mean farkle-turn"),
        ("farkle-turn", "problem.cribage-net", "Did you mean cribbage-net"),
        ("knapsack", "problem.knapsacks", "Did you mean knapsack"),
        ("farkle-turn", "problems.farkle-turn", r"\[problem.farkle-turn\]"),
    ],
)
def test_a_misspelt_section_is_refused(problem, section, cause):
    with pytest.raises(InputError, match=cause):
        with_sections(problem, section)


@pytest.mark.filterwarnings("error")
def test_one_recipe_serves_several_problems():
    assert with_sections("farkle-turn", "problem.pig", "problem.cribbage-net").top == "15%"
    assert with_sections("knapsack", "problem.knapsack", "problem.knapsacks").top == 7


@pytest.mark.parametrize(
    ("problem", "other"),
    [("pig", "peg"), ("maze-10", "maze-20"), ("maze-a", "maze-b"), ("farkle-turn", "farkle")],
)
def test_a_similar_section_gets_a_warning(problem, other):
    with pytest.warns(UserWarning, match=f"problem.{other}. is not used"):
        assert with_sections(problem, f"problem.{other}").top == load_recipe("refined", problem).top


def test_commands_check_sections(cli):
    Path("mine.toml").write_text("[problem.farkle-tabel]\ntop = 7")
    assert "mean farkle-table" in cli("evolve", "--recipe", "mine.toml", "--direct").refusal
    Path("plan.toml").write_text("[variant.a]\ntop = 7")
    assert "mean variants" in cli("sweep", "--plan", "plan.toml", "--direct").refusal

import random
from pathlib import Path

import pytest

from ludogen import InputError
from ludogen.common.key_values import read_grid
from ludogen.common.numbers import read_real, read_whole
from ludogen.common.text import ungrouped
from ludogen.evolution.recipe import load_recipe
from ludogen.flows.grid import expand, read_plan, read_seeds
from ludogen.games.farkle import load_rules


def recipe(**settings):
    return load_recipe("refined", "farkle-turn", settings)


@pytest.mark.parametrize(
    "typed", ["10000", "10,000", "10\u202f000", "10’000", "10_000", "1e4", "10.000,00", "10000.000"]
)
def test_whole_numbers(typed):
    assert read_whole(typed) == 10_000


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("0,001", 0.001),
        ("0.125", 0.125),
        ("1.000", 1),
        ("1,5", 1.5),
        (".5", 0.5),
        ("−1,802.5", -1802.5),
        ("1.802,5", 1802.5),
        ("1 802,500", 1802.5),
        ("1,802.500", 1802.5),
        ("1.000.000", 1_000_000),
        ("1,5E-03", 0.0015),
    ],
)
def test_real_numbers(typed, meant):
    assert read_real(typed) == meant


@pytest.mark.parametrize(
    "typed", ["", ".", "1,2,3", "1,000,5", "1.000.5", "1 5", "nan", "5%", "e5"]
)
def test_what_is_no_number(typed):
    with pytest.raises(InputError, match="must be a number"):
        read_real(typed)


@pytest.mark.parametrize("style", ["", ".3f", ".3E", ".2e", ",.0f", ",.2f", ",.3f", "g"])
def test_formatted_numbers_read_back_with_either_decimal_mark(style):
    rng = random.Random(0)
    for _ in range(300):
        english = format(rng.uniform(-1, 1) * 10 ** rng.randint(-6, 9), style)
        german = english.translate(str.maketrans(",.", ".,"))
        meant = float(english.replace(",", ""))
        assert read_real(english, decimal=".", grouping=",") == meant
        assert read_real(german, decimal=",", grouping=".") == meant


def test_only_whole_numbers_are_ungrouped():
    assert list(map(ungrouped, ["10,000", "0,001", "10.000"])) == ["10000", "0,001", "10.000"]


def test_settings_take_a_decimal_comma():
    read = recipe(mutation_rate="0,001", mutation_step="2,5%", elites="2,5%")
    assert (read.mutation_rate, read.mutation_step, read.count("elites")) == (0.001, 0.025, 10)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"trials": "10.000"}, "dot in 10.000 is ambiguous.*Write 10000 or 10"),
        ({"top": "1.000"}, "dot in 1.000 is ambiguous"),
        ({"min_gain": "1,250"}, "comma in 1,250 is ambiguous.*Write 1250 or 1.25"),
        ({"trials": "0,001"}, "trials = '0,001'"),
    ],
)
def test_ambiguous_settings_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        recipe(**settings)


def test_in_toml_only_a_whole_number_setting_doubts_a_dot():
    Path("mine.toml").write_text("mutation_rate = 1.000\ntrials = 1e4\ntop = 10.0")
    read = load_recipe("mine.toml", "farkle-turn")
    assert (read.mutation_rate, read.trials, read.top) == (1, 10_000, 10)
    Path("plan.toml").write_text("[grid]\ntrials = [1.000]")
    (cell,) = expand(read_plan("plan.toml"), {}, {}, None)
    with pytest.raises(InputError, match=r"trials = 1\.000 .* ambiguous"):
        recipe(**cell.settings)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("target = 10.000", "target = 10.000 .* ambiguous"),
        ("triples = [1.000, 200, 300, 400, 500, 600]", "1.000 is ambiguous"),
        ("triples = ['1.000', 200, 300, 400, 500, 600]", "1.000 is ambiguous"),
        ("triples = '1.000 200 300 400 500 600'", "1.000 is ambiguous"),
        ("triples = '1,000 200 300 400 500'", "write 1000, not 1,000"),
        ("triples = [1,500, 200, 300, 400, 500, 600]", "has 7.*comma"),
        ("[rules]\ntarget = 5000", r"\[rules\] is not a section"),
    ],
)
def test_rules_that_could_be_misread(line, cause):
    Path("house.toml").write_text(line)
    with pytest.raises(InputError, match=cause):
        load_rules("house.toml")


def test_a_list_may_hold_grouped_text():
    assert load_rules({"triples": ["1,000", 200, 300, 400, 500, 600]}) == load_rules()


def test_flags(cli):
    assert "ambiguous" in cli("match", "farkle", "naive", "naive", "--games", "1.000").refusal
    assert read_grid(["top=10,100", "min_gain=0,0.5", "rate=0,01;0,1"]) == {
        "top": ["10", "100"],
        "min_gain": ["0", "0.5"],
        "rate": ["0,01", "0,1"],
    }
    with pytest.raises(InputError, match=r"write 0\.05, not 0,05"):
        read_grid(["min_gain=0,05"])
    with pytest.raises(InputError, match="write 1000, not 1,000"):
        read_seeds("1,000")

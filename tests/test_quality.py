"""How good the champions are, at full length. Run with `pytest -m quality -s -n 0`."""

import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

import pytest
from support import CANT_STOP, PIG, QUICK_FLAGS, ROOT, launch, prefect_database

import ludogen
from ludogen.games import farkle, kingdomino

pytestmark = [pytest.mark.quality, pytest.mark.timeout(3600)]


def champions(problem, **options):
    outcomes = [ludogen.evolve(problem, seed=seed, report=False, **options) for seed in range(1, 6)]
    values = sorted(outcome.champion.value for outcome in outcomes)
    print(problem, options, [round(value, 3) for value in values])
    return values


def played(game, *players, **options):
    result = ludogen.match(game, *players, **options)
    low, high = result.interval[0]
    print(
        players, f"{result.win_rate[0]:.1%} ({low:.1%} to {high:.1%}), {result.mean_score[0]:.1f}"
    )
    return result


def shown(value):
    print(value)
    return value


def test_the_default_job_all_but_solves_the_farkle_turn():
    values = champions("farkle-turn")
    assert median(values) >= 0.999 * 498.910331744
    assert min(values) >= 0.997 * 498.910331744


@pytest.mark.parametrize(("fitness", "least"), [("simulated", 480), ("exact", 491)])
def test_refined_nears_the_best_farkle_table(fitness, least):
    assert median(champions("farkle-table", settings={"fitness": fitness})) >= least
    budget = "SELECT max(generation) + 1, sum(trials) / count(*) FROM players"
    generations, trials = ludogen.sql(budget).row(0)
    assert generations <= 600
    assert trials <= 20_000


@pytest.mark.parametrize(
    ("problem", "recipe", "budget", "least"),
    [
        ("farkle-turn", "cma", 30_000_000, 0.999 * 498.910331744),
        ("farkle-turn", "cma", 300_000_000, 0.99985 * 498.910331744),
        ("farkle-table", "eda", 500_000_000, 490.5),
        ("farkle-table", "eda", 4_800_000_000, 491.4),
    ],
)
def test_the_other_searches_need_few_trials(problem, recipe, budget, least):
    assert median(champions(problem, recipe=recipe, settings={"budget": budget})) >= least
    assert ludogen.sql("SELECT sum(trials) FROM players GROUP BY run").to_series().max() <= budget


def test_the_knime_recipe_levels_off_far_below_on_farkle():
    assert 300 < median(champions("farkle-table", recipe="knime")) < 380


def test_ten_weights_all_but_solve_the_cribbage_discard():
    assert min(champions("cribbage-discard")) >= 8.293938 - 0.02


def test_islands_build_a_kingdom_near_the_best():
    assert median(champions("kingdomino-board", time_limit="5m")) >= 125


def test_the_best_centred_kingdom_is_proved():
    solved = kingdomino.solve(harmony=True, middle=True)
    assert (solved.score, solved.bound) == (141, 141)
    assert kingdomino.build(solved.placements).score(harmony=True, middle=True) == 141


@pytest.mark.parametrize(
    ("game", "players", "games", "least"),
    [
        ("farkle", "dqn naive", 1_000_000, 0.65),
        ("cribbage", "expert greedy", 10_000, 0.6),
        ("cribbage", "evolved greedy", 10_000, 0.6),
        ("kingdomino", "expert greedy greedy greedy", 400, 0.8),
        ("kingdomino", "evolved greedy greedy greedy", 4000, 0.58),
        ("kingdomino", "net greedy greedy greedy", 4000, 0.5),
    ],
)
def test_the_shipped_players_are_strong(game, players, games, least):
    rules = "bonuses" if game == "kingdomino" else None
    assert played(game, *players.split(), games=games, rules=rules, seed=11).win_rate[0] >= least


def test_exact_results_against_perfect_play():
    perfect, naive, evolved = map(farkle.Farkle().player, ("perfect", "naive", "evolved"))
    assert farkle.exact_win_rate(perfect, naive) == pytest.approx(0.712, abs=0.001)
    assert shown(farkle.exact_win_rate(evolved, perfect)) >= 0.493


@pytest.mark.parametrize("flags", [[], ["--generations", 2000, *QUICK_FLAGS]])
def test_prefect_is_shown_a_few_whole_generations(flags, tmp_path):
    with launch("evolve", "--run", "a", *flags) as process:
        _, said = process.communicate()
    assert process.returncode == 0, said
    with closing(sqlite3.connect(prefect_database())) as database:
        boxes = database.execute(
            """SELECT flow_run.name, count(*), sum(task_run.state_type = 'COMPLETED')
            FROM task_run JOIN flow_run ON flow_run.id = flow_run_id GROUP BY 1"""
        ).fetchall()
    assert all(count == completed for _, count, completed in boxes)
    shown = {name: count for name, count, _ in boxes if name != "generation 0"}
    assert 2 <= shown.pop("a") <= 20
    assert set(shown.values()) == {17}
    assert (tmp_path / "prefect/ludogen-server.log").read_text() == ""


def test_evolved_pig_nears_perfect_play():
    assert shown(ludogen.evolve(PIG, seed=1, report=False).champion.exact) >= 0.48


def test_ten_minutes_of_cant_stop_beat_the_rule_of_28():
    ludogen.evolve(CANT_STOP, budget="10m", run="climber", seed=1, report=False)
    rule = f"{ROOT}/examples/rule_of_28.py:RuleOf28"
    assert played(CANT_STOP, "run:climber", rule, games=2000, seed=77).interval[0][0] > 0.5


def without_features(game):
    file, _, name = game.rpartition(":")
    text = Path(file).read_text()
    Path(Path(file).name).write_text(text[: text.index("    def features")])
    return f"{Path(file).name}:{name}"


@pytest.mark.timeout(900)
def test_pig_is_explained_trained_and_evolved_from_its_rules_alone():
    pig = without_features(PIG)
    assert shown(ludogen.explain(pig, "perfect", lines=3, seed=1).value) >= 0.494
    shown(ludogen.train(pig, budget="2m", run="net", seed=1))
    assert shown(ludogen.solve(pig, player="run:net").player_value) >= 0.49
    assert shown(ludogen.evolve(pig, seed=1, report=False).champion.exact) >= 0.492


@pytest.mark.timeout(1500)
def test_a_cant_stop_net_and_its_lines_beat_the_rule_of_28():
    rival, game = f"{ROOT}/examples/rule_of_28.py:RuleOf28", without_features(CANT_STOP)
    shown(ludogen.train(game, budget="10m", run="net", seed=2))
    ludogen.explain(CANT_STOP, "run:net", lines=10, out="lines.toml")
    assert played(CANT_STOP, "lines.toml", rival, games=1000, seed=78).interval[0][0] > 0.5
    assert played(CANT_STOP, "run:net", rival, games=2000, seed=177).win_rate[0] >= 0.75


@pytest.mark.timeout(1500)
def test_a_connect_four_net_beats_the_search():
    shown(ludogen.train("openspiel:connect_four", budget="10m", run="net", seed=2))
    result = played("openspiel:connect_four", "run:net", "search", games=200, seed=177)
    assert result.interval[0][0] > 0.5


def test_a_net_all_but_solves_a_small_yacht():
    game = f"{ROOT}/tests/larger_games.py:Yacht"
    shown(ludogen.train(game, budget="2m", run="net", seed=2))
    solved = shown(ludogen.solve(game, player="run:net"))
    assert solved.player_value >= 0.97 * solved.value


def test_a_net_takes_more_than_its_share_of_love_letter():
    game = f"{ROOT}/tests/larger_games.py:LoveLetter"
    shown(ludogen.train(game, budget="5m", run="net", seed=2))
    for rival, games in {"greedy": 3000, "search": 2400}.items():
        result = played(game, "run:net", rival, rival, games=games, seed=177)
        assert result.interval[0][0] > 1 / 3

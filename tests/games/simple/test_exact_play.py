import numpy as np
import pytest
from small_games import ShutTheBox, Stall, TicTacToe
from support import CANT_STOP, PIG, WHIST

import ludogen
from ludogen.common.user_code import file_of
from ludogen.games.game import usual_seats
from ludogen.games.playing import game_seeds, play_games, referee, rotations
from ludogen.games.simple import enumeration, solution
from ludogen.games.simple.model import model_of
from ludogen.games.simple.players import WeightsPlayer
from ludogen.games.simple.playouts import through_rules

HOLD_AT_20 = {"rolling": 19.5, "stake": -1, "lead": 0, "final race": 0}


@pytest.mark.parametrize(
    ("game", "rules", "value"),
    [
        (PIG, {"target": 30}, 0.567914744),
        pytest.param(PIG, None, 0.530592725, marks=pytest.mark.slow),
        (ShutTheBox, None, 0.071431622),
        (TicTacToe, None, 0.5),
        ("openspiel:tic_tac_toe", None, 0.5),
        (Stall, {"odds": 0.25}, 0.5),
        (Stall, {"odds": 0.75}, 0.75),
    ],
)
def test_known_values(game, rules, value):
    assert ludogen.solve(game, rules=rules).value == pytest.approx(value, abs=1e-8)


def test_the_command_counts_states_and_grades_a_player(cli):
    solved = cli("solve", "openspiel:Tic-Tac-Toe", "--player", "perfect", "--json").json
    assert (solved["states"], solved["player_value"]) == (5478, 0.5)
    farkle = cli("solve", "farkle", "--rule", "target=1000", "--player", "perfect", "--json").json
    assert farkle["value"] > farkle["player_value"] == pytest.approx(0.5, abs=1e-6)


def test_perfect_play_cashes_a_lead_that_passing_would_keep():
    result = ludogen.match(
        Stall({"odds": 0.75}), "perfect", "perfect", games=4000, fixed_seats=True
    )
    assert result.interval[0][0] < 0.75 < result.interval[0][1]


@pytest.mark.parametrize(
    ("name", "rules"), [(PIG, {"target": 30}), (ShutTheBox, None), (Stall, {"odds": 0.7})]
)
def test_the_kernel_plays_the_same_games_as_the_rules(name, rules):
    game = ludogen.load_game(name, rules)
    seats, perfect = usual_seats(game), game.player("perfect")
    weights = {"pig": HOLD_AT_20, "shut-the-box": {"tiles": -1, "highest": 0}}.get(game.name, {})
    for one in (game.player("random"), perfect, WeightsPlayer(game, weights, slip=0.2)):
        players = [one, perfect][:seats]
        lineups, seeds = rotations(seats, 0, 300), game_seeds(1, "test", 0, 300)
        scores, _ = through_rules(model_of(game), players, lineups, seeds)
        assert len(np.unique(scores, axis=0)) > 1
        assert np.array_equal(play_games(game, players, lineups, seeds).scores, scores)


def test_the_referee_deals_the_same_luck_as_the_kernel():
    game = ludogen.load_game(PIG, {"target": 30})
    players = [WeightsPlayer(game, HOLD_AT_20)] * 2
    seeds = np.arange(50, dtype=np.uint64)
    refereed = [referee(game, players, int(seed)).scores for seed in seeds]
    assert np.array_equal(play_games(game, players, rotations(2, 0, 50), seeds).scores, refereed)


def test_a_players_exact_value_agrees_with_its_matches():
    game = ludogen.load_game(PIG, {"target": 30})

    class HoldAt20(ludogen.Player):
        def move(self, view, rng):
            return "hold" if view.state[3] >= 20 else "roll"

    bred = WeightsPlayer(game, HOLD_AT_20)
    exact = ludogen.solve(game, player=bred).player_value
    assert ludogen.solve(game, player=HoldAt20()).player_value == pytest.approx(exact, abs=1e-10)
    low, high = ludogen.match(game, bred, "perfect", games=200_000).interval[0]
    assert low < exact < high < 0.5
    low, high = ludogen.match(ShutTheBox, "perfect", games=200_000).score_interval[0]
    assert low < 0.071431622 < high < low + 0.003


def test_a_files_solution_is_kept_until_the_file_is_edited(tmp_path, monkeypatch):
    file, text = tmp_path / "pig.py", file_of(PIG).read_text()
    file.write_text(text.replace("= 100", "= 8"))
    value = ludogen.solve("pig.py:Pig").value
    solution._in_memory.clear()
    with monkeypatch.context() as patch:
        patch.setattr(solution, "list_states", None)
        assert ludogen.solve("pig.py:Pig").value == value
        assert ludogen.match("pig.py:Pig", "perfect", "greedy", games=4).games == 4
    file.write_text(text.replace("= 100", "= 8").replace("roll()", "roll(4)"))
    assert ludogen.solve("pig.py:Pig").value != value


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ([WHIST], "over 500,000 histories"),
        ([CANT_STOP, "--seats", 3], "one seat or two"),
        pytest.param([CANT_STOP], "well over 2,000,000 states", marks=pytest.mark.slow),
        (["cribbage"], "hides information"),
        (["openspiel:matching_pennies_3p"], "two seats"),
        (["openspiel:matrix_pd"], "from 2 to 10"),
        (["openspiel:mfg_garnet"], "a crowd"),
        (["openspiel:conect_four"], "Did you mean connect_four"),
    ],
)
def test_a_refusal_gives_its_reason(words, reason, cli):
    assert reason in cli("solve", *words).refusal


@pytest.mark.parametrize(
    ("limit", "reason"), [("MAX_STATES", "over 500 states"), ("MAX_OUTCOMES", "500 outcomes")]
)
def test_past_a_limit_all_else_works(limit, reason, monkeypatch):
    monkeypatch.setattr(enumeration, limit, 500)
    game = TicTacToe()
    with pytest.raises(ludogen.InputError, match=reason):
        ludogen.match(game, "perfect", "random")
    assert type(game.adviser()).__name__ == "Search"
    assert ludogen.match(game, "greedy", "random", games=100).win_rate[0] > 0.6

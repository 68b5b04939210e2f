import numpy as np
import pytest
from small_games import TicTacToe
from support import CANT_STOP, PIG, ROOT, WHIST

import ludogen


def test_search_wins_or_blocks_a_line():
    game = TicTacToe()
    for state, move in [("XX.OO....", 2), ("XX..O....", 2), ("X...O...X", (1, 3, 5, 7))]:
        chosen = game.player("search:simulations=2,000").move(
            game.view(state, game.to_move(state)), np.random.default_rng(0)
        )
        assert chosen in np.atleast_1d(move)


@pytest.mark.parametrize(
    ("game", "rules", "games"), [(PIG, {"target": 20}, 100), (WHIST, None, 200)]
)
def test_search_beats_random_play(game, rules, games):
    result = ludogen.match(game, "search:simulations=30", "random", games=games, rules=rules)
    assert result.interval[0][0] > 0.5


@pytest.mark.parametrize("name", ["search:simulations=40", "greedy"])
def test_a_player_cannot_peek(name):
    game = ludogen.load_game(WHIST)
    for seed in range(10):
        state = game.start(2, ludogen.Luck(seed))
        other = game.sample(game.hide(state, 0), 0, ludogen.Luck(seed + 100))
        assert other.hands[1] != state.hands[1]
        views = [game.view(each, 0) for each in (state, other)]
        assert game.encode(views[0]) == game.encode(views[1])
        assert len({game.player(name).move(view, np.random.default_rng(1)) for view in views}) == 1


def test_the_rule_of_28_takes_its_published_number_of_turns():
    """Glenn and Aloi give 10.74 turns for three columns, played alone."""
    game = ludogen.load_game(CANT_STOP)
    player, turns = ludogen.load_player(game, f"{ROOT}/examples/rule_of_28.py:RuleOf28"), []
    for seed in range(300):
        luck, count = ludogen.Luck(seed), 0
        state = game.start(1, luck)
        while state.dice:
            count += not state.runners
            view = game.view(state._replace(heights=(*state.heights, (0,) * 13)), 0)
            state = game.apply(state, player.move(view, None), luck)
        turns.append(count)
    assert np.mean(turns) == pytest.approx(10.74, abs=0.6)


@pytest.mark.parametrize(("file", "most"), [("pig_game", 39), ("cant_stop", 89)])
def test_the_examples_stay_short(file, most):
    assert len((ROOT / f"examples/{file}.py").read_text("utf-8").splitlines()) <= most

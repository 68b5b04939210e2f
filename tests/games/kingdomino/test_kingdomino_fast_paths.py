"""No kernel ignores a rule that it does not know."""

import numpy as np
import pytest

import ludogen
from ludogen.common.errors import InputError
from ludogen.games.abilities import FastMatches
from ludogen.games.kingdomino import BoardProblem, DraftProblem, Kingdomino, Rules, solver
from ludogen.games.kingdomino.learning import ValueSettings, ValueTrainer
from ludogen.games.playing import game_seeds, play_games, referee, rotations

LINEUPS, SEEDS = rotations(2, 0, 2), game_seeds(1, "test", 0, 2)


class GiantRules(Rules, frozen=True):
    giants: bool = False


def first_move(name):
    def move(rules):
        game = Kingdomino(rules)
        state = game.start(2, ludogen.Luck(0))
        view = game.view(state, game.to_move(state))
        return game.player(name).move(view, np.random.default_rng(0))

    return move


def first_experience(rules):
    trainer = ValueTrainer(Kingdomino(rules), ValueSettings(games=2))
    _, targets = trainer.collect(trainer.begin(np.random.default_rng(0)), 1, 0)
    return targets.tolist()


def draft_score(rules):
    problem = DraftProblem(rules)
    return np.array(problem.score(np.zeros((1, len(problem.genes.labels))), 1, 4)).tolist()


PLAYERS = ["greedy", "evolved", "net", "monte-carlo:playouts=20", "expert:playouts=20"]
PATHS = {name: first_move(name) for name in PLAYERS} | {
    "board problem": lambda rules: BoardProblem(rules).exact(np.arange(48)),
    "draft problem": draft_score,
    "solver": lambda rules: solver._Solver(rules, [45, 46, 47]).bound,
    "training": first_experience,
}


@pytest.mark.parametrize("path", PATHS.values(), ids=PATHS)
@pytest.mark.slow
def test_a_new_rule_is_harmless_at_its_default_and_refused_by_name_otherwise(path):
    assert path(GiantRules()) == path(Rules())
    with pytest.raises(InputError, match="does not support the rule giants"):
        path(GiantRules(giants=True))


@pytest.mark.slow
def test_the_optimum_is_found_with_a_new_rule_at_its_default():
    assert BoardProblem(GiantRules()).optimum() == 128


@pytest.mark.slow
def test_matches_go_through_the_referee_once_a_new_rule_is_on():
    game = Kingdomino(GiantRules())
    players = [game.player("random")] * 2
    assert FastMatches.of(game).play_compiled(players, LINEUPS, SEEDS) is not None

    game = Kingdomino(GiantRules(giants=True))
    assert FastMatches.of(game).play_compiled(players, LINEUPS, SEEDS) is None
    refereed = [list(referee(game, players, int(seed)).scores) for seed in SEEDS]
    assert play_games(game, players, LINEUPS, SEEDS).scores.tolist() == refereed

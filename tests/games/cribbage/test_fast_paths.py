"""A rule that is added later cannot be ignored by code that was written before it."""

import numpy as np
import pytest

import ludogen
from ludogen.games import cribbage
from ludogen.games.abilities import FastMatches
from ludogen.games.cribbage.learning import DiscardSettings, DiscardTrainer
from ludogen.games.playing import game_seeds, play_games, referee, rotations

PROBLEMS = [
    cribbage.DiscardProblem,
    cribbage.TableProblem,
    cribbage.NetProblem,
    cribbage.GameProblem,
]
LINEUPS, SEEDS = rotations(2, 0, 4), game_seeds(1, "test", 0, 4)
REFUSAL = "does not support the rule muggins"


class HouseRules(cribbage.Rules, frozen=True):
    muggins: bool = False


OFF, ON = HouseRules(target=31), HouseRules(target=31, muggins=True)


def test_the_kernel_plays_only_while_the_new_rule_is_off():
    standard, off, on = map(cribbage.Cribbage, ({"target": 31}, OFF, ON))
    players = [standard.player("random")] * 2
    expected = FastMatches.of(standard).play_compiled(players, LINEUPS, SEEDS)
    assert np.array_equal(off.play_compiled(players, LINEUPS, SEEDS).scores, expected.scores)
    assert on.play_compiled(players, LINEUPS, SEEDS) is None
    refereed = [list(referee(on, players, int(seed)).scores) for seed in SEEDS]
    assert play_games(on, players, LINEUPS, SEEDS).scores.tolist() == refereed


@pytest.mark.parametrize("name", ["greedy", "evolved", "expert", "net"])
def test_players_that_model_the_rules_refuse_it(name):
    def first_move(rules):
        game = cribbage.Cribbage(rules)
        state = game.start(2, ludogen.Luck(0))
        return game.player(name).move(game.view(state, 1), np.random.default_rng(0))

    assert first_move(OFF) == first_move({"target": 31})
    with pytest.raises(ludogen.InputError, match=REFUSAL):
        first_move(ON)


@pytest.mark.parametrize("kind", PROBLEMS)
def test_problems_refuse_it(kind):
    genomes = kind.genes.sample(np.random.default_rng(0), 2)
    expected = kind({"target": 31}).score(genomes, 1, 10)
    assert np.array_equal(kind(OFF).score(genomes, 1, 10), expected)
    with pytest.raises(ludogen.InputError, match=REFUSAL):
        kind(ON)


def test_training_refuses_it():
    settings = DiscardSettings(layers=3)
    net = DiscardTrainer(cribbage.Cribbage(OFF), settings).begin(np.random.default_rng(0))
    assert net.sizes == [52, 3, 1]
    with pytest.raises(ludogen.InputError, match=REFUSAL):
        DiscardTrainer(cribbage.Cribbage(ON), settings)

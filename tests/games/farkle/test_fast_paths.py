import numpy as np
import pytest

import ludogen
from ludogen.games import farkle
from ludogen.games.farkle import Rules, fast_paths, match_problem
from ludogen.games.farkle.advice import turn_scores
from ludogen.games.farkle.card import best_card
from ludogen.games.farkle.kernels.move_table import move_table_of
from ludogen.games.farkle.learning import DqnSettings, DqnTrainer
from ludogen.games.farkle.players import NAIVE
from ludogen.games.fast_paths import FastPath
from ludogen.games.playing import game_seeds, play_games, rotations


class HouseRules(farkle.Rules, frozen=True):
    piggyback: bool = False


OFF, ON = HouseRules(target=500), HouseRules(target=500, piggyback=True)


def always_bank(rules):
    move_table = move_table_of(rules)
    return farkle.Strategy(move_table, np.ones((1, len(move_table.rolls)), int))


PATHS = {
    "solve_turn": farkle.solve_turn,
    "turn_value": lambda rules: farkle.turn_value(always_bank(rules)),
    "mistakes": lambda rules: farkle.mistakes(always_bank(rules)),
    "as_strategy": lambda rules: farkle.as_strategy(NAIVE, rules),
    "play_turn": lambda rules: farkle.play_turn(NAIVE, rules=rules),
    "turn_scores": lambda rules: turn_scores({"naive": NAIVE}, rules, turns=10),
    "best_card": best_card,
    "win_probability": lambda rules: farkle.win_probability(rules=rules),
    "advise": lambda rules: farkle.advise("115234", rules=rules),
    "exact_win_rate": lambda rules: farkle.exact_win_rate(NAIVE, NAIVE, rules),
    "perfect": lambda rules: ludogen.match(farkle.Farkle(rules), "perfect", "naive", games=2),
    "max-turn": lambda rules: ludogen.match(farkle.Farkle(rules), "max-turn", "naive", games=2),
    "farkle-turn": farkle.TurnProblem,
    "farkle-table": farkle.TableProblem,
    "farkle-match": lambda rules: farkle.MatchProblem(rules).optimum(),
    "training": lambda rules: DqnTrainer(farkle.Farkle(rules), DqnSettings()),
}


@pytest.mark.parametrize("path", PATHS)
def test_a_new_rule_is_refused_by_name_only_when_it_is_on(path):
    PATHS[path](OFF)
    with pytest.raises(ludogen.InputError, match="does not support the rule piggyback"):
        PATHS[path](ON)


@pytest.mark.parametrize("names", [("naive", "threshold"), ("evolved", "dqn")])
def test_under_a_new_rule_the_referee_plays_the_matches(names):
    off, on = farkle.Farkle(OFF), farkle.Farkle(ON)
    games = [on.player(name) for name in names], rotations(2, 0, 10), game_seeds(1, "test", 0, 10)
    assert on.play_compiled(*games) is None
    assert np.array_equal(play_games(on, *games).scores, off.play_compiled(*games).scores)


def test_under_a_new_rule_the_referee_scores_a_generation(monkeypatch):
    off, on = farkle.MatchProblem(OFF), farkle.MatchProblem(ON)
    genomes = off.genes.sample(np.random.default_rng(0), 3)
    in_the_kernel = off.score(genomes, 1, 6, genomes[:1])
    monkeypatch.delattr(match_problem, "play_generation")
    assert np.array_equal(on.score(genomes, 1, 6, genomes[:1]), in_the_kernel)


def test_every_listed_rule_exists():
    paths = [each for each in vars(fast_paths).values() if isinstance(each, fast_paths.FastPath)]
    assert paths
    for path in paths:
        assert path.supported <= set(farkle.Rules.model_fields), path.name


def test_a_rule_that_a_subclass_turns_on_by_default_is_not_ignored():
    class Final(Rules, frozen=True):
        final_round: bool = True

    assert FastPath("A kernel", frozenset()).unsupported(Final()) == ["final_round"]

from functools import cache
from itertools import count

import numpy as np
import pytest
from support import referee_turn

from ludogen.games import farkle
from ludogen.games.farkle.dice import chance, rolls
from ludogen.games.farkle.moves import dice_left, legal_moves
from ludogen.games.farkle.scoring import keeps_of

OPTIMA = {
    "standard": 498.910331744,
    "basic": 446.571440344,
    "playmonster": 542.063243999,
    "facebook": 548.736281703,
    "zilch": 623.017488975,
    "kingdom-come": 564.437620414,
}
ODD_RULES = {"must_roll_hot_dice": True, "min_bank": 330, "single_five": 75, "low_run": 100}
RULES = [*OPTIMA, ODD_RULES]
PROBLEMS = [farkle.TableProblem, farkle.TurnProblem]


def sample(problem, players):
    genomes = problem.genes.sample(np.random.default_rng(5), players)
    if isinstance(problem, farkle.TurnProblem):
        genomes[:, :6] /= 10  # or nearly all would roll until they farkle
    return genomes


@pytest.mark.parametrize("rules", OPTIMA)
def test_the_published_optima(rules):
    best = farkle.solve_turn(rules)
    assert best.turn_value == pytest.approx(OPTIMA[rules], abs=1e-8)
    assert farkle.turn_value(best.strategy) == pytest.approx(OPTIMA[rules], abs=1e-8)


def test_when_the_best_turn_banks():
    assert list(farkle.solve_turn().bank_from.values()) == [300, 250, 400, 1000, 2900, 14950]
    assert farkle.solve_turn("zilch").bank_from[6] is None


def test_the_optimum_under_odd_rules_agrees_with_plain_recursion():
    rules = farkle.Rules(**ODD_RULES | {"single_five": 100, "low_run": 0, "three_pairs": 700})

    @cache
    def worth(total, dice):
        if total > 20_000:
            return total

        def after(roll, move):
            kept = total + keeps_of(roll, rules)[move.keep]
            return kept if move.action == "bank" else worth(kept, dice_left(roll, move.keep))

        return sum(
            chance(roll)
            * max(
                (after(roll, m) for m in legal_moves(roll, total, rules, rules.min_bank)), default=0
            )
            for roll in rolls(dice)
        )

    for total in range(20_000, 0, -1000):  # from the top, to keep the recursion shallow
        worth(total, 6)
    assert farkle.solve_turn(rules).turn_value == pytest.approx(worth(0, 6), abs=1e-6)


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("kind", PROBLEMS)
def test_simulation_agrees_with_exact_values(kind, rules):
    problem = kind(rules)
    genomes = sample(problem, 8)
    mean, se = problem.score(genomes, 11, 400_000)
    exact = np.array([problem.exact(genome) for genome in genomes])
    assert np.all(np.abs(mean - exact) < 4 * se + 0.01)
    assert np.all(exact < problem.optimum())
    assert np.all(se < 3)


def splitmix(seed, index):
    bits = (seed + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def kernel_dice(seed, turn):
    steps = count()

    def throw(dice):
        fraction = splitmix(splitmix(seed, turn), next(steps)) >> 4
        return tuple(sorted((fraction * 6**die >> 60) % 6 + 1 for die in range(1, dice + 1)))

    return throw


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("kind", PROBLEMS)
def test_the_kernel_banks_what_the_readable_rules_bank_on_the_same_dice(kind, rules):
    problem = kind(rules)
    genomes = sample(problem, 9)
    mean, se = problem.score(genomes, 3, 300)
    for place, genome in enumerate(genomes):
        choose = problem.player(genome).look_up
        banked = [referee_turn(choose, kernel_dice(3, turn), problem.rules) for turn in range(300)]
        assert mean[place] == pytest.approx(np.mean(banked), rel=1e-12)
        assert se[place] == pytest.approx(np.std(banked, ddof=1) / np.sqrt(300))


def test_a_linear_player_makes_the_move_that_its_genes_value_most():
    problem = farkle.TurnProblem(ODD_RULES)
    genome = sample(problem, 1)[0]
    player = problem.player(genome)

    def worth(roll, total, move):
        kept, left = total + keeps_of(roll, problem.rules)[move.keep], dice_left(roll, move.keep)
        return kept if move.action == "bank" else genome[left - 1] + genome[left + 5] * kept

    for roll in problem.move_table.rolls:
        for total in (0, 200, 1000):
            best = max(worth(roll, total, m) for m in legal_moves(roll, total, problem.rules, 330))
            assert worth(roll, total, player.look_up(roll, total)) == pytest.approx(best)


@pytest.mark.parametrize("kind", PROBLEMS)
def test_a_score_does_not_depend_on_the_batch(kind):
    problem = kind()
    genomes = sample(problem, 300)
    apart = [problem.score(chunk, 1, 200) for chunk in np.split(genomes, [1, 6, 40])]
    assert np.array_equal(np.hstack(apart), problem.score(genomes, 1, 200))


def test_a_forbidden_bank_rolls_on():
    problem = farkle.TableProblem("facebook")
    always_bank = problem.player(np.ones(len(problem.genes), int))
    assert always_bank.look_up((1, 2, 3), 150).action == "roll"
    assert always_bank.look_up((1, 2, 3), 200).action == "bank"
    rows = always_bank.table().filter(dice="123").rows()
    assert rows == [("123", 0, "1", "roll"), ("123", 200, "1", "bank")]

"""Five dice, more sets, and loaded and wild dice."""

from functools import cache
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

import ludogen
from ludogen.games import farkle
from ludogen.games.farkle import LoadedMove, Move, load_rules
from ludogen.games.playing import play_games, referee, rotations

KCD = load_rules("kingdom-come").model_dump()
ODD, HEAVENLY = [4, 1, 4, 1, 4, 1], [7, 2, 2, 2, 2, 4]
HOUSE = {"dice": 5, "of_a_kind": [2000, 4000, 6000], "sets": {"aaabb": 750, "1234": 400}}
# Few faces keep the brute force quick.
SMALL = KCD | {
    "dice": 5,
    "loaded": [
        {"name": "low", "weights": [1, 2, 0, 0, 0, 0], "count": 3},
        {"name": "imp", "weights": [0, 0, 1, 2, 0, 0], "wild": 3, "count": 2, "seat": 0},
        {"name": "high", "weights": [0, 0, 0, 0, 1, 2], "count": 2, "seat": 1},
    ],
}


@pytest.mark.parametrize(
    ("rules", "value"),
    [
        ({"dice": 5}, 293.600945923),
        (KCD | {"loaded": [{"name": "odd", "weights": ODD, "count": 6}]}, 1435.002177107),
        (KCD | {"loaded": "2 odd"}, 702.063469653),
        (KCD | {"loaded": "2 Heavenly Kingdom die, odd"}, 820.107044452),
        (
            load_rules("zilch").model_dump() | {"loaded": [{"name": "plain", "weights": [2] * 6}]},
            623.017488975,
        ),
    ],
)
def test_known_best_turns(rules, value):
    assert farkle.solve_turn(rules).turn_value == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("dice", "rules", "points"),
    [
        ("22233", HOUSE, 750),
        ("12345", HOUSE, 450),
        ("44446", HOUSE, 2000),
        ("22222", HOUSE, 4000),
        ("2 2 W 3 4 6", KCD | {"loaded": "devil's head"}, 750),
        ("w 2 4", KCD | {"loaded": "devil's head"}, 0),
        ("1 1 1:devil", KCD | {"loaded": "devil's head"}, 1000),
        ("5 w", KCD | {"loaded": "devil's head"}, 50),
    ],
)
def test_scores(dice, rules, points):
    assert farkle.score(dice, rules) == points


def brute_force(rules, seat):
    """By dice left: each roll's chance and (points, dice left), with wilds tried as each face."""
    rules = load_rules(rules)
    plain, hand = load_rules(rules.model_dump() | {"loaded": []}), rules.hand_of(seat)
    sets = {dice: points for dice, points in farkle.scoring._sets(plain) if points}

    @cache
    def points(dice):
        best = 0 if not dice else -np.inf
        for size in range(1, len(dice) + 1):
            for places in combinations(range(len(dice)), size):
                group = [dice[n] for n in places]
                rest = tuple(die for n, die in enumerate(dice) if n not in places)
                for faces in product(
                    *([die] if die else range(1, 7) if size > 2 else [] for die in group)
                ):
                    best = max(best, sets.get(tuple(sorted(faces)), -np.inf) + points(rest))
        return best

    @cache
    def rolls(left):
        found = []
        for faces in product(*([f for f in range(1, 7) if kind.weights[f - 1]] for kind in left)):
            chance = np.prod(
                [k.weights[f - 1] / sum(k.weights) for k, f in zip(left, faces, strict=True)]
            )
            keeps = set()
            for size in range(1, len(left) + 1):
                for places in combinations(range(len(left)), size):
                    kept = tuple(
                        sorted(0 if faces[n] == left[n].wild else faces[n] for n in places)
                    )
                    if points(kept) > 0:
                        keeps.add(
                            (
                                points(kept),
                                tuple(k for n, k in enumerate(left) if n not in places) or hand,
                            )
                        )
            found.append((chance, keeps))
        return found

    return hand, rolls


def turn_by_brute_force(hand, rolls, if_banked, if_farkled, top):
    @cache
    def rolling(total, left):
        def after(gain, rest):
            return max(
                if_banked(total + gain), rolling(total + gain, rest) if total + gain < top else 0
            )

        return sum(
            chance * max((after(*keep) for keep in keeps), default=if_farkled)
            for chance, keeps in rolls(left)
        )

    return rolling(0, hand)


def test_the_best_turn_with_wild_dice_agrees_with_brute_force():
    rules = SMALL | {"triples": [400, 100, 100, 100, 100, 100], "of_a_kind": "none"}
    rules["loaded"] = [
        {"name": "low", "weights": [1, 2, 0, 0, 0, 2], "count": 3},
        SMALL["loaded"][1],
    ]
    value = turn_by_brute_force(*brute_force(rules, 0), lambda total: total, 0, top=15_000)
    assert farkle.solve_turn(rules).turn_value == pytest.approx(value, abs=1e-6)


def test_a_small_game_between_unlike_dice_agrees_with_brute_force():
    target, sides = 600, [brute_force(SMALL, seat) for seat in (0, 1)]

    @cache
    def both(first, second):
        wins = [0.5, 0.5]
        for _ in range(15):
            wins[0] = turn_by_brute_force(
                *sides[0],
                lambda n: 1 if first + n >= target else 1 - both(first + n, second)[1],
                1 - wins[1],
                target - first,
            )
            wins[1] = turn_by_brute_force(
                *sides[1],
                lambda n: 1 if second + n >= target else 1 - both(first, second + n)[0],
                1 - wins[0],
                target - second,
            )
        return wins

    rules = SMALL | {"target": target}
    assert farkle.win_probability(rules=rules) == pytest.approx(both(0, 0)[0], abs=1e-8)
    assert farkle.win_probability(100, 300, rules, seat=1) == pytest.approx(
        both(300, 100)[1], abs=1e-8
    )


@pytest.mark.parametrize(
    "changes",
    [
        {},
        pytest.param(
            {"final_round": True, "opening": 300, "must_roll_hot_dice": True},
            marks=pytest.mark.slow,
        ),
    ],
)
@pytest.mark.slow
def test_simulated_play_agrees_with_the_solver(changes):
    loaded = [
        {"name": "devil's head", "count": 3, "seat": 0},
        {"name": "even", "count": 3, "seat": 1},
    ]
    game = farkle.Farkle(KCD | {"target": 1000, "loaded": loaded} | changes)
    low, high = ludogen.match(game, "perfect", "perfect", games=700, fixed_seats=True).interval[0]
    assert low < ludogen.solve(game).value < high
    far = game.rules.model_dump() | {"target": 10**6, "opening": 0}
    turns = [
        farkle.play_turn("max-turn", rules=load_rules(far), seed=seed).points for seed in range(500)
    ]
    assert abs(np.mean(turns) - farkle.solve_turn(far).turn_value) < 3 * np.std(turns) / np.sqrt(
        500
    )


@pytest.mark.slow
def test_five_dice_work_in_the_kernels_the_problems_and_the_card():
    game = farkle.Farkle(HOUSE | {"target": 2000})
    lineups, seeds = rotations(2, 0, 30), np.arange(30, dtype=np.uint64)
    for names in (("naive", "threshold:dice=5"), ("evolved", "perfect"), ("max-turn", "dqn")):
        players = list(map(game.player, names))
        refereed = [
            referee(game, [players[n] for n in lineup], int(seed)).scores
            for lineup, seed in zip(lineups, seeds, strict=True)
        ]
        assert np.array_equal(play_games(game, players, lineups, seeds).scores, refereed)
    for problem in (farkle.TurnProblem(game.rules), farkle.TableProblem(game.rules)):
        genomes = problem.genes.sample(np.random.default_rng(0), 1)
        (mean,), (se,) = problem.score(genomes, 1, 100_000)
        assert abs(mean - problem.exact(genomes[0])) < 4 * se
    assert list(farkle.solve_turn(game.rules).bank_from) == [1, 2, 3, 4, 5]
    exact = farkle.exact_win_rate(game.player("evolved"), game.player("perfect"), game.rules)
    low, high = ludogen.match(game, "evolved", "perfect", games=200_000).interval[0]
    assert low < exact < high


def test_it_matters_which_of_two_equal_faces_is_kept(cli):
    flags = ["--rules", "kingdom-come", "--rule", "loaded=2 lucky playing", "--rule", "target=1000"]
    found = cli("farkle", "advise", "1 1:lucky 2 3 3 6:Lucky-Playing", *flags, "--json").json
    values = {
        tuple(each["kinds"]): each["value"] for each in found["moves"] if each["action"] == "roll"
    }
    assert found["exact"] and values["fair",] > values["lucky playing",]
    far = cli("farkle", "advise", "1 1:l 2 3 3 6:l", *flags, "--rule", "target=4050", "--json").json
    assert (far["unit"], far["exact"], "4,000" in far["note"]) == ("points", False, True)

    game = farkle.Farkle(KCD | {"loaded": "2 odd"})
    view = farkle.View(game.rules, 0, 0, (0, 0), (False,) * 2, (0, 0), dice="5:odd 1 5 2 3:odd 3")
    assert game.read_move(view, "5:odd 1") == LoadedMove((1, 5), "roll", ("fair", "odd"))
    assert game.decode_view(game.encode(view)).legal_moves() == view.legal_moves()
    game.check(view, Move((1,), "roll"))
    with pytest.raises(ludogen.InputError, match="say which dice"):
        game.check(view, Move((5,), "roll"))


@pytest.mark.slow
def test_best_dice_beat_every_other_choice(cli, monkeypatch):
    Path("mine.toml").write_text(
        f'of_a_kind = "double"\n[[loaded]]\nname = "A"\nweights = {ODD}\ncount = 4\n'
        f'[[loaded]]\nname = "B"\nweights = {HEAVENLY}\ncount = 3\n'
    )
    values = {
        (a, b): farkle.solve_turn(
            {"of_a_kind": "double", "loaded": f"{a} odd, {b} heavenly kingdom"}
        ).turn_value
        for a, b in product(range(5), range(4))
        if a + b <= 6
    }
    best = cli("farkle", "best-dice", "mine.toml", "--json").json
    assert (best["dice"].get("A", 0), best["dice"].get("B", 0)) == max(values, key=values.get)
    assert best["exact"] and best["turn_value"] == pytest.approx(max(values.values()))
    monkeypatch.setitem(farkle.best_dice.__globals__, "MAX_HANDS", 5)
    searched = farkle.best_dice("mine.toml")
    assert (searched.exact, searched.dice) == (False, best["dice"])
    assert "best-dice" in cli("farkle", "solve", "--rules", "mine.toml").refusal


def test_advice_weighs_every_opponent_and_a_third_farkle():
    rules = {"target": 2000, "three_farkle_penalty": 500}

    def rolling(**given):
        advice = farkle.advise(
            "1 2 3", turn=200, score=600, rules=rules, **{"opponent": 600} | given
        )
        assert not advice.exact
        return next(each.value for each in advice if each.move.action == "roll")

    assert rolling(farkles=2) < rolling(farkles=1) - 0.03
    assert rolling(opponent=[600, 600]) < rolling(opponent=[600, 0]) < rolling()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["score", "112233", "--rule", "dice=5"], "1 to 5 dice, not 6"),
        (["score", "1", "--rule", "sets=abcdefg=5"], "cannot be rolled"),
        (["score", "1", "--rule", "of_a_kind=1000"], "three scores"),
        (["score", "1", "--rule", "loaded=od"], "Unknown die 'od'"),
        (["score", "1", "--rule", 'loaded=[{"name": "x", "weights": [1, 1]}]'], "six faces, not 2"),
        (
            ["score", "1", "--rule", 'loaded=[{"name": "x", "weights": [0, 0, 0, 0, 0, 0]}]'],
            "all 0",
        ),
        (
            ["score", "1", "--rule", 'loaded=[{"name": "x", "weights": [1, 1, 1, 1, 1, -1]}]'],
            "weights",
        ),
        (
            [
                "solve",
                "--rule",
                'loaded=[{"name": "x", "weights": [1, 0, 0, 0, 0, 0], "count": 6}]',
            ],
            "so seldom",
        ),
        (["advise", "112346", "--rule", "loaded=2 odd"], "Say which die showed what"),
        (["advise", "11:odd 5:odd 234", "--rule", "loaded=2 odd"], "3 dice named odd"),
        (["advise", "2:lucky 11344", "--rule", "loaded=lucky playing"], "never shows a 2"),
        (["advise", "112346", "--farkles", 3], "0, 1 or 2"),
        (["advise", "112346", "--opponent", "500,10000"], "already over"),
        (["card", "--rule", "loaded=odd"], "cannot tell dice apart"),
        (["grade", "naive", "--rule", "loaded=odd"], "cannot tell dice apart"),
    ],
)
def test_a_refusal_names_its_cause(words, cause, cli):
    assert cause in cli("farkle", *words).refusal


@pytest.mark.parametrize("problem", ["farkle-turn", "farkle-table", "farkle-match"])
def test_a_problem_refuses_loaded_dice(problem, cli):
    assert (
        "cannot tell dice apart"
        in cli("evolve", problem, "--rule", "loaded=odd", "--direct").refusal
    )

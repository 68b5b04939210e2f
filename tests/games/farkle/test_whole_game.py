import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from support import quick

import ludogen
from ludogen.games import farkle
from ludogen.games.contest import GameContest
from ludogen.games.farkle import advisers
from ludogen.games.farkle.dice import chance, rolls
from ludogen.games.farkle.kernels.solved_game import win_chances_of
from ludogen.games.farkle.scoring import keeps_of
from ludogen.games.playing import steps

LOW = {"triples": [300, 100, 150, 200, 250, 300], "straight": 300, "three_pairs": 0}


def test_the_known_chances():
    assert farkle.win_probability() == pytest.approx(0.537338546, abs=1e-8)
    assert farkle.win_probability(rules="basic") == pytest.approx(0.536953032, abs=1e-8)
    assert farkle.win_probability(0, 200, "basic") == pytest.approx(0.504002, abs=1e-6)


def brute_force(rules, most=330):
    """Value iteration over every roll and keep. It shares only the scoring with the solver."""
    goal, totals = -(-rules.target // 50), np.arange(most + 1)
    options = [[] for _ in range(7)]
    for roll in (roll for count in range(1, 7) for roll in rolls(count)):
        keeps = [(p // 50, len(roll) - len(k) or 6) for k, p in keeps_of(roll, rules).items()]
        options[len(roll)].append((chance(roll), keeps))

    def turn(banked, farkled, least):
        """`banked` is [position, total]. Sweeps go on until nothing moves."""
        rolling = np.zeros((7, *banked.shape))
        while True:
            best = np.maximum(rolling, np.where(totals * 50 >= least[:, None], banked, 0))
            best[6] = rolling[6] if rules.must_roll_hot_dice else best[6]
            after = cache(
                lambda gain, left, best=best: best[left][:, np.minimum(totals + gain, most)]
            )
            fresh = np.zeros_like(rolling)
            for count in range(1, 7):
                alike = {}
                for odds, keeps in options[count]:
                    alike[frozenset(keeps)] = alike.get(frozenset(keeps), 0) + odds
                for keeps, odds in alike.items():
                    fresh[count] += odds * np.max(
                        [after(*keep) for keep in keeps] or farkled(), axis=0
                    )
            if np.abs(fresh - rolling).max() < 1e-11:
                return rolling[6][:, 0]
            rolling = fresh

    def least(own):
        return np.where(own == 0, max(rules.opening, rules.min_bank), rules.min_bank)

    caught = np.zeros((goal, goal + most))
    if rules.final_round:
        for own in (0, 1):
            lead = totals - np.arange(goal + most)[:, None]
            by_deficit = turn(
                (np.sign(lead) + 1) / 2, lambda: [0.0], least(np.full(len(lead), own))
            )
            for score in range(own, goal if own else 1):
                caught[score, score:] = by_deficit[: goal + most - score]
    own, other = np.indices((goal, goal)).reshape(2, -1)
    wins = np.full((goal, goal), 0.5)
    while True:
        theirs = np.hstack([wins, caught[:, goal:]])
        banked = 1 - theirs[other[:, None], own[:, None] + totals]
        fresh = turn(banked, lambda t=theirs: [1 - t[other, own, None]], least(own)).reshape(
            goal, goal
        )
        if np.abs(fresh - wins).max() < 1e-10:
            return fresh
        wins = fresh


@pytest.mark.parametrize(
    "changes",
    [
        {"opening": 350, "min_bank": 100},
        {"min_bank": 250, "must_roll_hot_dice": True, "no_score": 100, "of_a_kind": "add"},
        {"final_round": True, "opening": 250, "min_bank": 100, "must_roll_hot_dice": True},
    ],
)
@pytest.mark.slow
def test_small_targets_match_brute_force(changes):
    rules = farkle.Rules(target=180, **LOW | changes)
    expected = brute_force(rules, 110 if rules.final_round else 12)
    assert win_chances_of(rules).wins == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        pytest.param(
            {"final_round": True, "opening": 500, "must_roll_hot_dice": True},
            marks=pytest.mark.slow,
        ),
    ],
)
@pytest.mark.slow
def test_simulated_games_agree_with_the_exact_results(changes):
    game = farkle.Farkle({"target": 1500} | changes)
    perfect, naive = game.player("perfect"), game.player("naive")
    first = ludogen.match(game, perfect, perfect, games=200_000, fixed_seats=True).win_rate[0]
    assert first == pytest.approx(farkle.win_probability(rules=game.rules), abs=0.004)
    assert farkle.exact_win_rate(perfect, perfect, game.rules) == pytest.approx(0.5, abs=1e-6)
    for rival in (naive, farkle.solve_turn(game.rules).strategy):
        exact = farkle.exact_win_rate(perfect, rival, game.rules)
        assert ludogen.match(game, perfect, rival, games=200_000).win_rate[0] == pytest.approx(
            exact, abs=0.004
        )
        assert exact > 0.5


def test_naive_is_as_described(cli):
    assert cli("farkle", "grade", "naive", "--json").json["turn_value"] == pytest.approx(
        438.600, abs=5e-4
    )
    game = farkle.Farkle()
    for seed in range(10):
        luck = ludogen.Luck(seed)
        for _, view, move, _ in steps(
            game, game.start(2, luck), [game.player("naive")] * 2, luck, 0
        ):
            keeps = farkle.keeps(view.dice)
            keep = min(keeps, key=lambda keep: (-keeps[keep], len(keep)))
            left = len(view.dice) - len(keep) or 6
            wins = view.score + view.total + keeps[keep] >= 10_000
            banks = wins or left <= (1 if view.advantage + view.total <= -1000 else 2)
            assert move == farkle.Move(keep, "bank" if banks else "roll")


@pytest.mark.parametrize("name", ["naive", "threshold", "max-turn", "dqn", "evolved", "perfect"])
def test_no_player_passes_up_a_winning_bank(name):
    rules, rng = farkle.Rules(target=2000), np.random.default_rng(0)
    player = farkle.Farkle(rules).player(name)
    for roll in rolls(6)[::7] + rolls(3):
        if points := farkle.score(roll):
            view = farkle.View(
                rules, 0, 0, (max(1900 - points, 0), 300), (True,) * 2, (0, 0), roll, 100
            )
            if view.score + 100 + points >= 2000:
                move = player.move(view, rng)
                assert (move.action, farkle.keeps(roll)[move.keep]) == ("bank", points)


def test_a_scripted_game_with_an_opening_a_penalty_and_a_final_round():
    script = iter(
        ["123346", "223346", "223346", "111234", "223346", "223346", "223346", "111234", "111234"]
    )

    class Scripted(ludogen.Luck):
        def dice(self, turn, roll, count):
            return tuple(map(int, next(script)))[:count]

    game = farkle.Farkle(
        {"target": 2000, "opening": 500, "three_farkle_penalty": 500, "final_round": True}
    )
    luck, big = Scripted(), farkle.Move((1, 1, 1), "bank")
    state = game.start(2, luck)
    with pytest.raises(ludogen.InputError, match="500 points"):
        game.apply(state, farkle.Move((1,), "bank"), luck)
    state = game.apply(state, farkle.Move((1,), "roll"), luck)
    assert (state.to_move, state.farkles) == (0, (1, 1))
    state = game.apply(state, big, luck)
    assert (state.to_move, state.scores) == (0, (1000, -500))
    state = game.apply(state, big, luck)
    assert (state.to_move, state.closer) == (1, 0)
    assert game.result(game.apply(state, big, luck)) == ludogen.Result((2000, 500), (1, 0))


@pytest.mark.slow
def test_a_generation_in_lanes_wins_what_its_players_win_one_by_one(monkeypatch):
    problem = farkle.MatchProblem({"target": 2025, "opening": 400, "must_roll_hot_dice": True})
    genomes = problem.genes.sample(np.random.default_rng(0), 20)
    genomes[:, :12] *= 0.3
    together = problem.score(genomes, 1, 60, genomes[:3])
    monkeypatch.setattr(farkle.MatchProblem, "_play", GameContest._play)
    assert np.array_equal(together, problem.score(genomes, 1, 60, genomes[:3]))
    assert together.mean.std() > 0


def test_advice_and_one_turn(cli):
    words = "--score", 1000, "--opponent", 1800, "--rules", "short.toml", "--json"
    Path("short.toml").write_text("target = 2000")
    moves = cli("farkle", "advise", "⚀⚀⚄⚁⚂⚃", *words).json["moves"]
    assert moves == cli("farkle", "advise", "1,1,5", "2", "34", *words).json["moves"]
    assert len(moves) == 10 and moves[0]["action"] == "roll"
    banked = next(m["value"] for m in moves if (m["keep"], m["action"]) == ("115", "bank"))
    assert banked == pytest.approx(1 - farkle.win_probability(1800, 1250, "short.toml"))
    assert cli("farkle", "advise", "223346", *words).json["moves"] == []
    turns = [farkle.play_turn("naive", score=9900, advantage=500, seed=seed) for seed in range(20)]
    assert max(len(turn.rolls) for turn in turns if turn.points >= 100) <= 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("advise 1157", "not a die"),
        ("advise 115", "--turn"),
        ("advise 115234 --score 10000", "already over"),
        ("advise 115234 --turn 75", "steps of 50"),
        ("solve --game --opponent=-50", "-50"),
        ("grade random", "by chance"),
    ],
)
def test_impossible_positions_are_refused(words, cause, cli):
    assert cause in cli("farkle", *words.split()).refusal


def test_it_says_where_it_is_not_exact_and_mends_its_cache(cli, tmp_path):
    Path("a.toml").write_text("target = 1000\nthree_farkle_penalty = 500")
    words = (
        "farkle",
        "solve",
        "--game",
        "--rules",
        "a.toml",
        "--cache",
        tmp_path / "cache",
        "--json",
    )
    first = cli(*words).json
    assert not first["exact"]
    (file,) = Path(os.environ["LUDOGEN_CACHE"]).iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:500], whole[:900] + b"oops" + whole[904:]):
        file.write_bytes(damaged)
        win_chances_of.cache_clear()
        advisers._table_chances.cache_clear()
        assert cli(*words).json["win_probability"] == first["win_probability"]
        assert len(file.read_bytes()) == len(whole) and file.read_bytes() != damaged
    assert (
        "not exact"
        in ludogen.match(
            "farkle", "perfect", "naive", "naive", games=3, rules={"target": 1000}
        ).notes[0]
    )


@pytest.mark.slow
def test_the_card_says_what_it_gives_up(cli):
    Path("a.toml").write_text("target = 1500\nopening = 500")
    card = cli("farkle", "card", "--rules", "a.toml", "--json").json
    assert 0.4 < card["win_rate"] < 0.5
    assert 0 <= card["optimum"] - card["turn_value"] < 1
    assert cli("farkle", "card", "--rules", "a.toml", "--out", "card.html").code == 0
    assert "first bank needs 500" in Path("card.html").read_text()


def test_an_exported_table_plays_and_grades_after_a_spreadsheet(cli):
    exact = quick("farkle-turn", generations=2, run="a").champion.exact
    ludogen.export("a", out="a.csv")
    text = Path("a.csv").read_text()
    Path("b.csv").write_bytes(
        text.upper().replace(",", "; ").replace("\n", "\r\n").encode("utf-8-sig")
    )
    for player in ("run:a", "run:a@1", "a.csv", "b.csv"):
        assert cli("farkle", "grade", player, "--json").json["turn_value"] == pytest.approx(exact)
    assert (
        ludogen.match("farkle", "b.csv", "naive").mean_score
        == ludogen.match("farkle", "run:a", "naive").mean_score
    )
    for edit, cause in (
        ("1,0,5,roll", "row 2"),
        ("1,0,1,pass", "roll or bank"),
        ("", "from_total 0"),
    ):
        Path("c.csv").write_text("\n".join([text.split("\n")[0], edit, *text.split("\n")[2:]]))
        assert cause in cli("farkle", "grade", "c.csv").refusal
    assert "does not play cribbage" in cli("match", "cribbage", "run:a", "greedy").refusal

from pathlib import Path

import numpy as np
import pytest

import ludogen
from ludogen.games import kingdomino
from ludogen.games.playing import steps
from ludogen.games.review import review

pytestmark = pytest.mark.slow  # the adviser's kernels take long to compile


def views(seats, rules=None):
    game, luck = ludogen.load_game("kingdomino", rules), ludogen.Luck(seats)
    return [
        step.view
        for step in steps(game, game.start(seats, luck), [game.player("evolved")] * seats, luck, 0)
    ]


@pytest.mark.parametrize(("seats", "rules"), [(2, None), (3, None), (4, None), (2, {"size": 7})])
def test_any_turn_of_a_real_game_can_be_described(seats, rules, monkeypatch):
    monkeypatch.setattr(kingdomino.advice, "PLAYOUTS", 40)
    monkeypatch.setattr(kingdomino.advice, "GUESSES", 1)
    every = views(seats, rules)
    for number, view in enumerate([*every[:: len(every) // 7 | 1], every[-1]]):
        rivals = [str(view.board(seat)) for seat in range(seats) if seat != view.seat]
        free = [slot.domino for slot in view.offer if slot.king is None]
        turns = kingdomino.advise(
            str(view.board(view.seat)),
            view.holding,
            free,
            rivals=rivals[: number % 2 * 3],
            players=seats,
            discards=view.discards[view.seat],
            rules=view.rules,
        )
        placements = {move.place for move in view.legal_moves()}
        assert {
            (turn.place and turn.place.placement, turn.pick and turn.pick.number) for turn in turns
        } == {(place, pick) for place in placements for pick in free or [None]}
        assert np.all(np.diff([turn.value for turn in turns]) <= 0)


def test_it_joins_crowns_to_a_large_region_and_draws_that(cli):
    Path("mine.txt").write_text("F F F\nF C F\nF F F\n")
    words = ["kingdomino", "advise", "mine.txt", "--domino", "wheat forest1", "--line", "1,48"]
    best = cli(*words, "--out", "best.svg", "--json").json["moves"][0]
    assert best["points"] == 9 and best["pick"] in (1, 48)
    assert "9 points" in Path("best.svg").read_text() and "[F1]" in cli(*words).out


@pytest.mark.parametrize(
    ("grid", "flags", "cause"),
    [
        ("C W", ["--domino", 1], "even number"),
        ("C M3 M3", ["--domino", 1], "cannot have been built"),
        ("C . W W", ["--domino", 3], "cannot have been built"),
        ("C W M3", ["--domino", 48], "cannot have been built"),
        ("C", ["--domino", "M3 M3"], "no domino"),
        ("C", ["--domino", 5, "--line", 5], "more often than the box"),
        ("C", ["--line", "1,2,3,4", "--players", 3], "a line has 3"),
        ("C", [], "domino in your hand"),
        ("C", ["--domino", 1, "--line", 2, "--discards", 11], "last round"),
    ],
)
def test_a_refusal_names_its_cause(grid, flags, cause, cli):
    Path("mine.txt").write_text(grid)
    assert cause in cli("kingdomino", "advise", "mine.txt", *flags).refusal


def test_a_review_charges_nothing_for_a_mirror_image(monkeypatch):
    monkeypatch.setattr(kingdomino.players.Expert, "NOISE", 0)
    game, view = ludogen.load_game("kingdomino"), next(each for each in views(2) if each.holding)
    best = game.adviser().rank(view, np.random.default_rng(0))[0].move
    number, row_a, col_a, row_b, col_b = best.place
    mirrored = kingdomino.Choice(place=(number, -col_a, -row_a, -col_b, -row_b))
    assert mirrored != best and review(game, [(view, mirrored)]).mistakes == []

import ludogen
from ludogen.games.farkle.positions import position
from ludogen.games.review import ranked, review


def test_a_forced_move_is_no_choice():
    game = ludogen.load_game("farkle", {"target": 1000, "min_bank": 300})
    view = position(game.rules, 0, 0, "123346")
    assert review(game, [(view, view.legal_moves()[0])]).choices == 0


def test_the_worst_move_is_a_mistake_even_in_a_game_that_is_nearly_lost():
    game = ludogen.load_game("farkle", {"target": 6000})
    view = position(game.rules, 0, 5950, "111246")
    best, *_, worst = ranked(game.adviser(), view)
    reviewed = review(game, [(view, worst.move), (view, best.move)])
    assert best.value < 1e-3 and best.value - worst.value > 0
    assert (reviewed.choices, [each.played for each in reviewed.mistakes]) == (2, [worst.move])

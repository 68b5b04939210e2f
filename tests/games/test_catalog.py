"""What the catalog declares without importing the games is true of them."""

import pytest

import ludogen
from ludogen.games import catalog


@pytest.mark.parametrize("name", catalog.GAMES)
def test_a_game_and_its_trainer_are_as_declared(name):
    game, trainer = ludogen.load_game(name), catalog.trainer_of(name)
    assert game.name == catalog.game_of_problem(trainer.name) == name
    assert catalog.makes_players(trainer.name)
    main_problem = catalog.load_problem(name).name
    assert catalog.game_of_problem(main_problem) == name and catalog.makes_players(main_problem)


@pytest.mark.parametrize("name", catalog.PROBLEMS)
def test_a_problem_is_as_declared(name):
    problem = catalog._problem_class(name)
    assert problem.name == name
    assert catalog.makes_players(name) == hasattr(problem, "player")


@pytest.mark.parametrize("name", ["farkle", "farkle-mine", "kingdominoes"])
def test_a_name_that_only_resembles_a_games_belongs_to_none(name):
    assert catalog.game_of_problem(name) is None
    assert not catalog.makes_players(name)

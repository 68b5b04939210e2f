"""Turning any player of a simple game into a few plain lines, and measuring what they lose."""

import time
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ..common.errors import InputError, would_overwrite
from ..common.files import replace
from ..common.notices import notify
from ..common.user_code import blaming_user_code
from ..evolution.streams import check_seed
from ..games.abilities import Solving, prepare_player
from ..games.catalog import GameLike
from ..games.game import AnyGame, AnyPlayer, usual_seats
from ..games.playing import game_seeds
from ..games.playtesting import one_against_rest
from ..games.simple.game import SimpleGame
from ..games.simple.lines.lessons import Lessons
from ..games.simple.lines.lines import Line
from ..games.simple.lines.numbers import LinesProblem, rounded
from ..games.simple.lines.player import MAX_LINES, LinesPlayer, as_toml
from ..games.simple.lines.proposing import proposed_lines
from ..games.simple.lines.sentences import as_sentences
from ..games.simple.lines.teaching import lessons_from
from ..games.simple.model import model_of
from ..games.tally import Z
from ..players.loading import Runs, game_for, labels_of, load_player
from ..store.export import output_path
from .evolve.flow import evolve

DEFAULT_LINES = 5
POSITIONS, MAX_POSITIONS, LESSON_SECONDS = 30_000, 200_000, 40
GAMES, GAMES_AT_ONCE, GRADING_SECONDS = 4000, 24, 20
_SEARCH = {"population": 32, "generations": 60, "trials": 1, "trial_growth": 1, "holdout_trials": 1}


@dataclass(frozen=True)
class Explained:
    """A player's strategy in a few sentences."""

    game: str
    player: str
    lines: list[str]
    positions: int
    """How many of the player's positions the lines were fitted to."""
    unit: str
    """`wins` for a share of the games, or `points`."""
    loss: float
    """How much less the lines get than the player."""
    interval: tuple[float, float] | None
    """The loss's 95% interval from games against the player. None if it is exact."""
    value: float | None = None
    """In a solved game: the lines' exact value against perfect play."""
    exploitability: float | None = None
    """With hidden information, in a solved game: what a best response to the lines gains."""
    games: int = 0


class _Table(NamedTuple):
    game: AnyGame
    seats: int
    teacher: AnyPlayer
    pupil: AnyPlayer


def explain(
    game: GameLike,
    player: str | AnyPlayer,
    *,
    lines: int = DEFAULT_LINES,
    out: str | Path | None = None,
    seats: int | None = None,
    rules: Any = None,
    positions: int | None = None,
    seed: int = 0,
    runs: Runs = None,
) -> Explained:
    """At most this many `lines` that play like the player. Saved as `out`, they are a player too.

    They are fitted to `positions` from its games: by default 30,000, or as many as take 40 seconds.
    """
    if not 1 <= lines <= MAX_LINES:
        raise InputError(f"lines must be from 1 to {MAX_LINES}, not {lines:,}.")
    if positions is not None and not 1 <= positions <= MAX_POSITIONS:
        raise InputError(f"positions must be from 1 to {MAX_POSITIONS:,}, not {positions:,}.")
    path, seed = None if out is None else output_path(out, (".toml",)), check_seed(seed)
    if path and path.exists():
        raise would_overwrite(out)
    game = game_for(game, rules, [player], runs)
    if not isinstance(game, SimpleGame):
        raise InputError(f"{game.name} is no SimpleGame, so its states cannot be put into words.")
    game.check_seats(seats := usual_seats(game) if seats is None else seats)
    model, name = model_of(game), labels_of([player])[0]
    with blaming_user_code():
        prepare_player(teacher := load_player(game, player, runs=runs), seats)
        notify(f"Watching {name} play.")
        seconds = inf if positions else LESSON_SECONDS
        lessons = lessons_from(
            model,
            teacher,
            seats,
            lines=lines,
            seed=seed,
            most=positions or POSITIONS,
            seconds=seconds,
        )
        notify(f"Evolving lines on {len(lessons):,} positions.")
        sentences = as_sentences(rounded(lessons, _evolved(lessons, lines, seed)))
        if path:
            replace(path, as_toml(game, sentences).encode())
        notify("Measuring what they lose.")
        table = _Table(game, seats, teacher, LinesPlayer(game, sentences))
        grades = _exact_grades(table)
        if "loss" not in grades:
            grades |= _grades_in_play(table, seed)
    unit = "points" if model.is_for_score(seats) else "wins"
    return Explained(game.name, name, sentences, len(lessons), unit, **grades)


def _evolved(lessons: Lessons, most: int, seed: int) -> list[Line]:
    problem = LinesProblem(lessons, proposed := proposed_lines(lessons, most))
    if not problem.has_genes:
        return proposed
    with TemporaryDirectory() as store:
        outcome = evolve(
            problem,
            recipe="cma",
            settings=_SEARCH | {"initial_step": 0.1},
            seed=seed,
            runs=store,
            report=False,
            threads=1,
        )
    return min(proposed, problem.lines(outcome.champion.genes), key=lessons.loss)


def _exact_grades(table: _Table) -> dict[str, Any]:
    """Those that can be had. There is no loss unless the teacher has an exact value too."""
    solving, grades = Solving.of(table.game), {}
    with suppress(InputError):
        grades["value"] = solving.exact_value(table.pupil, table.seats)
        if model_of(table.game).hides:
            grades["exploitability"] = solving.exploitability(table.pupil, table.seats)
        loss = solving.exact_value(table.teacher, table.seats) - grades["value"]
        grades |= {"loss": loss, "interval": None}
    return grades


def _grades_in_play(table: _Table, seed: int) -> dict[str, Any]:
    """The lines take the place of one team in games that the teacher otherwise plays alone."""
    game, seats, teacher, pupil = table
    model, deadline, losses = model_of(game), time.monotonic() + GRADING_SECONDS, list[float]()
    while not losses or (len(losses) < GAMES and time.monotonic() < deadline):
        seeds = game_seeds(seed, "explained", len(losses), GAMES_AT_ONCE)
        lineups, results = one_against_rest(game, pupil, teacher, seats, seeds)
        if model.is_for_score(seats):
            _, alone = one_against_rest(game, teacher, teacher, seats, seeds)
            losses += (alone.scores - results.scores)[lineups == 0].tolist()
        else:
            losses += (1 / lineups.shape[1] - results.wins[lineups == 0]).tolist()
    loss, error = float(np.mean(losses)), float(np.std(losses, ddof=1)) / len(losses) ** 0.5
    return {
        "loss": loss,
        "interval": (loss - Z * error, loss + Z * error),
        "games": len(losses),
    }

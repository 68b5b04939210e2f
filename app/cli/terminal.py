"""A person's game in the terminal."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from ...common.errors import InputError
from ...common.text import plain
from ...games.abilities import Refereeing, teams_of
from ...games.game import Adviser, AnyGame, AnyPlayer, Event, Player
from ...games.luck import Luck
from ...games.playing import steps
from ...games.results import Result
from ...games.review import ranked, review, show_unit, show_value
from ...games.teams import Teams
from ...players.advisers import strongest_adviser
from ...players.loading import Runs
from .output import out

MAX_LISTED = 20
MAX_HINTS = 5
MAX_LINE = 1000
BYTE_ORDER_MARK = "\ufeff"


_GetAdviser = Callable[[], Adviser[Any, Any]]
"""It may have to solve the game, so it is not asked for until it is needed."""


class _QuitError(Exception):
    """The person typed `quit`, or the input ended."""


class _Person(Player[Any, Any]):
    """A player that asks for each move on standard input."""

    def __init__(self, game: AnyGame, names: Sequence[str], adviser: _GetAdviser) -> None:
        self._game, self._names, self._adviser = game, names, adviser

    def move(self, view: Any, rng: np.random.Generator) -> Any:
        game = self._game
        out.print("\n".join(["", *game.show(view, self._names)]))
        menu = game.menu(view)
        labelled = {game.describe(view, move): move for move in menu.values()}
        self._print_menu(view, menu, MAX_LISTED)
        while True:
            out.print("> ", end="")
            line = sys.stdin.readline(MAX_LINE)
            typed = line.lstrip(BYTE_ORDER_MARK).strip()
            text = plain(typed)
            if typed and typed in labelled:  # a move may well be called `Q` or `h`
                return labelled[typed]
            if not line or text in ("q", "quit", "exit"):
                raise _QuitError
            if text in ("h", "hint", "?"):
                self._print_hint(view, menu)
            elif text in ("", "help", "list"):
                self._print_menu(view, menu, len(menu))
                out.print(_help(game))
            elif text.isascii() and text.isdigit() and int(text) in menu:
                return menu[int(text)]
            else:
                try:
                    move = game.read_move(view, typed)
                    game.check(view, move)
                    return move
                except InputError as error:
                    out.print(f"{error} Press Enter for help.")

    def _print_menu(self, view: Any, menu: dict[int, Any], most: int) -> None:
        for number, move in list(menu.items())[:most]:
            out.print(f"{number:>4}  {self._game.describe(view, move)}")
        if len(menu) > most:
            out.print(f"      and {len(menu) - most} more: type `list`")

    def _print_hint(self, view: Any, menu: dict[int, Any]) -> None:
        adviser = self._adviser()
        numbers = {move: number for number, move in menu.items()}
        out.print(f"Best first, by {show_unit(adviser.unit)}. {adviser.caveat(view) or ''}")
        for advice in ranked(adviser, view)[:MAX_HINTS]:
            value = show_value(advice.value, adviser.unit)
            words = self._game.describe(view, advice.move)
            chance = "" if advice.chance is None else f"  (play it {advice.chance:.0%} of the time)"
            out.print(f"{numbers.get(advice.move, ''):>4}  {value:>7}  {words}{chance}")


def _help(game: AnyGame) -> str:
    return f"{game.how_to_type} `hint` ranks the moves, and `quit` leaves."


def _print_events(events: Iterable[Event], names: Sequence[str]) -> None:
    for event in events:
        who = "" if event.seat is None else f"{names[event.seat]} "
        pieces = f" ({' '.join(event.pieces)})" if event.pieces else ""
        points = f" [{event.points:+,g}]" if event.points else ""
        out.print(f"  {who}{event.text}{pieces}{points}", style="dim")


def play_out(
    game: AnyGame,
    others: Sequence[AnyPlayer],
    seat: int,
    names: Sequence[str],
    seed: int,
    runs: Runs,
) -> None:
    """Play one game with the person in `seat`, and then review their choices."""
    adviser = cache(partial(strongest_adviser, game, len(names), runs))
    players = [*others[:seat], _Person(game, names, adviser), *others[seat:]]
    luck = Luck(seed)
    choices = []
    state = Refereeing.of(game).start(len(players), luck)
    out.print(_help(game))
    _print_events(Refereeing.of(game).events(None, None, state, seat), names)
    try:
        for step in steps(game, state, players, luck, seed):
            _print_events(Refereeing.of(game).events(state, step.move, step.state, seat), names)
            state = step.state
            if step.seat == seat:
                choices.append((step.view, step.move))
        out.print("\n".join(["", *game.show(game.view(state, seat), names)]))
        out.print(_verdict(game.result(state), teams_of(game, len(names)), names), style="bold")
    except _QuitError:
        out.print("\nYou left the game.")
    if choices:
        _print_review(game, choices, adviser())


def _verdict(result: Result, teams: Teams, names: Sequence[str]) -> str:
    winners = [name for name, won in zip(names, result.wins, strict=True) if won]
    who, ending = " and ".join(winners), "s" if len(winners) == 1 else ""
    if len(teams) == 1:
        return f"{who} score{ending} {result.scores[0]:,g}."
    return f"{who} win{ending}." if max(result.wins) == 1 else f"{who} tie."


def _print_review(
    game: AnyGame, choices: Sequence[tuple[Any, Any]], adviser: Adviser[Any, Any]
) -> None:
    reviewed = review(game, choices, adviser)
    mistakes, count = reviewed.mistakes, reviewed.choices
    if not count:
        out.print("\nReview: none of your moves was a real choice.")
        return
    out.print(
        f"\nReview: you found the best move in {count - len(mistakes)} of {count} real choices."
    )
    if mistakes:
        first_view, _ = choices[0]
        out.print(f"What the others cost, in {adviser.unit}. {adviser.caveat(first_view) or ''}")
    for each in mistakes:
        cost = show_value(each.cost, adviser.unit)
        out.print(f"{cost:>8}  move {each.choice}: {game.situation(each.view)}")
        out.print(f"          yours:  {game.describe(each.view, each.played)}")
        out.print(f"          better: {game.describe(each.view, each.better)}")

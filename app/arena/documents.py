"""A game as the API shows it to one seat: only that seat's view, and what everyone saw."""

from typing import Any

from ...common.user_code import blaming_user_code
from ...games.abilities import Explaining, Recording
from ...games.game import AnyGame
from .seats import revision_of, token_of
from .table import HistoryEntry, Table

MAX_NEWS = 120
"""How many of the latest events a position carries. The history has them all."""
MAX_STEPS = 200


def option_of(game: AnyGame, state: Any, view: Any, move: Any) -> dict[str, Any]:
    """A legal move as a `models.Option`."""
    return {
        "move": Recording.of(game).encoded_move(state, move),
        "text": game.describe(view, move),
        "facts": Explaining.of(game).move_facts(view, move),
    }


def _seat_of(table: Table, number: int, viewer: int | None) -> dict[str, Any]:
    seat, may_invite = table.record.seats[number], table.may_invite(viewer, number)
    return {key: seat[key] for key in ("name", "kind", "player")} | {
        "claimed": "claim" in seat,
        "resigned": table.has_resigned(number),
        "may_invite": may_invite,
        "invitation": token_of(table.record, number)
        if may_invite and "claim" not in seat
        else None,
    }


@blaming_user_code()
def position_of(table: Table, seat: int | None) -> dict[str, Any]:
    """The game as a `models.Position`."""
    game, result, explaining = table.game, table.result(), Explaining.of(table.game)
    view, numbers = game.view(table.state, seat), range(len(table.record.seats))
    moves = [] if result or table.has_resigned(seat) else view.legal_moves()
    news = [
        event for entry in table.history[0 if result else -MAX_NEWS :] for event in entry.events
    ]
    all_played_on = table.forfeit is None and not any(map(table.has_resigned, numbers))
    return {
        "id": table.record.id,
        "game": game.name,
        "seats": [_seat_of(table, number, seat) for number in numbers],
        "teams": list(table.teams),
        "seat": seat,
        "ply": table.ply,
        "revision": revision_of(table.record),
        "take_back_to": table.take_back_to(seat),
        "to_move": seat if table.may_move(seat) else table.to_move,
        "view": game.encode(view),
        "moves": [option_of(game, table.state_for(seat), view, move) for move in moves],
        "news": list(map(vars, news[-MAX_NEWS:])),
        "result": vars(result) if result else None,
        "forfeit": table.forfeit,
        "trouble": table.trouble,
        "breakdown": [
            [{"text": text, "points": points} for text, points in items]
            for items in (explaining.breakdown(table.state, news) if result else ())
        ],
        "tie_break": explaining.tie_break(table.state) if result and all_played_on else None,
        "has_rematch": table.has_rematch,
    }


@blaming_user_code()
def steps_of(table: Table, seat: int | None, after: int) -> list[dict[str, Any]]:
    """The latest moves past this ply, as `models.Step`s."""
    states = [*(entry.before for entry in table.history[1:]), table.state]
    return [
        {
            "ply": ply,
            "events": list(map(vars, table.history[ply].events)),
            "view": table.game.encode(table.game.view(states[ply], seat)),
        }
        for ply in range(after + 1, table.ply + 1)[-MAX_STEPS:]
    ]


def plies_of(table: Table, seat: int | None) -> list[dict[str, Any]]:
    """The history as this seat may see it: others' moves stay hidden until the game ends."""

    def move(entry: HistoryEntry) -> Any:
        shown = entry.seat is not None and (table.to_move is None or entry.seat == seat)
        return table.encoded(entry) if shown else None

    return [
        {"seat": entry.seat, "move": move(entry), "events": list(map(vars, entry.events))}
        for entry in table.history
    ]

"""One game in progress. Only the event loop touches it, so each move is applied whole and once."""

import asyncio
import hmac
from contextlib import suppress
from copy import copy
from http import HTTPStatus
from itertools import takewhile
from typing import Any, NamedTuple

from ...common.errors import InputError
from ...common.user_code import blaming_user_code
from ...games.abilities import Explaining, Recording, Refereeing, teams_of
from ...games.game import AnyGame, Event
from ...games.luck import Luck, SecretLuck
from ...games.results import Result
from .database import Database, Record
from .models import RefusedError

MAX_NEWS = 120
"""How many of the latest events a position carries."""
MAX_STEPS = 200
TOKEN_LENGTH = 32
_SEAT = "chosen_by"
"""A stored move has this key if its seat chose before another that chooses at the same time."""


class HistoryEntry(NamedTuple):
    """One move, and what everyone saw happen. The first entry is the set-up, with no move."""

    seat: int | None
    before: Any
    """The state in which the move was made."""
    move: Any
    events: tuple[Event, ...]


def token_of(record: Record, seat: int) -> str | None:
    """The seat's secret token, which follows from the game's key. A computer has none."""
    if record.seats[seat]["kind"] == "computer":
        return None
    return _signed(record, f"seat {seat}{record.seats[seat].get('claim', '')}")


def _signed(record: Record, text: str) -> str:
    return hmac.new(record.key, text.encode(errors="replace"), "sha256").hexdigest()[:TOKEN_LENGTH]


class Table:
    @blaming_user_code()
    def __init__(self, record: Record, game: AnyGame, moves: list[Any]) -> None:
        self.record = record
        self.game, self._refereeing = game, Refereeing.of(game)
        self._luck: Luck = SecretLuck(record.key)
        self.state = self._refereeing.start(len(record.seats), self._luck)
        set_up = self._refereeing.events(None, None, self.state, None)
        self.history = [HistoryEntry(seat=None, before=None, move=None, events=set_up)]
        self.forfeit = record.forfeit
        self.trouble: str | None = None
        """Why a computer seat cannot move."""
        self.changed = asyncio.Event()
        """Set, and then replaced, at each move or forfeit."""
        self.bot_task: asyncio.Task[None] | None = None
        """It moves for the computer seats, and watches the clock."""
        self._tokens = [token_of(record, seat) for seat in range(len(record.seats))]
        for move in moves:
            seat = move.get(_SEAT) if isinstance(move, dict) else None
            self._record(*self._tried(seat, game.decode_move(move)))

    @property
    def ply(self) -> int:
        """How many moves have been made."""
        return len(self.history) - 1

    @property
    def to_move(self) -> int | None:
        return self._refereeing.to_move(self.state) if self.forfeit is None else None

    def may_move(self, seat: int | None) -> bool:
        """Seats that choose at the same time may do so in any order."""
        return self.forfeit is None and seat in self._refereeing.choosers(self.state)

    def state_for(self, seat: int | None) -> Any:
        """The state, with this seat to move if it may."""
        return self._refereeing.with_turn(self.state, seat)

    def seat_of(self, token: str) -> int:
        for seat, own in enumerate(self._tokens):
            if own and hmac.compare_digest(own.encode(), token.encode()):
                return seat
        raise RefusedError(HTTPStatus.FORBIDDEN, "That token holds no seat in this game.")

    def claim(self, token: str, name: str, secret: str, database: Database) -> str:
        """Give the token's seat a name and a new token. A seat can be claimed only once."""
        record, claim = self.record, " " + _signed(self.record, f"claim {token} {secret}")
        claims = [seat.get("claim") for seat in record.seats]
        if claim in claims:  # a retry
            return self._tokens[claims.index(claim)] or ""
        seat = self.seat_of(token)
        if claims[seat]:
            raise RefusedError(HTTPStatus.CONFLICT, "That seat has been taken.")
        seats = [
            each | {"name": name, "claim": claim, "invite": None} if n == seat else each
            for n, each in enumerate(record.seats)
        ]
        database.set_seats(record.id, seats)
        self.record = record._replace(seats=seats)
        self._tokens[seat] = token_of(self.record, seat)
        self._wake_waiters()
        return self._tokens[seat] or ""

    def check_turn(self, seat: int) -> None:
        if not self.may_move(seat):
            reason = "The game is over." if self.to_move is None else "It is not your turn."
            raise RefusedError(HTTPStatus.CONFLICT, reason)

    @blaming_user_code()
    def play(self, seat: int, ply: int, move: Any, database: Database) -> None:
        """Store and apply a move that was chosen at this ply. The same move again does nothing."""
        # Others' choices in the same round do not make a move stale.
        later = self.history[ply + 1 :]
        in_round = [*later[:1], *takewhile(self._continues_round, later[1:])]
        if any(made.seat == seat and self._is_same(made, move) for made in in_round):
            return
        is_same_round = len(later) == len(in_round) and self._refereeing.is_mid_round(self.state)
        if ply != self.ply and not (later and is_same_round):
            reason = f"That move is stale: the game is at ply {self.ply}, not {ply}."
            raise RefusedError(HTTPStatus.CONFLICT, reason)
        self.check_turn(seat)
        entry, state, luck = self._tried(seat, move)
        stored = self._encoded(entry)
        stored = stored if seat == self.to_move else stored | {_SEAT: seat}
        over = self._refereeing.to_move(state) is None
        database.add_move(self.record.id, self.ply, stored, over=over)
        self._record(entry, state, luck)
        self._wake_waiters()

    def _continues_round(self, made: HistoryEntry) -> bool:
        return self._refereeing.is_mid_round(made.before)

    def _is_same(self, made: HistoryEntry, move: Any) -> bool:
        with suppress(InputError):
            return made.move == Recording.of(self.game).resolved_move(made.before, move)
        return False

    def _tried(self, seat: int | None, move: Any) -> tuple[HistoryEntry, Any, Luck]:
        """What the move would lead to. The table is left as it is, in case it cannot be stored."""
        game, before, luck = self.game, self.state_for(seat), copy(self._luck)
        move = Recording.of(game).resolved_move(before, move)
        state = self._refereeing.advance(before, move, luck)
        events = self._refereeing.events(before, move, state, None)
        return HistoryEntry(self._refereeing.to_move(before), before, move, events), state, luck

    def _record(self, entry: HistoryEntry, state: Any, luck: Luck) -> None:
        self.history.append(entry)
        self.state, self._luck = state, luck

    def _encoded(self, entry: HistoryEntry) -> Any:
        return Recording.of(self.game).encoded_move(entry.before, entry.move)

    def forfeit_by(self, seat: int, database: Database) -> None:
        if self.to_move is None:
            raise RefusedError(HTTPStatus.CONFLICT, "The game is over.")
        database.forfeit(self.record.id, seat)
        self.forfeit = seat
        self._wake_waiters()

    def _wake_waiters(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def result(self) -> Result | None:
        """None until the game is over. A team that forfeited ranks last, whatever its score."""
        if self.to_move is not None:
            return None
        if self.forfeit is None:
            return self.game.result(self.state)
        scores = self._refereeing.standing(self.state)
        return teams_of(self.game, len(scores)).result(scores, self.forfeit)

    @blaming_user_code()
    def position(self, seat: int | None) -> dict[str, Any]:
        """The game as a `models.Position`. It holds only the seat's view and public events."""
        game, result = self.game, self.result()
        view = game.view(self.state, seat)
        moves = [] if result else view.legal_moves()
        news = [event for entry in self.history[-MAX_NEWS:] for event in entry.events]
        return {
            "id": self.record.id,
            "game": game.name,
            "seats": [
                {key: each[key] for key in ("name", "kind", "player")}
                | {"claimed": "claim" in each}
                for each in self.record.seats
            ],
            "teams": list(teams_of(game, len(self.record.seats))),
            "seat": seat,
            "ply": self.ply,
            "to_move": seat if self.may_move(seat) else self.to_move,
            "view": game.encode(view),
            "moves": [
                {
                    "move": Recording.of(game).encoded_move(self.state_for(seat), m),
                    "text": game.describe(view, m),
                }
                for m in moves
            ],
            "news": list(map(vars, news[-MAX_NEWS:])),
            "result": vars(result) if result else None,
            "forfeit": self.forfeit,
            "trouble": self.trouble,
            "breakdown": [
                [{"text": text, "points": points} for text, points in items]
                for items in (Explaining.of(game).breakdown(self.state) if result else ())
            ],
            "tie_break": Explaining.of(game).tie_break(self.state)
            if result and self.forfeit is None
            else None,
        }

    @blaming_user_code()
    def steps(self, seat: int | None, after: int) -> list[dict[str, Any]]:
        """The latest moves past this ply, as `models.Step`s."""
        states = [*(entry.before for entry in self.history[1:]), self.state]
        return [
            {
                "ply": ply,
                "events": list(map(vars, self.history[ply].events)),
                "view": self.game.encode(self.game.view(states[ply], seat)),
            }
            for ply in range(after + 1, self.ply + 1)[-MAX_STEPS:]
        ]

    def plies(self, seat: int | None) -> list[dict[str, Any]]:
        """The history as this seat may see it: others' moves stay hidden until the game ends."""

        def move(entry: HistoryEntry) -> Any:
            shown = entry.seat is not None and (self.to_move is None or entry.seat == seat)
            return self._encoded(entry) if shown else None

        return [
            {"seat": entry.seat, "move": move(entry), "events": list(map(vars, entry.events))}
            for entry in self.history
        ]

"""One game in progress. Only the event loop touches it, so each move is applied whole and once."""

import asyncio
import hmac
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from http import HTTPStatus
from itertools import takewhile
from typing import Any, NamedTuple

from ...common.errors import InputError
from ...common.user_code import blaming_user_code
from ...games.abilities import Explaining, Playtesting, Recording, Refereeing, TakingBack, teams_of
from ...games.game import AnyGame, Event
from ...games.luck import SecretLuck
from ...games.results import Result
from .database import Database, Record
from .models import RefusedError
from .seats import Seat, counted_up, luck_key, signed, token_of, without

FRIEND = "Friend"
_SEAT = "chosen_by"
"""A stored move has this key if its seat chose before another that chooses at the same time."""


class HistoryEntry(NamedTuple):
    """One move, and what everyone saw happen. The first entry is the set-up, with no move."""

    seat: int | None
    before: Any
    """The state in which the move was made."""
    move: Any
    events: tuple[Event, ...]
    reveals: bool
    """Whether it drew on luck, or showed something hidden."""


class Table:
    def __init__(self, record: Record, game: AnyGame, moves: list[Any]) -> None:
        self.record = record
        self.game, self._refereeing = game, Refereeing.of(game)
        self.teams = teams_of(game, len(record.seats))
        self.forfeit = record.forfeit
        self.trouble: str | None = None
        """Why a computer seat cannot move."""
        self.has_rematch = False
        self.changed = asyncio.Event()
        """Set, and then replaced, at each change."""
        self.bot_task: asyncio.Task[None] | None = None
        """It moves for the computer seats, and watches the clock."""
        self._replay(moves)

    @blaming_user_code()
    def _replay(self, moves: list[Any]) -> None:
        self._luck = SecretLuck(luck_key(self.record))
        self.state = self._refereeing.start(len(self.record.seats), self._luck)
        set_up = self._refereeing.events(None, None, self.state, None)
        self.history = [HistoryEntry(None, None, None, set_up, reveals=True)]
        for move in moves:
            seat = move.get(_SEAT) if isinstance(move, dict) else None
            self._record(*self._tried(seat, self.game.decode_move(move)))

    @property
    def ply(self) -> int:
        """How many moves have been made."""
        return len(self.history) - 1

    @property
    def to_move(self) -> int | None:
        return self._refereeing.to_move(self.state) if self.forfeit is None else None

    def has_resigned(self, seat: int | None) -> bool:
        """Whether the seat has left a game that went on without it."""
        return seat is not None and "resigned" in self.record.seats[seat]

    def _is_choosing(self, seat: int | None) -> bool:
        """Seats that choose at the same time may do so in any order."""
        return self.forfeit is None and seat in self._refereeing.choosers(self.state)

    def may_move(self, seat: int | None) -> bool:
        return self._is_choosing(seat) and not self.has_resigned(seat)

    def state_for(self, seat: int | None) -> Any:
        """The state, with this seat to move if it may."""
        return self._refereeing.with_turn(self.state, seat)

    def seat_of(self, token: str) -> int:
        for seat in range(len(self.record.seats)):
            own = token_of(self.record, seat)
            if own and hmac.compare_digest(own.encode(), token.encode()):
                return seat
        raise RefusedError(HTTPStatus.FORBIDDEN, "That token holds no seat in this game.")

    def _change_seats(
        self, changed: Mapping[int, Seat], database: Database, back_to: int | None = None
    ) -> None:
        """Store these seats. With `back_to`, also drop every move past that ply."""
        seats = [changed.get(number, seat) for number, seat in enumerate(self.record.seats)]
        database.set_seats(self.record.id, seats, back_to)
        self.record = self.record._replace(seats=seats)
        if back_to is not None:
            self._replay(database.moves(self.record.id))
        self.wake_waiters()

    def claim(self, token: str, name: str, secret: str, database: Database) -> str:
        """Give the token's seat a name and a new token. A seat can be claimed only once."""
        claim = " " + signed(self.record, f"claim {token} {secret}")
        claims = [seat.get("claim") for seat in self.record.seats]
        if claim in claims:  # a retry
            return token_of(self.record, claims.index(claim)) or ""
        seat = self.seat_of(token)
        if claims[seat]:
            raise RefusedError(HTTPStatus.CONFLICT, "That seat has been taken.")
        self.check_playing(seat)
        taken = self.record.seats[seat] | {"name": name, "claim": claim, "invite": None}
        self._change_seats({seat: taken}, database)
        return token_of(self.record, seat) or ""

    def may_invite(self, host: int | None, seat: int) -> bool:
        """A host may invite someone to a friend's seat, until that seat has moved."""
        seats = self.record.seats
        is_host = host is not None and host != seat and seats[host].get("host", False)
        is_open = self.to_move is not None and not self.has_resigned(seat)
        is_friends = is_host and is_open and seats[seat]["kind"] == "person"
        return is_friends and all(entry.seat != seat for entry in self.history)

    def new_link(self, host: int, seat: int, database: Database) -> None:
        """Free a friend's seat from whoever has it, and start the game again."""
        if seat >= len(self.record.seats) or not self.may_invite(host, seat):
            reason = "Only the host can make a new link, for a friend who has not moved yet."
            raise RefusedError(HTTPStatus.CONFLICT, reason)
        freed = without(self.record.seats[seat], "claim") | {"name": FRIEND}
        self._change_seats({seat: counted_up(freed, "new_links")}, database, back_to=0)

    def take_back_to(self, seat: int | None) -> int | None:
        """Against computers: the ply before the seat's last move, if nothing new has shown."""
        kinds = ["person" if n == seat else "computer" for n in range(len(self.record.seats))]
        is_alone = seat is not None and kinds == [each["kind"] for each in self.record.seats]
        for ply in range(self.ply, 0, -1) if is_alone and self.to_move is not None else ():
            if self.history[ply].reveals:
                break
            if self.history[ply].seat == seat:
                return ply - 1
        return None

    def take_back(self, seat: int, ply: int, database: Database) -> None:
        """Go back to this ply. The same request again does nothing."""
        if ply == self.ply:
            return
        if ply != self.take_back_to(seat):
            reason = "A move is taken back only against computers, and before anything new is seen."
            raise RefusedError(HTTPStatus.CONFLICT, reason)
        counted = counted_up(self.record.seats[seat], "taken_back")
        self._change_seats({seat: counted}, database, back_to=ply)

    def check_playing(self, seat: int) -> None:
        if self.to_move is None:
            raise RefusedError(HTTPStatus.CONFLICT, "The game is over.")
        self.check_not_resigned(seat)

    def check_not_resigned(self, seat: int) -> None:
        if self.has_resigned(seat):
            raise RefusedError(HTTPStatus.CONFLICT, "That seat has resigned.")

    def check_turn(self, seat: int) -> None:
        if not self._is_choosing(seat):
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
        stored = self.encoded(entry)
        stored = stored if seat == self.to_move else stored | {_SEAT: seat}
        over = self._refereeing.to_move(state) is None
        database.add_move(self.record.id, self.ply, stored, over=over)
        self._record(entry, state, luck)
        self.wake_waiters()

    def _continues_round(self, made: HistoryEntry) -> bool:
        return self._refereeing.is_mid_round(made.before)

    def _is_same(self, made: HistoryEntry, move: Any) -> bool:
        with suppress(InputError):
            return made.move == Recording.of(self.game).resolved_move(made.before, move)
        return False

    def _tried(self, seat: int | None, move: Any) -> tuple[HistoryEntry, Any, SecretLuck]:
        """What the move would lead to. The table is left as it is, in case it cannot be stored."""
        game, before, luck = self.game, self.state_for(seat), copy(self._luck)
        move = Recording.of(game).resolved_move(before, move)
        state = self._refereeing.advance(before, move, luck)
        events = self._refereeing.events(before, move, state, None)
        reveals = luck.draws > self._luck.draws or TakingBack.of(game).uncovers(before, state)
        mover = self._refereeing.to_move(before)
        return HistoryEntry(mover, before, move, events, reveals), state, luck

    def _record(self, entry: HistoryEntry, state: Any, luck: SecretLuck) -> None:
        self.history.append(entry)
        self.state, self._luck = state, luck

    def encoded(self, entry: HistoryEntry) -> Any:
        return Recording.of(self.game).encoded_move(entry.before, entry.move)

    def forfeit_by(self, seat: int, database: Database) -> None:
        """The seat's team is out. If rivals are left who can play on, a computer moves for it."""
        self.check_playing(seat)
        seats, own = self.record.seats, self.teams[self.teams.of_seat[seat]]
        left = [team for team in self.teams if team != own and not self.has_resigned(team[0])]
        if len(left) > 1 and any(seats[n]["kind"] != "computer" for team in left for n in team):
            stand_in = Playtesting.of(self.game).default_opponent()
            out = {"resigned": self.ply, "player": stand_in}
            self._change_seats({n: seats[n] | out for n in own}, database)
            return
        database.forfeit(self.record.id, seat)
        self.forfeit = seat
        self.wake_waiters()

    def wake_waiters(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def result(self) -> Result | None:
        """None until the game is over. A team that forfeited ranks last, whatever its score."""
        if self.to_move is not None:
            return None
        out = [self.forfeit in team or self.has_resigned(team[0]) for team in self.teams]
        if self.forfeit is not None:
            scores = self._refereeing.standing(self.state)
            merits: Sequence[Any] = self.teams.scores(scores)
        elif any(out):
            played, explaining = self.game.result(self.state), Explaining.of(self.game)
            scores, firsts = played.scores, self.teams.first_seats
            merits = [
                (played.wins[seat], score, explaining.tie_breakers(self.state, seat))
                for seat, score in zip(firsts, self.teams.scores(scores), strict=True)
            ]
        else:
            return self.game.result(self.state)
        ranks = [(not is_out, merit) for is_out, merit in zip(out, merits, strict=True)]
        return self.teams.result(scores, ranks)

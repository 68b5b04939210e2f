"""A tournament's entrants, and the legs in which they meet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from ..common.errors import InputError
from ..games.game import AnyGame, AnyPlayer

MAX_INVITE_LENGTH = 100
LEGS_PER_PAIR = 10
MIN_LEG_GAMES = 100
REMOTE_LEG_GAMES = 2
"""Games in the arena are slow, so they are stored a pair at a time."""


@dataclass(frozen=True)
class RemoteEntrant:
    """A program that plays over the arena's API."""

    invite: str = field(repr=False)
    """`NAME` or `NAME:SECRET`: the code with which it finds its seats."""

    @property
    def label(self) -> str:
        """Its name without the secret, which is never shown or stored."""
        return f"remote:{self.invite.partition(':')[0]}"


def remote_named(name: object) -> RemoteEntrant | None:
    """The entrant that `remote:NAME` or `remote:NAME:SECRET` names. None for any other name."""
    if not isinstance(name, str):
        return None
    kind, _, invite = name.partition(":")
    if kind.strip().lower() != "remote":
        return None
    if not 1 <= len(invite.strip()) <= MAX_INVITE_LENGTH:
        raise InputError("Name a remote entrant as remote:NAME, or remote:NAME:SECRET.")
    return RemoteEntrant(invite.strip())


Entrant = AnyPlayer | RemoteEntrant


def any_remote(entrants: Sequence[object]) -> bool:
    return any(isinstance(entrant, RemoteEntrant) for entrant in entrants)


class Leg(NamedTuple):
    """Some of one pair's games, which are played and stored together."""

    pair: tuple[int, int]
    games: int
    first_in_pair: int
    """The number of its first game, among that pair's games."""
    first_overall: int
    """The number of its first game, in the whole tournament."""


class Entrants:
    """Who plays what. This is not a dataclass, because Prefect searches those on every call."""

    def __init__(
        self,
        game: AnyGame,
        seats: int,
        names: Sequence[str],
        players: Sequence[Entrant],
        seed: int,
        pins: Sequence[str | None],
    ) -> None:
        self.game = game
        self.seats = seats
        self.names = names
        self.players = players
        self.seed = seed
        self.pins = pins
        """The lasting name of each built-in or stored player, and None for any other."""

    def legs(self, per_pair: int) -> list[Leg]:
        """The whole round robin, in the order of play. Every leg has an even number of games."""
        local_size = max(per_pair // LEGS_PER_PAIR // 2 * 2, MIN_LEG_GAMES)
        legs = []
        for number, pair in enumerate(combinations(range(len(self.names)), 2)):
            remote = any_remote([self.players[n] for n in pair])
            size = REMOTE_LEG_GAMES if remote else local_size
            for first in range(0, per_pair, size):
                games = min(size, per_pair - first)
                overall = number * per_pair + first
                legs.append(Leg(pair, games, first_in_pair=first, first_overall=overall))
        return legs

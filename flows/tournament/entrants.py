"""A tournament's entrants, and the legs in which they meet."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ...games.game import AnyGame, AnyPlayer
from ...players.arena_client import Entrant, RemoteEntrant, any_remote

LEGS_PER_PAIR = 10
MIN_LEG_GAMES = 100
REMOTE_LEG_GAMES = 2
"""Games in the arena are slow, so they are stored a pair at a time."""


def local_players(entrants: Sequence[Entrant]) -> list[AnyPlayer]:
    return [each for each in entrants if not isinstance(each, RemoteEntrant)]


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

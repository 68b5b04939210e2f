"""A game with a remote entrant, played in a running arena.

The arena deals afresh, because a remote program could remember a deal. It also keeps the clock.
Our own entrant takes its seat over the same API, so it may be any kind of player.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, NamedTuple

import httpx
import numpy as np

from ..common.errors import InputError, LudogenError
from ..games.game import AnyGame, AnyPlayer, Player
from ..games.playing import ask

DEFAULT_ARENA = "http://127.0.0.1:8000"
REQUEST_SECONDS = 90
MAX_NAME_LENGTH, MAX_INVITE_LENGTH = 40, 100
MIN_MOVE_SECONDS, MAX_MOVE_SECONDS = 0.05, 86_400
OWN_MOVE_SECONDS = 300
"""The clock on our own seats. It ends the game of a tournament that was killed and not resumed."""


@dataclass(frozen=True)
class RemoteEntrant:
    """A program that plays over the arena's API."""

    invite: str = field(repr=False)
    """`NAME` or `NAME:SECRET`: the code with which it finds its seats."""

    @property
    def label(self) -> str:
        """The entrant's name without its secret, which is never shown or stored."""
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


class ArenaEntrant(NamedTuple):
    """A local entrant that the arena plays for us, as a simple game's view cannot be read back."""

    name: str


class ArenaResult(NamedTuple):
    scores: list[float]
    wins: list[float]
    forfeit: int | None
    """The seat that resigned or ran out of time."""


class ArenaClient:
    def __init__(self, url: str | None, move_seconds: float, invite: str) -> None:
        """`invite` is the secret code by which this tournament finds its own seats again."""
        url = (url or DEFAULT_ARENA).strip().rstrip("/")
        self._url = url if "://" in url else f"http://{url}"
        self._move_seconds = move_seconds
        self._invite = invite
        self._client = httpx.Client(timeout=REQUEST_SECONDS, trust_env=False)

    def close(self) -> None:
        self._client.close()

    def check_health(self) -> None:
        """Raise LudogenError unless an arena answers."""
        self._call("health")

    @contextmanager
    def leaving_no_game_open(self) -> Iterator[None]:
        """Resign our unfinished games, before the block and after it.

        A remote entrant would otherwise wait in such a game, and forfeit all the later ones.
        """
        self._resign_open_games()
        try:
            yield
        finally:
            with suppress(LudogenError):
                self._resign_open_games()

    def play(
        self,
        game: AnyGame,
        names: Sequence[str],
        players: Sequence[Entrant | ArenaEntrant],
        rng: np.random.Generator,
    ) -> ArenaResult:
        """Open a game, move for the local player if there is one, and wait for the end."""
        seats = [self._seat(name, player) for name, player in zip(names, players, strict=True)]
        rules = game.rules.model_dump(mode="json")
        created = self._call("games", {"game": game.name, "rules": rules, "seats": seats})
        path = f"games/{created['id']}"
        local = [n for n, player in enumerate(players) if isinstance(player, Player)]
        token = created["tokens"][local[0]] if local else None
        while not (position := self._call(f"{path}/wait", token=token))["result"]:
            if not position["moves"]:
                continue  # the wait timed out on someone else's turn
            player = players[position["seat"]]
            if isinstance(player, Player):
                move = ask(player, game.decode_view(position["view"]), rng, game.move_type)
                body = {"ply": position["ply"], "move": game.encode(move)}
                self._call(f"{path}/moves", body, token)
        result = position["result"]
        return ArenaResult(result["scores"], result["wins"], position["forfeit"])

    def _seat(self, name: str, player: Entrant | ArenaEntrant) -> dict[str, Any]:
        """To the arena, a local player is one more remote program."""
        if isinstance(player, ArenaEntrant):
            return {"kind": "computer", "name": name[:MAX_NAME_LENGTH], "player": player.name}
        remote = isinstance(player, RemoteEntrant)
        return {
            "kind": "remote",
            "name": name[:MAX_NAME_LENGTH],
            "invite": player.invite if remote else self._invite,
            "move_seconds": self._move_seconds if remote else OWN_MOVE_SECONDS,
        }

    def _resign_open_games(self) -> None:
        for seat in self._call(f"invitations?code={self._invite}"):
            self._call(f"games/{seat['id']}/resign", {}, seat["token"])

    def _call(self, path: str, body: Any = None, token: str | None = None) -> Any:
        """GET a route, or POST to it if there is a body, and return the answer."""
        method = "GET" if body is None else "POST"
        url = f"{self._url}/api/{path}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            answer = self._client.request(method, url, json=body, headers=headers)
            # A conflict means only that the game ended first, by a resignation or the clock.
            if answer.is_error and answer.status_code != HTTPStatus.CONFLICT:
                raise LudogenError(f"The arena at {self._url} refused: {answer.json()['detail']}")
            return answer.json()
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError):
            raise LudogenError(
                f"No arena answers at {self._url}, and remote entrants need one. "
                "Start `ludogen arena`, or give its address with --arena."
            ) from None

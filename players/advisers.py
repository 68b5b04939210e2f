"""The strongest adviser that a game has, which may be a net in the store."""

from contextlib import suppress
from typing import Any, NamedTuple

from ..common.errors import LudogenError
from ..games.abilities import Solving
from ..games.catalog import GAMES
from ..games.game import Adviser, AnyGame, usual_seats
from ..games.simple.nets.player import HINT_SAMPLES, NetPlayer
from ..store.finding import stored_runs, undamaged, with_manifests
from ..store.run import Run
from .loading import Runs, load_player

TRUSTED_CHOICES = 500_000
"""A net that has learnt from fewer may well be weaker than a search."""


class StoredNet(NamedTuple):
    name: str
    player: NetPlayer


def strongest_adviser(game: AnyGame, seats: int, runs: Runs) -> Adviser[Any, Any]:
    """The solution if there is one, then a trained net, and then the game's own adviser."""
    solving = Solving.of(game)
    may_have_net = game.name not in GAMES and not solving.is_solved(seats)
    if may_have_net and (net := strongest_net(game, seats, runs)):
        net.player.samples = HINT_SAMPLES
        return net.player
    return solving.adviser_for(seats)


def strongest_net(game: AnyGame, seats: int, runs: Runs) -> StoredNet | None:
    """The net that has learnt the most of this game, under these very rules."""
    wanted = "training", game.name, game.rules.model_dump(mode="json"), seats
    nets = [
        run
        for run in with_manifests(stored_runs(runs))
        if (it := run.manifest)
        and (it.kind, it.game, it.rules, it.seats or usual_seats(game)) == wanted
    ]
    for run in sorted(undamaged(nets), key=_choices_learnt_from, reverse=True):
        if _choices_learnt_from(run) < TRUSTED_CHOICES:
            break
        exam = run.history("training").row(-1, named=True)
        with suppress(LudogenError):  # the game has changed since
            if exam["value"] > exam["baseline"]:
                player: Any = load_player(game, name := f"run:{run.name}", runs=runs)
                return StoredNet(name, player)
    return None


def _choices_learnt_from(run: Run) -> int:
    return run.length() * run.manifest.recipe["batches"] * run.manifest.recipe["choices"]

"""Checking a playtest's arguments, building its variants, and choosing its player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from ...common.errors import InputError, quoted
from ...common.notices import notify
from ...common.numbers import read_whole
from ...common.settings import with_plain_keys
from ...common.user_code import CodeFile, blaming_user_code, code_files
from ...engine.watcher import current_watcher
from ...evolution.streams import check_seed
from ...games.abilities import Playtesting, prepare_player, teams_of
from ...games.catalog import GAMES, load_game
from ...games.game import AnyGame, AnyPlayer, usual_seats
from ...games.origin import origin_of
from ...games.own_games import with_rules
from ...games.playing import game_seeds
from ...games.playtesting import by_skill, lead_of
from ...players.advisers import strongest_net
from ...players.loading import (
    Runs,
    code_of,
    fingerprints_of,
    labels_of,
    load_player,
    names_a_file,
    pinned,
)
from ...scoring.pools import check_workers
from ...store.export import output_path
from ...store.finding import stored_runs, undamaged, with_manifests
from ...store.manifest import Manifest
from ...store.run import Run
from ..job import requested_game
from ..resuming import RunPlan, find_run, refuse_changes, refuse_edits, rules_name, stored_game
from .request import PlaytestRequest

DEFAULT_GAMES, MIN_GAMES, MAX_GAMES = 1000, 2, 100_000
"""The games of self-play, for each variant."""
MAX_VARIANTS = 20
SKILL_SHARE = 0.5
"""Each pairing of unequal players has this many games for each one of self-play."""
COST_OF_A_GAME = 1.75
"""With its share of those, in games that the stronger player plays in every seat."""
TRIAL_GAMES = 48
"""These decide which of two players is stronger. Each deal is played from every seat."""


class Variant:
    """One set of rules. This is not a dataclass, because Prefect searches those on every call."""

    def __init__(self, number: int, label: str, game: AnyGame, seats: int) -> None:
        self.number, self.label, self.game, self.seats = number, label, game, seats
        self.teams = teams_of(game, seats)
        self.players: dict[str, AnyPlayer] = {}
        """By their skill, once the playtest's player has been chosen."""

    def record(self) -> dict[str, Any]:
        rules = self.game.rules.model_dump(mode="json")
        teams = {"teams": list(map(list, self.teams))} if self.teams.have_partners else {}
        return {"variant": self.label, "rules": rules, "seats": self.seats} | teams


@dataclass(frozen=True, kw_only=True)
class PlaytestPlan(RunPlan):
    variants: list[Variant]
    threads: int | None
    dask: str | None
    files: list[CodeFile]
    page: Path | None

    @property
    def games(self) -> int:
        return self.manifest.recipe["games"]


def plan_playtest(request: PlaytestRequest) -> PlaytestPlan:
    runs = request.runs
    run, stored = find_run(request.run, runs, "playtest", title="playtest")
    if stored:
        played = {"games": stored.recipe["games"], "player": _stored_player(run)}
        request = request.filled_from(stored_game(run, request.game) | played)
    games = DEFAULT_GAMES if request.games is None else request.games
    if not MIN_GAMES <= games <= MAX_GAMES:
        raise InputError(f"games must be from {MIN_GAMES} to {MAX_GAMES:,}, not {games:,}.")
    seed = check_seed(0 if request.seed is None else request.seed)
    check_workers(request.threads, request.dask)
    page = None if request.out is None else output_path(request.out, (".html",))
    game = requested_game(request, [request.player])
    if stored and not request.grid:
        points = _stored_points(stored, request.seats)
    else:
        points = _grid_points(request.grid or {}, request.seats)
    variants = _variants(game, points)

    with blaming_user_code():
        player = request.player or _strongest(variants, games, runs)
        player = pinned(player, runs) if isinstance(player, str) else player
        players = [load_player(each.game, player, runs=runs) for each in variants]
        for variant, loaded in zip(variants, players, strict=True):
            prepare_player(loaded, variant.seats)
            variant.players = by_skill(variant.game, loaded)
        files = fingerprints_of(variants[0].game, variants[0].seats, {"The player": player}, runs)
        code = code_of(game, {"the player": player})
    is_file = isinstance(player, str) and names_a_file(player)
    manifest = Manifest(
        kind="playtest",
        problem=game.name,
        seed=seed,
        rules_name=rules_name(game.rules, game.name, request.rules),
        rules=game.rules.model_dump(mode="json"),
        recipe={
            "player": labels_of([player])[0],
            "games": games,
            "variants": [variant.record() for variant in variants],
            "game_code": origin_of(game).source,
            "player_code": files["The player"] if is_file else None,
            "files": files,
        },
    )
    if stored:
        _refuse_changes(run, manifest, game)
        refuse_edits(run, files, code)
    return PlaytestPlan(
        run=run,
        manifest=stored or manifest,
        code=code,
        variants=variants,
        threads=request.threads,
        dask=request.dask,
        files=code_files(request.game, player),
        page=page,
    )


def _stored_player(run: Run) -> str | InputError:
    if run.manifest.recipe.get("player_code"):
        return InputError(f"Name the player of {run.name} again: no file is read from a run.")
    return run.manifest.recipe["player"]


def _refuse_changes(run: Run, asked: Manifest, game: AnyGame) -> None:
    described = {
        "variants": "other rules, seats or grid",
        "game_code": "another version of the game's file",
        "player_code": "another version of the player's file",
    }
    refuse_changes(run, asked, rules=game.rules, adjustable={*described, "files"})
    for key, words in described.items():
        if run.manifest.recipe[key] != asked.recipe[key]:
            raise InputError(f"Run {run.name} was started with {words}. Pick a new --run.")


class _Point(NamedTuple):
    """One point of a playtest's grid."""

    label: str
    changes: Mapping[str, Any]
    seats: int | None


def _stored_points(stored: Manifest, seats: int | None) -> list[_Point]:
    def changes(rules: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in rules.items() if value != (stored.rules or {})[key]}

    return [
        _Point(each["variant"], changes(each["rules"]), each["seats"] if seats is None else seats)
        for each in stored.recipe["variants"]
    ]


def _grid_points(grid: Mapping[str, Sequence[Any]], seats: int | None) -> list[_Point]:
    """Every point of a grid whose keys are rules, or `seats`."""
    axes = {key.removeprefix("rule."): values for key, values in with_plain_keys(grid).items()}
    for key, values in axes.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise InputError(f"The grid needs a list of values for {key}, not {quoted(values)}.")
    if prod(map(len, axes.values())) > MAX_VARIANTS:
        raise InputError(f"A playtest has at most {MAX_VARIANTS} variants. Use fewer values.")
    if seats is not None and "seats" in axes:
        raise InputError("Give the seats either in the grid or as --seats, not both.")
    points = []
    for point in product(*axes.values()):
        changes = dict(zip(axes, point, strict=True))
        label = ", ".join(f"{key}={value}" for key, value in changes.items())
        count = read_whole(str(changes.pop("seats"))) if "seats" in changes else seats
        points.append(_Point(label, changes, count))
    return points


def _variants(game: AnyGame, points: Sequence[_Point]) -> list[Variant]:
    """A variant for each point, unless an earlier one comes to the same."""
    variants: list[Variant] = []
    for label, changes, count in points:
        varied = load_game(with_rules(game, changes))
        count = usual_seats(varied) if count is None else count
        varied.check_seats(count)
        if not any((each.game.rules, each.seats) == (varied.rules, count) for each in variants):
            variants.append(Variant(len(variants), label or game.name, varied, count))
    return variants


def _strongest(variants: Sequence[Variant], games: int, runs: Runs) -> str:
    """The strongest player that is quick enough for every variant."""
    game, seats = variants[0].game, variants[0].seats
    if game.name not in GAMES:
        notify("Choosing the strongest player. --player names one, which saves the wait.")
    cost = round(COST_OF_A_GAME * games * len(variants))
    lists = [Playtesting.of(each.game).playtesters(each.seats, cost) for each in variants]
    names = [name for name in lists[0] if all(name in each for each in lists)]
    if not names:
        raise InputError(f"{game.name} has no players of its own. Name one with --player.")
    if game.name in GAMES or names[-1] == "perfect":
        return names[-1]
    # A net knows only the rules and the table that it learnt.
    if (
        len(variants) == 1
        and Playtesting.of(game).champions_can_playtest(seats)
        and (net := strongest_net(game, seats, runs))
    ):
        return net.name
    best_of_each_kind = {name.partition(":")[0]: name for name in names}
    best, *challengers = [*best_of_each_kind.values(), *_newest_champion(game, seats, runs)]
    teams, watcher = len(variants[0].teams), current_watcher()
    deals = game_seeds(0, "playtest trial", 0, TRIAL_GAMES // teams)
    for name in challengers:
        watcher.start(f"Trying {name} against {best}", 0, len(deals))
        challenger, holder = (load_player(game, each, runs=runs) for each in (name, best))
        leads = []
        for deal in deals:
            leads.append(lead_of(game, challenger, holder, seats, deal.repeat(teams)))
            watcher.advance(len(leads), {"note": ""})
        best = name if round(sum(leads), 6) >= 0 else best  # a tie may not add up to exactly 0
    return best


def _newest_champion(game: Any, seats: int, runs: Runs) -> list[str]:
    """The name of the newest champion that was bred for this game, if it is worth a try."""
    if not (Playtesting.of(game).champions_can_playtest(seats)):
        return []
    bred = [
        run
        for run in with_manifests(stored_runs(runs))
        if (run.manifest.game, run.manifest.kind) == (game.name, "evolution")
    ]
    newest_first = sorted(bred, key=lambda run: run.manifest.started, reverse=True)
    newest = next((run for run in undamaged(newest_first) if run.length()), None)
    return [f"run:{newest.name}"] if newest else []

"""What a request may name: games, presets, built-in players and stored runs. Never a file."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from ...common.errors import InputError, LudogenError, quoted, unknown
from ...common.settings import presets, rules_folder
from ...common.text import as_name
from ...flows.tournament.standings import standings_document, standings_of
from ...games.abilities import Explaining, Solving
from ...games.catalog import GAMES, load_game
from ...games.farkle import Farkle
from ...games.game import AnyGame, AnyPlayer, seat_counts
from ...games.origin import origin_of
from ...games.own_games import with_rules
from ...players.loading import game_of_run, holds_players, is_stored, load_player, pinned
from ...store.finding import stored_runs, undamaged, with_manifests
from ...store.run import Run

# Farkle's solver takes time and memory in step with these, and anyone may ask for it.
MAX_TARGET = 20_000
MAX_HORIZON = 3000

MAX_LISTED = 20
"""The most champions of one game, or tournaments, that are listed."""


class Catalogue:
    """The games that an arena serves: the built-in ones, and those that it was started with."""

    def __init__(self, own_games: Sequence[AnyGame] = ()) -> None:
        self._own: dict[str, AnyGame] = {}
        for game in own_games:
            first = self._own.setdefault(as_name(game.name), game)
            if game.name in GAMES or (origin_of(first).source, type(first)) != (
                origin_of(game).source,
                type(game),
            ):
                raise InputError(f"Two of the games are named {game.name}. Rename one of them.")
        self._cached_game = lru_cache(maxsize=64)(self._game)

    def serves(self, name: str) -> bool:
        return as_name(name) in (*GAMES, *self._own)

    def game(self, name: str, rules: str | dict[str, Any]) -> AnyGame:
        """A game under a preset or a table of rules, if the arena allows them."""
        if not self.serves(name):
            raise unknown("game", name, [*GAMES, *self._own])
        return self._cached_game(as_name(name), json.dumps(rules, sort_keys=True))

    def _game(self, name: str, rules: str) -> AnyGame:
        """The rules come as JSON text, which the cache can hash."""
        chosen = json.loads(rules)
        if isinstance(chosen, str) and (chosen := as_name(chosen)) not in self._presets(name):
            raise unknown("rules", chosen, self._presets(name))
        if name in self._own:
            return load_game(with_rules(self._own[name], {} if isinstance(chosen, str) else chosen))
        has_presets = bool(presets(rules_folder(name)))
        game = load_game(name, chosen if has_presets or isinstance(chosen, dict) else None)
        if isinstance(game, Farkle):
            _check_size(game)
        return game

    def _presets(self, name: str) -> list[str]:
        shipped = () if name in self._own else presets(rules_folder(name))
        return list(shipped) or ["standard"]

    def offerings(self, runs: Path) -> list[dict[str, Any]]:
        """For the lobby: each game, with its presets and the players that can be seated."""
        with_players = [run for run in _newest_first(runs) if holds_players(run.manifest)]
        return [self._offering(name, with_players) for name in (*self._own, *GAMES)]

    def _offering(self, name: str, runs: list[Run]) -> dict[str, Any]:
        standard = self.game(name, "standard")
        of_game = [run for run in runs if game_of_run(run.manifest) == standard.name]
        champions = (run for run in undamaged(of_game) if run.length())
        return {
            "game": standard.name,
            "least_seats": seat_counts(standard)[0],
            "most_seats": seat_counts(standard)[-1],
            "rules": {
                preset: self.game(name, preset).rules.model_dump(mode="json")
                for preset in self._presets(name)
            },
            "help": {
                key: rule.description or ""
                for key, rule in type(standard.rules).model_fields.items()
            },
            "players": Solving.of(standard).players_on_offer(),
            "champions": [f"run:{run.name}" for run in islice(champions, MAX_LISTED)],
        }

    def under_rules(self, name: str, rules: str | dict[str, Any], runs: Path) -> dict[str, Any]:
        """What the lobby may offer under these rules, as a `RulesAnswer`. Nothing is solved."""
        game = self.game(name, rules)
        listed = self._offering(
            name, [run for run in _newest_first(runs) if holds_players(run.manifest)]
        )

        def can_play(player: str) -> bool:
            with suppress(LudogenError):
                return player in Solving.of(game).solving_players or bool(
                    player_of(game, pin(game, player, runs), runs)
                )
            return False

        return {
            "rules": game.rules.model_dump(mode="json"),
            "most_seats": seat_counts(game)[-1],
            "players": list(filter(can_play, Solving.of(game).players_on_offer())),
            "champions": list(filter(can_play, listed["champions"])),
            "scoring": [
                {"text": text, "pieces": pieces, "points": points}
                for text, pieces, points in Explaining.of(game).scoring_table()
            ],
        }


def _check_size(game: Farkle) -> None:
    rules = game.rules
    if max(rules.target, rules.min_bank, rules.opening) > MAX_TARGET:
        raise InputError(f"In the arena, the target and any least bank go up to {MAX_TARGET:,}.")
    if game.move_table.horizon > MAX_HORIZON:
        raise InputError("These scores are too finely graded for the arena. Use rounder ones.")


def pin(game: AnyGame, name: str, runs: Path) -> str:
    """The name of a built-in or stored player, in a form that always means the same player."""
    if not is_stored(name):
        if as_name(name) not in game.players:
            raise unknown(f"{game.name} player", name, [*game.players, "or run:NAME"])
        return as_name(name)
    try:
        return pinned(name, runs)
    except LudogenError:  # its message names folders, which are not the caller's business
        raise InputError(
            f"There is no stored player {quoted(name)}. /api/lobby lists them."
        ) from None


@lru_cache(maxsize=64)
def player_of(game: AnyGame, name: str, runs: Path) -> AnyPlayer:
    """The player for a name that `pin` returned."""
    return load_player(game, name, runs=runs) if is_stored(name) else game.player(name)


def _newest_first(runs: Path) -> list[Run]:
    """Only their manifests are verified so far."""

    def last_written(run: Run) -> float:
        return (run.parts_folder if run.parts_folder.exists() else run.folder).stat().st_mtime

    return sorted(with_manifests(stored_runs(runs)), key=last_written, reverse=True)


def standings(runs: Path) -> list[dict[str, Any]]:
    """The ratings of the finished tournaments, newest first."""
    tournaments = [run for run in _newest_first(runs) if run.manifest.kind == "tournament"]
    finished = (run for run in undamaged(tournaments) if run.table_file("ratings").exists())
    return [standings_document(standings_of(run)) for run in islice(finished, MAX_LISTED)]

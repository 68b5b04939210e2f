"""Turning a player's name into a player. Every command names players this way:

a built-in, `run:NAME`, `run:NAME:PLAYER_ID`, `run:NAME@GENERATION`, a file of genes, of a net or of
lines, or `file.py:Name`.
"""

import inspect
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..common import user_code
from ..common.dependencies import Dependencies, known_code
from ..common.errors import InputError, quoted
from ..common.settings import declared_rules, read_toml
from ..common.stray_chance import refuse_stray_chance
from ..common.table_files import TABLE_FILES, read_table
from ..common.text import as_name, as_path
from ..evolution.problem import Problem
from ..games.abilities import Breeding, Recording, Solving, StoredPlayers
from ..games.catalog import (
    GAMES,
    GameLike,
    game_of_problem,
    load_game,
    load_problem,
    makes_players,
    unvetted_game,
)
from ..games.game import AnyGame, AnyPlayer, Player
from ..games.origin import origin_of
from ..store.finding import open_run
from ..store.manifest import Manifest
from ..store.run import Run
from ..store.run_problem import builtin_problem
from .gene_table import GENE_HEADINGS, holds_genes, player_from_genes

Runs = str | Path | None
LINES_FILE = ".toml"

HEADINGS = (*GENE_HEADINGS, "dice", "from_total", "keep", "action")
"""The columns of exported genes and strategies, by which a table's header is found."""

_STORED = re.compile(
    r"run\s*:\s*(?P<run>[^:@]+?)\s*(?:(?P<mark>[:@])\s*(?P<number>\d{1,18}))?", re.IGNORECASE
)


def is_stored(name: object) -> bool:
    """Whether this is a name that begins with `run:`."""
    return isinstance(name, str) and re.match(r"\s*run\s*:", name, re.IGNORECASE) is not None


def names_a_file(name: str) -> bool:
    return user_code.is_code(name) or _suffix(name) in (*TABLE_FILES, LINES_FILE)


def _suffix(name: str) -> str:
    return Path(name.strip()).suffix.lower()


def fingerprint_of(name: str, runs: Runs) -> str | None:
    """What changes when the player's file is edited, or its run is replaced by another."""
    if is_stored(name):
        return _stored(name, runs)[0].manifest.started.isoformat()
    if not names_a_file(name):
        return None
    if user_code.is_code(name):
        return user_code.fingerprint(name)
    if _suffix(name) == LINES_FILE:
        return sha256(repr(read_toml(as_path(name.strip()))).encode()).hexdigest()
    return sha256(read_table(Path(name.strip()), HEADINGS).write_json().encode()).hexdigest()


def fingerprints_of(
    game: AnyGame, seats: int, players: Mapping[str, object], runs: Runs
) -> dict[str, str]:
    """What would show an edit to a job's game, or to each of its players, by label."""
    named = {label: str(each) for label, each in players.items() if isinstance(each, str | Path)}
    found = {label: fingerprint_of(name, runs) for label, name in named.items()}
    found |= {
        "The game": origin_of(game).source,
        "The way that the game plays": Recording.of(game).behaviour_digest(seats),
    }
    return {part: fingerprint for part, fingerprint in found.items() if fingerprint}


def code_of(game: AnyGame, players: Mapping[str, object]) -> dict[str, Dependencies]:
    """What the game and each player, by its label, depend on."""
    found = {label: user_code.dependencies(each) for label, each in players.items()}
    return known_code(found | {"the game": origin_of(game).dependencies})


def _stored(name: str, runs: Runs) -> tuple[Run, int]:
    """The run, and its player's id. In a training run, that is a round: by default the best."""
    if not (parts := _STORED.fullmatch(name.strip())):
        raise InputError(
            f"Write run:NAME, run:NAME:PLAYER_ID or run:NAME@GENERATION, not {quoted(name)}."
        )
    run = open_run(parts["run"], runs, kind=None)
    number = int(parts["number"]) if parts["number"] else None
    if run.manifest.kind == "training":
        return run, run.round(number)
    if run.manifest.kind != "evolution":
        raise InputError(f"Run {run.name} holds a {run.manifest.kind}, which has no player.")
    if parts["mark"] == "@" and number is not None:
        if number >= run.length():
            raise InputError(f"Run {run.name} has {run.length()} generations, counted from 0.")
        return run, run.summary(number)["champion_id"]
    return run, run.player_id(number)


def pinned(name: str, runs: Runs) -> str:
    """A name that will mean the same player after its run has grown."""
    if not is_stored(name):
        return name.strip()
    run, number = _stored(name, runs)
    return f"run:{run.name}:{number}"


def game_for(
    game: GameLike,
    rules: Any,
    players: Sequence[object],
    runs: Runs,
    changes: Mapping[str, Any] = {},
) -> AnyGame:
    """The game under the given rules, or else under those of its first stored player."""
    if rules is None and isinstance(game, str | type) and any(map(is_stored, players)):
        rules = _stored_rules(unvetted_game(game, None), players, runs)
    return load_game(game, rules, changes)


def _stored_rules(game: AnyGame, players: Sequence[object], runs: Runs) -> dict[str, Any] | None:
    for name in filter(is_stored, players):
        run, _ = _stored(str(name), runs)
        if game_of_run(run.manifest) == game.name:
            return run.manifest.rules
    return None


def game_of_run(manifest: Manifest) -> str | None:
    """The game that a run's genes or nets are for, if that is known without the user's code."""
    return game_of_problem(manifest.problem) if manifest.problem_code is None else manifest.game


def holds_players(manifest: Manifest) -> bool:
    """Whether a run's players can be seated at the game of `game_of_run`."""
    return bool(manifest.game) or (
        manifest.problem_code is None and makes_players(manifest.problem)
    )


def load_player(game: GameLike, name: str | AnyPlayer, *, runs: Runs = None) -> AnyPlayer:
    """The player with this name. If the game is given by name, a stored player brings its rules."""
    if isinstance(name, Player):
        return _with_no_stray_chance(name)
    if not isinstance(name, str | Path):
        raise InputError(f"A player is a name or a ludogen.Player, not {quoted(name)}.")
    game = game_for(game, None, [name], runs)
    name = str(name).strip()
    if is_stored(name):
        player = _from_run(game, *_stored(name, runs))
        StoredPlayers.of(game).check_player(player)
        return player
    if user_code.is_code(name):
        return _with_no_stray_chance(_from_code(name))
    if _suffix(name) == LINES_FILE:
        return StoredPlayers.of(game).player_from_lines(read_toml(as_path(name)), name)
    if names_a_file(name):
        table = read_table(Path(name), HEADINGS)
        if holds_genes(table):
            return player_from_genes(game, table, name)
        return StoredPlayers.of(game).player_from(table, name)
    return game.player(name)


def _with_no_stray_chance(player: AnyPlayer) -> AnyPlayer:
    refuse_stray_chance(player, "Draw all chance from the `rng` that move() is given.")
    return player


def _from_run(game: AnyGame, run: Run, number: int) -> AnyPlayer:
    source, manifest = f"Run {run.name}", run.manifest
    if manifest.game == game.name and manifest.kind != "training":
        weights = zip(run.table("genes")["label"], run.genome(number).tolist(), strict=True)
        return Breeding.of(game).weights_player(dict(weights))
    if game_of_run(manifest) is None and game.name not in GAMES:
        return _problem_beside(game, run).player(run.genome(number))
    if game_of_run(manifest) != game.name:
        raise InputError(f"{source} holds {manifest.problem}, which does not play {game.name}.")
    if manifest.kind == "training":
        return StoredPlayers.of(game).player_from(run.weights(number), source)
    if not makes_players(manifest.problem):
        raise InputError(f"{source} holds {manifest.problem}, which breeds no players.")
    problem: Any = builtin_problem(run)
    return problem.player(run.genome(number))


def _problem_beside(game: AnyGame, run: Run) -> Any:
    """The run's problem, if it is in the game's own file and makes players."""
    manifest = run.manifest
    for kind in vars(sys.modules[type(game).__module__]).values():
        is_problem = isinstance(kind, type) and issubclass(kind, Problem)
        if (
            is_problem
            and getattr(kind, "name", None) == manifest.problem
            and hasattr(kind, "player")
        ):
            problem = load_problem(kind, manifest.rules if declared_rules(kind) else None)
            has_same_labels = tuple(run.table("genes")["label"]) == problem.genes.labels
            if problem.version != manifest.problem_version or not has_same_labels:
                raise InputError(
                    f"{kind.__name__} has another version or other genes than run {run.name} had."
                )
            return problem
    raise InputError(
        f"Run {run.name} was bred for the problem {manifest.problem}, and not from the game "
        f"{game.name}'s features. To seat its players, put that problem in the game's file, with "
        "the method player(self, genome)."
    )


def _from_code(name: str) -> AnyPlayer:
    """The player that `file.py:Name` names, which may be a class or an instance."""
    found = user_code.load(name)
    if isinstance(found, type) and issubclass(found, Player) and not inspect.isabstract(found):
        found = user_code.construct(found, error=InputError)
    try:
        inspect.signature(found.move).bind("view", "rng")  # pyright: ignore[reportCallIssue]
    except (AttributeError, TypeError):
        found = None
    if not isinstance(found, Player):
        raise InputError(f"{name} must be a ludogen.Player with the method move(self, view, rng).")
    return found


def caveats(game: AnyGame, seats: int, names: Sequence[str]) -> list[str]:
    """A note if a player's name claims perfect play, which it does not have at this table."""
    claiming = [name for name in names if as_name(name) in Solving.of(game).solving_players]
    if claiming and (reason := Solving.of(game).why_not_exact(seats)):
        return [f"The player `{claiming[0]}` is strong here, but not perfect. {reason}"]
    return []


def stored_caveats(name: str, rules: Any, seats: int, players: Sequence[str]) -> list[str]:
    """The `caveats` for a stored game's name and rules. A user's game is solved or it is not."""
    return caveats(load_game(name, rules), seats, players) if name in GAMES else []


def labels_of(players: Sequence[object]) -> list[str]:
    """Names to show, told apart where one is entered twice."""
    labels, seen = [], Counter[str]()
    for player in players:
        name = str(player).strip() if isinstance(player, str | Path) else type(player).__name__
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return labels

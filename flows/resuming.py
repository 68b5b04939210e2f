"""Resuming: a stored run fills in what a request leaves out, and goes on only as it began."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.dependencies import Dependencies
from ..common.errors import InputError
from ..common.fingerprints import is_unchanged
from ..common.settings import Settings, differences, names_a_file, presets, rules_folder, rules_from
from ..common.text import as_name
from ..games.catalog import GAMES, GameLike, unvetted_game
from ..games.own_games import installed_games, is_openspiel
from ..store.finding import fresh_name
from ..store.manifest import Manifest
from ..store.run import Run


@dataclass(frozen=True, kw_only=True)
class RunPlan:
    """The plan of a job that writes one run."""

    run: Run
    manifest: Manifest
    """The stored run's, or else the one that it will have."""
    code: dict[str, Dependencies]
    """The files that each part of the job, such as its game or a player, comes from."""

    @property
    def name(self) -> str:
        return self.run.name

    @property
    def stored_in(self) -> list[Run]:
        return [self.run]


def find_run(
    name: str | None, runs: str | Path | None, kind: str, title: str
) -> tuple[Run, Manifest | None]:
    """The run of this name, and its manifest if it is stored. A new name is made from `title`."""
    run = Run(fresh_name(title, runs) if name is None else name, runs)
    stored = run.manifest if run.exists() else None
    if stored and stored.kind != kind:
        raise InputError(
            f"Run {run.name} holds a {stored.problem} {stored.kind}. Pick another --run."
        )
    return run, stored


def stored_game(run: Run, asked: GameLike | None) -> dict[str, Any]:
    """The `game`, `rules` and `seed` of a run that played games, for `Request.filled_from`."""
    stored = run.manifest
    name, values = stored.problem, {"game": stored.problem, "seed": stored.seed}
    if not (name in GAMES or as_name(name) in installed_games() or is_openspiel(name)):
        values["game"] = InputError(
            f"Run {run.name} plays your own game, {name}, and code is never loaded from a run. "
            "Name it again, as FILE.py:Name."
        )
    if asked is None or (isinstance(asked, str | type) and unvetted_game(asked, None).name == name):
        values["rules"] = stored.rules
    return values


def short_name(source: str | Path) -> str:
    return Path(source).stem.strip().lower()


def rules_name(rules: Settings, game: str, source: Any = None) -> str:
    """The user's file's name, or that of the preset which these rules equal, or `custom`."""
    if isinstance(source, str | Path) and names_a_file(source):
        return short_name(source)
    for name in presets(rules_folder(game)) if game in GAMES else ():
        if rules_from(type(rules), name, game) == rules:
            return name
    return "custom"


def _defaults(settings: Settings | None) -> dict[str, Any]:
    return type(settings).model_construct().model_dump(mode="json") if settings else {}


def changed_data(run: Run, code: Mapping[str, Dependencies]) -> str | None:
    """A sentence on the first file that the run's code has read, and is not as it was then."""
    for part, earlier in run.progress().data_files.items():
        if part in code and (changed := code[part].changed_files(earlier)):
            return (
                f"{changed[0]}, which {part} uses, has changed since run {run.name} last did, so "
                "old and new results may not compare."
            )
    return None


def refuse_edits(
    run: Run, fingerprints: Mapping[str, str], code: Mapping[str, Dependencies]
) -> None:
    """Raise InputError if a tournament's or a playtest's game or players have changed."""
    for part, original in run.manifest.recipe.get("files", {}).items():
        if not is_unchanged(original, fingerprints.get(part, "")):
            raise InputError(f"{part} has changed since it entered {run.name}. Pick a new --run.")
    if cause := changed_data(run, code):
        raise InputError(f"{cause} Pick a new --run.")


def _workflow_identity(manifest: Manifest, in_detail: bool) -> dict[str, Any]:
    """A workflow file may be renamed, and its nodes may be moved."""
    if not in_detail:
        name = f"{manifest.workflow}.toml" if manifest.graph else manifest.workflow
        return {"the workflow": name or "the stock one"}
    return {
        f"the {key} of the node {name}": value
        for name, node in manifest.graph_nodes().items()
        for key, value in node.items()
    }


def refuse_changes(
    run: Run,
    asked: Manifest,
    *,
    rules: Settings | None,
    settings: Settings | None = None,
    adjustable: Collection[str],
) -> None:
    """Raise InputError if `asked`, made from `rules` and `settings`, is not how the run began.

    A rule or setting that was added after the run was stored counts as having had its default.
    """
    completed = {
        "rules": _defaults(rules) | (run.manifest.rules or {}),
        "recipe": _defaults(settings) | run.manifest.recipe,
    }
    stored = run.manifest.model_copy(update=completed)
    owner = "the recipe's" if stored.kind == "evolution" else "the setting"

    def identity(manifest: Manifest) -> dict[str, Any]:
        return (
            {"the problem's version": manifest.problem_version, "the seed": manifest.seed}
            | {"the number of seats": manifest.seats or "the usual"}
            | _workflow_identity(manifest, in_detail=bool(stored.graph and asked.graph))
            | {"the workflow's version": manifest.workflow_version}
            | {f"the rule {key}": value for key, value in (manifest.rules or {}).items()}
            | {f"{owner} {k}": value for k, value in manifest.recipe.items() if k not in adjustable}
        )

    changes = differences({"the problem": stored.problem}, {"the problem": asked.problem})
    if changes := changes or differences(identity(stored), identity(asked)):
        raise InputError(
            f"Run {run.name} was started differently: {'; '.join(changes)}. "
            "Leave those options out to resume it, or pick a new --run."
        )

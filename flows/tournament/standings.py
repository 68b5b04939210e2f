"""What a tournament returns."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

import polars as pl

from ...common.notebooks import as_html
from ...common.settings import presets, rules_folder
from ...games.catalog import GAMES, load_game
from ...players.loading import stored_caveats
from ...store.manifest import Manifest
from ...store.run import Run


@dataclass(frozen=True)
class Standings:
    """A tournament's result."""

    run: str
    game: str
    ratings: pl.DataFrame
    """Best first: player, rating, low, high, win_rate, games, forfeits."""
    win_matrix: list[list[float | None]]
    """Row against column, in the order of `ratings`."""
    notes: list[str] = field(default_factory=list)
    rules: str = ""
    """The rules in words: the name of a preset, or each rule."""

    def _repr_html_(self) -> str:
        note = f"Rules: {self.rules}. A lead of 100 wins 64% of games. Intervals are 95%."
        return as_html(f"Tournament {self.run}, of {self.game}", self.ratings, note, *self.notes)


def _rules_in_words(manifest: Manifest) -> str:
    rules, name = manifest.rules or {}, manifest.rules_name or "custom"
    if manifest.problem in GAMES:
        if name in presets(rules_folder(manifest.problem)):
            return name
        standard = load_game(manifest.problem).rules.model_dump(mode="json")
        rules = {key: value for key, value in rules.items() if value != standard.get(key)}
    listed = ", ".join(f"{key} = {json.dumps(value)}" for key, value in rules.items())
    if manifest.problem in GAMES and listed:
        return f"standard, but with {listed}"
    return listed or "standard"


def standings_of(run: Run) -> Standings:
    """The standings of a finished tournament."""
    ratings, manifest = run.table("ratings"), run.manifest
    notes = stored_caveats(manifest.problem, manifest.rules, 2, manifest.recipe["entrants"])
    if manifest.recipe.get("objective") == "score":
        notes.append(
            "Ratings count wins. For the mean score that this game is about, play a match."
        )
    return Standings(
        run=run.name,
        game=manifest.problem,
        ratings=ratings.drop("against"),
        win_matrix=ratings["against"].to_list(),
        notes=notes,
        rules=_rules_in_words(manifest),
    )


def standings_document(standings: Standings) -> dict[str, Any]:
    """The standings as JSON data."""
    return asdict(standings) | {"ratings": standings.ratings.to_dicts()}

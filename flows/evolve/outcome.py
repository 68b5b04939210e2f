"""What an evolution returns."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from ...common.notebooks import as_html
from ...evolution.budget import SIZES
from ...evolution.problem import Problem
from ...evolution.problem_calls import description_of
from ...store.run import Run


@dataclass(frozen=True)
class Champion:
    """The player that stands for a generation, graded afterwards."""

    player_id: int
    holdout: float
    holdout_se: float
    exact: float | None
    genes: tuple[float, ...]
    description: tuple[str, ...]

    @property
    def value(self) -> float:
        """The exact value where there is one, and otherwise the held-out mean."""
        return self.holdout if self.exact is None else self.exact

    def grades(self) -> dict[str, float | None]:
        return {
            name: getattr(self, name) for name in ("player_id", "exact", "holdout", "holdout_se")
        }

    def _repr_html_(self) -> str:
        return as_html("Champion", pl.DataFrame([self.grades()]), *self.description)


@dataclass(frozen=True)
class Outcome:
    """How a run of evolution ended."""

    run: str
    problem: str
    status: str
    generations: int
    unit: str
    optimum: float | None
    champion: Champion
    first_champion: Champion
    """Generation 0's, for comparison."""
    folder: Path
    sizes: dict[str, float] = field(default_factory=dict, hash=False)
    """If a budget chose the run's sizes: the settings that give the same ones again."""

    def summary(self) -> list[str]:
        """The result in words, line by line."""
        champion = self.champion
        plural = "" if self.generations == 1 else "s"
        exactly = "" if champion.exact is None else " (exact)"
        lines = [
            f"Run {self.run}: {self.status} after {self.generations:,} generation{plural}",
            "",
            f"  Champion      {self._graded(champion)}{exactly}",
            f"  Held out      {champion.holdout:.5g} ± {champion.holdout_se:.2g} (standard error)",
            *([] if self.optimum is None else [f"  Optimum       {self.optimum:.5g}"]),
            f"  Generation 0  {self._graded(self.first_champion)}",
        ]
        if champion.value < self.first_champion.value:
            lines[0] += ", with a champion below that of generation 0"
        if champion.description:
            lines += ["", f"How player {champion.player_id} plays:"]
        return lines + [f"  {line}" for line in champion.description]

    def _repr_html_(self) -> str:
        champions = {self.generations - 1: self.champion, 0: self.first_champion}
        rows = [
            {"generation": number, "champion": self._graded(each)} | each.grades()
            for number, each in champions.items()
        ]
        return as_html(self.summary()[0], pl.DataFrame(rows), *self.champion.description)

    def _graded(self, champion: Champion) -> str:
        text = f"{champion.value:.5g} {self.unit}"
        if self.optimum is not None and self.optimum > 0:
            text += f", {champion.value / self.optimum:.2%} of the optimum"
        return text


def outcome_of(run: Run, problem: Problem) -> Outcome:
    def champion(generation: int) -> Champion:
        row = run.summary(generation)
        genome: np.ndarray = run.genome(row["champion_id"])
        grades = row["holdout"], row["holdout_se"], row["exact"]
        words = tuple(description_of(problem, genome))
        return Champion(row["champion_id"], *grades, tuple(genome.tolist()), words)

    length, manifest = run.length(), run.manifest
    settings = run.current_manifest().recipe
    return Outcome(
        run=run.name,
        problem=manifest.problem,
        status=run.status(),
        generations=length,
        unit=manifest.unit,
        optimum=manifest.optimum,
        champion=champion(length - 1),
        first_champion=champion(0),
        folder=run.folder,
        sizes={size: settings[size] for size in SIZES} if manifest.fitted else {},
    )

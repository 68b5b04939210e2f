"""What a training run returns."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ...common.notebooks import as_html
from ...store.run import Run


@dataclass(frozen=True)
class Trained:
    """A training run. `player` names the net that plays, which evaluated to `value`."""

    run: str
    status: str
    rounds: int
    best_round: int
    value: float
    baseline: float
    unit: str
    player: str
    folder: Path

    def _repr_html_(self) -> str:
        row = {name: getattr(self, name) for name in ("player", "value", "baseline", "unit")}
        return as_html(
            f"Run {self.run}: {self.status} after {self.rounds} rounds", pl.DataFrame([row])
        )


def trained_of(run: Run) -> Trained:
    """A training run as it stands, with the round that plays."""
    best = run.read("training", run.round(), key="round").row(0, named=True)
    return Trained(
        run=run.name,
        status=run.status(),
        rounds=run.length(),
        best_round=best["round"],
        value=best["value"],
        baseline=best["baseline"],
        unit=run.manifest.unit,
        player=f"run:{run.name}:{best['round']}",
        folder=run.folder,
    )
